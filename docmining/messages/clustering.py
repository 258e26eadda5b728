"""Wordings about the clustering methods."""

WORDINGS = {
    "no_findings": "Only comments have findings. For these documents, use the groups or a breakdown.",
    "not_a_topic": "Only the topics of comments have words and complaints. This group is not one of them.",
    "topic_words_unchanged": "The topic has those words already, perhaps in another spelling.",
    "too_few_topics": "These comments have too few topics for {k} groups. Ask for {most} or fewer, or split a topic.",
    "no_topic_words": "Give a word to add or to strike.",
    "too_many_topic_words": (
        "A topic may have {most} words of up to {longest} characters. Give fewer or shorter ones, with commas between "
        "them."
    ),
    "topic_not_raised": "This comment does not have the topic “{title}”. Give it that topic first.",
    "unknown_setting": "The {setting} cannot be “{value}”. Choose one of: {allowed}.",
    "linkage_needs_memory": (
        "The {linkage} linkage needs {needed} GB of memory for {count} documents, and {free} GB is free. "
        "Use the average or ward linkage, which need very little."
    ),
    "metric_needs_memory": (
        "The {linkage} linkage needs {needed} GB of memory for {count} rows, and {free} GB is free. "
        "Use the average linkage with cosine distance, or ward with cosine or Euclidean, which need very little."
    ),
    "method_needs_memory": (
        "{method} needs {needed} GB of memory for {count} rows, and {free} GB is free. Give it a sample of the rows."
    ),
    "more_groups_than_rows": "Cannot make {k} groups from {count} rows (n_samples={count}). Ask for {count} or fewer.",
    "not_a_distance_matrix": (
        "Precomputed distances must form a square, symmetric matrix with zeros on its diagonal. "
        "Fill in both halves, and turn similarities into distances."
    ),
    "wrong_starting_centres": "The starting centres must be {k} rows of {columns} numbers.",
    "bad_exponent": "Minkowski's exponent cannot be {p}. Give a number above 0.",
    "linkage_not_compared": "Only agnes has a linkage. Add agnes to the methods to compare, or leave the linkage out.",
    "reduced_columns": (
        "This method cannot work on sparse TF-IDF vectors, so they were reduced to {dimensions} dimensions first."
    ),
    "clustered_a_sample": (
        "This method is slow on large collections, so it grouped a sample of {sample} documents. "
        "The others were then placed by their nearness to it."
    ),
}

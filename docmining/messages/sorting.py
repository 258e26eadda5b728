"""Wordings about grouping and categorising documents."""

WORDINGS = {
    "no_documents": "There are no documents to work on. Name a folder or files that hold text.",
    "nothing_usable": "None of the {count} inputs could be used. The first, {name}: {reason}",
    "input_unusable": "{name} could not be used. {reason}",
    "no_words": "The documents hold no words, only marks or symbols. Give documents with text in them.",
    "too_many_groups": "Cannot make {k} groups from {distinct} distinct documents. Ask for {distinct} or fewer.",
    "bad_group_count": "The number of groups cannot be {k}. Give a whole number from 1 up, or leave it out.",
    "dbscan_takes_no_k": "dbscan finds the number of groups itself. Leave the number out, or choose another method.",
    "linkage_without_agnes": "Only agnes has a linkage. Choose the method agnes, or leave the linkage out.",
    "examples_need_kmeans": "Only kmeans can start from examples. Leave the method out.",
    "seeded_without_examples": "Seeded k-means starts from examples. Give some, or leave that option out.",
    "fewer_groups_than_categories": (
        "The examples have {categories} categories, which do not fit in {k} groups. Ask for {categories} or more."
    ),
    "category_of_copies": (
        "Every example of “{name}” is also an example of another category. Keep each example in one category."
    ),
    "too_many_new_groups": (
        "Beside the examples there are too few distinct documents for {k} groups. Ask for {most} or fewer."
    ),
    "embeddings_need_topics": "Embeddings join the topic space, so they cannot be used with the tfidf space.",
    "two_kinds_of_embeddings": "Give either your own embeddings or a semantic model, not both.",
    "embeddings_with_examples": "Your own embeddings have no rows for the examples. Use a semantic model instead.",
    "bad_embeddings": "The embeddings must be finite numbers, with one row for each of the {count} documents.",
    "title_reserved": "“{title}” is the name of the documents without a group. Choose another name.",
    "merge_into_own_part": "A group cannot be merged into one of its own subgroups. Choose the group as the target.",
    "title_too_long": "A name may have {most} characters. Choose a shorter one.",
    "not_a_subgroup": "This is a group already. Only a subgroup can be promoted.",
    "group_not_empty": "“{title}” still has documents. Move them, or merge it with another group.",
    "other_group_count": (
        "The number of groups is {count} and not {k}, because those that you named, shaped or filled ({own}) stay."
        " Merge, split or delete those yourself."
    ),
    "name_unmatched": "No document is about “{title}”, so it is empty. Try the words that the documents use.",
    "preview_outdated": "The groups have changed since this was shown. Look at it again.",
    "embeddings_differ": (
        "Give the new documents embeddings of the same kind as the first ones had, or none if they had none."
    ),
    "not_a_result": "{name} is not a saved result, or is damaged. Give a .dresult file that docmining saved.",
    "result_too_new": "{name} was saved by a later version of docmining. Install that version.",
    "result_unreadable": "Cannot open {name}: {cause}. Check its name and folder.",
    "semantic_not_installed": (
        'Semantic models need an extra. In docmining\'s folder, install it with: pip install ".[semantic]"'
    ),
    "semantic_model_missing": (
        "The semantic model “{name}” could not be loaded: {cause} Check its name or folder, and the connection."
    ),
    # The clustering methods, and the topics of comments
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
    # Category models and examples
    "model_missing": "There is no model file {name}. Check its name and folder.",
    "model_unreadable": "Cannot open {name}: {cause}. Check that you may read it.",
    "model_too_large": "{name} is larger than {limit} MB, the most for such a file. Check that it is the right one.",
    "not_a_model": "{name} is not a model. Give a .dmodel file that docmining saved, or a .txt file of keywords.",
    "model_damaged": "{name} is damaged or incomplete. Copy it again from its source, or train it again.",
    "model_too_new": "{name} was saved by a newer docmining (model version {version}; this one reads up to {known}). "
    "Update docmining.",
    "no_keywords": "{name} has no categories with keywords. Write each category on a line of its own, as [Thể thao], "
    "and its keywords below it, separated by commas.",
    "keywords_before_heading": "In {name}, “{word}” stands before the first category. Put a line such as [Thể thao] "
    "above it, or start its line with # if it is a remark.",
    "keyword_heading_broken": "In {name}, the line “{line}” has a stray bracket. "
    "Write each category at the start of a line, as [Thể thao].",
    "too_many_keywords": "{name} has too many keywords for its {categories} categories. Split it, or shorten it.",
    "labels_differ": "There are {documents} documents but {labels} labels. Give one label for each document.",
    "no_labels": "None of the examples has a category. Put them in one subfolder a category, or give their labels.",
    "unlabelled": "It has no category. Give it one to use it as an example.",
    "one_category": "All the usable examples are in one category, {name}. Give examples of at least two.",
    "one_example": "The category {name} has only one usable example (categories with only one: {count}). "
    "Give at least two of each, or remove it.",
    "no_groups_to_learn": "No document is in a group, so there is nothing to save as a model. Group them first.",
    # Asking a language model
    "reply_unusable": (
        "The reply does not have the form that the prompt asks for, so nothing was changed. Use the whole reply, "
        "from the line REPLY to the line END, or ask a stronger model."
    ),
    "reply_to_other_prompt": (
        "The reply belongs to another prompt, or the documents have changed since. Nothing was changed. "
        "Copy the prompt anew and ask again."
    ),
    "reply_too_long": "A reply may have {most} characters. Use only the part from the line REPLY to the line END.",
    "advice_gone": "The draft is no longer here, or the groups have changed since it was shown. Look at it again.",
    "assistant_address": (
        "Give the assistant's address as in http://localhost:11434/v1, with no password or key in it."
    ),
    "assistant_needs_model": "Name the model that the assistant's server should use.",
    "assistant_not_allowed": (
        "This docmining is open to other computers, so it calls no server for them. Copy the prompt instead, "
        "or start docmining with --allow-private-urls."
    ),
    "assistant_unreachable": "{host} could not be reached. Check the address, and that the server is running.",
    "assistant_timeout": "{host} did not answer in {minutes} minutes. Try again, or choose a faster model.",
    "assistant_key": "{host} needs a key, or refused this one. Give it on the page, or in DOCMINING_ASSISTANT_KEY.",
    "assistant_not_found": (
        "{host} has no chat service at this address, or no model {model}. Check both: the address usually ends in /v1."
    ),
    "assistant_busy": "{host} says that its rate limit or your quota is used up. Wait a while, or check your account.",
    "assistant_refused": "{model} refused to answer. Try another model.",
    "assistant_context": "Even a few documents are too much for {model}. Give it a longer context, or use another.",
    "assistant_failed": "{host} answered with error {status}: {said}",
}

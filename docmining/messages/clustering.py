"""Wordings about the clustering methods."""

WORDINGS = {
    "unknown_setting": "The {setting} cannot be “{value}”. Choose one of: {allowed}.",
    "linkage_needs_memory": (
        "The {linkage} linkage needs {needed} GB of memory for {count} documents, and {free} GB is free. "
        "Use the average or ward linkage, which need very little."
    ),
    "metric_needs_memory": (
        "The {linkage} linkage needs {needed} GB of memory for {count} rows, and {free} GB is free. "
        "Use the average linkage with cosine distance, or ward with cosine or Euclidean, which need very little."
    ),
    "clustered_a_sample": (
        "This method is slow on large collections, so it grouped a sample of {sample} of the {count} documents. "
        "Each of the others joined the nearest group."
    ),
}

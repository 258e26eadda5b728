"""Wordings about category models and examples."""

WORDINGS = {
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
}

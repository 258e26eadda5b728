"""Wordings about grouping a collection."""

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
}

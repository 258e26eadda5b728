"""Wordings about grouping a collection."""

WORDINGS = {
    "no_documents": "There are no documents to work on. Name a folder or files that hold text.",
    "nothing_usable": "None of the {count} inputs could be used. The first, {name}: {reason}",
    "too_many_groups": "Cannot make {k} groups from {distinct} distinct documents. Ask for {distinct} or fewer.",
}

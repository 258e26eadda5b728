"""What the pages ask of a collection: lists of documents and groups, filters and search."""

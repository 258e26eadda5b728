"""A table becomes documents, one a row: its layout, its header and its columns."""

"""Collections, edits, search and jobs, kept in SQLite."""

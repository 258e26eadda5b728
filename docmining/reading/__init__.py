"""Paths, archives, tables and links become Documents, or are Skipped with a reason."""

from docmining.reading.stream import Reading, as_reading, read

__all__ = ["Reading", "as_reading", "read"]

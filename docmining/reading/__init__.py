"""Paths, archives, tables and links become Documents, or are Skipped with a reason."""

from docmining.reading.archives import original
from docmining.reading.inputs import as_reading, read, read_labelled, read_links, read_uploads
from docmining.reading.parsing import Options
from docmining.reading.stream import Reading

__all__ = ["Options", "Reading", "as_reading", "original", "read", "read_labelled", "read_links", "read_uploads"]

"""Paths, archives, tables and links become Documents, or are Skipped with a reason."""

from docmining.reading.containers.unpacking import original
from docmining.reading.inputs import TABLES, as_reading, read, read_labelled, read_links, read_uploads, read_whole
from docmining.reading.links.selection import Sites, links_in
from docmining.reading.stream import Reading

__all__ = [
    "TABLES",
    "Reading",
    "Sites",
    "as_reading",
    "links_in",
    "original",
    "read",
    "read_labelled",
    "read_links",
    "read_uploads",
    "read_whole",
]

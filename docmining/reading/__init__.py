"""Paths, archives, tables and links become Documents, or are Skipped with a reason."""

from docmining.reading.containers.opening import original
from docmining.reading.inputs import as_reading, read, read_labelled, read_links, read_uploads, read_whole
from docmining.reading.links.lists import links_in
from docmining.reading.links.sites import Sites
from docmining.reading.named import TABLES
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

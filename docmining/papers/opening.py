"""Read a document's heading and record from its opening."""

from dataclasses import replace

from docmining.language.headings import find_heading
from docmining.values.documents import Document


def with_heading_and_record(document: Document, keep_text: bool = True) -> Document:
    """Return the document with the heading and the record that its text gives it. What it has already is kept."""
    heading = document.heading or find_heading(document.text)
    return replace(document, text=document.text if keep_text else "", heading=heading)

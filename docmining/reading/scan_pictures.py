"""The parsers for pictures, and for Word files whose pages are pasted in as pictures. They only count the pages."""

from dataclasses import replace

from docmining.errors import UnreadableError
from docmining.reading.parsing import Content, Options
from docmining.reading.scans.pictures import opened, pasted_pages

ICON_PIXELS = 300  # a picture whose longer side is shorter holds no document


def read_picture(data: bytes, options: Options) -> Content:
    picture = opened(data)
    if max(picture.size) < ICON_PIXELS:
        raise UnreadableError("picture")
    count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1  # other frames are previews
    return _with_scanned_pages(Content(""), count)


def with_pasted_pages(content: Content, data: bytes) -> Content:
    """The content of a Word file that has next to no text, with its large pictures as pages to recognise."""
    count = sum(1 for _ in pasted_pages(data))
    return _with_scanned_pages(content, count) if count else content


def _with_scanned_pages(content: Content, count: int) -> Content:
    return replace(content, pages=count, typed_pages=("",) * count, scanned_pages=tuple(range(1, count + 1)))

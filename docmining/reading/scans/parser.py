"""The parsers for pictures, and for Word files whose pages are pasted in as pictures. They only count the pages."""

from dataclasses import replace

from docmining.errors import UnreadableError
from docmining.reading.containers.zips import DAMAGE
from docmining.reading.parsing import PART_DAMAGED, Content, Options
from docmining.reading.scans.pictures import opened, pasted_pages

ICON_PIXELS = 300  # a picture whose longer side is shorter holds no document
CAPTION_CHARACTERS = 300  # beside no more text, any large picture may be a page
A4_SHAPES = (1.37, 1.46)  # height over width; cameras give 1.33, 1.5 or more


def read_picture(data: bytes, options: Options) -> Content:
    picture = opened(data)
    if max(picture.size) < ICON_PIXELS:
        raise UnreadableError("picture")
    count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1  # other frames are previews
    return Content("", pages=count, typed_pages=("",) * count, scanned_pages=tuple(range(1, count + 1)))


def with_pasted_pages(content: Content, data: bytes) -> Content:
    """A Word file's content, with those of its pictures that may be pages. They are numbered by themselves."""
    try:
        shapes = [picture.height / picture.width for picture in pasted_pages(data)]
    except (OSError, *DAMAGE):  # which must not cost the file its text
        return replace(content, warnings=(PART_DAMAGED,))
    is_caption = len(content.text) < CAPTION_CHARACTERS
    pages = tuple(n for n, shape in enumerate(shapes, 1) if is_caption or A4_SHAPES[0] < shape < A4_SHAPES[1])
    return replace(content, typed_pages=("",) * len(shapes), scanned_pages=pages) if pages else content

"""Scans that were pasted into a Word or OpenDocument file as pictures."""

import io
import math
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import olefile
from PIL import Image

from docmining.errors import UnreadableError
from docmining.reading.containers.zips import DAMAGE, start_of
from docmining.reading.office import packages
from docmining.reading.parsing import PART_DAMAGED, Content, open_picture

PAGE_PIXELS = 300_000  # a smaller picture is a logo or a signature
CAPTION_CHARACTERS = 300  # beside no more text, any large picture may be a page
A4_SHAPES = (1.37, 1.46)  # height over width; cameras give 1.33, 1.5 or more

# Print is told from photographs and screenshots by a glance at the picture's shades, each out of 255.
GLANCE_PIXELS = (256, 256)
DARKEST_PAPER = 150
PAPER_SHADE = 0.85  # of the lightest
PAPER_SHARES = (0.7, 0.999)
COLOUR, COLOURED_SHARE = 50, 0.04  # a red seal colours a hundredth of a page

_PICTURE_START = re.compile(rb"\xff\xd8\xff[\xe0\xe1\xdb]|\x89PNG\r\n")
_DRAWING_MARK, _DRAWING_HEAD = b" EMF", 44  # an EMF drawing may take megabytes and is no scan, so it is not unpacked
_WORD_BODY = "word/document.xml"
_SHOWN_IN_WORD = re.compile(rb'<(?:a:blip|v:imagedata) [^>]*?r:(?:embed|id)="([^"]*)"')
_SHOWN_IN_OPEN_DOCUMENT = re.compile(rb'<draw:image [^>]*?href="([^"]*)"')


def with_pasted_pages(content: Content, data: bytes) -> Content:
    """A file's content, with those of its pictures that may be pages. They are numbered by themselves."""
    is_caption = len(content.text) < CAPTION_CHARACTERS
    try:
        are_pages = [is_caption or _may_be_page(picture) for picture in pasted_pages(data)]
    except (OSError, *DAMAGE):  # a broken picture must not cost the file its text
        return replace(content, warnings=(PART_DAMAGED,))
    except UnreadableError:  # a picture with too many pixels, which matters only if there is no text
        if is_caption:
            raise
        return content
    pages = tuple(number for number, is_page in enumerate(are_pages, 1) if is_page)
    return replace(content, typed_pages=("",) * len(are_pages), scanned_pages=pages) if pages else content


def pasted_pages(data: bytes) -> Iterator[Image.Image]:
    """The pictures in the file's body that are large enough to be pages, in their order."""
    for pasted in _in_old_word(data) if data.startswith(olefile.MAGIC) else _in_zip(data):
        with suppress(OSError):  # a drawing, or bytes that only begin like a picture
            if math.prod((picture := open_picture(pasted)).size) >= PAGE_PIXELS:
                yield picture


def _may_be_page(picture: Image.Image) -> bool:
    if A4_SHAPES[0] < picture.height / picture.width < A4_SHAPES[1]:
        return True
    try:
        picture.thumbnail(GLANCE_PIXELS, Image.Resampling.NEAREST)
        white = Image.new("RGBA", picture.size, "white")
        pixels = np.asarray(Image.alpha_composite(white, picture.convert("RGBA")))[..., :3]
    except (OSError, SyntaxError, ValueError):  # Pillow's ways of saying that it is broken
        return False
    shades = pixels.min(axis=2)
    paper = np.percentile(shades, 90)
    is_plain = np.mean(pixels.max(axis=2) - shades > COLOUR) < COLOURED_SHARE
    return bool(
        is_plain and paper > DARKEST_PAPER and PAPER_SHARES[0] < np.mean(shades > PAPER_SHADE * paper) < PAPER_SHARES[1]
    )


def _in_zip(data: bytes) -> Iterator[bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        links, names = packages.links(package, _WORD_BODY), set(package.namelist())
        paths = [links.get(id, "") for id in _SHOWN_IN_WORD.findall(packages.part(package, _WORD_BODY))]
        paths += (
            path.decode(errors="replace")
            for path in _SHOWN_IN_OPEN_DOCUMENT.findall(packages.part(package, "content.xml"))
        )
        for path in dict.fromkeys(paths):
            if path in names and not start_of(package, path, _DRAWING_HEAD).endswith(_DRAWING_MARK):
                yield package.read(path)


def _in_old_word(data: bytes) -> Iterator[bytes]:
    """A .doc file keeps each JPEG and PNG whole inside a stream. Decoders stop at a picture's own end."""
    with olefile.OleFileIO(data) as storage:
        streams = [storage.openstream(name).read() for name in ("Data", "WordDocument") if storage.exists(name)]
    return (stream[start.start() :] for stream in streams for start in _PICTURE_START.finditer(stream))

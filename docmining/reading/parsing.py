"""What every parser takes and gives: a file's bytes and the options go in, and its content comes out."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from docmining import limits
from docmining.errors import UnreadableError
from docmining.files import PathLike
from docmining.messages import Message
from docmining.values.records import Line

if TYPE_CHECKING:
    from PIL import Image

START_CHARACTERS = 20_000  # about ten pages; a long document is grouped as well by these as by all of it
TELLING_CHARACTERS = 2000  # a full page: with so much typed text, a file can be grouped without its scans
PICTURE_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "GIF")  # and no rare decoder, nor one that runs a program

CUT_OFF = Message("cut_off")
PART_DAMAGED = Message("part_damaged")
# The old font TCVN3 uses the soft hyphen's code for the letter ư, and the parsing libraries drop soft hyphens. So it is
# swapped for this rare character before they run, and back afterwards.
DISGUISE = "\u2e1a"


@dataclass(frozen=True)
class ScanOptions:
    model_folder: PathLike | None = None
    all_pages: bool = False  # or else the first scanned pages of each file
    may_download: Callable[[], bool] | None = None  # asked once, if a page needs the model and there is none
    journal: Path | None = None  # for a reading of one file: keeps its pages, so that it can go on after a stop


@dataclass(frozen=True)
class Options:
    """How files are read."""

    scans: ScanOptions = ScanOptions()
    whole_pages: bool = False  # all the text of a web page, and not just its article
    appendix_waits: bool = False  # scanned pages behind typed ones are left for later
    start_is_enough: bool = False  # a parser may stop where the rest changes neither the groups nor the records

    def for_workers(self) -> "Options":
        """Only the caller's own process can ask the user."""
        return replace(self, scans=replace(self.scans, may_download=None))


DEFAULT_OPTIONS = Options()


@dataclass(frozen=True)
class Content:
    """What a parser found in a file. Once repaired, it fills the Document's fields of the same names."""

    text: str
    heading: str | None = None
    warnings: tuple[Message, ...] = ()
    pages: int | None = None
    prominent: tuple[str, ...] = ()
    lines: tuple[Line, ...] = ()  # the opening, and that of each later page that may start a paper
    fields: Mapping[str, str] | None = None
    # These two are for a file with pages to recognise, whose text then follows `text`.
    scanned_pages: tuple[int, ...] = ()  # counted from 1
    typed_pages: tuple[str, ...] = ()  # the typed lines of every page
    is_section: bool = False  # a web page that only lists others


Parser = Callable[[bytes, Options], Content]


def open_picture(data: bytes) -> "Image.Image":
    """Only the header is read so far."""
    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(data), formats=PICTURE_FORMATS)
    except Image.DecompressionBombError as error:
        raise _too_many_pixels() from error
    check_pixels(*picture.size)
    return picture


def check_pixels(width: int, height: int) -> None:
    if width * height > limits.PICTURE_PIXELS:
        raise _too_many_pixels()


def _too_many_pixels() -> UnreadableError:
    return UnreadableError("picture_too_big", millions=limits.PICTURE_PIXELS // 10**6)

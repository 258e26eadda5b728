"""What every parser takes and gives: a file's bytes and the options go in, and its content comes out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from docmining import limits
from docmining.errors import UnreadableError
from docmining.files import PathLike
from docmining.messages import Message
from docmining.values.records import Line

START_CHARACTERS = 30_000  # about a dozen pages, by which a long document is grouped

CUT_OFF = Message("cut_off")
PART_DAMAGED = Message("part_damaged")
# In TCVN3 the soft hyphen is the letter ư, but the libraries drop it. So it passes through them in disguise.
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


def check_pixels(width: int, height: int) -> None:
    if width * height > limits.PICTURE_PIXELS:
        raise too_many_pixels()


def too_many_pixels() -> UnreadableError:
    return UnreadableError("picture_too_big", millions=limits.PICTURE_PIXELS // 10**6)

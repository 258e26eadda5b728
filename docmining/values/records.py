"""What a register says of an official paper, and the printed lines that it is read from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

FIELDS = ("kind", "number", "date", "year", "issuer", "subject", "pages")  # those of a record that hold a value
YEARS = range(1800, 2100)  # in which a paper can be dated
_PAPERS_SHARE = 0.05  # below this, the papers are strays in a collection of something else
_ENOUGH_PAPERS = 20  # this many are worth a register in a collection of any size


@dataclass(frozen=True)
class Record:
    """A field is None where the paper lacks it, or it cannot be read with confidence."""

    kind: str | None = None
    number: str | None = None
    date: str | None = None  # YYYY-MM-DD
    year: int | None = None
    issuer: str | None = None
    subject: str | None = None
    pages: int | None = None
    draft: bool = False  # a bill or another draft (dự thảo), which has not been issued

    @property
    def is_paper(self) -> bool:
        """Whether it says more than the number of pages, which any PDF has."""
        return any((self.kind, self.number, self.year, self.issuer, self.subject))

    def filled_from(self, other: "Record") -> "Record":
        """Return it with each empty field taken from another."""
        return Record(**{name: value or getattr(other, name) for name, value in vars(self).items()})


NO_RECORD = Record()


@dataclass(frozen=True)
class Paper:
    """One of the papers in a file. Its record counts its own pages."""

    record: Record = NO_RECORD
    suggested: Record = NO_RECORD  # likely values for the fields that the record leaves empty
    first_page: int = 1


class Line(NamedTuple):
    """A printed line within one column, or a paragraph of a Word file. What a format does not tell has its default."""

    text: str  # on a scan, … stands for a figure that is in doubt
    page: int = 1
    left: float = 0  # these three are shares of the page's width and height, from its top left corner
    right: float = 1
    top: float | None = None
    size: float = 0  # of its type, in a unit that holds for the page
    is_bold: bool | None = None
    is_centred: bool | None = None
    confidence: float | None = None  # in its least certain word, from 0 to 1; None if it is typed
    guess: str | None = None  # the text with the likeliest reading in place of each …


def is_archive(records: Iterable[Record]) -> bool:
    """Whether at least half of a collection is official papers."""
    found = [record.is_paper for record in records]
    return 2 * sum(found) >= len(found)


def has_papers(records: Iterable[Record]) -> bool:
    """Whether a collection with these records, one a document, has enough official papers for a register."""
    found = [record.is_paper for record in records]
    return sum(found) >= max(1, min(_ENOUGH_PAPERS, _PAPERS_SHARE * len(found)))

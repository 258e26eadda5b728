"""What a register says of an official paper."""

from collections.abc import Iterable
from dataclasses import dataclass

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

    @property
    def is_paper(self) -> bool:
        """Whether it says more than the number of pages, which any PDF has."""
        return any((self.kind, self.number, self.year, self.issuer, self.subject))


NO_RECORD = Record()


def is_archive(records: Iterable[Record]) -> bool:
    """Whether at least half of a collection is official papers."""
    found = [record.is_paper for record in records]
    return 2 * sum(found) >= len(found)


def has_papers(records: Iterable[Record]) -> bool:
    """Whether a collection with these records, one a document, has enough official papers for a register."""
    found = [record.is_paper for record in records]
    return sum(found) >= max(1, min(_ENOUGH_PAPERS, _PAPERS_SHARE * len(found)))

"""A document as it was read, or the reason why it was not."""

from collections.abc import Mapping
from dataclasses import dataclass

from docmining.messages import Message
from docmining.values.records import NO_RECORD, Paper, Record
from docmining.values.rows import Row

# The keys of `Document.fields` for a page or an e-mail.
DATE_FIELD = "date"  # YYYY-MM-DD
SITE_FIELD = "site"
SENDER_FIELD = "sender"

COMMENT_CHARACTERS = 600  # a text up to this long may be a comment, and is kept whole for reports to quote


@dataclass(frozen=True)
class Origin:
    """Where a document's original file is: a path, then the member's name in each zip on the way down."""

    path: str
    members: tuple[str, ...] = ()


@dataclass(frozen=True)
class Document:
    name: str
    text: str  # as shown to people: repaired, in the writer's own spelling, one paragraph a line
    heading: str | None = None  # only where the format states one, as a web page's headline does
    label: str | None = None  # the category of a labelled example
    fields: Mapping[str, str] | None = None  # a table row's other columns, a page's date and site, an e-mail's sender
    origin: Origin | None = None  # None for table rows, links and plain strings
    warnings: tuple[Message, ...] = ()  # each names a part that was not read
    checksum: str | None = None  # SHA-256 of a file's bytes or a pasted text: equal for duplicates. A row has none
    pages: int | None = None  # where the format has a fixed number
    prominent: tuple[str, ...] = ()  # opening lines that the file sets off by style or size, the strongest first
    row: Row | None = None
    record: Record = NO_RECORD  # of the first paper, if the file holds several
    suggested: Record = NO_RECORD  # likely values for the fields that the record leaves empty
    later_papers: tuple[Paper, ...] = ()  # in a PDF that holds several
    cites: tuple[str, ...] = ()  # the numbers of other papers, as this one writes them


class AboutDocument:
    """For a value that says something of one document, whose details it shows as its own."""

    document: Document  # without its text, unless that is a table's row or as short as a comment

    @property
    def name(self) -> str:
        return self.document.name

    @property
    def label(self) -> str | None:
        return self.document.label

    @property
    def fields(self) -> Mapping[str, str] | None:
        return self.document.fields

    @property
    def origin(self) -> Origin | None:
        return self.document.origin

    @property
    def warnings(self) -> tuple[Message, ...]:
        return self.document.warnings

    @property
    def record(self) -> Record:
        return self.document.record

    @property
    def suggested(self) -> Record:
        return self.document.suggested

    @property
    def later_papers(self) -> tuple[Paper, ...]:
        return self.document.later_papers


@dataclass(frozen=True)
class Skipped:
    name: str
    message: Message
    origin: Origin | None = None  # of a file that exists, so that it can still be copied

    @property
    def reason(self) -> str:
        return self.message.text()

"""Filtering, counting and sorting documents by their details: a table's columns, a record, a page's date and site."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from docmining.reports.content.user_columns import RECORD_COLUMNS, Columns, are_papers, breakdown_columns
from docmining.values.documents import DATE_FIELD, SITE_FIELD, Document
from docmining.values.records import Record
from docmining.workspace.database.collection import Collection
from docmining.workspace.queries import browsing

_RECORD_ORDERS: dict[str, Callable[[Record], object]] = {
    "date": lambda record: record.date or record.year,
    "kind": lambda record: record.kind,
    "issuer": lambda record: record.issuer,
    "number": lambda record: record.number,
}
RECORD_ORDERS = tuple(_RECORD_ORDERS)


@dataclass(frozen=True)
class Facets:
    """What one collection's documents can be told apart by. A value is as the reports' breakdowns write it."""

    documents: Mapping[int, Document]
    columns: Sequence[str]  # those worth offering, the best first
    has_papers: bool
    read_in_part: Sequence[int]
    _classified: dict[str, tuple[dict[int, str], list[str]]] = field(default_factory=dict)

    @cached_property
    def parsed(self) -> Columns:
        return Columns(list(self.documents.values()))

    def _classes(self, column: str) -> tuple[dict[int, str], list[str]]:
        """Each document's value, which is "" where it has none, and the different values in their order."""
        if column not in self._classified:
            found = self.parsed.classes(column)
            self._classified[column] = dict(zip(self.documents, found.values, strict=True)), [*found.order, ""]
        return self._classified[column]

    def narrow(self, ids: Sequence[int], wanted: Mapping[str, str]) -> list[int]:
        for column, value in wanted.items():
            values, _ = self._classes(column)
            ids = [id for id in ids if values[id] == value]
        return list(ids)

    def counts(self, ids: Sequence[int], wanted: Mapping[str, str]) -> dict[str, dict[str, int]]:
        """For each column, how many of these documents each of its values would leave, beside the other filters."""
        counts = {}
        for column in dict.fromkeys([*self.columns, *wanted]):
            among = self.narrow(ids, {other: value for other, value in wanted.items() if other != column})
            values, order = self._classes(column)
            found = Counter(map(values.__getitem__, among))
            counts[column] = {value: found[value] for value in order if value in found}
        return counts

    def sorted(self, ids: Sequence[int], order: str) -> list[int]:
        """In one of RECORD_ORDERS."""
        value_of = _RECORD_ORDERS[order]
        return sorted(ids, key=lambda id: _blanks_last(str(value_of(self.documents[id].record) or "")))


def facets(collection: Collection) -> Facets:
    details = browsing.details(collection)

    def find() -> Facets:
        documents = list(details.values())
        with_papers = are_papers(documents)
        read_in_part = [id for id, document in details.items() if document.warnings]
        return Facets(details, _columns(documents, with_papers), with_papers, read_in_part)

    return collection.remember("facets", (details,), find)  # in a tuple, the same dict is equal at once


def _columns(documents: Sequence[Document], with_papers: bool) -> list[str]:
    """A record's fields and a page's are offered however many values they have, and a table's if they have few."""
    of_rows = {column for one in documents if one.row for column in one.fields or ()}
    of_others = {column for one in documents if not one.row for column in one.fields or ()}
    recorded = [name for name in RECORD_COLUMNS if with_papers and any(getattr(one.record, name) for one in documents)]
    few_valued = [name for name in breakdown_columns(documents) if name in of_rows | of_others]
    return list(
        dict.fromkeys([*recorded, *(name for name in (DATE_FIELD, SITE_FIELD) if name in of_others), *few_valued])
    )


def _blanks_last(value: str) -> tuple[bool, str]:
    return not value, browsing.sorting_key(value)

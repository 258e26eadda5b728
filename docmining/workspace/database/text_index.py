"""The documents' texts and details, and the search indexes, which are brought up to date afterwards."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from docmining.storage import to_json
from docmining.values.documents import Document, Origin, Skipped
from docmining.workspace.database.collection import AMONG, Collection, id_list

Words = TypeVar("Words")

# What each index holds of a document. SQLite strips every Vietnamese accent but the bar of đ.
_WORDS = "keywords || char(10) || text"
INDEXES = {"search_plain": f"replace(replace({_WORDS}, 'đ', 'd'), 'Đ', 'D')", "search_accented": _WORDS}
_AT_ONCE = 3000  # documents indexed in one transaction, which a kill or a user's job can follow
_SCANNING_COST = 0.2  # searching a text without the index takes this share of the time that indexing it does


class Row(NamedTuple):
    """Of the table `texts`, without its id."""

    size: int
    details: str
    keywords: str
    text: str


def prepared(
    segment: Callable[[list[Document]], Words], items: list[Document | Skipped]
) -> tuple[list[tuple[Document | Skipped, Row | None]], Words]:
    """Each item with its row, and the documents' words. It runs in the process that has read them."""
    documents = [_portable(item) for item in items if isinstance(item, Document)]
    rows = map(_row, documents)
    return [(item, next(rows) if isinstance(item, Document) else None) for item in items], segment(documents)


def row_of(document: Document) -> Row:
    return _row(_portable(document))


def store(collection: Collection, rows: Mapping[int, Row]) -> None:
    """Store texts by their documents' ids, in the place of any earlier ones."""
    with collection.writing_texts():
        forget(collection, list(rows))
        collection.db.executemany("INSERT INTO texts VALUES (?, ?, ?, ?, ?)", ((id, *row) for id, row in rows.items()))
        collection.run("INSERT INTO unindexed SELECT value FROM json_each(?)", id_list(rows))


def forget(collection: Collection, ids: Sequence[int]) -> None:
    """Their words stay in the indexes' pages until those are merged."""
    with collection.writing_texts():
        for index, words in INDEXES.items():
            collection.run(
                f"INSERT INTO {index} ({index}, rowid, words)"
                f" SELECT 'delete', id, {words} FROM texts WHERE id {AMONG} AND id NOT IN unindexed",
                id_list(ids),
            )
        for table in "texts", "unindexed":
            collection.run(f"DELETE FROM {table} WHERE id {AMONG}", id_list(ids))


def count_unindexed(collection: Collection) -> int:
    return collection.value("SELECT count(*) FROM unindexed")


def index_some(collection: Collection) -> bool:
    """Return False if every text was indexed already."""
    if not count_unindexed(collection):
        return False
    with collection.writing_texts():
        ids = id_list(collection.column("SELECT id FROM unindexed ORDER BY id LIMIT ?", _AT_ONCE))
        for index, words in INDEXES.items():
            collection.run(f"INSERT INTO {index} (rowid, words) SELECT id, {words} FROM texts WHERE id {AMONG}", ids)
        collection.run(f"DELETE FROM unindexed WHERE id {AMONG}", ids)
    return True


def words_of(collection: Collection, id: int) -> str:
    """All that search finds a document by."""
    return collection.value(f"SELECT {_WORDS} FROM texts WHERE id = ?", id) or ""


def all_words(collection: Collection) -> Iterable[tuple[int, str]]:
    return collection.db.execute(f"SELECT id, {_WORDS} FROM texts")


def is_far_behind(collection: Collection) -> bool:
    """Whether indexing what is left would take longer than a moment, and than going through every text."""
    left = count_unindexed(collection)
    return left > _AT_ONCE and left > _SCANNING_COST * collection.size()


def _portable(document: Document) -> Document:
    """Paths are left out, as the data folder may be moved. A stub origin stays, as titles may use a file's name."""
    row = document.row and replace(document.row, table=replace(document.row.table, path=None))
    return replace(document, origin=document.origin and Origin(document.name), row=row)


def _row(document: Document) -> Row:
    keywords = "\n".join([document.name, document.heading or "", *(document.fields or {}).values()])
    return Row(len(document.text), to_json(vars(document) | {"text": ""}, Document), keywords, document.text)

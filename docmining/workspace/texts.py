"""The documents' texts and details, and the search indexes, which are brought up to date afterwards."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from docmining.values.documents import Document, Origin
from docmining.workspace.collection import Collection
from docmining.workspace.database import AMONG, id_list, to_json

# What each index holds of a document. SQLite strips every Vietnamese accent but the bar of đ.
_WORDS = "keywords || char(10) || text"
INDEXES = {"search_plain": f"replace(replace({_WORDS}, 'đ', 'd'), 'Đ', 'D')", "search_accented": _WORDS}
_AT_ONCE = 1000  # documents indexed in one transaction, which a kill or a user's job can follow


def store(collection: Collection, documents: Mapping[int, Document]) -> None:
    """Store documents by their ids, in the place of any earlier texts of theirs."""
    rows = [(id, len(one.text), _details(one), _keywords(one), one.text) for id, one in documents.items()]
    with collection.writing_texts():
        forget(collection, list(documents))
        collection.db.executemany("INSERT INTO texts VALUES (?, ?, ?, ?, ?)", rows)
        collection.run("INSERT INTO unindexed SELECT value FROM json_each(?)", id_list(documents))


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


def _details(document: Document) -> str:
    """Paths are left out, as the data folder may be moved. That it was a file stays, since its name is evidence."""
    row = document.row and replace(document.row, table=replace(document.row.table, path=None))
    return to_json(replace(document, text="", origin=document.origin and Origin(document.name), row=row))


def _keywords(document: Document) -> str:
    return "\n".join([document.name, document.heading or "", *(document.fields or {}).values()])

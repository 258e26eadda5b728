"""Stored documents: their text, their originals and their entries in the search indexes."""

import json
import shutil
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

from docmining.reading import as_reading, original, read_links, read_uploads
from docmining.reading.items import Item, Names, Text, skip
from docmining.reading.stream import Reading
from docmining.values.documents import Document, Origin, Skipped
from docmining.values.progress import Progress
from docmining.vectors.corpus import Corpus
from docmining.workspace.collection import Collection
from docmining.workspace.database import AMONG, from_message, id_list, to_json
from docmining.workspace.intake import shared_folder
from docmining.workspace.jobs import Job, unfinished

_AT_ONCE = 500  # documents a transaction, so that an edit never waits long for its turn

TITLE = "coalesce(own_title, nullif(title, ''), name)"  # what a document is shown as

# What each index holds of a document. SQLite strips every Vietnamese accent but the bar of đ.
_WORDS = "name || char(10) || coalesce(heading || char(10), '') || text"
INDEXES = {"search_plain": f"replace(replace({_WORDS}, 'đ', 'd'), 'Đ', 'D')", "search_accented": _WORDS}
_OF_IDS = f"FROM documents JOIN texts USING (id) WHERE id {AMONG}"


class Stored(Sequence[Document]):
    """Documents by their ids, fetched as they are needed. `most` keeps only the first characters of each."""

    def __init__(
        self,
        collection: Collection,
        ids: Sequence[int],
        most: int | None = None,
        labels: Sequence[str | None] | None = None,
    ) -> None:
        self._collection, self._ids, self._most, self._labels = collection, ids, most, labels

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, index: int) -> Document:  # type: ignore[override]
        [(name, text, heading)] = self._collection.rows(
            "SELECT name, iif(?1, substr(text, 1, ?1), text), heading FROM documents JOIN texts USING (id)"
            " WHERE id = ?2",
            *(self._most, int(self._ids[index])),
        )
        return Document(name, text, heading, self._labels[index] if self._labels else None)


def analysing(progress: Progress) -> Progress:
    """To the library, fetching Stored documents is reading. To the user, reading was over when they were stored."""
    return lambda stage, done, total: progress("analysing" if stage == "reading" else stage, done, total)


def shown_ids(collection: Collection) -> list[int]:
    return collection.column("SELECT id FROM placements ORDER BY id")


def fields_of(stored: str | None) -> dict[str, str] | None:
    return json.loads(stored) if stored else None


def origin_of(collection: Collection, file: str | None) -> Origin | None:
    return Origin(str(collection.files / file)) if file else None


def read_inputs(collection: Collection, job: Job, allow_private: bool, progress: Progress) -> list[int]:
    """Turn a job's inputs into documents that are not shown yet, and return their ids. It can be run again."""
    of_job = "SELECT id FROM documents WHERE job = ? ORDER BY id"
    with collection.writing():
        forget(collection, collection.column(of_job, job.id))
        collection.run("DELETE FROM skipped WHERE job = ?", job.id)
    names = Names()
    for name in collection.column("SELECT name FROM documents"):
        names.unique(name)
    copies = (collection.files / f"{job.id}-{number}" for number in count())
    for batch in _reading(collection, job, allow_private).digest(list, progress):
        items = iter(batch)
        while some := list(islice(items, _AT_ONCE)):
            files = [_keep_original(item, copies) for item in some]
            with collection.writing():
                ids = [
                    _insert(collection, job.id, names.unique(item.name), item, file)
                    for item, file in zip(some, files, strict=True)
                ]
                for index, words in INDEXES.items():
                    collection.run(f"INSERT INTO {index} (rowid, words) SELECT id, {words} {_OF_IDS}", id_list(ids))
    return collection.column(of_job, job.id)


def supersede(collection: Collection, job: int) -> None:
    """Call once a job has added its documents. What was given again is no longer reported from an earlier upload."""
    with collection.writing():
        collection.run(
            "DELETE FROM skipped WHERE job != ?1 AND name IN"
            " (SELECT name FROM documents WHERE job = ?1 UNION SELECT name FROM skipped WHERE job = ?1)",
            job,
        )
        for other in unfinished(collection):
            if other.error and other.error.code == "nothing_readable":
                collection.run("DELETE FROM jobs WHERE id = ?", other.id)


def forget(collection: Collection, ids: Sequence[int]) -> None:
    """Delete documents that are not shown. Their words stay in the indexes' pages until those are merged."""
    for index, words in INDEXES.items():
        statement = f"INSERT INTO {index} ({index}, rowid, words) SELECT 'delete', id, {words} {_OF_IDS}"
        collection.run(statement, id_list(ids))
    collection.run(f"DELETE FROM documents WHERE id {AMONG}", id_list(ids))


def set_titles(collection: Collection, ids: Sequence[int], corpus: Corpus, titles: Sequence[str]) -> None:
    sources = ("heading" if entry.heading else "proposed" for entry in corpus.entries)
    statement = "UPDATE documents SET title = ?, title_source = ? WHERE id = ?"
    collection.db.executemany(statement, zip(titles, sources, ids, strict=True))


def sweep_files(collection: Collection) -> None:
    """Delete each file that is neither a document's original nor waiting to be read, such as a zip that was read."""
    with collection.writing():  # so that no batch is arriving
        needed = set(collection.column("SELECT file FROM documents UNION ALL SELECT cast(id AS TEXT) FROM inputs"))
        unneeded = [path for path in collection.files.iterdir() if path.name not in needed]
        for path in unneeded:
            path.unlink()


def _reading(collection: Collection, job: Job, allow_private: bool) -> Reading:
    def given(kind: str) -> list[tuple[int, str]]:
        query = "SELECT id, value FROM inputs WHERE job = ? AND kind = ? ORDER BY id"
        return [(id, value) for id, value in collection.rows(query, job.id, kind)]

    files, texts, links = given("file"), given("text"), given("link")
    folder = shared_folder([name for _, name in files])
    uploads = sorted((name.removeprefix(f"{folder}/"), collection.files / str(id)) for id, name in files)
    taken = set(collection.column("SELECT name FROM documents UNION SELECT name FROM skipped"))
    numbers = (name for number in count(1) if (name := str(number)) not in taken)
    pasted: list[Item] = [Text(name, text) for name, (_, text) in zip(numbers, texts, strict=False)]
    pasted += [skip(name.removeprefix(f"{folder}/"), "browser_cannot_open") for _, name in given("unopened")]
    parts = [
        *([read_uploads(uploads, job.options.text_column, tables=len(files) == 1 and not folder)] if files else []),
        *([Reading(lambda: pasted, len(pasted))] if pasted else []),
        *([read_links([link for _, link in links], allow_private)] if links else []),
    ]
    return sum(parts[1:], parts[0]) if parts else as_reading([])


def _keep_original(item: Document | Skipped, copies: Iterator[Path]) -> str | None:
    """A zip's member gets a file of its own, so that removing one document can remove its bytes."""
    if isinstance(item, Skipped) or item.origin is None:
        return None
    if not item.origin.members:
        return Path(item.origin.path).name
    path = next(copies)
    with original(item.origin) as source, path.open("wb") as target:
        shutil.copyfileobj(source, target)
    return path.name


def _insert(collection: Collection, job: int, name: str, item: Document | Skipped, file: str | None) -> int:
    if isinstance(item, Skipped):
        message = to_json(from_message(item.message))
        collection.run("INSERT INTO skipped (job, name, message) VALUES (?, ?, ?)", job, name, message)
        return -1
    id = collection.run("INSERT INTO documents (job, name, file) VALUES (?, ?, ?)", job, name, file)
    fields = to_json(dict(item.fields)) if item.fields else None
    collection.run("INSERT INTO texts VALUES (?, ?, ?, ?)", id, item.heading, fields, item.text)
    return id

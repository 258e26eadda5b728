"""Removing documents. They vanish from the pages at once, and a job then takes their words out of every file."""

import json
import re
import time
from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from functools import cache, partial

import numpy as np

from docmining.errors import UsageError
from docmining.language.normalise import fold, move_tones
from docmining.vectors.corpus import gather
from docmining.workspace import jobs
from docmining.workspace.collection import Collection
from docmining.workspace.database import AMONG, BUSY_SECONDS, ConflictError, NotFoundError, id_list, to_json
from docmining.workspace.documents import INDEXES, Stored, forget, sweep_files
from docmining.workspace.groups import shown_groups
from docmining.workspace.options import Options
from docmining.workspace.search import phrase_query
from docmining.workspace.snapshot import space, store_space
from docmining.workspace.store import Workspace

_UNWANTED = "SELECT id FROM documents WHERE id NOT IN (SELECT id FROM placements) AND job NOT IN (SELECT id FROM jobs)"


def remove(collection: Collection, documents: Sequence[int]) -> int:
    """Return the job that erases them. A copy of a removed document stays, and the first takes its place."""
    if not documents:
        raise UsageError("nothing_selected")
    ids = id_list(documents)
    with collection.writing():
        if collection.value(f"SELECT count(*) FROM placements WHERE id {AMONG}", ids) < len(set(documents)):
            raise NotFoundError("document_gone")
        for table in "placements", "vectors", "old_documents":
            collection.run(f"DELETE FROM {table} WHERE id {AMONG}", ids)
        collection.run(f"DELETE FROM edits WHERE kind = 'rename_document' AND subject {AMONG}", ids)
        query = f"SELECT min(id), original FROM placements WHERE original {AMONG} GROUP BY original"
        statement = "UPDATE placements SET original = iif(id = ?1, -1, ?1) WHERE original = ?2"
        collection.db.executemany(statement, map(tuple, collection.rows(query, ids)))
        collection.touch(contents=True)
        return jobs.create(collection, "erase", Options())


def erase(workspace: Workspace, collection: Collection, job: jobs.Job) -> None:
    with collection.writing():
        if ids := collection.column(_UNWANTED):
            stored = space(collection)
            used = np.unique(stored.weights(gather(Stored(collection, ids))).indices).tolist() if stored else []
            is_theirs = cache(partial(_is_only_in, collection, set(ids)))
            if stored and (gone := [term for term in used if is_theirs(stored.terms[term])]):
                terms = np.delete(np.array(stored.terms, object), gone).tolist()
                store_space(collection, replace(stored, terms=terms, table=np.delete(stored.table, gone, axis=0)))
            _scrub_titles(collection, is_theirs)
            forget(collection, ids)
            collection.run("UPDATE collection SET comparison = NULL")  # it holds titles, and is out of date
    sweep_files(collection)
    _purge(collection)
    forget_titles(workspace, collection.id, {group.title for group in shown_groups(collection).values()})
    with collection.writing():
        jobs.finish(collection, job.id)


def forget_titles(workspace: Workspace, source: str, living: Set[str] = frozenset()) -> None:
    """A list that was categorised by a collection's groups keeps of their past titles only those that it uses."""
    for other in workspace.collections():
        if other["source"] != source:
            continue
        with other.writing():
            known = json.loads(other["categories"])
            used = {*living, *other.column("SELECT category FROM answers UNION SELECT corrected FROM answers")}
            gone = [title for title in known if title not in used]
            other.run(f"UPDATE answers SET runner_up = NULL WHERE runner_up {AMONG}", to_json(gone))
            other.run("UPDATE collection SET categories = ?", to_json({t: known[t] for t in known if t in used}))
        if gone:
            _purge(other)


def _purge(collection: Collection) -> None:
    """Deleting leaves copies behind in three places: the indexes' pages, the file's free space and the log."""
    for index in INDEXES:
        collection.run(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
    collection.run("VACUUM")
    # SQLite waits for readers and writers, but gives up at once if another connection's commit is checkpointing.
    deadline = time.monotonic() + BUSY_SECONDS
    while collection.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        if time.monotonic() > deadline:
            raise ConflictError("collection_in_use")
        time.sleep(0.01)


def _is_only_in(collection: Collection, documents: set[int], phrase: str) -> bool:
    """Whether these documents have the words, and no other has."""
    accented = [syllable for syllable in move_tones(phrase).lower().split() if syllable != fold(syllable)]
    is_found = False
    for [id] in collection.db.execute("SELECT rowid FROM search_plain(?)", [phrase_query(phrase)]):
        if id in documents:
            is_found = True
        else:
            text = move_tones(Stored(collection, [id])[0].text).lower() if accented else ""
            if all(syllable in text for syllable in accented):
                return False
    return is_found


def _scrub_titles(collection: Collection, is_theirs: Callable[[str], bool]) -> None:
    """Drop from the proposed titles and key terms, past ones too, what only the erased documents said."""

    def scrub(title: str) -> str:
        parts = title.split(", ")
        kept = ", ".join(part for part in parts if not is_theirs(re.sub(r" \(\d+\)$", "", part)))
        return kept if title.startswith(kept) else kept[0].upper() + kept[1:]

    for table in "groups", "old_groups":
        for row, title, terms, others in collection.rows(f"SELECT rowid, title, terms, alternatives FROM {table}"):
            terms = [term for term in json.loads(terms) if not is_theirs(term)]
            others = list(filter(None, map(scrub, json.loads(others))))
            statement = f"UPDATE {table} SET title = ?, terms = ?, alternatives = ? WHERE rowid = ?"
            collection.run(statement, scrub(title) or next(iter(others), ""), to_json(terms), to_json(others), row)

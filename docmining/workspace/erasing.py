"""Removing documents. They vanish from the pages at once, and a job then takes their words out of every file."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations

import numpy as np

from docmining.errors import ConflictError, UsageError
from docmining.language.normalise import fold, move_tones
from docmining.reading.formats import MAIL
from docmining.reading.items import suffix_of
from docmining.storage import from_json, to_json
from docmining.values.arrangement import Node
from docmining.values.documents import Document, Origin
from docmining.workspace import categorising
from docmining.workspace.adding import importing, row_matching, sites, table_sources
from docmining.workspace.database import jobs, originals, text_index
from docmining.workspace.database.collection import AMONG, Collection, id_list
from docmining.workspace.database.jobs import Options
from docmining.workspace.database.snapshot import snapshot, store, write_encoded
from docmining.workspace.database.stored_documents import Stored
from docmining.workspace.editing.edits import SUBGROUP_MARK
from docmining.workspace.queries.search import phrase_query
from docmining.workspace.store import Workspace

_TRIES, _PAUSE_SECONDS = 50, 0.2  # for files that are held open
_ERASED = "…"  # in the place of a title that held nothing else
_NAMES = {"documents": ("name", "given", "title"), "skipped": ("name", "given"), "tables": ("name",)}
_UNWANTED = """SELECT id FROM documents WHERE id NOT IN (SELECT id FROM placements)
    AND job NOT IN (SELECT id FROM jobs) AND (NOT is_parked OR table_id ISNULL)"""


@dataclass(frozen=True)
class Removal:
    job: int  # the one that erases them
    successors: list[int]  # the copies that stay, each in the place of its removed original


def remove(collection: Collection, documents: Sequence[int], with_copies: bool = False) -> Removal:
    if not documents:
        raise UsageError("nothing_selected")
    with collection.writing():
        before = snapshot(collection)
        is_removed = np.isin(before.ids, before.ids[before.rows(list(documents))])
        is_bereft = np.isin(before.originals, documents) & ~is_removed
        is_removed |= is_bereft & with_copies
        ids = id_list(before.ids[is_removed])
        sites.keep_out(collection, collection.column(f"SELECT name FROM documents WHERE id {AMONG}", ids))
        collection.run(f"DELETE FROM placements WHERE id {AMONG}", ids)
        of_them = f"SELECT edit FROM changes WHERE part IN ('title', 'record') AND id {AMONG}"
        collection.run(f"DELETE FROM edits WHERE id IN ({of_them})", ids)
        collection.run(f"DELETE FROM changes WHERE part != 'node' AND id {AMONG}", ids)
        collection.run("UPDATE collection SET comparison = NULL")
        row_matching.keep_out(collection, before.ids[is_removed].tolist())
        table_sources.drop_twins(collection, before.ids[is_removed].tolist())
        table_sources.drop_emptied(collection)
        collection.touch(contents=True)
        now = snapshot(collection)
        store(collection, now, now.arrangement.tidied(), emptied=now.arrangement.nodes)
        copies = before.ids[is_bereft & ~is_removed]
        heirs = copies[now.originals[now.rows(copies)] < 0].tolist() if len(copies) else []
        waiting = collection.value("SELECT id FROM jobs WHERE kind = 'erase' AND state = 'waiting'")
        return Removal(waiting or jobs.create(collection, "erase", Options()), heirs)


def erase(workspace: Workspace, collection: Collection, job: jobs.Job) -> None:
    """Each step can be done again, and none keeps an edit waiting for longer than another edit would."""
    if ids := collection.column(_UNWANTED):
        for other in jobs.unfinished(collection):
            if other.kind == "reread":  # it has stopped, and has stored the same rows from another column
                importing.clear(collection, other.id)
        table_sources.cut_out(collection, ids)
        originals.let_go(collection, ids)
        now, without_names = snapshot(collection), _rename_attachments(collection, ids)
        encoded = None
        if now.is_grouped:
            purged = now.result.purged().encoded
            entries = [_renamed(one, without_names) for one in purged.corpus.entries]
            encoded = write_encoded(collection, purged.with_entries(entries, list(map(without_names, purged.titles))))
        while text_index.index_some(collection):
            pass
        is_theirs = cache(partial(_is_only_in, collection, set(ids)))
        _scrubbed(collection, is_theirs)  # so that the slow look-ups are not made while others wait
        with collection.writing():
            for statement, *parameters in _scrubbed(collection, is_theirs):
                collection.run(statement, *parameters)
            collection.run("UPDATE collection SET encoded = ?", encoded)
            collection.touch()
        text_index.forget(collection, ids)
        collection.run(f"DELETE FROM documents WHERE id {AMONG}", id_list(ids))
    for index in text_index.INDEXES:
        collection.run(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
    collection.purge("bulk")
    collection.purge("main")
    categorising.keep_titles(workspace, collection.id)
    _delete_files(collection)
    with collection.writing():
        jobs.finish(collection, job.id)


def _rename_attachments(collection: Collection, leaving: list[int]) -> Callable[[str], str]:
    """A message's name holds its subject, and leads its attachments' names. Return what takes it out of any name."""
    query = f"SELECT coalesce(given, name), id FROM documents WHERE id {AMONG} AND members NOTNULL"
    gone = collection.mapping(query, id_list(leaving))
    names = "SELECT id, coalesce(given, name) FROM placements JOIN documents USING (id)"
    staying = collection.mapping(names)
    gone = {name: gone[name] for name in gone.keys() - staying.values() if suffix_of(name) in MAIL}

    def without_names(name: str) -> str:
        parts = name.split("/")
        for first, last in combinations(range(len(parts)), 2) if gone else ():  # a folder's name may stand before it
            if id := gone.get("/".join(name.split("/")[first:last])):
                parts[last - 1] = f"{_ERASED} ({id})"
        return "/".join(parts)

    if gone:
        ids = [id for id, name in staying.items() if without_names(name) != name]
        renamed = (text_index.row_of(_renamed(one, without_names)) for one in Stored(collection, ids))
        text_index.store(collection, dict(zip(ids, renamed, strict=True)))
        collection.db.create_function("without_names", 1, lambda name: name and without_names(name))
        with collection.writing():
            for table, columns in _NAMES.items():
                for column in columns:
                    new = f"without_names({column})"
                    collection.run(f"UPDATE {table} SET {column} = {new} WHERE {column} != {new}")
            collection.touch(contents=True)
    return without_names


def _renamed(document: Document, rename: Callable[[str], str]) -> Document:
    if (name := rename(document.name)) == document.name:
        return document
    row = document.row and replace(
        document.row, table=replace(document.row.table, name=rename(document.row.table.name))
    )
    return replace(document, name=name, origin=document.origin and Origin(name), row=row)


def _delete_files(collection: Collection) -> None:
    for _ in range(_TRIES):
        if originals.sweep(collection):
            return
        time.sleep(_PAUSE_SECONDS)
    raise ConflictError("files_in_use")


def _is_only_in(collection: Collection, documents: set[int], phrase: str) -> bool:
    """Whether these documents have the words, and no other has."""
    accented = [syllable for syllable in move_tones(phrase).lower().split() if syllable != fold(syllable)]
    is_found = False
    for [id] in collection.db.execute("SELECT rowid FROM search_plain(?)", [phrase_query(phrase)]):
        if id in documents:
            is_found = True
        else:
            text = move_tones(text_index.words_of(collection, id)).lower() if accented else ""
            if all(syllable in text for syllable in accented):
                return False
    return is_found


def _scrubbed(collection: Collection, is_theirs: Callable[[str], bool]) -> list[tuple]:
    """Statements that drop what only the erased documents said from proposed titles, key terms and the history."""

    def is_kept(phrase: str) -> bool:
        phrase = re.sub(r" \(\d+\)$", "", phrase)
        return not any(map(is_theirs, [phrase, *phrase.split()]))

    def title(old: str) -> str:
        kept = ", ".join(filter(is_kept, old.split(", ")))
        return kept if old.startswith(kept) else kept[0].upper() + kept[1:]

    def node(stored: str, id: int) -> str:
        if (old := from_json(stored, Node | None)) is None:
            return stored
        terms = tuple(filter(is_kept, old.terms))
        weights = tuple(weight for term, weight in zip(old.terms, old.weights, strict=False) if term in terms)
        others = tuple(filter(None, map(title, old.alternatives)))
        new = title(old.title)
        new = old.title if new == old.title else f"{new or next(iter(others), _ERASED)} ({id})"  # still its own
        topic = old.topic and replace(
            old.topic, words=tuple(w for w in old.words if is_kept(w) or w in old.topic.added)
        )
        if not is_kept(re.sub(r"\W", " ", old.description)):
            old = replace(old, description="")
        return to_json(replace(old, title=new, terms=terms, weights=weights, alternatives=others, topic=topic))

    def titles(stored: str, id: int) -> str:
        paths = (path.split(SUBGROUP_MARK) for path in from_json(stored, list))
        return to_json([SUBGROUP_MARK.join(old and (title(old) or _ERASED) for old in path) for path in paths])

    def run(stored: str, id: int) -> str:
        known = from_json(stored, dict)
        return to_json(known | {"title": title(known["title"])})

    places = [("nodes", "node", node), ("runs", "run", run)]
    places += [
        (table, side, scrub) for table, scrub in (("changes", node), ("edits", titles)) for side in ("before", "after")
    ]
    statements: list[tuple] = []
    for table, column, scrub in places:
        where = "part = 'node'" if table == "changes" else f"{column} NOTNULL"
        for id, old in collection.rows(f"SELECT id, {column} FROM {table} WHERE {where}"):
            if (new := scrub(old, id)) != old:
                statements.append((f"UPDATE {table} SET {column} = ? WHERE id = ? AND {column} = ?", new, id, old))
    return statements

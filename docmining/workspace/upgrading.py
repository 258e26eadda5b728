"""Bringing a collection from an earlier schema to the present one.

The new database is made from schema.sql beside the old one, which it replaces only when it is whole. Schema 2's rows
are copied by their columns' names, so a new table, or a new column with a default, needs no line here.
"""

import json
import re
import shutil
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path

import numpy as np

from docmining.errors import DocminingError
from docmining.messages import Message
from docmining.papers.opening import with_heading_and_record
from docmining.reading.formats import checksum_of
from docmining.storage import from_json, to_json
from docmining.values.arrangement import ANSWERED, UNGROUPED, Node, Run
from docmining.values.documents import Document, Origin, Row, SourceTable
from docmining.values.options import GroupingOptions
from docmining.values.progress import no_progress
from docmining.values.results import Choice
from docmining.workspace.adding import regrouping, rereading, sites, table_sources
from docmining.workspace.database import originals, text_index
from docmining.workspace.database.collection import (
    BULK,
    MAIN,
    Collection,
    attach_texts,
    create_databases,
    open_file,
    version_of,
)
from docmining.workspace.database.jobs import Options
from docmining.workspace.database.snapshot import snapshot, write_encoded
from docmining.workspace.database.stored_documents import Stored, outlines, shown_ids, stored_record
from docmining.workspace.editing import history
from docmining.workspace.queries.group_lists import current_run

_AT_ONCE = 1000
_ROW_NAME = re.compile(r"(?!https?://)(.+\.(?:csv|tsv|jsonl|xls[xmb]?|ods)(?:#.+)?)#(\d+)(?: \(\d+\))?", re.IGNORECASE)
_MESSAGE = "json_object('code', json_extract({0}, '$[0]'), 'params', json_extract({0}, '$[1]'))"
_SHARED_COLUMNS = """SELECT name FROM pragma_table_info(?1, 'old')
    INTERSECT SELECT name FROM pragma_table_info(?1, 'main')"""

_COPY = f"""
INSERT INTO collection (kind, name, created, source, comparison, run)
    SELECT kind, name, created, source, comparison, run FROM old.collection;
INSERT INTO jobs (id, kind, state, options, error, attempts)
    SELECT id, kind, state, options, iif(error ISNULL, NULL, {_MESSAGE.format("error")}), attempts FROM old.jobs;
INSERT INTO inputs (id, job, kind, value, size) SELECT * FROM old.inputs;
INSERT INTO documents (id, job, name, file, members, title, title_source, own_title)
    SELECT id, job, name, file, iif(file ISNULL, NULL, '[]'), title, title_source, own_title FROM old.documents;
INSERT INTO skipped (id, job, name, message) SELECT id, job, name, {_MESSAGE.format("message")} FROM old.skipped;
INSERT INTO placements (id, place, found, decided, leaf)
    SELECT id, group_id, group_id, by_user, leaf FROM old.placements;
INSERT INTO nodes (id) SELECT id FROM old.groups;
"""

# Schema 2 kept a list's corrections apart, with the rows that had followed them; and did not mark a chosen subgroup.
_DECISIONS = f"""
UPDATE placements SET place = corrected, decided = {ANSWERED} FROM old.answers
    WHERE answers.id = placements.id AND corrected NOTNULL;
UPDATE placements SET decided = 0 WHERE id IN (SELECT row FROM (
    SELECT changes.id AS row, kind, max(edit) FROM changes JOIN edits ON edits.id = edit
    WHERE part = 'correction' GROUP BY row) WHERE kind = 'follow');
UPDATE changes SET before = iif(json_extract(before, '$[0]') ISNULL, json_array({UNGROUPED}, 0),
    json_array(json_extract(before, '$[0]'), {ANSWERED})) WHERE part = 'correction';
UPDATE nodes SET node = json_set(node, '$.is_shaped', json('true'))
    WHERE json_extract(node, '$.parent') NOTNULL AND id IN (SELECT place FROM placements WHERE decided);
"""


def upgrade(folder: Path, draft: Path) -> None:
    """`draft` is an unused path on the same disk."""
    with closing(open_file(folder / MAIN)) as old:
        if (version := version_of(old)) not in (1, 2):
            return
        old.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    draft.mkdir()
    try:
        create_databases(draft)
        with Collection(draft) as new:
            new.files = folder / "files"
            new.run("ATTACH ? AS old", str(folder / MAIN))
            if version == 1:
                _copy_schema_1(new)
            else:
                new.run("DETACH bulk")
                attach_texts(new.db, folder)
                _copy_schema_2(new)
                new.db.executescript(f"BEGIN; {_DECISIONS} COMMIT")
            new.run("DETACH old")
            _fill_in(new)
        for name in (BULK, MAIN) if version == 1 else (MAIN,):
            (draft / name).replace(folder / name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _fill_in(new: Collection) -> None:
    """Work out what the earlier schemas did not store.

    Schema 2's texts are too large to copy and are changed where they lie, so such a step must bear being done twice.
    """
    sites.follow_long_feeds(new)
    rereading.prepare(new)
    _judge_duplicates(new)
    with new.writing():
        table_sources.register_stored(new)
    new.touch(contents=True)


def _judge_duplicates(new: Collection) -> None:
    """Earlier releases compared the texts, and kept the checksums of few files."""
    known = outlines(new, shown_ids(new), with_files=True)
    checksums = {id: one.checksum or _checksum(new, id, one) for id, one in known.items()}
    with new.writing_texts():
        statement = "UPDATE texts SET details = json_set(details, '$.checksum', ?2) WHERE id = ?1 AND ?2 NOTNULL"
        new.db.executemany(statement, checksums.items())
    with new.writing():
        for column in "own_title", "own_record":  # before the triggers can see copies, as the user's may disagree
            corrected = new.mapping(f"SELECT id, {column} FROM documents JOIN placements USING (id)")
            shared = {checksums[id]: value for id, value in corrected.items() if value and checksums[id]}
            lacking = [(shared[one], id) for id, one in checksums.items() if one in shared and not corrected[id]]
            new.db.executemany(f"UPDATE documents SET {column} = ? WHERE id = ?", lacking)
        new.db.executemany("UPDATE documents SET checksum = ?2 WHERE id = ?1", checksums.items())
        new.touch()
        if (now := snapshot(new)).is_grouped:
            encoded = now.result.encoded
            pairs = zip(encoded.corpus.entries, checksums.values(), strict=True)
            encoded = encoded.with_entries([replace(one, checksum=own) for one, own in pairs], encoded.titles)
            new.run("UPDATE collection SET encoded = ?", write_encoded(new, encoded))
            copies = np.flatnonzero(encoded.duplicate_of >= 0).tolist()
            titles = ((encoded.titles[row], now.ids[row].item()) for row in copies)
            new.db.executemany("UPDATE documents SET title = ? WHERE id = ?", titles)


def _checksum(new: Collection, id: int, document: Document) -> str | None:
    """None where the bytes are not kept, as a link's are not."""
    if document.origin:
        return originals.checksum(document.origin)
    if not (document.row or document.fields or "://" in document.name) and not (read := Stored(new, [id])[0]).origin:
        return checksum_of(read.text)
    return None


def _copy_schema_2(new: Collection) -> None:
    with new.writing():
        new.run("PRAGMA defer_foreign_keys = ON")
        for table in new.column("SELECT name FROM old.sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"):
            if columns := ", ".join(new.column(_SHARED_COLUMNS, table)):
                new.run(f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM old.{table}")
        _copy_last_ids(new)


def _copy_last_ids(new: Collection) -> None:
    """No id may be given twice."""
    new.run("DELETE FROM main.sqlite_sequence")
    new.run("INSERT INTO main.sqlite_sequence SELECT * FROM old.sqlite_sequence")


def _copy_schema_1(new: Collection) -> None:
    """The groups stay as they are, and the documents are encoded again."""
    _copy_runs(new)
    new.db.executescript(f"BEGIN; {_COPY} COMMIT")
    with new.writing():
        _copy_texts(new)
        if new["kind"] == "categories":
            _copy_answers(new)
        else:
            _copy_groups(new)
        _copy_last_ids(new)
    if new["kind"] == "groups" and (ids := shown_ids(new)):
        with suppress(DocminingError):  # none of them has a word
            encoded = regrouping.encode(Stored(new, ids), ids, current_run(new).options, no_progress)
            new.run("UPDATE collection SET encoded = ?", write_encoded(new, encoded))
            new.touch()


def _copy_runs(new: Collection) -> None:
    for id, options, notes, choice, merges in new.rows("SELECT * FROM old.runs"):
        asked = from_json(options, Options)
        if choice:
            k, scores, next_best = json.loads(choice)
            choice = Choice(k, dict(scores), tuple(next_best))
        notes = tuple(Message(*note) for note in json.loads(notes))
        run = Run(GroupingOptions(asked.k, asked.method, asked.linkage, asked.space), notes, choice)
        new.run("INSERT INTO runs VALUES (?, ?, ?, ?)", id, options, to_json(run), merges)


def _copy_texts(new: Collection) -> None:
    rows = new.db.execute("SELECT id, name, text, heading, fields, file FROM old.documents JOIN old.texts USING (id)")
    while some := list(islice(rows, _AT_ONCE)):
        documents = {id: _document(*columns) for id, *columns in some}
        text_index.store(new, {id: text_index.row_of(document) for id, document in documents.items()})
        found = [(stored_record(with_heading_and_record(one).record), id) for id, one in documents.items()]
        new.db.executemany("UPDATE documents SET record = ? WHERE id = ?", found)
    # The first release did not say when it had read a PDF in part, so each is read again.
    new.run("UPDATE documents SET is_unfinished = 1 WHERE file NOTNULL AND name LIKE '%.pdf%'")


def _document(name: str, text: str, heading: str | None, fields: str | None, file: str | None) -> Document:
    """The first release did not keep the name of a table's text column."""
    document = Document(
        name, text, heading, fields=json.loads(fields) if fields else None, origin=Origin(name) if file else None
    )
    if not file and (found := _ROW_NAME.fullmatch(name)):
        column = next(one for one in ("text", "text (2)") if one not in (document.fields or ()))
        return replace(document, row=Row(SourceTable(found[1], column), int(found[2])))
    return document


def _copy_answers(new: Collection) -> None:
    groups = json.loads(new.value("SELECT categories FROM old.collection"))
    used = new.column(
        "SELECT category FROM old.answers UNION SELECT corrected FROM old.answers WHERE corrected NOTNULL"
    )
    ids = {title: groups.get(title) or UNGROUPED - at for at, title in enumerate(dict.fromkeys([*groups, *used]), 1)}
    new.db.executemany("REPLACE INTO categories VALUES (?, ?)", ((id, title) for title, id in ids.items()))
    for id, guess, confidence, unsure, second, words, own in new.rows("SELECT * FROM old.answers"):
        values = id, ids[guess], confidence, unsure, ids.get(second), words
        new.run("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?)", *values)
        if own:
            new.run("UPDATE placements SET place = ?, decided = ? WHERE id = ?", ids[own], ANSWERED, id)


def _copy_groups(new: Collection) -> None:
    """Walk back through the old log, and enter each edit as the difference between the states around it."""
    edits = new.rows("SELECT * FROM old.edits ORDER BY id DESC")
    table = np.array(new.rows("SELECT * FROM main.placements ORDER BY id"), int).reshape(-1, 5)
    groups = _nodes(new.rows("SELECT id, title, own_title, terms, alternatives FROM old.groups"))
    titles = new.mapping("SELECT id, own_title FROM main.documents")

    def shown(age: int, last_document: float = np.inf) -> dict[int, Node]:
        """The groups that have documents, `age` edits ago."""
        shaped = set()
        for edit in takewhile(lambda edit: edit["kind"] != "regroup", edits[age:]):
            if edit["kind"] in ("merge", "split"):
                shaped.update(new.column("SELECT id FROM old_groups WHERE edit = ?", edit["id"]))
        ids = np.setdiff1d(table[table[:, 0] <= last_document, 1], UNGROUPED).tolist()
        return {id: replace(groups[id], is_shaped=id in shaped) for id in ids}

    new.db.executemany("UPDATE nodes SET node = ? WHERE id = ?", ((to_json(n), id) for id, n in shown(0).items()))
    for age, (id, kind, subject, count, made, old_run, last_document) in enumerate(edits):
        values = id, kind, count, made, subject if kind == "rename_document" else None, old_run, last_document
        new.run("INSERT INTO edits VALUES (?, ?, ?, ?, '[]', '[]', ?, NULL, ?, ?, NULL)", *values)
        if kind == "rename_document":
            old = new.value("SELECT own_title FROM old_documents WHERE edit = ?", id)
            new.run("INSERT INTO changes VALUES (?, 'title', ?, ?, NULL)", id, subject, to_json([old]))
            proposed = new.value("SELECT title FROM main.documents WHERE id = ?", subject)
            sides, titles[subject] = ([old or proposed], [titles[subject] or proposed]), old
        else:
            query = """SELECT id, group_id, group_id, by_user, leaf FROM old_placements
                WHERE edit = ? AND id IN (SELECT id FROM main.placements)"""
            moved, after = np.array(new.rows(query, id), int).reshape(-1, 5), shown(age, last_document)
            rows = np.searchsorted(table[:, 0], moved[:, 0])
            sources, targets = moved[:, 1].tolist(), table[rows, 1].tolist()
            table[rows] = moved
            groups |= _nodes(
                new.rows("SELECT id, title, own_title, terms, alternatives FROM old_groups WHERE edit = ?", id)
            )
            before = shown(age + 1, last_document)
            history.log_arrangement(new, id, moved, before, after)
            own = [] if kind == "move" else [subject]
            sides = _titles(before, own + sources), _titles(after, own + targets)
            sides = ([str(len(before))], [str(count)]) if kind == "regroup" else sides
        new.run("UPDATE edits SET before = ?, after = ? WHERE id = ?", *map(to_json, sides), id)


def _nodes(rows: list) -> dict[int, Node]:
    return {
        id: Node(title or f"#{id}", tuple(json.loads(terms)), (), tuple(json.loads(others)), own_title)
        for id, title, own_title, terms, others in rows
    }


def _titles(nodes: dict[int, Node], ids: list[int]) -> list[str]:
    return [nodes[id].shown if id in nodes else "" for id in dict.fromkeys(ids)]

"""The jobs that change a collection's Result: grouping it, grouping it again, and adding to it."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from docmining import pipeline
from docmining.language.normalise import tidy_title
from docmining.language.wordlists import parse_terms
from docmining.result import Encoded, Result
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress
from docmining.workspace.adding.importing import Import
from docmining.workspace.database import jobs, stored_documents
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.jobs import Options
from docmining.workspace.database.snapshot import Snapshot, snapshot, store, store_run, write_encoded
from docmining.workspace.database.stored_documents import Stored, analysing
from docmining.workspace.editing import edits, history

Change = Callable[[Result], Result]


def regroup(collection: Collection, job: jobs.Job, progress: Progress) -> None:
    start, options = snapshot(collection), job.options
    change = (lambda result: result.cut(options.k or 1)) if job.kind == "cut" else _regrouping(options, progress)
    is_encoded_alike = start.is_grouped and options.semantic == bool(start.result.encoded.semantic)
    base = start.result if is_encoded_alike else _encoded_anew(collection, start, Import(job), progress)
    _commit(collection, start, change(base), change, Import(job), progress, is_run=True)


def add(collection: Collection, new: Import, progress: Progress) -> None:
    """New documents join the groups as they are. If there are none, or other texts replace theirs, all are grouped."""
    start, options, succession = snapshot(collection), new.job.options, new.succession
    is_renewed = succession.replaced and (not succession.predecessors or succession.changes_column())
    is_run = bool(is_renewed) or not start.sizes or not start.is_grouped
    file = None
    if is_run:
        base = _encoded_anew(collection, start, new, progress)
        has_too_few = is_renewed and (options.k or 0) > len(base.encoded.texts.distinct.rows)  # k was for other texts
        change = _regrouping(replace(options, k=None) if has_too_few else options, progress)
        with ThreadPoolExecutor(1) as pool:  # writing mostly waits for the disk, and grouping leaves it as it is
            writing = pool.submit(write_encoded, collection, base.encoded)
            result = change(base)
        file = writing.result() if result.encoded is base.encoded else None
        result = result if start.arrangement.last_id else result.renumbered()
    elif succession.replaced:
        change = partial(Result.settled, documents=[id for id in new.ids if id not in succession.predecessors])
        result = change(_encoded_anew(collection, start, new, progress))
    else:
        change = partial(Result.settled, documents=new.ids)
        result = start.result.added(new.documents(collection), ids=new.ids, progress=analysing(progress))
    _commit(collection, start, result, change, new, progress, is_run, file)


def encode(given: Iterable[Document | Skipped], ids: Sequence[int], options: Options, progress: Progress) -> Encoded:
    stop_words = parse_terms(options.stop_words)
    return pipeline.encode(
        given, stop_words=stop_words, semantic=options.semantic, progress=analysing(progress), ids=ids
    )


def _regrouping(options: Options, progress: Progress) -> Change:
    choices = {name: getattr(options, name) for name in ("method", "linkage", "space")}
    stop_words = parse_terms(options.stop_words)
    return lambda result: result.regrouped(options.k, **choices, stop_words=stop_words, progress=progress)


def _encoded_anew(collection: Collection, start: Snapshot, new: Import, progress: Progress) -> Result:
    """The documents that stay and the new ones, arranged as they are now."""
    ids = _ids_after(start, new)
    given = new.documents(collection) if ids == new.ids else Stored(collection, ids)
    return Result(encode(given, ids, new.job.options, progress), new.succession.arrangement(collection, start, ids))


def _ids_after(now: Snapshot, new: Import) -> list[int]:
    return [*np.setdiff1d(now.ids, new.succession.replaced).tolist(), *new.ids]


def _commit(
    collection: Collection,
    start: Snapshot,
    result: Result,
    again: Change,
    new: Import,
    progress: Progress,
    is_run: bool,
    file: str | None = None,
) -> None:
    """Store what a job made of `start`. If the user has edited meanwhile, it is made `again` of the present state.

    `file` holds the fitted part, if that is written already.
    """
    progress("saving", 0, 0)
    encoded = result.encoded
    is_same = start.file and not new.ids and encoded is start.result.encoded
    file = collection["encoded"] if is_same else file or write_encoded(collection, encoded)
    rows = encoded.rows(new.ids).tolist()
    with collection.writing():
        is_edited, had_documents = collection["revision"] != start.revision, collection.size() > 0
        earlier, is_replacing = snapshot(collection), bool(new.succession.replaced)
        inherited = new.succession.arrangement(collection, earlier, _ids_after(earlier, new)) if is_edited else None
        new.finish(collection)
        collection.run("UPDATE collection SET encoded = ?", file)
        if new.ids:
            entries, titles = [encoded.corpus.entries[row] for row in rows], [encoded.titles[row] for row in rows]
            stored_documents.show(collection, new.ids, entries, titles)
        collection.touch()
        now = snapshot(collection)
        arrangement = (
            again(Result(now.result.encoded, inherited)) if inherited and len(now.ids) else result
        ).arrangement
        if is_run and had_documents and not is_replacing:
            before, after = len(now.sizes), len(arrangement.children(None))
            edit = history.record(collection, "regroup", [str(before)], [str(after)], after)
            history.rearrange(collection, edit, now, arrangement)
        elif len(now.ids):
            store(collection, now, arrangement, emptied=now.arrangement.nodes if is_replacing else {})
        if is_run:
            store_run(collection, new.job.options, arrangement.run)
            collection.run("UPDATE collection SET name = ? WHERE name = ''", tidy_title(arrangement.run.title))
        if new.ids:
            edits.start_with_upload(collection, new.job.options, new.ids)

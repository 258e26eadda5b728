"""Trying every method on a collection. The latest comparison is kept until the documents change."""

from dataclasses import replace
from itertools import islice

from docmining import comparing
from docmining.comparing import Comparison, Scores, Trial
from docmining.errors import ConflictError, UsageError
from docmining.language.wordlists import parse_terms
from docmining.storage import from_json, to_json
from docmining.values.progress import Progress
from docmining.workspace.database import jobs
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.jobs import Options
from docmining.workspace.database.stored_documents import Stored, analysing, shown_ids
from docmining.workspace.editing import edits
from docmining.workspace.queries.browsing import details

FOLDERS = "/"  # in the place of a column's name: each document's label is its subfolder
_MOST_LABELS = 100  # a column with more values than this holds no categories
_ROWS_SEEN = 1000

_Stored = tuple[Options, int, tuple[Trial, ...], dict[str, list[tuple[int, Scores]]], tuple[str, ...]]


def label_sources(collection: Collection) -> list[str]:
    """What could tell the right answers: FOLDERS, and the names of a table's columns."""

    def find() -> list[str]:
        rows = [one.fields or {} for one in islice(details(collection).values(), _ROWS_SEEN)]
        values = {name: [row.get(name) for row in rows] for name in dict.fromkeys(name for row in rows for name in row)}
        values[FOLDERS] = _labels(collection, FOLDERS)
        return [
            name
            for name, labels in values.items()
            if 2 <= len(set(filter(None, labels))) <= min(_MOST_LABELS, len(labels) - 1)
        ]

    return collection.remember("label sources", collection["contents"], find)


def compare(collection: Collection, job: jobs.Job, progress: Progress) -> None:
    options = job.options
    with collection.reading():
        ids = shown_ids(collection)
        if not ids:
            raise ConflictError("collection_empty")
        if options.labels and options.labels not in label_sources(collection):
            raise UsageError("bad_value", name="labels")
        labels = _labels(collection, options.labels) if options.labels else None
    found = comparing.compare(
        Stored(collection, ids, labels=labels),
        options.k,
        linkage=options.linkage,
        space=options.space,
        stop_words=parse_terms(options.stop_words),
        semantic=options.semantic,
        progress=analysing(progress),
    )
    trials = [replace(trial, assignment=()) for trial in found.trials]
    curves = {method: list(curve.items()) for method, curve in found.curves.items()}
    with collection.writing():
        jobs.finish(collection, job.id)
        stored = to_json((options, found.k, trials, curves, found.labels), _Stored)
        collection.run("UPDATE collection SET comparison = ?", stored)


def latest(collection: Collection) -> tuple[Comparison, Options] | None:
    """The comparison, without its lines for each document, and the options that it ran with."""
    if not (stored := collection["comparison"]):
        return None
    options, k, trials, curves, labels = from_json(stored, _Stored)
    return Comparison(k, trials, {method: dict(curve) for method, curve in curves.items()}, (), labels), options


def _labels(collection: Collection, source: str) -> list[str | None]:
    known = details(collection)
    if source == FOLDERS:
        return list(map(edits.subfolders(collection, list(known)).get, known))
    return [(one.fields or {}).get(source, "").strip() or None for one in known.values()]

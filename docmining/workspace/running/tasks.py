"""What a worker process does: each kind of job, and the background work that nobody waits for.

Background work is the search index, the rest of each scan's pages, and an earlier release's records. What is left of
it is marked in the database, so it goes on after a restart. It gives way to any job.
"""

from contextlib import suppress

from docmining.errors import DocminingError
from docmining.values.progress import Progress
from docmining.workspace import categorising, erasing, method_trials
from docmining.workspace.adding import importing, regrouping, rereading, sites, table_sources, uploads
from docmining.workspace.database import jobs, originals, text_index
from docmining.workspace.database.collection import Collection
from docmining.workspace.queries import browsing
from docmining.workspace.store import Workspace


def carry_out(workspace: Workspace, collection: Collection, id: int, allow_private: bool, progress: Progress) -> None:
    try:
        _carry_out(workspace, collection, jobs.find(collection, id), allow_private, progress)
    finally:
        originals.sweep(collection)  # after a failure too, as that may be a full disk


def _carry_out(
    workspace: Workspace, collection: Collection, job: jobs.Job, allow_private: bool, progress: Progress
) -> None:
    if job.kind == "erase":
        progress("erasing", 0, 0)
        erasing.erase(workspace, collection, job)
    elif job.kind == "compare":
        method_trials.compare(collection, job, progress)
    elif job.kind in ("regroup", "cut"):
        regrouping.regroup(collection, job, progress)
    elif job.kind == "recategorise":
        categorising.categorise_again(workspace, collection, job, progress)
    else:
        _add(workspace, collection, _read(collection, job, allow_private, progress), progress)


def _read(collection: Collection, job: jobs.Job, allow_private: bool, progress: Progress) -> importing.Import:
    importing.clear(collection, job.id)
    if job.kind == "reread":
        sources = table_sources.sources_again(collection, job)
    elif job.kind == "refresh":
        sources = sites.later_reading(collection, job, allow_private)
    elif job.kind == "recognise":
        sources = rereading.skipped_sources(collection)
    else:
        sources = uploads.sources(collection, job, allow_private)
    return importing.store(collection, job, sources, progress)


def _add(workspace: Workspace, collection: Collection, new: importing.Import, progress: Progress) -> None:
    if not new.ids and new.job.kind == "reread" and not new.unchanged:
        column = new.job.options.text_column
        raise DocminingError("blank_row", column=column) if column else DocminingError("no_rows")
    if not new.ids and not collection.size():
        raise DocminingError("nothing_readable" if browsing.count_skipped(collection) else "nothing_given")
    if not new.ids:
        with collection.writing():
            new.finish(collection)
    elif collection["kind"] == "categories":
        categorising.add(workspace, collection, new, progress)
    else:
        regrouping.add(collection, new, progress)


class _JobWaitsError(Exception):
    pass


def has_background_work(collection: Collection) -> bool:
    return bool(
        text_index.count_unindexed(collection)
        or rereading.unfinished_scans(collection)
        or rereading.outdated_records(collection)
    )


def do_background_work(collection: Collection, progress: Progress) -> None:
    def report(stage: str, done: int, total: int) -> None:
        if any(job.is_active for job in jobs.unfinished(collection)):
            raise _JobWaitsError
        progress(stage, done, total)

    with suppress(_JobWaitsError):
        _index(collection, report)
        for document in rereading.unfinished_scans(collection):
            rereading.read_rest(collection, document, report)
            _index(collection, report)
        while outdated := rereading.outdated_records(collection):
            rereading.read_records_again(collection, outdated, report)
            _index(collection, report)


def _index(collection: Collection, progress: Progress) -> None:
    total = text_index.count_unindexed(collection)
    while left := text_index.count_unindexed(collection):
        progress("indexing", total - left, total)
        text_index.index_some(collection)

"""What each kind of job does. This runs in a worker process."""

from docmining.errors import DocminingError
from docmining.values.progress import Progress
from docmining.workspace import (
    browsing,
    categorising,
    comparisons,
    erasing,
    grouping,
    importing,
    jobs,
    originals,
    scans,
    sites,
    tables,
    uploads,
)
from docmining.workspace.collection import Collection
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
        comparisons.compare(collection, job, progress)
    elif job.kind in ("regroup", "cut"):
        grouping.regroup(collection, job, progress)
    elif job.kind == "recategorise":
        categorising.categorise_again(workspace, collection, job, progress)
    else:
        _add(workspace, collection, _read(collection, job, allow_private, progress), progress)


def _read(collection: Collection, job: jobs.Job, allow_private: bool, progress: Progress) -> importing.Import:
    importing.clear(collection, job.id)
    if job.kind == "reread":
        sources = tables.sources_again(collection, job)
    elif job.kind == "refresh":
        sources = sites.later_reading(collection, job, allow_private)
    elif job.kind == "recognise":
        sources = scans.skipped_sources(collection)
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
        grouping.add(collection, new, progress)

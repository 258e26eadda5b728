"""What each kind of job does. This runs in a worker process."""

from docmining.errors import DocminingError
from docmining.values.progress import Progress
from docmining.workspace import adding, browsing, categorising, comparisons, documents, erasing, jobs, regrouping
from docmining.workspace.collection import Collection
from docmining.workspace.snapshot import snapshot
from docmining.workspace.store import Workspace


def carry_out(workspace: Workspace, collection: Collection, id: int, allow_private: bool, progress: Progress) -> None:
    job = jobs.find(collection, id)
    if job.kind == "erase":
        progress("erasing", 0, 0)
        erasing.erase(workspace, collection, job)
    elif job.kind == "compare":
        comparisons.compare(collection, job, progress)
    elif job.kind in ("regroup", "cut"):
        regrouping.regroup(collection, job, documents.shown_ids(collection), progress)
    elif job.kind == "recategorise":
        categorising.categorise(workspace, collection, job, documents.shown_ids(collection), progress)
    else:
        _add(workspace, collection, job, documents.read_inputs(collection, job, allow_private, progress), progress)
        documents.supersede(collection, job.id)
        documents.sweep_files(collection)


def _add(workspace: Workspace, collection: Collection, job: jobs.Job, ids: list[int], progress: Progress) -> None:
    if not ids and not collection.size():
        raise DocminingError("nothing_readable" if browsing.count_skipped(collection) else "nothing_given")
    if not ids:
        with collection.writing():
            jobs.finish(collection, job.id)
    elif collection["kind"] == "categories":
        categorising.categorise(workspace, collection, job, ids, progress)
    elif (before := snapshot(collection)).sizes:
        adding.join_groups(collection, job, before, ids, progress)
    else:
        regrouping.regroup(collection, job, sorted(documents.shown_ids(collection) + ids), progress)

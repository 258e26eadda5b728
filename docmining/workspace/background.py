"""Work that nobody waits for: the search index, the rest of each scan's pages, and an earlier release's records.

What is left of it is marked in the database, so it goes on after a restart. It gives way to any job.
"""

from contextlib import suppress

from docmining.values.progress import Progress
from docmining.workspace import jobs, rereading, scans, texts
from docmining.workspace.collection import Collection


class _JobWaitsError(Exception):
    pass


def is_due(collection: Collection) -> bool:
    return bool(texts.count_unindexed(collection) or scans.unfinished(collection) or rereading.outdated(collection))


def advance(collection: Collection, progress: Progress) -> None:
    def report(stage: str, done: int, total: int) -> None:
        if any(job.is_active for job in jobs.unfinished(collection)):
            raise _JobWaitsError
        progress(stage, done, total)

    with suppress(_JobWaitsError):
        _index(collection, report)
        for document in scans.unfinished(collection):
            scans.read_rest(collection, document, report)
            _index(collection, report)
        while outdated := rereading.outdated(collection):
            rereading.read_again(collection, outdated, report)
            _index(collection, report)


def _index(collection: Collection, progress: Progress) -> None:
    total = texts.count_unindexed(collection)
    while left := texts.count_unindexed(collection):
        progress("indexing", total - left, total)
        texts.index_some(collection)

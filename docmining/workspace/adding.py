"""Documents that come later join the groups as they are. Nothing that is already there moves."""

import numpy as np

from docmining.records import Progress
from docmining.stages.placing import fits_nowhere
from docmining.titles.documents import title_documents
from docmining.vectors.accents import restore_accents
from docmining.vectors.arrays import nearest, sample
from docmining.vectors.boilerplate import trim_boilerplate
from docmining.vectors.corpus import Corpus, gather
from docmining.vectors.duplicates import find_originals
from docmining.workers import blocks
from docmining.workspace import jobs
from docmining.workspace.collection import Collection
from docmining.workspace.documents import Stored, analysing, set_titles
from docmining.workspace.snapshot import TRAY, Snapshot, snapshot, space, store_vectors

_CONTEXT = 1000  # earlier documents, which show how words are accented and which lines are letterheads
_SUSPECTS, _LEAST_LIKENESS = 3, 0.7  # the earlier documents that a new one is checked against for being a copy


def join_groups(collection: Collection, job: jobs.Job, ids: list[int], progress: Progress) -> None:
    before, topics = snapshot(collection), space(collection)
    assert topics is not None
    distinct = before.ids[before.originals < 0]
    context = distinct[sample(len(distinct), _CONTEXT)]
    own = np.arange(len(ids))
    new = gather(Stored(collection, ids), analysing(progress))
    progress("comparing", 0, 0)
    vectors = topics.transform(_trimmed(new.joined(gather(Stored(collection, context.tolist())))).select(own))
    originals = _originals(collection, before, new, np.array(ids), vectors)
    titles = title_documents(new)

    progress("saving", 0, 0)
    with collection.writing():
        jobs.finish(collection, job.id)
        now = snapshot(collection)  # the user may have gone on editing
        group_of = dict(zip([*now.ids.tolist(), *ids], [*now.groups.tolist(), *_groups(now, vectors)], strict=True))
        rows = [
            (id, group_of.get(original, group_of[id]), original if original != id and original in group_of else -1)
            for id, original in zip(ids, originals, strict=True)
        ]
        collection.db.executemany("INSERT INTO placements (id, group_id, original) VALUES (?, ?, ?)", rows)
        set_titles(collection, ids, new, titles)
        store_vectors(collection, ids, vectors)
        collection.run("UPDATE collection SET comparison = NULL")


def _trimmed(corpus: Corpus) -> Corpus:
    """Prepare the documents as the first ones were. A copy stands in the place of its original."""
    corpus = restore_accents(corpus)
    originals, rows = np.unique(find_originals(corpus), return_inverse=True)
    return trim_boilerplate(corpus.select(originals)).select(rows)


def _groups(now: Snapshot, vectors: np.ndarray) -> list[int]:
    if not now.sizes:
        return [TRAY] * len(vectors)
    labels = nearest(vectors, now.centres)
    fits = (vectors * now.centres[labels]).sum(axis=1)
    is_loose = fits_nowhere(fits, now.fits[now.groups != TRAY]) | ~vectors.any(axis=1)
    return np.where(is_loose, TRAY, now.group_ids[labels]).tolist()


def _originals(
    collection: Collection, before: Snapshot, new: Corpus, ids: np.ndarray, vectors: np.ndarray
) -> list[int]:
    """The id of each new document's original, or its own. An earlier document stays the original of its copies."""
    earlier = np.flatnonzero(before.originals < 0)
    known, suspects = before.vectors[earlier].T, set()
    for block in blocks(len(vectors), 256):
        likeness = vectors[block] @ known
        best = np.argpartition(-likeness, min(_SUSPECTS, len(earlier)) - 1)[:, :_SUSPECTS]
        suspects.update(best[np.take_along_axis(likeness, best, 1) >= _LEAST_LIKENESS].tolist())
    old = before.ids[earlier[sorted(suspects)]]
    corpus = new.joined(gather(Stored(collection, old.tolist()))) if suspects else new
    families = find_originals(restore_accents(corpus))
    heads = np.concatenate([ids, old])
    heads[families[len(ids) :]] = old
    return heads[families[: len(ids)]].tolist()

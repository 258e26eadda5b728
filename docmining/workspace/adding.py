"""Documents that come later join the groups as they are. Nothing that is already there moves."""

import numpy as np

from docmining.clustering.refining import cosines_without_self
from docmining.language.wordlists import word_set
from docmining.stages.placing import fits_nowhere
from docmining.titles.documents import title_documents
from docmining.values.progress import Progress
from docmining.vectors.accents import restore_accents
from docmining.vectors.arrays import nearest, sample
from docmining.vectors.boilerplate import trim_boilerplate
from docmining.vectors.corpus import Corpus, gather
from docmining.vectors.duplicates import find_originals
from docmining.vectors.space import rarity
from docmining.vectors.tfidf import count_terms, weigh
from docmining.workers import blocks
from docmining.workspace import jobs
from docmining.workspace.collection import Collection
from docmining.workspace.documents import Stored, analysing, set_titles
from docmining.workspace.snapshot import TRAY, Snapshot, snapshot, space, store_vectors

# Earlier documents show each group's words, how words are accented, and which lines are letterheads.
_CONTEXT, _LEAST_OF_A_GROUP = 1000, 20
_SUSPECTS, _LEAST_LIKENESS = 3, 0.7  # the earlier documents that a new one is checked against for being a copy


def join_groups(collection: Collection, job: jobs.Job, before: Snapshot, ids: list[int], progress: Progress) -> None:
    topics = space(collection)
    assert topics is not None
    context = _context(before)
    new = gather(Stored(collection, ids), analysing(progress))
    progress("comparing", 0, 0)
    both = _trimmed(new.joined(gather(Stored(collection, before.ids[context].tolist()))))
    vectors = topics.transform(both.select(np.arange(len(ids))))
    is_stray = _strays(both, before.labels[context]) | ~vectors.any(axis=1)
    originals = _originals(collection, before, new, np.array(ids), vectors)
    titles = title_documents(new)

    progress("saving", 0, 0)
    with collection.writing():
        jobs.finish(collection, job.id)
        now = snapshot(collection)  # the user may have gone on editing
        group_of = dict(
            zip([*now.ids.tolist(), *ids], [*now.groups.tolist(), *_groups(now, vectors, is_stray)], strict=True)
        )
        rows = [
            (id, group_of.get(original, group_of[id]), original if original != id and original in group_of else -1)
            for id, original in zip(ids, originals, strict=True)
        ]
        collection.db.executemany("INSERT INTO placements (id, group_id, original) VALUES (?, ?, ?)", rows)
        set_titles(collection, ids, new, titles)
        store_vectors(collection, ids, vectors)
        collection.run("UPDATE collection SET comparison = NULL")


def _context(before: Snapshot) -> np.ndarray:
    """The rows of some documents from every group."""
    share = max(_CONTEXT // len(before.sizes), _LEAST_OF_A_GROUP)
    return np.concatenate([rows[sample(len(rows), share)] for group, rows in before.listed.items() if group != TRAY])


def _trimmed(corpus: Corpus) -> Corpus:
    """Prepare the documents as the first ones were. A copy stands in the place of its original."""
    corpus = restore_accents(corpus)
    originals, rows = np.unique(find_originals(corpus), return_inverse=True)
    return trim_boilerplate(corpus.select(originals)).select(rows)


def _strays(corpus: Corpus, known: np.ndarray) -> np.ndarray:
    """Which new documents share few words with any group. Their rows come first, then those with `known` labels."""
    # Counted afresh: the stored space lacks the very words that make a stray one.
    vocabulary, stop_words = corpus.vocabulary, word_set("stopwords-vi")
    is_telling = ~vocabulary.is_number & np.array([term not in stop_words for term in vocabulary.terms], bool)
    counts, count = count_terms(corpus)[:, np.flatnonzero(is_telling)], len(corpus) - len(known)
    labels = np.concatenate([np.full(count, -1), known])
    fits = cosines_without_self(weigh(counts, rarity(counts)), labels, known.max() + 1).max(axis=1)
    return fits_nowhere(fits[:count], fits[labels >= 0])


def _groups(now: Snapshot, vectors: np.ndarray, is_stray: np.ndarray) -> list[int]:
    if not now.sizes:
        return [TRAY] * len(vectors)
    return np.where(is_stray, TRAY, now.group_ids[nearest(vectors, now.centres)]).tolist()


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

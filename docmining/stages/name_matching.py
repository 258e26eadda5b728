"""Which documents are about which of some names, such as the headings of a filing scheme.

A name first picks the documents that use its words or its subject. Those then compete for the others with the groups
that were found, so a topic that has no name keeps its documents.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from docmining.categories.term_counts import Syllables, as_phrase
from docmining.clustering.reassignment import cosines_with_groups, cosines_without_self
from docmining.language.normalise import fold
from docmining.language.thesaurus import thesaurus
from docmining.language.wordlists import as_term, word_set
from docmining.stages.encoded import Encoded
from docmining.vectors.arrays import nearest, unit_rows
from docmining.vectors.corpus import Corpus, gather
from docmining.vectors.tfidf import count_listed
from docmining.vectors.topic_space import Points

_HALF_COUNT = 8  # uses of a phrase that give half of its weight, in a document of the usual length
_PAIR_WEIGHT = 0.5  # of two syllables side by side, each of which also counts alone
_FILLER_WEIGHT = 0.2  # of a word such as "văn bản" or "về", which any name may have
_SUBJECT_WEIGHTS = 0.5, 2.5  # of the thesaurus, against 1 for the words: in a collection of one field, and of many
_BEST = 0.02  # the share of the documents that shows whether a name matches at all
_SUBJECT_SUPPORT, _FIELD_SUPPORT = 0.5, 0.2  # what their subjects count for, against 1 for having all its words
_SUPPORTS = 0.17, 0.35  # up to the first a name matches nothing, and from the second its evidence counts fully
_STEPS, _OWN_WEIGHT = 2, 0.5  # of averaging the evidence over neighbours, who weigh their squared cosines
_CORE = 0.08  # the share of the documents that shows how strong a name's evidence gets
_CLEAR, _FAINT = 0.57, 0.3  # the evidence over which a document starts under a name, and under which in its found group
# The more of a collection the names clearly cover, the likelier a doubtful document is theirs too. Both limits fall by
# these multiples of the share that is covered beyond a half.
_CLEAR_SLOPE, _FAINT_SLOPE = 1, 2
_LEAST_REST = 0.35  # a found group competes with the names if this share of it has only faint evidence
_ROUNDS = 2
_WEAKEST, _LONG_TEXT = 0.62, 150  # in texts of this many words, a name's usual support counts as at least this
_LEAST_SUPPORT = 0.4  # in the texts that a name takes from a group, against that in its best ones
_WORDS, _AVERAGED, _EVIDENCE = 5, 2, 0.5  # weights in a document's closeness to a name, against 1 for its own vector


def match_names(encoded: Encoded, names: Sequence[str], found: np.ndarray) -> np.ndarray:
    """Give each distinct text the position of the name that it is about, or -1. `found` labels its group, or is -1."""
    points, count = encoded.distinct_points, len(names)
    (evidence, support), found = _evidence(encoded, names), found + 1
    best, strength = evidence.argmax(axis=1), evidence.max(axis=1)
    covered = np.mean(strength > _CLEAR) - 0.5
    is_faint = strength <= max(_FAINT - _FAINT_SLOPE * covered, 0)
    is_rest = is_faint & (np.bincount(found, is_faint)[found] >= _LEAST_REST * np.bincount(found)[found])
    labels = np.where(strength > _CLEAR - _CLEAR_SLOPE * covered, best, np.where(is_rest, count + found, -1))
    classes, averaged = count + found.max() + 1, points.neighbours.averaged() if len(points) > 1 else points.centred
    for _ in range(_ROUNDS):
        closeness = _WORDS * cosines_without_self(points.words, labels, classes)
        closeness += _AVERAGED * cosines_with_groups(averaged, labels, classes)
        closeness += cosines_without_self(points.centred, labels, classes)
        closeness[:, :count] += _EVIDENCE * evidence
        closeness[:, ~np.isin(np.arange(classes), labels)] = -np.inf
        labels = np.where(closeness.max(axis=1) > 0, closeness.argmax(axis=1), -1)
    return _supported(np.where(labels < count, labels, -1), found, support)


def _supported(labels: np.ndarray, found: np.ndarray, support: np.ndarray) -> np.ndarray:
    """What a name would take from one group stays there, unless those texts have enough of the name themselves."""
    _, flow = np.unique(found * (support.shape[1] + 1) + labels, return_inverse=True)
    means = np.bincount(flow, support[np.arange(len(labels)), labels]) / np.bincount(flow)
    return np.where(means[flow] >= _LEAST_SUPPORT, labels, -1)


def _evidence(encoded: Encoded, names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return two (texts, names) tables.

    The evidence compares the texts: it is 0 for an average one, and about 1 for one on the name's subject. Some text
    is always the best, so the support tells how much of the name's words and subject a text really has.
    """
    points, bodies = encoded.distinct_points, encoded.bodies.select(encoded.texts.distinct.rows)
    words = _words_of(encoded, names)
    by_words, shares = _word_evidence(bodies, words, [name.isascii() for name in names])
    by_subject = _subject_evidence(points, words)
    weight = np.interp(points.space.breadth, (0, 1), _SUBJECT_WEIGHTS)
    evidence = (_standardised(by_words) + weight * _standardised(np.sum(by_subject, axis=0))) / (1 + weight)
    if len(points) > 1:
        evidence = _smoothed(points, evidence)
    core = np.sort(evidence, axis=0)[-max(3, int(_CORE * len(points))) :].mean(axis=0)
    best = np.argsort(-evidence, axis=0, kind="stable")[: max(3, int(_BEST * len(points)))]
    support = shares + _SUBJECT_SUPPORT * by_subject[0] + _FIELD_SUPPORT * np.max(by_subject[1:], axis=0)
    usual = np.take_along_axis(support, best, axis=0).mean(axis=0)
    evidence *= np.interp(usual, _SUPPORTS, (0, 1)) / np.sqrt(np.maximum(core, 1e-3))
    # The square asks more of a name that its best texts spell out than of a heading that none does.
    # A long text has room to name its subject, so there the demand has a floor.
    weakest = _WEAKEST * min(np.median(bodies.ends - bodies.starts).item() / _LONG_TEXT, 1)
    return evidence, support / np.maximum(usual, max(weakest, 1e-3)) ** 2


def _words_of(encoded: Encoded, names: Sequence[str]) -> list[list[str]]:
    """Each name's words, with the accents that the collection suggests, and without its numbers."""
    corpus = encoded.accents.restore(gather([f"{as_term(name)} . 0" for name in names]))  # none is then skipped
    terms, is_number = corpus.vocabulary.terms, corpus.vocabulary.is_number
    found = (corpus.vocabulary.term_of[corpus.words[a:b]] for a, b in zip(corpus.starts, corpus.ends, strict=True))
    return [[as_phrase(terms[term]) for term in some.tolist() if term >= 0 and not is_number[term]] for some in found]


def _word_evidence(bodies: Corpus, words: list[list[str]], is_plain: list[bool]) -> tuple[np.ndarray, np.ndarray]:
    """Return how much each text uses each name's phrases, and what share of them it has at all."""
    phrases = [_phrases(some) for some in words]
    wanted = list(dict.fromkeys(phrase for some in phrases for phrase in some))
    syllables, lengths = Syllables.of(bodies), np.maximum(bodies.ends - bodies.starts, 1)
    counts, as_words = {False: syllables.count(wanted)}, count_listed(bodies, wanted)
    if any(is_plain):  # a name without accents matches every spelling, as those that it was given are a guess
        spellings, same = np.unique(list(map(fold, syllables.spellings)), return_inverse=True)
        folded = replace(syllables, spellings=spellings.tolist(), numbers=same[syllables.numbers].astype(np.int32))
        plain, column = np.unique(list(map(fold, wanted)), return_inverse=True)
        counts[True] = folded.count(plain.tolist())[:, column]
    evidence, shares = np.zeros((2, len(bodies), len(words)))
    for at, some in enumerate(phrases):
        columns = list(map(wanted.index, some))
        uses = counts[is_plain[at]][:, columns].toarray()
        weights = np.log((2 + len(uses)) / (1 + np.sum(uses >= 1, axis=0))) * list(some.values())
        saturated = uses / (uses + _HALF_COUNT * (lengths / lengths.mean())[:, None])  # as in BM25
        evidence[:, at] = np.sqrt(saturated @ weights)
        # A syllable inside another word, as tài (talent) is in tài liệu (document), does not count as the name's.
        is_used = np.where([" " in phrase for phrase in some], uses >= 1, as_words[:, columns].toarray() > 0)
        shares[:, at] = is_used @ weights / (weights.sum() or 1)
    return evidence, shares


def _phrases(words: list[str]) -> dict[str, float]:
    """A name's words, syllables and pairs of them, each with its weight. The texts may be cut into other words."""
    fillers = word_set("stopwords-vi") | word_set("weak-title-words")
    weight_of = {word: _FILLER_WEIGHT if word in fillers else 1 for word in words}
    run = [(syllable, weight_of[word]) for word in words for syllable in word.split()]
    pairs = {f"{a} {b}": _PAIR_WEIGHT * min(x, y) for (a, x), (b, y) in pairwise(run)}
    return {word: weight * _PAIR_WEIGHT for word, weight in weight_of.items()} | pairs | dict(run)


def _subject_evidence(points: Points, words: list[list[str]]) -> list[np.ndarray]:
    """For each view of the thesaurus, the narrowest first: the cosines of the texts' subjects with the names'."""
    rows, terms = thesaurus().rows, points.space.terms
    columns = [column for column, term in enumerate(terms) if term in rows]
    of_texts, of_names = [rows[terms[column]] for column in columns], [_listed(some) for some in words]
    listed = points.words[:, columns]
    return [
        unit_rows(listed @ view[of_texts]) @ unit_rows(np.array([view[some].sum(axis=0) for some in of_names])).T
        for view in thesaurus().views
    ]


def _listed(words: list[str]) -> list[int]:
    """The thesaurus's rows for a name's words, and for two that it lists as one."""
    pairs = [f"{one} {other}" for one, other in pairwise(words)]
    return [thesaurus().rows[phrase] for phrase in (*words, *pairs) if phrase in thesaurus().rows]


def _standardised(columns: np.ndarray) -> np.ndarray:
    return (columns - columns.mean(axis=0)) / np.maximum(columns.std(axis=0), 1e-6)


def _smoothed(points: Points, evidence: np.ndarray) -> np.ndarray:
    """Average over the neighbour graph. A text that the graph lacks takes the value of the nearest one in it."""
    graph, landmarks = points.neighbours.graph(), points.neighbours.landmarks
    evidence, degrees = evidence[landmarks], graph.sum(axis=1)[:, None]
    for _ in range(_STEPS):
        evidence = (graph @ evidence + _OWN_WEIGHT * evidence) / (degrees + _OWN_WEIGHT)
    return evidence if len(landmarks) == len(points) else evidence[nearest(points.centred, points.centred[landmarks])]

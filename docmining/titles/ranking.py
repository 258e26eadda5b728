"""The ranker: it lists the titles that could name each group, and scores each by a weighted sum of its features."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from docmining.language.casing import is_syllable
from docmining.language.lookups import phrase_keys, places_of
from docmining.language.normalise import fold
from docmining.titles import features
from docmining.titles.features import Features
from docmining.titles.phrases import find_phrases, is_vouched_for, standing_alone, support, word_table
from docmining.titles.sample import Sample
from docmining.titles.spelling import spell
from docmining.titles.subjects import belonging, subjects
from docmining.titles.words import MOST_SYLLABLES

# A title's score is the sum of its features times these weights. benchmarks/fit_titles.py fitted them to model-judged
# titles of real collections, and each feature gains on collections that it was not fitted to.
WEIGHTS = {
    "prior": -2.63,  # the score before any evidence
    # How well it fits the group
    "coverage": 1.5,  # the logarithm of the share of the members that it fits
    "in_captions": 1.92,  # members have it in their headings or file names
    "in_folders": 2.13,  # or in the names of their folders
    "elsewhere": -1.66,  # what it fits in the group, it fits outside it too
    "word_lead": 3.79,  # its words are commoner in the group than in the collection
    "central": 4.37,  # its syllables recur in the group's other phrases
    "small_group": -3.02,  # a few documents share a phrase by chance more easily than many do
    # What the thesaurus says of it
    "subject": 1.41,  # it is the name of a subject or a field
    "header_part": -0.38,  # but only a part of that name: tín dụng, of ngân hàng và tín dụng
    "unsaid": -1.12,  # the share of the members that belong to the subject and do not say its name
    "other_sense": -1.34,  # it is a short name that members use for something else: môi trường, of Windows
    "has_term": 0.61,  # one of its words is a term of some subject
    # Whether it is whole
    "fragment": -1.05,  # one and the same word stands before or after it, or it cuts a term in two
    "numbered": -2.34,  # a number follows it, so its last word is only that number's label: trắc nghiệm vòng
    "completed": -1.09,  # the members that say it go on to a longer phrase
    "cut_name": -1.64,  # it is short, and the captions or folders that have it go on to a longer phrase
    "detail": -1.21,  # it stands inside the name of a product, where sizes and colours do
    "joined": 0.91,  # it has kept the comma or the joining word of a set phrase: khoa học và công nghệ
    # How it reads
    "says_nothing": -0.38,  # it has only weak words, bodies, and such classes of things as máy
    "lone_word": -1.2,  # it is one plain word
    "weak_words": -2.02,  # the share of its words that say little
    "in_short_text": 0.65,  # it is one word of short texts, which have few phrases to offer
    "proper_name": -0.82,  # it has the name of a place or a person
    # For a pair of phrases, whose other features are the means of its halves
    "overlap": -1.74,  # both fit the same members
    "two_subjects": 0.87,  # both are names in the thesaurus
}
_WEIGHTS = np.array(list(WEIGHTS.values()))
_PLACES = {name: at for at, name in enumerate(WEIGHTS)}

_LENGTHS = 3  # in words; longer phrases are shortlisted as this long, and the thesaurus's names as of no length
_SHORTLIST, _FROM_SUBGROUP = 12, 2  # phrases of each length, from a group's own documents and from each subgroup's
_INITIALS = 3  # fewer letters are some phrase's initials by chance
_PAIRED = 14  # of the best phrases are tried in pairs
_LEAST_ADDED = 0.15  # of a group must each phrase of a pair fit, that the other does not
_NAMED = 1 / 3  # of a subject's documents must use a part of its header, for that part to stand for the subject
MOST = 0.5  # of a group must a title fit, if it has a name that the members do not use


class Candidate(NamedTuple):
    phrases: tuple[str, ...]  # one or two, as the documents spell them inside a sentence
    score: float  # the log of the odds that a reader accepts it
    coverage: float  # the share of the group that it fits
    is_said: bool  # by the members, and not only by the thesaurus
    features: np.ndarray  # in the order of WEIGHTS

    @property
    def text(self) -> str:
        return ", ".join(self.phrases)


class Ranker:
    """Reads a sample once, and then ranks titles for any groups of its documents.

    Its tables have a row for each document, and a column for each phrase and then for each name that is no phrase.
    """

    def __init__(self, sample: Sample, stop_words: Collection[str]) -> None:
        self._sample = sample
        self._phrases = phrases = find_phrases(sample, stop_words)
        in_body, in_caption, in_folder = support(sample, phrases)
        # The root, as a title fits a text that is only partly about it.
        said = in_body.sqrt().maximum(in_caption).maximum(in_folder)
        implied = belonging(phrases.keys, in_body + in_caption, stop_words)

        count, named = len(phrases.keys), places_of(subjects().keys, phrases.keys)
        named[named < 0] = count + np.arange(np.count_nonzero(named < 0))
        shape = len(sample.rows), max(count, named.max() + 1)
        self._implied = sparse.csr_array((implied.data, named[implied.indices], implied.indptr), shape)
        self._said, self._in_caption, self._in_folder = (
            sparse.csr_array((t.data, t.indices, t.indptr), shape) for t in (said, in_caption, in_folder)
        )
        self._fits = self._said.maximum(self._implied)
        self._overall = sample.weights @ self._fits / sample.weights.sum()

        starts, ends = phrases.first_uses
        self._name, self._length, self._alone = np.full(shape[1], -1), np.zeros(shape[1], int), np.ones(shape[1])
        self._length[:count], self._alone[:count] = np.minimum(ends - starts, _LENGTHS), standing_alone(sample, phrases)
        self._alone[:count] *= is_vouched_for(sample, phrases)
        self._name[named], self._length[named], self._alone[named] = np.arange(len(named)), 0, 1

    def rank(self, groups: Sequence[np.ndarray], parents: Sequence[int] = ()) -> list[list[Candidate]]:
        """Take each group's documents, and return its candidates, best first.

        `parents` holds the place of each one's parent among them, or -1. A parent gets its subgroups' best phrases too.
        """
        weights = self._sample.weights
        shares = [weights[own] / weights[own].sum() for own in groups]
        cells = np.concatenate(shares, dtype=np.float32), np.concatenate(groups), np.cumsum([0, *map(len, groups)])
        means = sparse.csr_array(cells, (len(groups), len(weights)))
        coverages = means @ self._fits
        merits = coverages + means @ (self._in_caption + self._in_folder)
        merits.sort_indices()
        lists = [self._shortlist(merits, at, len(own)) for at, own in enumerate(groups)]
        for at, parent in enumerate(parents):
            if parent >= 0:
                lists[parent] += [each[:_FROM_SUBGROUP] for each in lists[at]]
        shortlists = [np.unique(np.concatenate(each)) for each in lists]

        listed = np.unique(np.concatenate(shortlists))
        texts, table, is_usable = self._describe(listed)
        words = word_table(self._phrases, listed, len(self._sample.words))
        tables = self._said, self._implied, self._in_caption, self._in_folder
        short, ranked = self._abbreviations(texts), []
        either = np.where(short < 0, listed, short)
        evidence = sparse.hstack([each[:, listed].maximum(each[:, either]) for each in tables], format="csr")
        for at, (own, share, columns) in enumerate(zip(groups, shares, shortlists, strict=True)):
            rows = np.searchsorted(listed, columns)
            rows, coverage = rows[is_usable[rows] & ~np.isin(columns, short[rows])], np.zeros(len(self._overall))
            np.put(coverage, *_row(coverages, at))
            _fill(own_table := table[rows], self._contrast(own, coverage, listed[rows], words[:, rows]))
            own_evidence = (
                evidence[own][:, np.add.outer(np.arange(len(tables)) * len(listed), rows).ravel()].toarray().T
            )
            ranked.append(_candidates([texts[row] for row in rows], own_table, own_evidence, share))
        return ranked

    def _shortlist(self, merits: sparse.csr_array, group: int, size: int) -> list[np.ndarray]:
        """Return, for each length, the phrases that many members have, that few others have, and that stand alone."""
        columns, merit = _row(merits, group)
        merit = np.maximum(merit - 1 / max(size, 2), merit / 100)  # one member's use may be chance
        hope = merit**2 / (merit + 2 * self._overall[columns]) * self._alone[columns]
        columns = columns[np.argsort(-hope.round(6), kind="stable")[: np.count_nonzero(hope)]]
        lengths = self._length[columns]
        return [columns[lengths == length][:_SHORTLIST] for length in range(_LENGTHS + 1)]

    def _describe(self, columns: np.ndarray) -> tuple[list[str], np.ndarray, np.ndarray]:
        """Return the spelling of some columns, their features as far as no group matters, and which are usable."""
        count, names = np.count_nonzero(columns < len(self._phrases.keys)), self._name[columns]
        phrases = self._phrases.select(columns[:count])
        texts = spell(self._sample, phrases)
        table = np.zeros((len(columns), len(WEIGHTS)))
        _fill(table[:count], features.of_wording(self._sample, phrases))
        is_usable = np.ones(len(columns), bool)
        is_usable[:count] = ~features.is_barred(self._sample, phrases, texts, table[:count, _PLACES["says_nothing"]])
        _fill(table[count:], {"has_term": 1})
        _fill(table, {"prior": 1, "subject": names >= 0, "header_part": (names >= 0) & subjects().is_part[names]})
        table[names >= 0, _PLACES["lone_word"]] = 0
        texts += [subjects().names[name] for name in names[count:]]
        return texts, table, is_usable

    def _abbreviations(self, texts: list[str]) -> np.ndarray:
        """Return the column of each phrase's initials, as MMT are of mạng máy tính, or -1."""
        initials = (fold("".join(syllable[0] for syllable in text.split())) for text in texts)
        wanted = [one if len(one) >= _INITIALS and not is_syllable(one) else "" for one in initials]
        return places_of(phrase_keys(wanted)[0], self._phrases.keys)

    def _contrast(self, own: np.ndarray, coverage: np.ndarray, columns: np.ndarray, words: np.ndarray) -> Features:
        """Compare a group's coverage of some phrases, and of their words, with that of all the other documents."""
        size, total = self._sample.weights[own].sum(), self._sample.weights.sum()
        elsewhere = (self._overall[columns] * total - coverage[columns] * size) / max(total - size, 1)
        elsewhere = np.sqrt(elsewhere.round(4).clip(0, 1)) * coverage[columns]
        word_lead = np.maximum(coverage[words], coverage[columns]) - self._overall[words]
        return {"elsewhere": elsewhere, "word_lead": word_lead.mean(axis=0)}


def _candidates(texts: list[str], table: np.ndarray, evidence: np.ndarray, shares: np.ndarray) -> list[Candidate]:
    """Add the features that depend on which members a phrase fits, and then the pairs of phrases.

    `evidence` holds four (phrases, members) tables: what is said, implied by the thesaurus, in captions, in folders.
    """
    if not texts:
        return []
    tables = evidence.reshape(4, len(texts), -1)
    said, implied, in_names = tables[0], tables[1], tables[2:]
    implied[(table[:, _PLACES["header_part"]] > 0) & (said @ shares < _NAMED * (implied @ shares))] = 0
    fits = np.maximum(said, implied)
    coverage, unsaid = fits @ shares, (fits - said) @ shares
    syllables = features.syllable_table(texts)
    is_within = syllables @ syllables.T == syllables.sum(axis=1, keepdims=True)
    _fill(table, features.among_rivals(syllables, coverage - unsaid, in_names.max(axis=0) @ shares, is_within))
    _fill(table, features.of_fit(fits, in_names, shares) | {"unsaid": unsaid})
    is_short_name = table[:, _PLACES["subject"]] * (syllables.sum(axis=1) <= 2)
    _fill(table, {"other_sense": is_short_name * (1 - implied @ shares)})

    one, two = _pairs(texts, table @ _WEIGHTS, ~(is_within | is_within.T))
    both, smaller = np.maximum(fits[one], fits[two]), np.minimum(coverage[one], coverage[two])
    overlap = np.minimum(fits[one], fits[two]) @ shares
    is_added = smaller - overlap > max(_LEAST_ADDED, 1 / len(shares) + 1e-6)  # and more than one member
    pairs, is_subject = (table[one] + table[two]) / 2, table[:, _PLACES["subject"]]
    _fill(pairs, features.of_fit(both, np.maximum(in_names[:, one], in_names[:, two]), shares))
    _fill(pairs, {"overlap": overlap / smaller.clip(_LEAST_ADDED), "two_subjects": is_subject[one] * is_subject[two]})

    phrases = [*zip(texts), *((texts[first], texts[second]) for first, second in zip(one, two, strict=True))]
    table, is_said = np.vstack([table, pairs]), unsaid < MOST * coverage
    is_said, coverage = np.append(is_said, is_said[one] & is_said[two]), np.append(coverage, both @ shares)
    is_kept = (is_said | (coverage > MOST)) & np.append(np.ones(len(texts), bool), is_added)
    scores = (table @ _WEIGHTS).round(6).tolist()
    kept = (Candidate(phrases[at], scores[at], coverage[at], is_said[at], table[at]) for at in np.flatnonzero(is_kept))
    return sorted(kept, key=lambda each: (-each.score, each.phrases))


def _pairs(texts: list[str], scores: np.ndarray, is_apart: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pair the best phrases, the better one first, where two would read as two and still make a short title."""
    best = np.argsort(-scores.round(6), kind="stable")[:_PAIRED]
    best = best[[not ("," in texts[at] or " và " in texts[at]) for at in best]]
    one, two = (best[at] for at in np.triu_indices(len(best), 1))
    syllables = np.array([text.count(" ") + 1 for text in texts])
    is_pair = is_apart[one, two] & (syllables[one] + syllables[two] <= MOST_SYLLABLES)
    return one[is_pair], two[is_pair]


def _row(table: sparse.csr_array, at: int) -> tuple[np.ndarray, np.ndarray]:
    cells = slice(*table.indptr[at : at + 2])
    return table.indices[cells], table.data[cells]


def _fill(table: np.ndarray, values: Mapping[str, np.ndarray | int]) -> None:
    for name, column in values.items():
        table[:, _PLACES[name]] = column

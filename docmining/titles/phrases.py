"""Find the phrases that say most about each group."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from docmining.language.tables import scramble, spans
from docmining.language.wordlists import word_set
from docmining.titles.keys import best_of_runs, bring_together, phrase_keys, run_numbers, run_starts
from docmining.titles.lexicon import lexicon
from docmining.titles.sample import Sample, weigh_places
from docmining.titles.words import Words

_MOST_WORDS = 4
_MOST_SYLLABLES = 6
_FULL_SUPPORT = 3  # uses in one document
_SHORTLIST = 50


@dataclass(frozen=True, eq=False)
class Phrase:
    text: str  # as the documents spell it inside a sentence
    score: float
    support: np.ndarray  # from 0 to 1, for each of the group's sampled documents


@dataclass(frozen=True, eq=False)
class _Uses:
    """Stretches of the sample's words. Those of one phrase in one group, a candidate, stand together."""

    starts: np.ndarray
    ends: np.ndarray
    keys: np.ndarray
    candidate: np.ndarray
    firsts: np.ndarray  # each candidate's first use

    def of(self, candidates: np.ndarray) -> "_Uses":
        counts = np.diff(self.firsts, append=len(self.starts))[candidates]
        at, firsts = spans(self.firsts[candidates], counts), np.cumsum(counts) - counts
        return _Uses(self.starts[at], self.ends[at], self.keys[at], run_numbers(firsts, len(at)), firsts)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.candidate, values) / np.bincount(self.candidate)

    def commonest(self, kinds: np.ndarray, votes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each candidate's first use of the kind with most votes, and those votes over all its uses."""
        order, starts = bring_together(scramble(kinds.astype(np.uint64)) + self.candidate.astype(np.uint64))
        totals = np.zeros(len(order))
        totals[order[starts]] = np.add.reduceat(votes[order].astype(float), starts)
        best = best_of_runs(totals, self.candidate)
        return best, totals[best] / np.bincount(self.candidate)


def rank_phrases(sample: Sample, stop_words: Collection[str]) -> list[list[Phrase]]:
    """Return each group's best phrases, best first. A group of only numbers and stop words has none."""
    ranked: list[list[Phrase]] = [[] for _ in sample.sizes[:-1]]
    words = sample.words
    uses = _find_uses(sample, stop_words)
    if not len(uses.starts):
        return ranked
    groups = sample.groups[words.document[uses.starts[uses.firsts]]]
    support = _support(sample, uses)
    entries = lexicon().find(uses.keys[uses.firsts])
    scores = _salience(sample, support, groups, uses.keys[uses.firsts]) * _wording(words, uses, entries)
    scores *= _generality(scores, entries, groups)

    chosen = _best_of_groups(scores, groups, len(ranked))
    uses, groups, entries, support = uses.of(chosen), groups[chosen], entries[chosen], support[chosen]
    texts, is_name = _spell(words, uses, entries)
    scores = scores[chosen] * _wholeness(words, uses, entries) * _naming(texts, is_name, entries)

    offsets = np.cumsum(sample.counts) - sample.counts
    edges = np.searchsorted(groups, np.arange(len(ranked) + 1))
    for group, phrases in enumerate(ranked):
        own = slice(edges[group], edges[group + 1])
        shares = support[own, offsets[group] : offsets[group + 1]].toarray()
        phrases += sorted(map(Phrase, texts[own], scores[own].tolist(), shares), key=lambda phrase: -phrase.score)
    return ranked


def _find_uses(sample: Sample, stop_words: Collection[str]) -> _Uses:
    """Find every run of content words, and every phrase of the thesaurus, which may hold a stop word."""
    words, known = sample.words, lexicon()
    is_hyphen = words.is_glue & words.among("-&")
    is_part = is_hyphen | words.after(is_hyphen) | words.before(is_hyphen)
    is_allowed = (words.is_wordlike | is_part) & ~words.among(stop_words)
    is_content = is_allowed & (~words.is_stop | is_part)
    can_end = ~words.is_glue & ~words.before(words.is_glue)
    goes_on = words.before(is_allowed)
    banned = phrase_keys(list(stop_words))[0]

    starts = np.flatnonzero(is_allowed & (words.is_wordlike | words.is_capitalised & ~words.is_stop))
    starts = starts[~words.after(words.is_glue)[starts]]
    keys, shifts, syllables, is_clean = (v[starts] for v in (words.key, words.shift, words.syllables, is_content))
    found = []
    for size in range(1, _MOST_WORDS + 1):
        last = starts + (size - 1)
        entries = known.find(keys) if size > 1 else words.entry[starts]
        is_phrase = (is_clean | known.is_topical[entries] & (size > 1)) & ~known.is_stop[entries]
        at = np.flatnonzero(is_phrase & can_end[last] & (syllables <= _MOST_SYLLABLES))
        at = at[~np.isin(keys[at], banned)]
        found.append((starts[at], last[at] + 1, keys[at]))

        at = np.flatnonzero(goes_on[last] & (syllables < _MOST_SYLLABLES))
        starts, shifts, added = starts[at], shifts[at], last[at] + 1
        keys, shifts = keys[at] + shifts * words.key[added], shifts * words.shift[added]
        syllables, is_clean = syllables[at] + words.syllables[added], is_clean[at] & is_content[added]

    starts, ends, keys = map(np.concatenate, zip(*found, strict=True))
    by_place = np.argsort(starts, kind="stable")
    order = by_place[bring_together(keys[by_place])[0]]
    starts, ends, keys = starts[order], ends[order], keys[order]
    firsts = run_starts(keys, sample.groups[words.document[starts]])
    return _Uses(starts, ends, keys, run_numbers(firsts, len(starts)), firsts)


def _support(sample: Sample, uses: _Uses) -> sparse.csr_array:
    """Return (candidates, documents): how far each document is about each candidate, from 0 to 1."""
    documents = sample.words.document[uses.starts]
    cells = run_starts(uses.candidate, documents)
    shares = np.minimum(np.add.reduceat(weigh_places(sample)[uses.starts], cells) / _FULL_SUPPORT, 1)
    edges = np.searchsorted(cells, np.append(uses.firsts, len(documents)))
    return sparse.csr_array((shares, documents[cells], edges), (len(uses.firsts), len(sample.rows)))


def _salience(sample: Sample, support: sparse.csr_array, groups: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Score by how much of its group a candidate covers, and how little of the others."""
    coverage = support.sum(axis=1) / sample.counts[groups]
    starts = run_starts(keys)
    phrase = run_numbers(starts, len(keys))
    mass = coverage * sample.sizes[groups]
    everywhere = np.add.reduceat(mass, starts)[phrase]
    rarity = 1 + np.log(sample.sizes.sum() / (everywhere + 0.5) + 1)
    distinctness = mass / (everywhere + 0.5)
    lead = coverage / np.maximum.reduceat(coverage, starts)[phrase]
    is_lone = (np.diff(support.indptr) == 1) & (sample.counts[groups] > 1)
    return coverage * np.sqrt(rarity * distinctness * lead) * np.where(is_lone, 0.3, 1)


def _wording(words: Words, uses: _Uses, entries: np.ndarray) -> np.ndarray:
    """Favour what reads as the name of a subject."""
    known = lexicon()
    starts, ends = uses.starts[uses.firsts], uses.ends[uses.firsts]

    def total(values: np.ndarray) -> np.ndarray:
        sums = np.append(0, np.cumsum(values))
        return sums[ends] - sums[starts]

    syllables, size = total(words.syllables), ends - starts
    weak = total(known.is_weak.take(words.entry))
    is_topical, is_word = known.is_topical[entries], known.is_word[entries]
    is_rare = np.diff(uses.firsts, append=len(uses.starts)) == 1
    return np.select(
        [
            known.is_weak[entries],
            (syllables == 1) & is_word,
            is_topical,
            is_word | (size == 1),
            (weak == size) | is_rare,
            weak > 0,
        ],
        [0.1, np.where(is_topical, 0.35, 0.15), np.where(syllables > 2, 1.4, 1), 0.55, 0.1, 0.6],
        np.where(syllables > 2, 1.1, 0.6),
    )


def _generality(scores: np.ndarray, entries: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Favour the name of the subject that a group's other phrases belong to: bóng đá over cầu thủ and trận đấu."""
    known = lexicon()
    listed = np.flatnonzero(known.is_topical[entries])
    weights = scores**2 / np.bincount(groups, scores**2)[groups]
    by_group = sparse.csr_array((weights[listed], (groups[listed], entries[listed])), (groups.max() + 1, len(known.is_word)))
    shares = (by_group @ known.subjects).toarray()
    heads = known.heads[entries[listed]].tocoo()
    factors = np.ones(len(scores))
    factors[listed] += 8 * np.bincount(heads.row, shares[groups[listed[heads.row]], heads.col], len(listed))
    return factors


def _best_of_groups(scores: np.ndarray, groups: np.ndarray, k: int) -> np.ndarray:
    best = np.zeros(k + 1)
    np.maximum.at(best, groups, scores)
    hopeful = np.flatnonzero((scores > 0.005 * best[groups]) & (groups < k))
    order = hopeful[np.lexsort((-scores[hopeful], groups[hopeful]))]
    return order[np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) < _SHORTLIST]


def _wholeness(words: Words, uses: _Uses, entries: np.ndarray) -> np.ndarray:
    """Mark down a phrase that is cut off: one that mostly has the same word next to it."""
    is_content = words.is_wordlike & ~words.is_stop
    is_led, is_followed = words.after(is_content)[uses.starts], words.before(is_content)[uses.ends - 1]
    _, left = uses.commonest(words.key.take(uses.starts - 1), is_led)
    _, right = uses.commonest(words.key.take(uses.ends, mode="clip"), is_followed)
    bound = np.maximum(left, right)
    is_word = lexicon().is_word[entries]
    return np.where(is_word, np.interp(bound, [0.5, 0.9], [1, 0.4]), np.interp(bound, [0.35, 0.7], [1, 0.1]))


def _spell(words: Words, uses: _Uses, entries: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Return each candidate's commonest spelling inside a sentence, and whether that is a name's."""
    is_inside = words.after((words.syllables > 0) | words.among(","))[uses.starts]
    is_upper, is_capitalised = words.is_upper[uses.starts], words.is_capitalised[uses.starts]
    accents = np.append(0, np.cumsum(words.is_accented))
    votes = np.where(is_capitalised, np.where(is_inside & ~is_upper, 1, 0.01), 3)
    votes = votes * np.where(is_upper, 0.1, 1) * np.where(accents[uses.ends] > accents[uses.starts], 1, 1e-6)
    best, _ = uses.commonest(words.form[uses.starts] * len(words) + words.form[uses.ends - 1], votes)

    texts = []
    for at, text in zip(best.tolist(), words.texts(uses.starts[best], uses.ends[best]), strict=True):
        rows = words.entry[uses.starts[at] : uses.ends[at]]
        if text.isupper() and (" " in text or (not text.isascii() and lexicon().is_word[rows].all())):
            text = text.lower()
        elif not is_inside[at] and text[1:].islower() and lexicon().is_word[rows[0]]:
            text = text.lower()
        texts.append(" ".join(text.replace("_", " ").split()))
    return texts, np.array([text[0].isupper() for text in texts], bool)


def _naming(texts: list[str], is_name: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """Mark down names, and above all people's."""
    families = word_set("family-names")
    is_person = np.array([text.istitle() and text.split()[0].lower() in families for text in texts], bool)
    return np.select([is_person & ~lexicon().is_word[entries], is_name], [0.2, 0.7], 1)

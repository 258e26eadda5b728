"""Find the phrases that say most about each group."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from docmining.language.normalise import fold, move_tones
from docmining.language.tables import scramble, spans
from docmining.language.wordlists import word_set
from docmining.titles.keys import best_of_runs, bring_together, phrase_keys, run_numbers, run_starts
from docmining.titles.lexicon import lexicon
from docmining.titles.sample import Sample, find_in_headings, weigh_places
from docmining.titles.words import Words

_MOST_WORDS = 4
_MOST_SYLLABLES = 6
_FULL_SUPPORT = 3  # uses in one document
_SHORTLIST = 50
_SYLLABLE = re.compile("(?:[^aeiouy]|[cgknpt]h|ngh?|tr)?[aeiouy]{1,3}(?:[cmnpt]|ch|ng|nh)?")


@dataclass(frozen=True, eq=False)
class Phrase:
    text: str  # as the documents spell it inside a sentence
    score: float
    generality: float  # the factor of the score that it owes to naming a subject
    support: np.ndarray  # for each of the group's sampled documents

    @cached_property
    def syllables(self) -> frozenset[str]:
        """Without the s of an English plural, which no Vietnamese syllable ends in."""
        return frozenset(part.removesuffix("s") for part in move_tones(self.text).lower().split())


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
    support, opened = _support(sample, uses)
    entries = lexicon().find(uses.keys[uses.firsts])
    # What most headings start with is the kind of document, a fine name however vague the word is elsewhere.
    is_kind = (opened > 1) & (2 * opened >= sample.counts[groups])
    scores = _salience(sample, support, groups, uses.keys[uses.firsts])
    scores *= np.maximum(_wording(words, uses, entries), is_kind)
    generality = _generality(scores, entries, groups)
    scores *= generality

    chosen = _best_of_groups(scores, groups, len(ranked))
    uses, groups, entries, support = uses.of(chosen), groups[chosen], entries[chosen], support[chosen]
    texts, is_name = _spell(words, uses, entries)
    scores = scores[chosen] * _wholeness(words, uses, entries) * _naming(texts, is_name, entries)

    offsets = np.cumsum(sample.counts) - sample.counts
    edges = np.searchsorted(groups, np.arange(len(ranked) + 1))
    for group, phrases in enumerate(ranked):
        own = slice(edges[group], edges[group + 1])
        shares = support[own, offsets[group] : offsets[group + 1]].toarray()
        phrases += sorted(
            map(Phrase, texts[own], scores[own].tolist(), generality[chosen[own]], shares),
            key=lambda phrase: -phrase.score,
        )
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
    starts = starts[(words.is_spaced | ~words.after(words.is_glue | (words.syllables > 0)))[starts]]
    keys, shifts, syllables = words.key[starts], words.shift[starts], words.syllables[starts]
    content = is_content[starts].astype(np.int8)
    found = []
    for size in range(1, _MOST_WORDS + 1):
        last = starts + (size - 1)
        entries = known.find(keys) if size > 1 else words.entry[starts]
        is_phrase = ((content == size) | ((content > 0) & known.is_topical[entries])) & ~known.is_stop[entries]
        at = np.flatnonzero(is_phrase & can_end[last] & (syllables <= _MOST_SYLLABLES))
        at = at[~np.isin(keys[at], banned)]
        found.append((starts[at], last[at] + 1, keys[at]))

        at = np.flatnonzero(goes_on[last] & (syllables < _MOST_SYLLABLES))
        starts, shifts, added = starts[at], shifts[at], last[at] + 1
        keys, shifts = keys[at] + shifts * words.key[added], shifts * words.shift[added]
        syllables, content = syllables[at] + words.syllables[added], content[at] + is_content[added]

    starts, ends, keys = map(np.concatenate, zip(*found, strict=True))
    by_place = np.argsort(starts, kind="stable")
    order = by_place[bring_together(keys[by_place])[0]]
    starts, ends, keys = starts[order], ends[order], keys[order]
    firsts = run_starts(keys, sample.groups[words.document[starts]])
    return _Uses(starts, ends, keys, run_numbers(firsts, len(starts)), firsts)


def _support(sample: Sample, uses: _Uses) -> tuple[sparse.csr_array, np.ndarray]:
    """Return (candidates, documents), how far each document is about each, and how many headings each starts."""
    documents = sample.words.document[uses.starts]
    cells = run_starts(uses.candidate, documents)
    in_heading, opens_heading = find_in_headings(sample, documents[cells], uses.keys[cells], _MOST_SYLLABLES)
    shares = np.minimum(np.add.reduceat(weigh_places(sample)[uses.starts], cells) / _FULL_SUPPORT, 1)
    edges = np.searchsorted(cells, np.append(uses.firsts, len(documents)))
    support = sparse.csr_array(
        (shares + 0.7 * in_heading, documents[cells], edges), (len(uses.firsts), len(sample.rows))
    )
    return support, np.bincount(uses.candidate[cells], opens_heading)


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
    total = partial(words.total, starts=starts, ends=ends)
    syllables, size = total(words.syllables), ends - starts
    weak = total(known.is_weak.take(words.entry))
    is_topical, is_word = known.is_topical[entries], known.is_word[entries]
    is_rare = np.diff(uses.firsts, append=len(uses.starts)) == 1
    return np.select(
        [
            known.is_weak[entries],
            (syllables == 1) & (np.diff(known.heads.indptr)[entries] > 0),
            (syllables == 1) & is_word,
            is_topical,
            is_word | (size == 1),
            is_rare,
            weak == size,
            weak > 0,
        ],
        [0.1, 0.6, np.where(is_topical, 0.28, 0.15), np.where(syllables > 2, 1.4, 1), 0.55, 0, 0.1, 0.6],
        np.where(syllables > 2, 1.1, 0.6),
    )


def _generality(scores: np.ndarray, entries: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Favour the name of the subject that a group's other phrases belong to: bóng đá over cầu thủ and trận đấu."""
    known = lexicon()
    listed = np.flatnonzero(known.is_topical[entries])
    weights = scores**2 / np.bincount(groups, scores**2)[groups]
    by_group = sparse.csr_array(
        (weights[listed], (groups[listed], entries[listed])), (groups.max() + 1, len(known.is_word))
    )
    shares = (by_group @ known.subjects).toarray()
    heads = known.heads[entries[listed]].tocoo()
    factors = np.ones(len(scores))
    share = np.bincount(heads.row, shares[groups[listed[heads.row]], heads.col], len(listed))
    # Texts seldom name their own subject, so the name is also drawn part of the way up to the group's best score.
    best = np.zeros(groups.max() + 1)
    np.maximum.at(best, groups, scores)
    factors[listed] = (1 + 5 * share) * (best[groups[listed]] / scores[listed]) ** np.minimum(share, 0.6)
    return factors


def _best_of_groups(scores: np.ndarray, groups: np.ndarray, k: int) -> np.ndarray:
    best = np.zeros(k + 1)
    np.maximum.at(best, groups, scores)
    hopeful = np.flatnonzero((scores > 0.005 * best[groups]) & (groups < k))
    order = hopeful[np.lexsort((-scores[hopeful], groups[hopeful]))]
    return order[np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) < _SHORTLIST]


def _wholeness(words: Words, uses: _Uses, entries: np.ndarray) -> np.ndarray:
    """Mark down a phrase that is cut off, having mostly one word next to it, or that only ever qualifies others."""
    is_word = lexicon().is_word[entries]
    is_content = words.is_wordlike & ~words.is_stop
    # A stop word takes nothing from a common word, but a name or an unknown phrase may have been cut at one.
    is_common_word = is_word[uses.candidate] & ~words.is_capitalised[uses.starts]
    bound = np.zeros(len(entries))
    for beside, at, step in ((words.after, uses.starts, -1), (words.before, uses.ends - 1, 1)):
        counts = np.where(is_common_word, beside(is_content)[at], beside(words.syllables > 0)[at])
        bound = np.maximum(bound, uses.commonest(words.key.take(at + step, mode="clip"), counts)[1])
    whole = np.where(is_word, np.interp(bound, [0.5, 0.9], [1, 0.4]), np.interp(bound, [0.35, 0.7], [1, 0.1]))
    return whole * np.interp(uses.mean(words.after(is_content)[uses.starts]), [0.85, 1], [1, 0.2])


def _spell(words: Words, uses: _Uses, entries: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Return each candidate's commonest spelling inside a sentence, and whether that is a name's."""
    is_inside = words.after((words.syllables > 0) | words.among(","))[uses.starts]
    is_upper, is_capitalised = words.is_upper[uses.starts], words.is_capitalised[uses.starts]
    votes = np.where(
        is_capitalised,
        np.where(is_inside & ~is_upper, 1, 0.01),
        np.where(lexicon().is_word[entries], 10, 1)[uses.candidate],
    )
    votes = (
        votes * np.where(is_upper, 0.1, 1) * np.where(words.total(words.is_accented, uses.starts, uses.ends), 1, 1e-6)
    )
    best, _ = uses.commonest(words.form[uses.starts] * len(words) + words.form[uses.ends - 1], votes)

    texts = []
    for at, text in zip(best.tolist(), words.texts(uses.starts[best], uses.ends[best]), strict=True):
        syllables = text.replace("_", " ").split()
        if text.isupper() and (len(syllables) > 1 or not text.isascii()):  # only ever in a heading; UBND stays
            syllables = [part.lower() if _SYLLABLE.fullmatch(fold(part)) else part for part in syllables]
        elif not is_inside[at] and text[1:].islower() and lexicon().is_word[words.entry[uses.starts[at]]]:
            syllables[0] = syllables[0].lower()
        texts.append(" ".join(syllables))
    return texts, np.array([text[0].isupper() for text in texts], bool)


def _naming(texts: list[str], is_name: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """Mark down names, and above all people's."""
    families = word_set("family-names")
    is_person = np.array([text.istitle() and text.split()[0].lower() in families for text in texts], bool)
    is_word = lexicon().is_word[entries]
    return np.select([is_person & ~is_word, is_name & ~is_word, is_name], [0.2, 0.55, 0.8], 1)

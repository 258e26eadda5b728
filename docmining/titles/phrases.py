"""Find the phrases that say most about each group."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from docmining.language.normalise import fold, move_tones
from docmining.language.wordlists import parse_terms, word_set
from docmining.titles.lexicon import lexicon
from docmining.titles.runs import run_numbers, run_starts
from docmining.titles.sample import Sample, find_in_headings, weigh_places
from docmining.titles.spelling import spell
from docmining.titles.subjects import imply_subjects
from docmining.titles.uses import MOST_SYLLABLES, Uses, find_uses
from docmining.titles.words import Words

_FULL_SUPPORT = 3  # uses in one document
_SHORTLIST = 40
_NAME_BONUS = 2
_BEFORE_VERBS = parse_terms("""
    đã, đang, sẽ, vừa, vẫn, cũng, đều, không, chưa, được, bị, phải, cần, nên, để, nhằm, muốn, có thể, tiếp tục, hãy,
    rất, khá, quá, hơi, to, will, can, not, very""")


@dataclass(frozen=True, eq=False)
class Phrase:
    text: str  # as the documents spell it inside a sentence
    score: float
    support: np.ndarray  # for each of the group's sampled documents, how far it is about the phrase
    mentions: float = 1  # the mean support from the phrase's own uses, without what other words imply
    distinctness: float = 1  # the share of the documents about it that are in this group
    names: frozenset[int] = frozenset()  # the subjects of the thesaurus that it is a name of
    subjects: frozenset[int] = frozenset()  # and those that list it

    @cached_property
    def syllables(self) -> frozenset[str]:
        """Without the s of an English plural, which no Vietnamese syllable ends in."""
        return frozenset(part.removesuffix("s") for part in move_tones(self.text).lower().split())


def rank_phrases(sample: Sample, stop_words: Collection[str]) -> list[list[Phrase]]:
    """Return each group's best phrases, best first. A group of only numbers and stop words has none."""
    ranked: list[list[Phrase]] = [[] for _ in sample.sizes[:-1]]
    words = sample.words
    uses = find_uses(sample, stop_words)
    if not len(uses.starts):
        return ranked
    groups = sample.groups[words.document[uses.starts[uses.firsts]]]
    keys = uses.keys[uses.firsts]
    entries = lexicon().find(keys)
    support = _support(sample, uses)
    mentions = support.sum(axis=1) / sample.counts[groups]
    implied = imply_subjects(sample, support, entries, groups)
    support = support.maximum(implied)
    scores, distinctness = _salience(sample, support, groups, keys)
    implication = implied.sum(axis=1) / sample.counts[groups]
    scores *= _wording(words, uses, entries) * (1 + _NAME_BONUS * implication * np.sqrt(distinctness))

    chosen = _best_of_groups(scores, groups, len(ranked))
    uses, groups, entries, support = uses.of(chosen), groups[chosen], entries[chosen], support[chosen]
    texts, is_name = spell(words, uses, entries)
    form = _wholeness(words, uses, entries) * _naming(texts, is_name, entries) * _nounhood(words, uses, entries)
    # The name of the group's subject is a good title however its few uses are worded.
    scores = scores[chosen] * np.maximum(form, np.interp(implication[chosen], [0.15, 0.5], [0, 1]))

    names, subjects = (_row_sets(table[entries]) for table in (lexicon().heads, lexicon().subjects))
    facts = list(zip(mentions[chosen].tolist(), distinctness[chosen].tolist(), names, subjects, strict=True))
    offsets = np.cumsum(sample.counts) - sample.counts
    edges = np.searchsorted(groups, np.arange(len(ranked) + 1))
    for group, phrases in enumerate(ranked):
        own = slice(edges[group], edges[group + 1])
        shares = support[own, offsets[group] : offsets[group + 1]].toarray()
        found = zip(texts[own], scores[own].tolist(), shares, facts[own], strict=True)
        stripped = {fold(text) for text in texts[own] if " " in text and not text.isascii()}  # no second "tinh yeu"
        phrases += (
            Phrase(text, score, share, *rest) for text, score, share, rest in found if text.lower() not in stripped
        )
        phrases.sort(key=lambda phrase: -phrase.score)
    return ranked


def _row_sets(table: sparse.csr_array) -> list[frozenset[int]]:
    columns = table.indices.tolist()
    return [frozenset(columns[start:end]) for start, end in pairwise(table.indptr.tolist())]


def _support(sample: Sample, uses: Uses) -> sparse.csr_array:
    """Return (candidates, documents), how far each document is about each."""
    documents = sample.words.document[uses.starts]
    cells = run_starts(uses.candidate, documents)
    in_heading = find_in_headings(sample, documents[cells], uses.keys[cells], MOST_SYLLABLES)
    shares = np.minimum(np.add.reduceat(weigh_places(sample)[uses.starts], cells) / _FULL_SUPPORT, 1)
    edges = np.searchsorted(cells, np.append(uses.firsts, len(documents)))
    return sparse.csr_array((shares + 0.7 * in_heading, documents[cells], edges), (len(uses.firsts), len(sample.rows)))


def _salience(
    sample: Sample, support: sparse.csr_array, groups: np.ndarray, keys: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Score by how much of its group a candidate covers, and how little of the others. Return its distinctness too."""
    coverage = support.sum(axis=1) / sample.counts[groups]
    starts = run_starts(keys)
    phrase = run_numbers(starts, len(keys))
    mass = coverage * sample.sizes[groups]
    everywhere = np.add.reduceat(mass, starts)[phrase]
    rarity = 1 + np.log(sample.sizes.sum() / (everywhere + 0.5) + 1)
    distinctness = mass / (everywhere + 0.5)
    lead = coverage / np.maximum.reduceat(coverage, starts)[phrase]
    is_lone = (np.diff(support.indptr) == 1) & (sample.counts[groups] > 1)
    return coverage * np.sqrt(rarity * distinctness * lead) * np.where(is_lone, 0.3, 1), mass / everywhere


def _wording(words: Words, uses: Uses, entries: np.ndarray) -> np.ndarray:
    """Favour what reads as the name of a subject."""
    known = lexicon()
    starts, ends = uses.starts[uses.firsts], uses.ends[uses.firsts]
    total = partial(words.total, starts=starts, ends=ends)
    syllables, size = total(words.syllables), ends - starts
    weak = total(known.is_weak.take(words.entry))
    is_topical, is_word = known.is_topical[entries], known.is_word[entries]
    is_name = np.diff(known.heads.indptr)[entries] > 0
    is_rare = np.diff(uses.firsts, append=len(uses.starts)) == 1
    return np.select(
        [
            known.is_weak[entries],
            (syllables == 1) & is_name,
            (syllables == 1) & is_word,
            is_topical,
            is_word | (size == 1),
            is_rare,
            weak == size,
            weak > 0,
        ],
        [
            np.where(is_name, 0.25, 0.1),
            0.7,
            np.where(is_topical, 0.28, 0.15),
            np.where((syllables > 2) & ~words.is_stop[starts], 1.3, 1),
            0.55,
            0,
            0.1,
            0.6,
        ],
        np.where(syllables > 2, 1.1, 0.6),
    )


def _best_of_groups(scores: np.ndarray, groups: np.ndarray, k: int) -> np.ndarray:
    best = np.zeros(k + 1)
    np.maximum.at(best, groups, scores)
    hopeful = np.flatnonzero((scores > 0.005 * best[groups]) & (groups < k))
    order = hopeful[np.lexsort((-scores[hopeful], groups[hopeful]))]
    return order[np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) < _SHORTLIST]


def _wholeness(words: Words, uses: Uses, entries: np.ndarray) -> np.ndarray:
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


def _nounhood(words: Words, uses: Uses, entries: np.ndarray) -> np.ndarray:
    """Mark down verbs and adjectives, which the word before gives away, unless they name a subject, as du lịch does."""
    share = uses.mean(words.after(words.among(_BEFORE_VERBS))[uses.starts])
    return np.where(np.diff(lexicon().heads.indptr)[entries] > 0, 1, np.interp(share, [0.08, 0.3], [1, 0.45]))


def _naming(texts: list[str], is_name: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """Mark down names, and above all people's."""
    families = word_set("family-names")
    is_person = np.array([text.istitle() and text.split()[0].lower() in families for text in texts], bool)
    is_word = lexicon().is_word[entries]
    return np.select([is_person & ~is_word, is_name & ~is_word, is_name], [0.2, 0.55, 0.8], 1)

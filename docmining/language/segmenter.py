"""Word segmentation: pyvi's model as table look-ups on arrays, giving exactly pyvi's words."""

import string
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, pairwise, repeat

import numpy as np

from docmining.language import pyvi_model
from docmining.language.lookups import Column
from docmining.language.normalise import move_tones
from docmining.language.syllables import Syllables

_LISTED_PAIR, _STARTS_TRIPLE = 1, 2
_NEVER_JOINS, _SMALL, _CAPITAL = 0, 1, 2
_MOST_SYLLABLES = 1_000_000  # past this many distinct ones a segmenter is replaced, to bound its memory


class Segmenter:
    """Remembers what it has worked out about each syllable, so it is not to be shared between threads."""

    def __init__(self) -> None:
        self.syllables = Syllables()
        self._chain = pyvi_model.chain()
        (begin_begin, begin_continue), (continue_begin, continue_continue) = self._chain.transitions.tolist()
        self._low = begin_begin - continue_begin
        self._high = begin_continue - continue_continue
        self._after_beginning = begin_continue - begin_begin

        # What a syllable adds to the lead of "continues a word": its own, the next syllable's, the previous one's.
        self._own, self._to_next, self._to_previous = Column(np.float64), Column(np.float64), Column(np.float64)
        self._listed = Column(np.int32)
        self._kind = Column(np.uint8)
        # The boundary always begins a word, and cancels the transitions into and out of it.
        self._own.extend([-1e6])
        self._to_next.extend([-self._after_beginning])
        self._to_previous.extend([self._low])
        self._listed.extend([0])
        self._kind.extend([_NEVER_JOINS])

    def segment(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the texts' syllable ids, with a boundary around each text, and whether each continues a word."""
        ids = self.syllables.number(texts)
        self._describe(self.syllables.spellings[len(self._own) :])
        continues = self._best_labels(self._leads(ids))
        kinds = self._kind.values.take(ids)
        # pyvi overrules its model beside punctuation and numbers, and where a capital follows a small letter.
        continues[1:] &= (kinds[1:] != _NEVER_JOINS) & (kinds[:-1] >= kinds[1:])
        return ids, continues

    def _describe(self, spellings: list[str]) -> None:
        if not spellings:
            return
        text = move_tones("\t".join(spellings).replace(" ", ""))
        tokens, lowered = text.split("\t"), text.lower().split("\t")
        leads, (rows, by_word) = self._chain.leads, _leads_by_word()
        known = _looked_up(rows, lowered)
        upper, title, digits = (
            np.fromiter(map(test, tokens), bool) for test in (str.isupper, str.istitle, str.isdigit)
        )

        def lead(position: str) -> np.ndarray:
            return (
                by_word[position].take(known)
                + upper * leads[f"{position}word.isupper()"]
                + title * leads[f"{position}word.istitle()"]
            )

        self._own.extend(lead("") + digits * leads["word.isdigit()"] + leads["bias"])
        self._to_next.extend(lead("-1:"))
        self._to_previous.extend(lead("+1:"))
        self._listed.extend(_looked_up(_phrases().numbers, lowered))
        initials = np.array(tokens, "U1")
        never = np.strings.isdigit(initials) | np.fromiter(map(string.punctuation.__contains__, tokens), bool)
        self._kind.extend(np.select([never, np.strings.istitle(initials)], [_NEVER_JOINS, _CAPITAL], _SMALL))

    def _leads(self, ids: np.ndarray) -> np.ndarray:
        """Return by how much the features favour continuing a word over beginning one, at each position."""
        weights, phrases = self._chain.leads, _phrases()
        leads = self._own.values.take(ids)
        leads[1:] += self._to_next.values.take(ids[:-1])
        leads[:-1] += self._to_previous.values.take(ids[1:])

        listed = self._listed.values.take(ids)
        pairs = listed[:-1] * phrases.width + listed[1:]
        byte, shift = _place_of(pairs)
        flags = phrases.pairs.take(byte) >> shift
        at = np.flatnonzero((flags & _LISTED_PAIR).view(bool))
        leads[at] += weights["+1:word.bi_gram()"]
        leads[at + 1] += weights["-1:word.bi_gram()"]

        at = np.flatnonzero(flags & _STARTS_TRIPLE != 0)
        triples = pairs[at].astype(np.int64) * phrases.width + listed[at + 2]
        at = at[phrases.triples.take(np.searchsorted(phrases.triples, triples), mode="clip") == triples]
        leads[at] += weights["+2:word.tri_gram()"]
        leads[at + 2] += weights["-2:word.tri_gram()"]
        return leads

    def _best_labels(self, leads: np.ndarray) -> np.ndarray:
        """Viterbi for two labels, on the margin by which the best path to "continues" beats that to "begins".

        margin[t] = leads[t] + after_beginning - (clip(margin[t - 1], low, high) - low)

        Above `high` a syllable continues a word whatever follows, and up to `low` it begins one. Between them it
        takes the opposite of the next label. The band is narrow, so few positions are left for the loops.
        """
        low, high = self._low, self._high
        ceiling = leads + self._after_beginning  # the margin, if the previous syllable surely begins a word
        continues = ceiling > low
        doubtful = np.flatnonzero(continues & (ceiling <= 2 * high - low))

        margins: list[float] = []
        previous = -1
        for at, top, after_continuing in zip(
            doubtful.tolist(), ceiling[doubtful].tolist(), continues[doubtful - 1].tolist(), strict=True
        ):
            before = min(max(margins[-1], low), high) if at - 1 == previous else high if after_continuing else low
            margins.append(top - (before - low))
            previous = at
        found = np.array(margins)
        continues[doubtful] = found > high
        for at in doubtful[(found > low) & (found <= high)][::-1].tolist():
            continues[at] = not continues[at + 1]
        return continues


_this_thread = threading.local()


def segmenter() -> Segmenter:
    """Return the calling thread's segmenter."""
    if not hasattr(_this_thread, "segmenter") or len(_this_thread.segmenter.syllables.spellings) > _MOST_SYLLABLES:
        _this_thread.segmenter = Segmenter()
    return _this_thread.segmenter


def tokenize(text: str) -> list[str]:
    """Split Vietnamese text into words, numbers and punctuation marks, spelt as the text spells them."""
    own = segmenter()
    ids, continues = own.segment([text])
    syllables = [own.syllables.spellings[number].strip() for number in ids.tolist()]
    words = (" ".join(syllables[start:end]).split() for start, end in pairwise(np.flatnonzero(~continues).tolist()))
    return [" ".join(word) for word in words if word]


def _looked_up(numbers: dict[str, int], syllables: list[str]) -> np.ndarray:
    return np.fromiter(map(numbers.get, syllables, repeat(0)), np.intp, len(syllables))


@cache
def _leads_by_word() -> tuple[dict[str, int], dict[str, np.ndarray]]:
    """Number the model's syllables, with 0 for any other, and give their leads for each position in its window."""
    leads = pyvi_model.chain().leads
    words = dict.fromkeys(name.partition("word.lower():")[2] for name in leads)
    by_position = {
        position: np.array([0.0, *(leads.get(f"{position}word.lower():{word}", 0.0) for word in words)])
        for position in ("", "-1:", "+1:")
    }
    return {word: number for number, word in enumerate(words, 1)}, by_position


@dataclass(frozen=True, eq=False)
class _Phrases:
    """The word list's entries of two and three syllables. Number 0 is any syllable that is in none of them."""

    numbers: dict[str, int]
    width: int
    pairs: np.ndarray  # two flags for each first * width + second, packed, as a byte each would take long to fill
    triples: np.ndarray  # sorted


def _place_of(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return pairs >> 2, (pairs.astype(np.uint8) & 3) * 2


@cache
def _phrases() -> _Phrases:
    words = pyvi_model.word_list()
    sizes = np.fromiter(map(str.count, words, repeat(" ")), np.intp, len(words)) + 1
    twos, threes = (" ".join(compress(words, (sizes == size).tolist())).split(" ") for size in (2, 3))
    numbers = {syllable: number for number, syllable in enumerate(dict.fromkeys(twos + threes), 1)}
    width = len(numbers) + 1
    two, three = _looked_up(numbers, twos).reshape(-1, 2), _looked_up(numbers, threes).reshape(-1, 3)
    pairs = np.zeros(width * width // 4 + 1, np.uint8)
    for flag, listed in (_LISTED_PAIR, two), (_STARTS_TRIPLE, three):
        byte, shift = _place_of(listed[:, :2] @ (width, 1))
        np.bitwise_or.at(pairs, byte, flag << shift)
    return _Phrases(numbers, width, pairs, np.sort(three @ (width * width, width, 1)))

"""Word segmentation: pyvi's model as table look-ups on arrays, giving exactly pyvi's words."""

import re
import string
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, count, islice, pairwise, repeat

import numpy as np

from docmining.language import pyvi_model
from docmining.language.lookups import Column, KeyNumbers, scramble, spans
from docmining.language.normalise import clean, cut_long_runs, move_tones

BOUNDARY = 0  # the syllable id that stands before, between and after texts
_CHUNK_END = -1
_BOUNDARY_BYTES = b" \xff "  # no UTF-8 text holds this byte

# The tokens that pyvi's model was trained on. Their order matters.
_TOKEN = re.compile(
    r"""\t | [ ]?(?:
        [^\W\d]\w*+(?![.:@+-])                                       # most words: none of the rest could match
      | [A-ZĐ]+\. | (?:Tp|Mrs?|Ms|Dr|ThS)\.                          # abbreviations
      | ==> | -> | \.\.\. | >> | \n
      | \w+://\S+ | [a-zA-Z0-9_.+-]+@(?:[a-zA-Z0-9-]+\.)+[a-zA-Z0-9-]+  # links and e-mail addresses
      | \d+(?:[.,_]\d+)+
      | [^\w\s] | \w+
    )""",
    re.VERBOSE,
)
_OTHER_SPACE = re.compile(r"[^\S\n\t ]")
_LOW_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)

_LISTED_PAIR, _STARTS_TRIPLE = 1, 2
_NEVER_JOINS, _SMALL, _CAPITAL = 0, 1, 2
_MOST_SYLLABLES = 1_000_000  # past this many distinct ones a segmenter is replaced, to bound its memory


class Syllables:
    """Numbers syllables, numerals and punctuation marks as it meets them.

    `spellings[id]` is the token as written, led by a space if white space stood before it, so that joining
    spellings gives the text back. No token of pyvi's crosses white space, so cleaning and the token pattern run only
    once for each distinct chunk of text between spaces.
    """

    def __init__(self) -> None:
        self.spellings = ["\t"]  # the boundary; no token holds a tab
        self.is_word = Column(bool)  # as opposed to a mark or a line break
        self.is_word.extend([False])
        self._ids = defaultdict(count(1).__next__, {"\t": _CHUNK_END})
        self._chunks = KeyNumbers()
        self._chunk_starts = Column(np.intp)
        self._chunk_lengths = Column(np.intp)
        self._chunk_syllables = Column(np.intp)
        self._chunks.number(_chunk_keys(_BOUNDARY_BYTES + bytes(16), np.array([1]), np.array([1])))
        self._store(np.array([BOUNDARY, _CHUNK_END]))

    def number(self, texts: Sequence[str]) -> np.ndarray:
        encoded = (text.encode(errors="surrogatepass") for text in ("", *texts, "\0" * 16))
        data = _BOUNDARY_BYTES.join(encoded).replace(b"\n", b" \n ")
        octets = np.frombuffer(data, np.uint8)
        inside = (octets > ord(" ")) | (octets == ord("\n"))
        edges = np.flatnonzero(inside[1:] != inside[:-1])
        starts = edges[0::2] + 1
        lengths = edges[1::2] - edges[0::2]

        chunks, fresh = self._chunks.number(_chunk_keys(data, starts, lengths))
        fresh_spans = zip(starts[fresh].tolist(), (starts[fresh] + lengths[fresh]).tolist(), strict=True)
        self._learn([data[start:end] for start, end in fresh_spans])
        positions = spans(self._chunk_starts.values.take(chunks), self._chunk_lengths.values.take(chunks))
        return self._chunk_syllables.values.take(positions)

    def _learn(self, chunks: list[bytes]) -> None:
        """Split new chunks into tokens, all in one string. No chunk holds a tab, so a tab can mark their ends."""
        text = cut_long_runs(clean(b"\t ".join([b"", *chunks, b""])[1:-1].decode(errors="surrogatepass")))
        tokens = _TOKEN.findall(_OTHER_SPACE.sub(" ", text))
        ids = np.fromiter(map(self._ids.__getitem__, tokens), np.intp, len(tokens))
        fresh = list(islice(reversed(self._ids), len(self._ids) - len(self.spellings)))[::-1]
        self.spellings += fresh
        self.is_word.extend([token.lstrip(" ")[0].isalnum() for token in fresh])
        self._store(ids)

    def _store(self, ids: np.ndarray) -> None:
        lengths = np.diff(np.flatnonzero(ids == _CHUNK_END), prepend=-1) - 1
        self._chunk_starts.extend(len(self._chunk_syllables) + np.cumsum(lengths) - lengths)
        self._chunk_lengths.extend(lengths)
        self._chunk_syllables.extend(ids[ids != _CHUNK_END])


def _chunk_keys(data: bytes, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return a 64-bit key for each chunk. Nearly all chunks fit in 8 bytes, and those keys are exact."""
    eight_bytes_at = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    keys = eight_bytes_at[starts] & _LOW_BYTES.take(lengths, mode="clip")
    long = np.flatnonzero(lengths > 8)
    rest = eight_bytes_at[starts[long] + 8] & _LOW_BYTES.take(lengths[long] - 8, mode="clip")
    keys[long] = scramble(scramble(keys[long]) ^ rest)
    longest = long[lengths[long] > 16]
    ends = starts[longest] + lengths[longest]
    hashes = [hash(data[start:end]) for start, end in zip(starts[longest].tolist(), ends.tolist(), strict=True)]
    keys[longest] = np.array(hashes, np.int64).view(np.uint64)
    return scramble(keys)


class Segmenter:
    """Remembers what it has worked out about each syllable, so it is not to be shared between threads."""

    def __init__(self) -> None:
        self.syllables = Syllables()
        self._chain = pyvi_model.chain()
        (begin_begin, begin_continue), (continue_begin, continue_continue) = self._chain.transitions.tolist()
        self._low = begin_begin - continue_begin
        self._high = begin_continue - continue_continue
        self._after_beginning = begin_continue - begin_begin

        # A lead is the score for "continues a word" less that for "begins one". A syllable adds to three of them.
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

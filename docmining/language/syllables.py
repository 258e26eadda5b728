"""Text to an array of syllable ids.

No token of pyvi's crosses white space, so cleaning and its token pattern run once for each distinct chunk of
text between spaces. Everything else is array arithmetic.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count, islice

import numpy as np

from docmining.language.lookups import Column, KeyNumbers, scramble, spans
from docmining.language.normalise import clean, cut_long_runs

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


class Syllables:
    """Numbers syllables, numerals and punctuation marks as it meets them.

    `spellings[id]` is the token as written, led by a space if white space stood before it, so that joining
    spellings gives the text back.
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

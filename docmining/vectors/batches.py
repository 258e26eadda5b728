"""Turn a batch of documents into word ids. This is the part of the work that runs in worker processes."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from docmining.language.lookups import Column, KeyNumbers, phrase_keys, scramble, spans
from docmining.language.segmenter import BOUNDARY, Segmenter, segmenter
from docmining.papers.opening import with_heading_and_record
from docmining.reading.parsing import START_CHARACTERS
from docmining.values.documents import COMMENT_CHARACTERS, Document, Skipped

# Segmenting this much at a time keeps the arrays in the processor's cache, and a huge file's memory bounded.
_PIECE_CHARACTERS = 1_000_000
_LONGEST_WORD = 16  # syllables; only a run of capitals or of one repeated syllable gets there


@dataclass(frozen=True, eq=False)
class Batch:
    entries: list[Document]
    skipped: list[Skipped]
    is_read: list[bool]  # for each input: whether it is among the entries
    forms: bytes  # each followed by a tab: they cross to another process far faster than a list would
    keys: np.ndarray  # for each form
    words: np.ndarray  # indexes into forms, document after document
    lengths: np.ndarray

    def spelt(self, forms: np.ndarray) -> list[str]:
        """Only those asked for, since most of a batch's forms were in an earlier one."""
        octets = np.frombuffer(self.forms, np.uint8)
        edges = np.append(0, np.flatnonzero(octets == ord("\t")) + 1)
        return octets.take(spans(edges[forms], np.diff(edges)[forms])).tobytes().decode().split("\t")[:-1]


def segment_batch(inputs: Sequence[Document | Skipped]) -> Batch:
    documents = [item for item in inputs if isinstance(item, Document)]
    speller = _speller()
    words = [np.zeros(0, np.intp)]
    lengths = np.zeros(len(documents), np.int64)
    for owners, texts in _pieces(documents):
        found = speller.number_words(texts)
        is_boundary = found == BOUNDARY
        np.add.at(lengths, owners, np.diff(np.flatnonzero(is_boundary)) - 1)
        words.append(found[~is_boundary])

    # The speller's numbers mean nothing outside this process, so the batch carries a list of its own.
    numbers = np.concatenate(words)
    is_used = np.zeros(len(speller.forms), bool)
    is_used[numbers] = True
    used = np.flatnonzero(is_used)
    return Batch(
        entries=list(map(_entry, documents)),
        skipped=[item for item in inputs if isinstance(item, Skipped)],
        is_read=[isinstance(item, Document) for item in inputs],
        forms=b"\t".join([*map(speller.forms.__getitem__, used.tolist()), b""]),
        keys=speller.numbers.keys.take(used),
        words=(np.cumsum(is_used, dtype=np.int32) - 1).take(numbers),
        lengths=lengths,
    )


def _entry(document: Document) -> Document:
    """What is kept of a document besides its words."""
    is_quoted = document.row is not None or len(document.text) <= COMMENT_CHARACTERS
    return with_heading_and_record(document, keep_text=is_quoted)


def _telling_text(document: Document) -> str:
    """A long file is grouped by its start, cut between two words."""
    text = document.text
    if len(text) <= START_CHARACTERS or not (document.origin or document.pages):
        return text
    return text[: text.rfind(" ", START_CHARACTERS // 2, START_CHARACTERS) + 1 or START_CHARACTERS]


def _pieces(documents: Sequence[Document]) -> Iterator[tuple[list[int], list[str]]]:
    """Yield about a piece's worth of texts at a time, with the document that each comes from."""
    owners: list[int] = []
    texts: list[str] = []
    size = 0
    for number, document in enumerate(documents):
        text, start = _telling_text(document), 0
        while start < len(text):
            end = text.find("\n", start + _PIECE_CHARACTERS, start + 2 * _PIECE_CHARACTERS)
            end = end if end > 0 else start + 2 * _PIECE_CHARACTERS
            owners.append(number)
            texts.append(text[start:end])
            size += len(texts[-1])
            start = end
            if size >= _PIECE_CHARACTERS:
                yield owners, texts
                owners, texts, size = [], [], 0
    if texts:
        yield owners, texts


class _Speller:
    """Numbers each distinct written form of a word, by a key that depends on its spelling alone."""

    def __init__(self, own: Segmenter) -> None:
        self.segmenter = own
        self.forms = [b""]
        self.numbers = KeyNumbers()
        self._syllable_keys = Column(np.uint64)
        self.numbers.number(self._keys_of_syllables()[:1])  # the boundary

    def number_words(self, texts: list[str]) -> np.ndarray:
        ids, continues = self.segmenter.segment(texts)
        # pyvi now and then joins a line break or a typographic mark to a word, which would make a false term.
        is_word = self.segmenter.syllables.is_word.values.take(ids)
        continues[1:] &= is_word[1:] & is_word[:-1]
        starts, syllable_keys = _word_starts(continues), self._keys_of_syllables()

        keys = syllable_keys.take(ids.take(starts))
        longer = np.flatnonzero(continues.take(starts + 1, mode="clip"))
        for depth in range(1, _LONGEST_WORD):
            at = starts.take(longer) + depth
            keys[longer] = scramble(keys.take(longer)) + syllable_keys.take(ids.take(at))
            longer = longer.compress(continues.take(at + 1))
        numbers, fresh = self.numbers.number(keys)

        sizes = starts[fresh + 1] - starts[fresh] + 1
        written = ids.take(spans(starts[fresh], sizes))
        written[np.cumsum(sizes) - 1] = BOUNDARY
        spelt = "".join(map(self.segmenter.syllables.spellings.__getitem__, written.tolist()))
        self.forms += spelt.encode().split(b"\t")[:-1]
        return numbers

    def _keys_of_syllables(self) -> np.ndarray:
        if fresh := self.segmenter.syllables.spellings[len(self._syllable_keys) :]:
            self._syllable_keys.extend(scramble(phrase_keys(fresh)[0]))
        return self._syllable_keys.values


def _word_starts(continues: np.ndarray) -> np.ndarray:
    """Return where each word starts, after cutting any that is too long into several, in place."""
    starts = np.flatnonzero(~continues)
    too_long = np.flatnonzero(np.diff(starts) > _LONGEST_WORD)
    for word in too_long:
        continues[starts[word] : starts[word + 1] : _LONGEST_WORD] = False
    return np.flatnonzero(~continues) if len(too_long) else starts


_this_thread = threading.local()


def _speller() -> _Speller:
    own = segmenter()
    if not hasattr(_this_thread, "speller") or _this_thread.speller.segmenter is not own:
        _this_thread.speller = _Speller(own)
    return _this_thread.speller

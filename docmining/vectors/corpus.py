"""A collection as word ids, with its vocabulary. From here on, only comments and table rows are also held as text."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, pairwise
from typing import TypeVar

import numpy as np

from docmining.errors import DocminingError
from docmining.language.lookups import KeyNumbers, phrase_keys, places_of, scramble, spans
from docmining.language.normalise import move_tones
from docmining.papers.suggestions import with_suggestions
from docmining.parallel import thread_map
from docmining.reading import Reading, as_reading
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress, no_progress
from docmining.vectors.batches import Batch, segment_batch

NO_TERM = -1

Outcome = TypeVar("Outcome")
_BLOCK_WORDS = 250_000
_SLICED_WORDS = 50  # past this length, copying each document whole beats indexing its words


def picked(terms: list[str], places: list[int]) -> list[str]:
    """Made anew, the strings lie in memory in their own order, which makes every pass over them far quicker."""
    return "\t".join(map(terms.__getitem__, places)).split("\t") if places else []


@dataclass(frozen=True, eq=False)
class Vocabulary:
    # A form is led by a space if one stood before it, so "".join() of a run of forms is the text. Marks, numbers
    # and line breaks (" \n") are forms too. Their order depends on the order of the documents; that of terms does not.
    forms: list[str]
    terms: list[str]  # lower-case, tones placed as in hoá and thuỷ, sorted
    term_of: np.ndarray  # for each form; NO_TERM for marks and line breaks

    @classmethod
    def of(cls, forms: list[str]) -> "Vocabulary":
        spelt = move_tones("\t".join(forms)).lower().replace("_", " ").split("\t") if forms else []
        spelt = list(map(str.strip, spelt))
        same, firsts = KeyNumbers().number(scramble(phrase_keys(spelt)[0]))
        rows = sorted((row for row in np.sort(firsts).tolist() if spelt[row][:1].isalnum()), key=spelt.__getitem__)
        term_of = np.full(len(forms), NO_TERM, np.int32)
        term_of[rows] = np.arange(len(rows))
        return cls(forms, picked(spelt, rows), term_of[firsts][same])

    def extended(self, forms: list[str], terms: Sequence[str | None]) -> "Vocabulary":
        """Add forms that count as the given terms, however they are spelt. None is no term."""
        words = [term or "" for term in terms]
        fresh = sorted(set(compress(words, self.find(words) == NO_TERM)) - {""})
        term_of = np.empty(len(self.forms) + len(forms), np.int32)
        merged = Vocabulary(self.forms + forms, sorted([*self.terms, *fresh]), term_of)
        moved = np.append(np.delete(np.arange(len(merged.terms)), merged.find(fresh)), NO_TERM)
        np.concatenate([moved[self.term_of], merged.find(words)], out=term_of)
        return merged

    def find(self, words: Sequence[str]) -> np.ndarray:
        """Return each word's place in `terms`, or NO_TERM."""
        return places_of(phrase_keys(words)[0], self.keys_and_shifts[0])

    @cached_property
    def keys_and_shifts(self) -> tuple[np.ndarray, np.ndarray]:
        """For each term, as `phrase_keys` gives them."""
        return phrase_keys(self.terms)

    @cached_property
    def is_number(self) -> np.ndarray:
        """For each term."""
        found = np.zeros(len(self.terms), bool)
        found[bisect_left(self.terms, "0") : bisect_left(self.terms, ":")] = True  # the colon follows the digits
        return found

    def terms_in(self, words: Collection[str]) -> np.ndarray:
        """Return, for each term, whether it is one of the words."""
        found = np.zeros(len(self.terms) + 1, bool)
        found[self.find(list(words))] = True
        return found[:-1]

    def forms_in(self, spellings: Collection[str]) -> np.ndarray:
        """Return, for each form, whether it is one of the spellings, with or without a space before it."""
        both = {*spellings, *(f" {spelling}" for spelling in spellings)}
        # Marks are a small part of the forms, and mostly what is asked for.
        is_mark = not any(spelling[:1].isalnum() for spelling in spellings)
        among = np.flatnonzero((self.term_of == NO_TERM) | (not is_mark)).tolist()
        found = np.zeros(len(self.forms), bool)
        found[[form for form in among if self.forms[form] in both]] = True
        return found


@dataclass(frozen=True, eq=False)
class Corpus:
    """Document i is `words[starts[i]:ends[i]]`, so choosing, reordering or trimming documents copies no words."""

    entries: list[Document]
    vocabulary: Vocabulary
    words: np.ndarray  # int32 indexes into vocabulary.forms
    starts: np.ndarray
    ends: np.ndarray
    skipped: tuple[Skipped, ...] = ()
    skipped_at: tuple[int, ...] = ()  # their positions among the inputs that were gathered

    def __len__(self) -> int:
        return len(self.entries)

    def select(self, rows: np.ndarray) -> "Corpus":
        entries = list(map(self.entries.__getitem__, rows.tolist()))
        return replace(self, entries=entries, starts=self.starts[rows], ends=self.ends[rows])

    def joined(self, other: "Corpus") -> "Corpus":
        """Return these documents and then the other's, in one vocabulary. Each word goes on counting as its term."""
        vocabulary = self.vocabulary.extended(other.vocabulary.forms, _terms_of(other.vocabulary, slice(None)))
        words, shift = np.append(self.words, other.words + len(self.vocabulary.forms)), len(self.words)
        starts, ends = np.append(self.starts, other.starts + shift), np.append(self.ends, other.ends + shift)
        return Corpus(self.entries + other.entries, vocabulary, words, starts, ends, self.skipped + other.skipped)

    def compacted(self) -> "Corpus":
        """Return the same documents with no trace of any others."""
        words, lengths = self.flatten(slice(None))
        is_used = np.bincount(words, minlength=len(self.vocabulary.forms)) > 0
        used, ends = np.flatnonzero(is_used), np.cumsum(lengths)
        forms = list(map(self.vocabulary.forms.__getitem__, used.tolist()))
        vocabulary = Vocabulary.of([]).extended(forms, _terms_of(self.vocabulary, used))
        words = (np.cumsum(is_used, dtype=np.int32) - 1).take(words)
        return replace(self, vocabulary=vocabulary, words=words, starts=ends - lengths, ends=ends)

    def flatten(self, rows: np.ndarray | slice, most: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Return some documents' words end to end, at most `most` of each, and how many each gave."""
        starts, lengths = self.starts[rows], self.ends[rows] - self.starts[rows]
        lengths = lengths if most is None else np.minimum(lengths, most)
        if len(starts) and np.array_equal(starts[1:], (starts + lengths)[:-1]):
            return self.words[starts[0] : starts[-1] + lengths[-1]].astype(np.intp), lengths
        if lengths.sum() <= _SLICED_WORDS * len(lengths):
            return self.words.take(spans(starts, lengths)).astype(np.intp), lengths
        parts = map(self.words.__getitem__, map(slice, starts.tolist(), (starts + lengths).tolist()))
        return np.concatenate(list(parts), dtype=np.intp), lengths  # every look-up would convert them to intp

    def map_blocks(
        self, function: Callable[[np.ndarray, np.ndarray], Outcome], most: int | None = None
    ) -> list[Outcome]:
        """Call a function on each flattened run of documents, on all cores. Runs are small enough for the cache."""
        lengths = self.ends - self.starts
        block_of = np.cumsum((lengths if most is None else np.minimum(lengths, most)) + 20) // _BLOCK_WORDS
        edges = [0, *(np.flatnonzero(np.diff(block_of)) + 1).tolist(), len(self)]
        return thread_map(lambda edge: function(*self.flatten(slice(*edge), most)), pairwise(edges))


def _terms_of(vocabulary: Vocabulary, forms: np.ndarray | slice) -> list[str | None]:
    return list(map([*vocabulary.terms, None].__getitem__, vocabulary.term_of[forms].tolist()))


class Segmented(Reading):
    """Documents that went through `segment_batch` as they were first read, and need not go to the workers again."""

    def __init__(self, documents: Sequence[Document], batches: list[Batch]) -> None:
        super().__init__(lambda: documents, len(documents))
        self.batches = batches


def gather(documents: Iterable[str | Document | Skipped], progress: Progress = no_progress) -> Corpus:
    """Read and segment the documents, in their own order. Raises if none can be used."""
    entries: list[Document] = []
    skipped: list[Skipped] = []
    is_read: list[bool] = []
    forms: list[str] = []
    known, lengths = KeyNumbers(), []
    words = bytearray()  # grows in place, where joining arrays would need the memory twice
    reading = as_reading(documents)
    batches = (
        reading.batches if isinstance(reading, Segmented) else reading.for_grouping().digest(segment_batch, progress)
    )
    for batch in batches:
        entries += batch.entries
        skipped += batch.skipped
        is_read += batch.is_read
        numbers, fresh = known.number(batch.keys)
        forms += batch.spelt(fresh)
        words += numbers.astype(np.int32).take(batch.words).data
        lengths.append(batch.lengths)
    if not entries and not skipped:
        raise DocminingError("no_documents")
    if not entries and len(skipped) == 1:
        raise DocminingError("input_unusable", skipped[0].message, name=skipped[0].name)
    if not entries:
        raise DocminingError("nothing_usable", skipped[0].message, count=len(skipped), name=skipped[0].name)
    edges = np.cumsum(np.concatenate([[0], *lengths]))
    ids = np.frombuffer(words, np.int32)
    skipped_at = tuple(np.flatnonzero(np.logical_not(is_read)).tolist())
    entries = with_suggestions(entries)
    return Corpus(entries, Vocabulary.of(forms), ids, edges[:-1], edges[1:], tuple(skipped), skipped_at)

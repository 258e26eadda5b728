"""Extra weight for the words that a person would sort by: those of a document's heading, file name and opening."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import chain, count

import numpy as np
from scipy import sparse

from docmining.language.matching import UNKNOWN, PhraseMatcher
from docmining.language.normalise import fold
from docmining.language.tables import spans
from docmining.language.wordlists import word_set
from docmining.values.documents import Document
from docmining.vectors.arrays import squared_lengths
from docmining.vectors.corpus import Corpus
from docmining.vectors.tfidf import count_listed, damp

# The weight that each adds, as a share of the whole text's. A long text would drown any fixed number of uses.
HEADING_SHARE = 0.6
NAME_SHARE = 0.5
OPENING_SHARE = 0.25
SUBJECT_SHARE = 1.0  # an official paper's subject line was written for filing it, and much of the rest is formula
_OPENING_WORDS = 40  # a lead sentence or two
_MOST_WEIGHT = 10  # for one word, where one use weighs 1: a heading of a single word is no surer for being short
_WORD_IN_NAME = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|[\W\d_]+")  # what parts them, as in BaoCao_thue-2024


def emphasised(counts: sparse.csr_array, corpus: Corpus, terms: list[str]) -> sparse.csr_array:
    """Return the corpus's counts of the terms, with further uses for those that stand out in each document."""
    lengths = np.sqrt(squared_lengths(damp(counts)))
    is_official = np.array([bool(entry.record.subject or entry.record.kind) for entry in corpus.entries], bool)
    # An official paper opens with its letterhead.
    ends = np.where(is_official, corpus.starts, np.minimum(corpus.ends, corpus.starts + _OPENING_WORDS))
    extra = _uses(count_listed(replace(corpus, ends=ends), terms), OPENING_SHARE * lengths, least=0)

    headings = [entry.record.subject or entry.heading or "" for entry in corpus.entries]
    names = list(map(_file_name, corpus.entries))
    shares = np.where(is_official, SUBJECT_SHARE, HEADING_SHARE), NAME_SHARE
    if terms and (any(headings) or any(names)):
        finder = _TermFinder(terms)
        for lines, share in zip((headings, names), shares, strict=True):
            if any(lines):
                extra += _uses(finder.find(lines, counts), share * lengths, least=1)
    return counts + extra


def _file_name(entry: Document) -> str:
    """The name without its folders, which may be the very sorting that the user wants to be rid of."""
    if entry.origin is None or entry.row is not None:
        return ""
    return _WORD_IN_NAME.sub(" ", entry.name.rpartition("/")[2].rsplit(".", 1)[0]).strip()


def _uses(marked: sparse.csr_array, lengths: np.ndarray, least: int) -> sparse.csr_array:
    """Return the uses that, once damped, add a vector of each given length, spread over each row's marked terms."""
    each = np.diff(marked.indptr)
    weights = np.minimum(lengths / np.sqrt(np.maximum(each, 1)), _MOST_WEIGHT)
    uses = np.maximum(np.expm1(weights), least).astype(np.float32)
    return sparse.csr_array((np.repeat(uses, each), marked.indices, marked.indptr), shape=marked.shape)


class _TermFinder:
    """Finds terms in short lines, with or without their accents, as file names are mostly typed without."""

    def __init__(self, terms: list[str]) -> None:
        weak = word_set("weak-title-words")
        spellings = fold("\t".join(terms)).split("\t")
        numbers: dict[str, int] = defaultdict(count().__next__)
        spelling_of = np.array([numbers[spelling] for spelling in spellings])
        is_telling = np.array([term not in weak for term in terms], np.float32)
        self._terms_of = sparse.csr_array((is_telling, (spelling_of, np.arange(len(terms)))))
        self._terms_of.eliminate_zeros()

        phrases = [spelling.split(" ") for spelling in numbers]
        self._syllables: dict[str, int] = defaultdict(count().__next__)
        units = np.array([self._syllables[syllable] for syllable in chain.from_iterable(phrases)])
        self._matcher = PhraseMatcher(units, np.array(list(map(len, phrases))), len(self._syllables))

    def find(self, lines: list[str], counts: sparse.csr_array) -> sparse.csr_array:
        """Return (lines, terms), with an entry for each term in each line.

        A lone syllable counts only if the document's text has it too. That settles its accents, and leaves out what a
        scanner or a camera calls its files.
        """
        text, ends = self._as_units(lines)
        is_taken = np.zeros(len(text), bool)
        found = sparse.csr_array(counts.shape, dtype=np.float32)
        for size, starts, spellings in reversed(list(self._matcher.matches(text, ends))):
            starts, spellings = starts[~is_taken[starts]], spellings[~is_taken[starts]]
            is_taken[spans(starts, np.full(len(starts), size))] = True
            cells = np.searchsorted(ends, starts, side="right").astype(np.int32), spellings.astype(np.int32)
            shape = len(lines), self._terms_of.shape[0]
            terms = sparse.csr_array((np.ones(len(starts), np.float32), cells), shape) @ self._terms_of
            terms.sort_indices()
            found += terms if size > 1 else terms.multiply(counts)
        return found

    def _as_units(self, lines: list[str]) -> tuple[np.ndarray, np.ndarray]:
        split = [line.split() for line in lines]
        numbers: dict[str, int] = defaultdict(count().__next__)
        written = np.fromiter(map(numbers.__getitem__, chain.from_iterable(split)), np.intp)
        units = [self._syllables.get(fold(each).strip(".,:;!?()'\"“”‘’"), UNKNOWN) for each in numbers]
        return np.array(units, np.intp)[written], np.cumsum(list(map(len, split)))

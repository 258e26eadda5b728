"""What a term weighs beyond its TF-IDF.

Topicality says how likely a term is to be what a text is about, as IDF cannot tell a subject from a turn of phrase.
Emphasis adds weight to the words that a person would sort by: those of a heading, a file's name and an opening.
"""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import count

import numpy as np
from scipy import sparse

from docmining.language.lookups import UNKNOWN, PhraseMatcher, spans
from docmining.language.normalise import fold
from docmining.language.wordlists import word_set
from docmining.values.documents import Document
from docmining.vectors.arrays import group_sums, squared_lengths
from docmining.vectors.corpus import Corpus
from docmining.vectors.tfidf import count_listed, document_frequencies, sublinear_tf

_REPEAT_POWER = 1.25  # how strongly a term is favoured for being repeated within the documents that use it
_REPEAT_DOUBT = 2  # a prior of so many documents that use the term once, so that a rare term is not overrated
_WEAK_WEIGHT = 0.55  # of a word that any subject may use, such as "quy định", however much it is repeated
_LEAST_OF_A_KIND = 3  # papers; fewer cannot show which of their words are formulas
_FORMULA_POWER = 4  # halves a term's weight if the kind of paper explains a sixth of the variance in its use
_FORMULA_WEIGHT = 0.15  # at least, for an office where each kind of paper has a matter of its own

# Emphasis is a share of the whole text's weight, since a long text would drown any fixed number of extra uses.
HEADING_SHARE = 0.6
NAME_SHARE = 0.5
OPENING_SHARE = 0.25
SUBJECT_SHARE = 1.0  # an official paper's subject line was written for filing it, and much of the rest is formula
_OPENING_WORDS = 40  # a lead sentence or two
_MOST_WEIGHT = 10  # of one word, where a single use weighs 1; or a one-word heading would decide the group alone
_MARKS = ".,:;!?()'\"“”‘’"
_LINE_END = "\0"
_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|[\W\d_]+")  # of a name, as in BaoCao_thue-2024


def find_topicality(terms: list[str], counts: sparse.csr_array, entries: list[Document]) -> np.ndarray:
    """Weigh each term by how often its documents repeat it: a text repeats its subject, and uses other words once."""
    repeats = (sublinear_tf(counts).sum(axis=0) + _REPEAT_DOUBT) / (document_frequencies(counts) + _REPEAT_DOUBT)
    weak = word_set("weak-title-words")
    strength = np.where([term in weak for term in terms], _WEAK_WEIGHT, 1)
    return (repeats**_REPEAT_POWER * strength * _freedom_from_kind(counts, entries)).astype(np.float32)


def _freedom_from_kind(counts: sparse.csr_array, entries: list[Document]) -> np.ndarray:
    """Each kind of official paper has its formulas. A term counts less the better the kind foretells its use."""
    kinds = np.array([entry.record.kind or "" for entry in entries])
    _, kind_of, sizes = np.unique(kinds, return_inverse=True, return_counts=True)
    kind_of = np.where((kinds != "") & (sizes[kind_of] >= _LEAST_OF_A_KIND), kind_of, -1)
    if (kind_of < 0).all():
        return np.ones(counts.shape[1])
    by_kind = group_sums(counts.sign(), kind_of, len(sizes))
    users = by_kind.sum(axis=0)
    within = (by_kind * (1 - by_kind / sizes[:, None])).sum(axis=0)
    total = users * (1 - users / np.count_nonzero(kind_of >= 0))
    unexplained = np.divide(within, total, out=np.ones(len(total)), where=total > 0)
    return np.maximum(unexplained**_FORMULA_POWER, _FORMULA_WEIGHT)


def emphasised(counts: sparse.csr_array, corpus: Corpus, terms: list[str]) -> sparse.csr_array:
    """Return the corpus's counts of the terms, with further uses for those that stand out in each document."""
    lengths = np.sqrt(squared_lengths(sublinear_tf(counts)))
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
    """The name without its folders, since the user may be sorting the files because those folders are wrong."""
    if entry.origin is None or entry.row is not None:
        return ""
    stem = entry.name.rpartition("/")[2].rsplit(".", 1)[0]
    return "" if stem.isdigit() else _BETWEEN_WORDS.sub(" ", stem).strip()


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
        spellings, spelling_of = _numbered(fold("\n".join(terms)).split("\n"))
        telling = np.flatnonzero(~np.fromiter(map(weak.__contains__, terms), bool, len(terms)))
        # With 64-bit indexes here, scipy would widen those of the whole count matrix too.
        cells = np.ones(len(telling), np.float32), np.array([spelling_of[telling], telling], np.int32)
        self._terms_of = sparse.csr_array(cells, (len(spellings), len(terms)))
        self._syllables, units, ends = _syllables(list(spellings))
        self._matcher = PhraseMatcher(units, np.diff(ends, prepend=0), len(self._syllables))

    def find(self, lines: list[str], counts: sparse.csr_array) -> sparse.csr_array:
        """Return (lines, terms), with an entry for each term in each line.

        A lone syllable counts only if the document's text has it too. That settles its accents, and leaves out what a
        scanner or a camera calls its files.
        """
        written, text, ends = _syllables([line.replace(_LINE_END, " ") for line in lines])
        folded = fold("\n".join(written)).split("\n")
        text = np.array([self._syllables.get(each.strip(_MARKS), UNKNOWN) for each in folded])[text]
        is_taken = np.zeros(len(text), bool)
        found = sparse.csr_array(counts.shape, dtype=np.float32)
        for size, starts, spellings in reversed(list(self._matcher.matches(text, ends))):
            starts, spellings = starts[~is_taken[starts]], spellings[~is_taken[starts]]
            is_taken[spans(starts, np.full(len(starts), size))] = True
            cells = np.searchsorted(ends, starts, side="right").astype(np.int32), spellings.astype(np.int32)
            shape = len(lines), self._terms_of.shape[0]
            terms = sparse.csr_array((np.ones(len(starts), np.float32), cells), shape) @ self._terms_of
            if size == 1 and terms.nnz:
                terms.data *= counts[terms.nonzero()]
                terms.eliminate_zeros()
            terms.sort_indices()
            found += terms
        return found


def _syllables(lines: list[str]) -> tuple[dict[str, int], np.ndarray, np.ndarray]:
    """Return each distinct syllable's number, the lines as those numbers end to end, and where each line ends."""
    numbers, text = _numbered(f" {_LINE_END} ".join([*lines, ""]).split())
    breaks = np.flatnonzero(text == numbers[_LINE_END])
    return numbers, np.delete(text, breaks), breaks - np.arange(len(breaks))


def _numbered(strings: list[str]) -> tuple[dict[str, int], np.ndarray]:
    numbers: dict[str, int] = defaultdict(count().__next__)
    return numbers, np.fromiter(map(numbers.__getitem__, strings), np.intp, len(strings))

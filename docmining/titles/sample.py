"""The bounded part of each group that its title is drawn from."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from docmining.language.lookups import spans
from docmining.language.normalise import fold
from docmining.language.wordlists import word_set
from docmining.titles.abbreviations import spell_out
from docmining.titles.captions import file_name_of, heading_of
from docmining.titles.words import OTHER, Spellings, Words
from docmining.values.documents import Document
from docmining.values.records import Record, has_papers
from docmining.vectors.accents import Accents
from docmining.vectors.corpus import Corpus, gather
from docmining.vectors.vocabulary import NO_TERM, Vocabulary

BODY, HEADING, FILE_NAME = range(3)

_ALL_WORDS = 160_000  # shared by the groups that are to be named
_GROUP_WORDS = (2_500, 8_000)  # the least and the most for one of them; titles hardly change past the second
_RIVAL_WORDS = 40_000  # shared by the groups that are only there to be told apart from
_DOCUMENT_WORDS = (150, 600)  # the least and the most that are read of a long document
_DOCUMENTS = (8, 150)  # and how many of a group's are read
_BREAK = "¶"  # between captions; as lines they would be searched for a letterhead
_TYPICAL_SHARE = 0.9  # of a large group, by fit; the rest are its strays
_ENGLISH = 0.1  # of a text's words: by this much English stop words outnumber words with accents, if it is in English
_ISSUER_SYLLABLES = 4  # writers leave off the rest: Ngân hàng Nhà nước (Việt Nam)
_LABEL_WORDS, _LABEL_JOINTS = 30, 0.12  # a text with more words, or a larger share of function words, is prose


@dataclass(frozen=True, eq=False)
class Sample:
    """Documents come group by group, best fit first. Each gives up to three texts: its opening and its captions."""

    rows: np.ndarray  # each document's row in the corpus
    groups: np.ndarray
    weights: np.ndarray  # how many of the corpus's documents each stands for
    words: Words
    owner: np.ndarray  # for each word, its document
    source: np.ndarray  # and whether it is in the BODY, the HEADING or the FILE_NAME
    issuers: set[str]  # of official papers: the start of each name and its place, without accents and between spaces

    @cached_property
    def in_label(self) -> np.ndarray:
        """Mark the short texts that are no sentences, such as a product's name. Their first word says what it is."""
        words = self.words
        is_joint = words.is_stop & (words.word_class == OTHER) | words.among(".,!?")
        joints = np.bincount(words.document, is_joint, len(words.lengths))
        is_label = (words.lengths <= _LABEL_WORDS) & (joints <= _LABEL_JOINTS * words.lengths)
        return is_label[words.document] & (self.source == BODY)

    @cached_property
    def is_english(self) -> np.ndarray:
        """For each document."""
        words, count = self.words, len(self.rows)
        signs = words.among(word_set("stopwords-en")).astype(np.int8) - words.is_accented
        return np.bincount(self.owner, signs, count) > _ENGLISH * np.bincount(self.owner, words.syllables > 0, count)

    @cached_property
    def starts_label(self) -> np.ndarray:
        return self.in_label & (self.words.place == 0)


def draw_sample(corpus: Corpus, labels: np.ndarray, fits: np.ndarray, is_wanted: np.ndarray) -> Sample:
    """`is_wanted` tells for each label whether that group is to be named."""
    sizes = np.bincount(labels, minlength=len(is_wanted))
    each = np.clip(_ALL_WORDS // np.count_nonzero(is_wanted), *_GROUP_WORDS)
    budgets = np.where(is_wanted, each, np.minimum(each, _RIVAL_WORDS // np.maximum(np.count_nonzero(~is_wanted), 1)))
    most = np.clip(budgets // np.maximum(sizes, 1), *_DOCUMENT_WORDS)
    lengths = np.minimum(corpus.ends - corpus.starts, most[labels])
    affordable = np.ceil(sizes * budgets / np.maximum(np.bincount(labels, lengths, len(sizes)), 1))
    counts = np.minimum(sizes, np.clip(affordable, *_DOCUMENTS)).astype(np.intp)

    # Even steps down the order of fit: the best fits alone would all be about one story.
    groups = np.repeat(np.arange(len(sizes)), counts)
    steps = np.maximum(1, _TYPICAL_SHARE * sizes[groups] / counts[groups])
    ranks = (spans(np.zeros_like(counts), counts) * steps).astype(np.intp)
    # Rounded, so that the last bits of a sum, which vary between machines, decide nothing.
    rows = np.lexsort((-np.round(fits, 4), labels))[(np.cumsum(sizes) - sizes)[groups] + ranks]

    bodies = replace(corpus.select(rows), ends=corpus.starts[rows] + lengths[rows])
    headings = _as_corpus(list(map(heading_of, bodies.entries)), bodies)
    names = _as_corpus(list(map(file_name_of, bodies.entries)), bodies)
    if len(names.words):
        names = Accents.fit(bodies).restore(names)
    words = _end_to_end([bodies, headings, names])
    spell_out(words)
    source, owner = np.divmod(words.document, len(rows))
    issuers = _issuers([one.record for one in bodies.entries])
    return Sample(rows, groups, sizes[groups] / counts[groups], words, owner, source, issuers)


def _issuers(records: list[Record]) -> set[str]:
    if not has_papers(records):
        return set()
    from docmining.papers.issuers import place_in  # its patterns take long to compile

    names = {name for record in records if record.issuer for name in (record.issuer, place_in(record.issuer)) if name}
    return {f" {' '.join(fold(name).split()[:_ISSUER_SYLLABLES])} " for name in names}


def _as_corpus(lines: list[str], bodies: Corpus) -> Corpus:
    """Segment a line for each document. As one text they cost far less than as many."""
    is_filled = np.array([any(map(str.isalpha, line)) for line in lines])
    starts, ends = np.zeros((2, len(lines)), np.intp)
    if not is_filled.any():
        return Corpus(bodies.entries, Vocabulary.of([]), np.zeros(0, np.int32), starts, ends)
    whole = gather([Document("", f" {_BREAK} ".join(line.replace(_BREAK, " ") for line in compress(lines, is_filled)))])
    breaks = np.flatnonzero(whole.vocabulary.forms_in({_BREAK}).take(whole.words))
    starts[is_filled], ends[is_filled] = np.append(0, breaks + 1), np.append(breaks, len(whole.words))
    return Corpus(bodies.entries, whole.vocabulary, whole.words, starts, ends)


def _end_to_end(parts: list[Corpus]) -> Words:
    """Join corpora that have different vocabularies."""
    forms: list[str] = []
    terms: list[str] = []
    term_of, ids = [], []
    for part in parts:
        own = part.vocabulary
        ids.append(part.flatten(slice(None))[0] + len(forms))
        term_of.append(np.where(own.term_of == NO_TERM, NO_TERM, own.term_of + len(terms)))
        forms += own.forms
        terms += own.terms
    lengths = np.concatenate([part.ends - part.starts for part in parts])
    return Words(Spellings(forms, terms, np.concatenate(term_of)), np.concatenate(ids), lengths)

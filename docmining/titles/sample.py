"""The bounded part of each group that its title is drawn from."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from docmining.language.casing import without_capitals
from docmining.language.lookups import spans
from docmining.language.normalise import fold
from docmining.language.wordlists import word_set
from docmining.titles.file_names import folders_of, readable, stem_of
from docmining.titles.words import NOUN, OTHER, Spellings, Words
from docmining.values.documents import Document
from docmining.values.records import Record, has_papers
from docmining.vectors.accents import Accents
from docmining.vectors.corpus import NO_TERM, Corpus, Vocabulary, gather

BODY, HEADING, FILE_NAME, FOLDER = range(4)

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
_CAPTION_CHARACTERS = 200  # a longer subject line goes on to list the papers that it amends
_FILLER = re.compile(r"\(?\b(?:v/v:?|về việc|ve viec) ", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Sample:
    """Documents come group by group, best fit first. Each gives up to four texts: its opening and its captions."""

    rows: np.ndarray  # each document's row in the corpus
    groups: np.ndarray
    weights: np.ndarray  # how many of the corpus's documents each stands for
    words: Words
    owner: np.ndarray  # for each word, its document
    source: np.ndarray  # and whether it is in the BODY, the HEADING, the FILE_NAME or the name of a FOLDER
    issuers: set[str]  # of official papers: the start of each name and its place, without accents and between spaces

    @cached_property
    def in_label(self) -> np.ndarray:
        """Mark the short texts that are no sentences, such as a product's name. Their first word says what it is."""
        words = self.words
        is_joint = words.is_stop & (words.word_class == OTHER) | words.among(".,!?")
        joints = np.bincount(words.document, is_joint, len(words.lengths))
        is_label = (words.lengths <= _LABEL_WORDS) & (joints <= _LABEL_JOINTS * words.lengths)
        is_label[words.document[(words.place == 0) & ((words.word_class != NOUN) | words.is_weak)]] = False
        return is_label[words.document] & (self.source == BODY)

    @cached_property
    def is_english(self) -> np.ndarray:
        """For each document."""
        words, count = self.words, len(self.rows)
        signs = words.among(word_set("stopwords-en")).astype(np.int8) - words.is_accented
        return np.bincount(self.owner, signs, count) > _ENGLISH * np.bincount(self.owner, words.syllables > 0, count)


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
    headings = _as_corpus(list(map(_heading, bodies.entries)), bodies.entries)
    names = _as_corpus([*map(_file_name, bodies.entries), *map(_folders, bodies.entries)], 2 * bodies.entries)
    if len(names.words):
        names = Accents.fit(bodies).restore(names)
    words = _end_to_end([bodies, headings, names])
    source, owner = np.divmod(words.document, len(rows))
    issuers = _issuers([one.record for one in bodies.entries])
    return Sample(rows, groups, sizes[groups] / counts[groups], words, owner, source, issuers)


def _heading(document: Document) -> str:
    """Return one line such as "Quyết định bổ nhiệm cán bộ", or ""."""
    record = document.record
    heading = f"{record.kind or ''} {record.subject}" if record.subject else document.heading or ""
    return without_capitals(" ".join(_FILLER.sub("", heading[:_CAPTION_CHARACTERS]).split()))


def _file_name(document: Document) -> str:
    """Return the words of the file's own name, or ""."""
    stem = stem_of(document)
    return "" if stem.isdigit() else _in_lower_case(readable(stem[:_CAPTION_CHARACTERS]))


def _folders(document: Document) -> str:
    return "; ".join(map(_in_lower_case, folders_of(document)))[-_CAPTION_CHARACTERS:]


def _in_lower_case(name: str) -> str:
    return name.lower() if name.isascii() else without_capitals(name)


def _issuers(records: list[Record]) -> set[str]:
    if not has_papers(records):
        return set()
    from docmining.papers.issuers import place_in  # its patterns take long to compile

    names = {name for record in records if record.issuer for name in (record.issuer, place_in(record.issuer)) if name}
    return {f" {' '.join(fold(name).split()[:_ISSUER_SYLLABLES])} " for name in names}


def _as_corpus(lines: list[str], entries: list[Document]) -> Corpus:
    """Segment a line for each document. As one text they cost far less than as many."""
    is_filled = np.array([any(map(str.isalpha, line)) for line in lines])
    starts, ends = np.zeros((2, len(lines)), np.intp)
    if not is_filled.any():
        return Corpus(entries, Vocabulary.of([]), np.zeros(0, np.int32), starts, ends)
    whole = gather([Document("", f" {_BREAK} ".join(line.replace(_BREAK, " ") for line in compress(lines, is_filled)))])
    breaks = np.flatnonzero(whole.vocabulary.forms_in({_BREAK}).take(whole.words))
    starts[is_filled], ends[is_filled] = np.append(0, breaks + 1), np.append(breaks, len(whole.words))
    return Corpus(entries, whole.vocabulary, whole.words, starts, ends)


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

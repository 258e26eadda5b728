"""The other groups that parts of a comment are about.

A group's signals are the words that many of its comments use and few others do. A sentence with one mentions it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docmining.language.pyvi_model import parts_of_speech
from docmining.language.thesaurus import class_nouns
from docmining.language.wordlists import as_term, word_set
from docmining.stages.view import View
from docmining.values.arrangement import Node
from docmining.values.results import Mention
from docmining.vectors.arrays import group_sums, sample
from docmining.vectors.tfidf import count_terms, document_frequencies

_LONGEST_COMMENT = 300  # words; a longer text touches on everything
_LEAST_COMMENTS, _LEAST_USES = 20, 3  # with fewer, any word looks typical of its group
_STUDIED = 4000  # comments, to find the signals in
_LEAST_LEAD = 0.15  # of the share of a group's comments that use a word, over the share of the others
_LEAST_TERM_WEIGHT = 0.1  # of a key term that a signal must be part of
_LEAST_RATIO = 1.5  # of the same two shares, which keeps out the words that all use
_BROAD = 0.5  # the breadth from which documents span fields, and a word of one syllable has many meanings
_LEAST_HELD, _LEAST_HELD_OF_TITLE = 0.25, 0.1  # of the comments with a signal, the share that is in its group
_SENTENCE_ENDS = frozenset({".", "!", "?", ";", "\n", "..."})
_QUOTED_WORDS = 12  # on each side of a signal, in a sentence that runs on


@dataclass(frozen=True, eq=False)
class Signals:
    view: View

    def find(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each mention's row, its group's id, and the place of its first signal among the row's words."""
        rows = rows[self._is_comment[rows]]
        if not len(rows) or self._label_of.max() < 0:
            return rows[:0], rows[:0], rows[:0]
        corpus, groups = self.view.encoded.corpus, np.array(self.view.group_ids)
        words, lengths = corpus.flatten(rows)
        owners, labels = np.repeat(np.arange(len(rows)), lengths), self._label_of[corpus.vocabulary.term_of][words]
        hits = np.flatnonzero(labels >= 0)
        hits = hits[labels[hits] != self.view.labels[rows[owners[hits]]]]
        hits = hits[np.sort(np.unique(owners[hits] * len(groups) + labels[hits], return_index=True)[1])]
        return rows[owners[hits]], groups[labels[hits]], hits - (np.cumsum(lengths) - lengths)[owners[hits]]

    def mentions(self, rows: np.ndarray) -> dict[int, tuple[Mention, ...]]:
        corpus, (rows, groups, places) = self.view.encoded.corpus, self.find(rows)
        found: dict[int, tuple[Mention, ...]] = {}
        columns = self.view.encoded.ids[rows], corpus.starts[rows], corpus.ends[rows], groups, places
        for id, start, end, group, at in zip(*(column.tolist() for column in columns), strict=True):
            first = max(at - _QUOTED_WORDS - 1, 0)
            near = corpus.words[start:end][first : at + _QUOTED_WORDS + 2].tolist()
            sentence = _sentence(list(map(corpus.vocabulary.forms.__getitem__, near)), at - first)
            found[id] = (*found.get(id, ()), Mention(group, sentence))
        return found

    @cached_property
    def _is_comment(self) -> np.ndarray:
        texts = self.view.encoded.texts
        return texts.is_quoted & (texts.lengths <= _LONGEST_COMMENT)

    @cached_property
    def _label_of(self) -> np.ndarray:
        """For each term, and last for no term: the position of the group that it signals, or -1."""
        view, vocabulary = self.view, self.view.encoded.corpus.vocabulary
        label_of, rows = np.full(len(vocabulary.terms) + 1, -1), view.encoded.texts.distinct.rows
        rows = rows[self._is_comment[rows] & (view.labels[rows] >= 0)]
        if len(rows) < _LEAST_COMMENTS:
            return label_of
        rows = rows[sample(len(rows), _STUDIED)]
        labels, count = view.labels[rows], len(view.group_ids)
        uses = (count_terms(view.encoded.corpus.select(rows)) > 0).astype(np.float32)
        terms = np.flatnonzero(document_frequencies(uses) >= _LEAST_USES)
        inside, sizes = group_sums(uses[:, terms], labels, count), np.bincount(labels, minlength=count)[:, None]
        shares, others = inside / np.maximum(sizes, 1), (inside.sum(axis=0) - inside) / np.maximum(len(rows) - sizes, 1)
        is_typical = (shares >= np.maximum(others + _LEAST_LEAD, others * _LEAST_RATIO)) & (inside >= _LEAST_USES)
        held = inside / np.maximum(inside.sum(axis=0), 1)
        stop_words, breadth = word_set("stopwords-vi") | view.encoded.stop_words, view.encoded.encoder.space.breadth
        # Of the groups that a word is typical of and names, it signals the one that uses it most.
        for label, column in np.argwhere(is_typical)[np.argsort(shares[is_typical], kind="stable")].tolist():
            word, node = vocabulary.terms[terms[column]], view.arrangement.nodes[view.group_ids[label]]
            if breadth >= _BROAD and " " not in word and word not in as_term(node.shown).split(", "):
                continue
            # An adjective judges any subject, and names none.
            is_telling = word not in stop_words and parts_of_speech().get(word) != "A"
            if is_telling and _names(node, word, held[label, column]):
                label_of[terms[column]] = label
        return label_of


def _names(node: Node, word: str, held: float) -> bool:
    """Whether a word stands for a group that holds this share of the comments that use it."""
    if _is_in(node.shown, word):  # people say máy whatever they speak of
        return held >= (_LEAST_HELD if word in class_nouns() else _LEAST_HELD_OF_TITLE)
    terms = (term for term, weight in zip(node.terms, node.weights, strict=False) if weight >= _LEAST_TERM_WEIGHT)
    longest = 2 * len(word.split())  # chụp stands for chụp hình, but hàng not for ủng hộ hàng Việt
    return held >= _LEAST_HELD and any(_is_in(term, word) and len(term.split()) <= longest for term in terms)


def _is_in(phrase: str, word: str) -> bool:
    return f" {word} " in f" {as_term(phrase.replace(',', ' '))} "


def _sentence(forms: list[str], at: int) -> str:
    start = next((n + 1 for n in range(at, -1, -1) if forms[n].strip(" ") in _SENTENCE_ENDS), 0)
    end = next((n for n in range(at, len(forms)) if forms[n].strip(" ") in _SENTENCE_ENDS), len(forms))
    first, last = max(start, at - _QUOTED_WORDS), min(end, at + _QUOTED_WORDS + 1)
    return "…" * (first > start) + "".join(forms[first:last]).strip() + "…" * (last < end)

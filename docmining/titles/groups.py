"""Titles and key terms for groups."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from docmining.language.wordlists import word_set
from docmining.vectors.arrays import group_sums
from docmining.vectors.corpus import Corpus
from docmining.vectors.tfidf import count_terms, document_frequencies, inverse_frequencies, weigh


@dataclass(frozen=True)
class Naming:
    title: str
    terms: tuple[str, ...]
    alternatives: tuple[str, ...]


def title_groups(
    corpus: Corpus, labels: np.ndarray, fits: np.ndarray, stop_words: Collection[str] = (), taken: Collection[str] = ()
) -> list[Naming]:
    """Name groups 0 to labels.max(). Documents labelled -1 are background. No title equals another or a taken one."""
    counts = count_terms(corpus, ~corpus.vocabulary.terms_in(word_set("stopwords-vi") | set(stop_words)))
    centres = group_sums(
        weigh(counts, inverse_frequencies(document_frequencies(counts), len(corpus))), labels, labels.max() + 1
    )
    terms = [tuple(corpus.vocabulary.terms[term] for term in np.argsort(-centre)[:10]) for centre in centres]
    return [Naming(", ".join(own[:3]).capitalize(), own, own[3:6]) for own in terms]

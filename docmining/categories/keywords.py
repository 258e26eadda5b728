"""Models from lists of keywords."""

from functools import cache

import numpy as np

from docmining.categories.model import Model
from docmining.language.wordlists import corpus_text, parse_sections
from docmining.vectors.arrays import unit_rows


@cache
def built_in_model() -> Model:
    return keyword_model(corpus_text("categories"))


def keyword_model(text: str, name: str = "The keyword list") -> Model:
    sections = {title: set(words) for title, words in parse_sections(text)}
    terms = sorted(set().union(*sections.values()))
    weights = np.array([[term in words for term in terms] for words in sections.values()], np.float32)
    return Model(tuple(sections), terms, np.ones(len(terms), np.float32), unit_rows(weights).T)

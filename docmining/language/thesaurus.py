"""Background knowledge of which words belong to one subject, and of what each subject is called."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

from docmining.language.wordlists import as_term, corpus_text, parse_sections

_MANY_TERMS = 20


@dataclass(frozen=True, eq=False)
class Thesaurus:
    rows: dict[str, int]
    # One (terms, subjects) table for each way of dividing the world: narrow subjects, broad fields, news sections.
    # A listed term's row has length 1, so an ambiguous word says less about each of its subjects.
    views: tuple[np.ndarray, ...]
    names: tuple[list[list[str]], ...]  # for each narrow subject and each field: its header, and then its parts


@cache
def thesaurus() -> Thesaurus:
    subjects, sections = parse_sections(corpus_text("subjects")), parse_sections(corpus_text("categories"))
    narrow = [(header.partition(" / ")[2], terms) for header, terms in subjects]
    broad: dict[str, list[str]] = {}
    for header, terms in subjects:
        broad.setdefault(header.partition(" / ")[0], []).extend(terms)
    listed = dict.fromkeys(term for _, terms in narrow + sections for term in terms)
    rows = dict(zip(listed, range(len(listed)), strict=True))

    def view(lists: list[tuple[str, list[str]]]) -> np.ndarray:
        table = np.zeros((len(rows), len(lists)), np.float32)
        for column, (_, terms) in enumerate(lists):
            table[[rows[term] for term in terms], column] = 1
        table /= np.sqrt(np.maximum(table.sum(axis=1, keepdims=True), 1))
        return table

    names = [_names(header) for header, _ in narrow], [_names(header) for header in broad]
    return Thesaurus(rows, (view(narrow), view(list(broad.items())), view(sections)), names)


@cache
def class_nouns() -> frozenset[str]:
    """Máy and nhà start so many of the thesaurus's terms that it does not list them alone."""
    terms = thesaurus().rows
    heads = Counter(term.partition(" ")[0] for term in terms)
    return frozenset(head for head, count in heads.items() if count >= _MANY_TERMS and head not in terms)


def _names(header: str) -> list[str]:
    return [as_term(header), *re.split(", | và ", as_term(header))]

"""Background knowledge of which words belong to one subject."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from docmining.language.wordlists import corpus_text, parse_sections


@dataclass(frozen=True, eq=False)
class Thesaurus:
    rows: dict[str, int]
    # One (terms, subjects) table for each way of dividing the world: narrow subjects, broad fields, news sections.
    # A listed term's row has length 1, so an ambiguous word says less about each of its subjects.
    views: tuple[np.ndarray, ...]


@cache
def thesaurus() -> Thesaurus:
    narrow = parse_sections(corpus_text("subjects"))
    broad = [(name.partition(" / ")[0], terms) for name, terms in narrow]
    sections = parse_sections(corpus_text("categories"))
    listed = dict.fromkeys(term for _, terms in narrow + sections for term in terms)
    rows = dict(zip(listed, range(len(listed)), strict=True))

    def view(lists: list[tuple[str, list[str]]]) -> np.ndarray:
        names = list(dict.fromkeys(name for name, _ in lists))
        table = np.zeros((len(rows), len(names)), np.float32)
        for name, terms in lists:
            table[[rows[term] for term in terms], names.index(name)] = 1
        return table / np.sqrt(np.maximum(table.sum(axis=1, keepdims=True), 1))

    return Thesaurus(rows, (view(narrow), view(broad), view(sections)))

"""The word lists in corpora/, and the keyword format that users can write too."""

import re
from functools import cache
from importlib.resources import files

from docmining.language.normalise import normalise

_SECTION = re.compile(r"^[ \t]*\[(.+)\][ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)


def as_term(word: str) -> str:
    """Spell a typed word as the vocabulary does."""
    return " ".join(normalise(word).lower().replace("_", " ").split())


def corpus_text(name: str) -> str:
    return (files("docmining.corpora") / f"{name}.txt").read_text(encoding="utf-8")


@cache
def word_set(name: str) -> frozenset[str]:
    """Return one of: stopwords-vi, stopwords-en, weak-title-words, family-names."""
    return frozenset(parse_terms(corpus_text(name)))


def parse_terms(text: str) -> list[str]:
    """Read words separated by commas, semicolons or line breaks. A line that starts with # is a comment."""
    words = (_COMMENT.sub("", text) if "#" in text else text).replace(";", ",").replace("\n", ",")
    return list(dict.fromkeys(filter(None, map(str.strip, as_term(words).split(",")))))


def parse_sections(text: str) -> list[tuple[str, list[str]]]:
    """Read `[Name]` lines, each followed by its words. Words before the first name come under the name ""."""
    before, *parts = _SECTION.split(text.replace("\r\n", "\n"))
    sections = [(name.strip(), parse_terms(words)) for name, words in zip(parts[0::2], parts[1::2], strict=True)]
    return [("", parse_terms(before)), *sections] if parse_terms(before) else sections

"""The models that need no training: the built-in one, a list of keywords, and a saved file."""

import os
import re
from functools import cache
from pathlib import Path

import numpy as np

from docmining import limits
from docmining.categories.model import Model, category_names
from docmining.categories.model_file import Calibration
from docmining.categories.term_counts import as_phrase, subjects
from docmining.errors import DocminingError, UnreadableError
from docmining.language.legacy_fonts import repair
from docmining.language.normalise import clean
from docmining.language.wordlists import as_term, corpus_text, parse_sections
from docmining.reading.formats import ZIP_SIGNATURE, has_native_format
from docmining.reading.items import suffix_of
from docmining.reading.own_outputs import MODEL_SUFFIX, is_marked
from docmining.reading.plain_text import decode
from docmining.vectors.accents import Accents
from docmining.vectors.corpus import gather

_ONE_SYLLABLE = 0.7  # a lone syllable has more meanings than a longer keyword
_LONG_KEYWORD = 8  # syllables; a file made mostly of longer pieces is prose
_RELATED = 0.3  # the most that a word weighs for being listed under one subject with the keywords
_KEYWORDS_TO_HALF_TRUST = 3  # a subject that holds this many keywords lends half of that weight
_SHARPNESS, _USUAL_DENSITY = 4.0, 0.23  # a keyword list has no examples to calibrate on; these suit the built-in one
_LENGTH_POWER = 1.3  # keywords come in clumps, so twice as many matches are not twice the proof
_FULL_LIST = 350  # keywords a category in the built-in list, on which those were measured
_QUOTED_CHARACTERS = 60  # of a line, in a message about it

_BRACKETED = re.compile(r"^[ \t]*(?:\d+[.)][ \t]*)?\[([^\[\]\n]+)\][ \t]*:?", re.MULTILINE)
_WITH_COLON = re.compile(r"^[ \t]*(?:\d+[.)]|[-*•+])?[ \t]*([^#:,;\n][^:;\n]{0,79}):", re.MULTILINE)
_NUMBERING = re.compile(r"^[ \t]*\d+[.)][ \t]", re.MULTILINE)
_REMARK = re.compile(r"(?<!\S)#.*")
_BROKEN_HEADING = re.compile(r"^.*[\[\]].*", re.MULTILINE)


def load_model(source: str | os.PathLike[str] | bytes, name: str = "The model") -> Model:
    """Load a saved model or a keyword list, from a path or from an upload's bytes. Messages call the bytes `name`."""
    if isinstance(source, bytes):
        data = source
    else:
        name = os.fspath(source)
        data = _read(name)
    if data.startswith(ZIP_SIGNATURE) or name.lower().endswith(MODEL_SUFFIX):
        return Model.from_bytes(data, name)
    if has_native_format(data) or is_marked(suffix_of(name), data):
        raise DocminingError("not_a_model", name=name)
    try:
        text = decode(data) if data else ""
    except UnreadableError as error:
        raise DocminingError("not_a_model", name=name) from error
    if len(data) > limits.KEYWORD_FILE_BYTES:
        raise DocminingError("model_too_large", name=name, limit=limits.KEYWORD_FILE_BYTES // limits.MB)
    return keyword_model(repair(text), name)


def _read(name: str) -> bytes:
    path = Path(os.path.expanduser(name))
    if not path.is_file():
        raise DocminingError("not_a_model" if path.exists() else "model_missing", name=name)
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise DocminingError("model_too_large", name=name, limit=limits.FILE_BYTES // limits.MB)
        return path.read_bytes()
    except OSError as error:
        raise DocminingError("model_unreadable", name=name, cause=error.strerror or str(error)) from error


@cache
def built_in_model() -> Model:
    return keyword_model(corpus_text("categories"))


def keyword_model(text: str, name: str = "The keyword list") -> Model:
    """Build a model from `[Category]` or `Category:` headings, each followed by its keywords."""
    lists = _keyword_lists(text, name)
    listed, narrow, _ = subjects()
    terms = list(dict.fromkeys([*listed, *(word for words in lists.values() for word in words)]))
    if len(terms) * len(lists) > limits.KEYWORD_WEIGHTS:
        raise DocminingError("too_many_keywords", name=name, categories=len(lists))
    numbers = dict(zip(terms, range(len(terms)), strict=True))
    own = np.zeros((len(terms), len(lists)), np.float32)
    for column, words in enumerate(lists.values()):
        own[[numbers[word] for word in words], column] = 1
    sizes = own.sum(axis=0)
    own /= np.maximum(own.sum(axis=1, keepdims=True), 1)

    # Each subject of the thesaurus lends its other words to the categories whose keywords it holds.
    subject_shares = narrow * narrow
    held = subject_shares.T @ own[: len(listed)]
    total = held.sum(axis=1, keepdims=True)
    lent = held**2 / np.maximum((held**2).sum(axis=1, keepdims=True), 1e-9) * total / (total + _KEYWORDS_TO_HALF_TRUST)
    weights = own
    weights[: len(listed)] += _RELATED * (subject_shares @ lent)
    weights[[" " not in term for term in terms]] *= _ONE_SYLLABLE
    weights[[not _can_match(term) for term in terms]] = 0

    totals = np.maximum(weights.sum(axis=0), 1)
    weights *= np.sqrt(np.median(totals) / totals)  # a longer list gets more matches by chance

    used = np.flatnonzero(weights.any(axis=1))
    # A term that is only related must not water down a keyword, so its strength goes into the document's length too.
    strength = weights[used].sum(axis=1)
    density = _USUAL_DENSITY * min(1, float(np.sqrt(np.median(sizes) / _FULL_LIST)))
    return Model(
        tuple(lists),
        [terms[term] for term in used.tolist()],
        strength,
        weights[used] / strength[:, None],
        Calibration(_SHARPNESS, density, _LENGTH_POWER),
    )


def _keyword_lists(text: str, name: str) -> dict[str, list[str]]:
    """Return each category's phrases, its own name among them."""
    # A spreadsheet puts quotation marks round each line that has a comma.
    text = _REMARK.sub("", "\n".join(clean(line).replace('"', "") for line in text.splitlines()))
    heading = _BRACKETED if _BRACKETED.search(text) else _WITH_COLON
    if broken := _BROKEN_HEADING.search(heading.sub("", text)):
        raise DocminingError("keyword_heading_broken", name=name, line=broken[0].strip()[:_QUOTED_CHARACTERS])
    sections = parse_sections(re.sub("[\t|、，]", ",", _NUMBERING.sub("", heading.sub(r"\n[\1]\n", text))))
    titles = category_names(title for title, _ in sections)
    sizes = [len(phrase.split()) for _, words in sections for phrase in map(as_phrase, words) if _can_match(phrase)]
    is_prose = sum(size for size in sizes if size > _LONG_KEYWORD) > sum(sizes) / 2  # which may have colons too
    if not any(titles) or not sizes or is_prose:
        raise DocminingError("no_keywords", name=name)
    lists: dict[str, list[str]] = {}
    for title, (_, words) in zip(titles, sections, strict=True):
        if title is not None:
            lists.setdefault(title, [as_term(title)]).extend(words)
        elif words:
            raise DocminingError("keywords_before_heading", name=name, word=words[0][:_QUOTED_CHARACTERS])
    for words in lists.values():
        words += _accented(words)
    return {title: [*filter(None, map(as_phrase, words))] for title, words in lists.items()}


def _can_match(phrase: str) -> bool:
    return len(phrase) > 1 or not phrase.isascii()  # C++ is reduced to the letter c, which would match any °C


def _accented(words: list[str]) -> list[str]:
    """Return the likeliest readings of a category's keywords, if those were all typed without accents."""
    plain = [word for word in words if word.isascii() and any(map(str.isalpha, word))]
    if not plain or not "".join(words[1:]).isascii():
        return []
    corpus = Accents([], np.zeros(0)).restore(gather(plain))
    terms = [*corpus.vocabulary.terms, ""]
    return [
        " ".join(terms[term] for term in corpus.vocabulary.term_of[corpus.words[start:end]])
        for start, end in zip(corpus.starts, corpus.ends, strict=True)
    ]

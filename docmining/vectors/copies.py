"""Documents with the same text: the same words and numbers in the same order, whatever the format, case or spacing."""

import re
import unicodedata
from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from docmining.language.keys import phrase_keys
from docmining.values.documents import Document
from docmining.vectors.corpus import Corpus

_MARK_IN_TERM = re.compile(r"[^\w .,]|[.,](?!\d)|(?<!\d)[.,]")  # 1.500 and 1,500 are different numbers
_SIGNS = "%‰<≤≥±×≠"  # these, currencies, ticked boxes and emoji say something; other marks vary with the format
_BULLETS = "■□▪▫►●○◦◆❖➢➤"
_DASHES = frozenset("-−")


def text_keys(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Return each document's key, which is the same in every collection, and its number of words."""
    vocabulary = corpus.vocabulary
    signs = [form for form in np.flatnonzero(vocabulary.term_of < 0).tolist() if _is_sign(vocabulary.forms[form])]
    marked = [at for at, term in enumerate(vocabulary.terms) if not term.replace(" ", "").isalnum() or "  " in term]
    keys, shifts = vocabulary.keys_and_shifts
    keys, shifts = np.append(keys, np.uint64(0)), np.append(shifts, np.uint64(1))  # NO_TERM adds nothing
    keys[marked], shifts[marked] = phrase_keys([_without_marks(vocabulary.terms[at]) for at in marked])
    keys, shifts = keys[vocabulary.term_of], shifts[vocabulary.term_of]
    keys[signs], shifts[signs] = phrase_keys([vocabulary.forms[form].strip() for form in signs])
    is_dash = vocabulary.forms_in(_DASHES)
    is_mark, forms = vocabulary.term_of < 0, vocabulary.forms

    def key(words: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values, edges = keys.take(words), np.append(0, np.cumsum(lengths))
        after_dash = np.flatnonzero(is_dash.take(words[:-1])) + 1  # for the minus in -5
        pairs = zip(after_dash.tolist(), words[after_dash - 1].tolist(), words[after_dash].tolist(), strict=True)
        values[[at for at, dash, word in pairs if forms[dash][0] == " " and forms[word][0].isdigit()]] += np.uint64(1)
        # One running key over the block, from which each document's part is shifted back to its own start.
        reach, running = np.ones(len(words) + 1, np.uint64), np.zeros(len(words) + 1, np.uint64)
        np.cumprod(shifts.take(words), out=reach[1:])
        np.cumsum(np.multiply(values, reach[:-1], out=values), out=running[1:])
        counted = lengths - np.diff(np.searchsorted(np.flatnonzero(is_mark.take(words)), edges))
        return np.diff(running[edges]) * _inverse(reach[edges[:-1]]), counted

    found, lengths = map(np.concatenate, zip(*corpus.map_blocks(key), strict=True))
    return found, lengths


def copy_keys(texts: np.ndarray, documents: Sequence[Document]) -> np.ndarray:
    """Documents with one key are duplicates. What the text leaves out must agree too: unread parts, and other cells."""
    keys = texts.copy()
    for at, document in enumerate(documents):
        if document.checksum or (document.row and document.fields):
            rest = ascii((document.checksum, sorted((document.fields or {}).items()))).encode()
            keys[at] ^= np.uint64(int.from_bytes(blake2b(rest, digest_size=8).digest()))
    return keys


def _without_marks(term: str) -> str:
    return " ".join(_MARK_IN_TERM.sub(" ", term).split())


def _is_sign(form: str) -> bool:
    mark = form.strip()[:1]
    return bool(mark) and mark not in _BULLETS and (mark in _SIGNS or unicodedata.category(mark) in ("So", "Sc"))


def _inverse(odd: np.ndarray) -> np.ndarray:
    """Modulo 2**64, by Newton's method: each step doubles the bits that are right, from three."""
    inverse = odd.copy()
    for _ in range(5):
        inverse *= np.uint64(2) - odd * inverse
    return inverse

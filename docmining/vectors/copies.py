"""Documents with the same text: the same words and numbers in the same order, whatever the format, case or spacing."""

import re
import unicodedata
from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from docmining.language.keys import phrase_keys
from docmining.values.documents import Document
from docmining.vectors.corpus import Corpus

_MARK_IN_TERM = re.compile(r"[^\w\t .,]|[.,](?!\d)|(?<!\d)[.,]")  # 1.500 and 1,500 are different numbers
_SIGNS = "%‰<≤≥±×≠"  # these, currencies, ticked boxes and emoji say something; other marks vary with the format
_BULLETS = "■□▪▫►●○◦◆❖➢➤"
_DASHES = frozenset({" -", " −"})


def text_keys(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Return each document's key, which is the same in every collection, and its number of words."""
    vocabulary = corpus.vocabulary
    signs = [form for form in np.flatnonzero(vocabulary.term_of < 0).tolist() if _is_sign(vocabulary.forms[form])]
    plain = re.sub(" *\t *", "\t", re.sub("  +", " ", _MARK_IN_TERM.sub(" ", "\t".join(vocabulary.terms)))).strip()
    keys, shifts = phrase_keys([*plain.split("\t"), *(vocabulary.forms[form].strip() for form in signs)])
    token_of = vocabulary.term_of.copy()
    token_of[signs] = np.arange(len(keys) - len(signs), len(keys))
    keys, shifts = np.append(keys, np.uint64(0))[token_of], np.append(shifts, np.uint64(1))[token_of]
    is_dash = np.fromiter(map(_DASHES.__contains__, vocabulary.forms), bool, len(token_of))
    is_word = vocabulary.term_of >= 0

    def key(words: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values, edges = keys.take(words), np.append(0, np.cumsum(lengths))
        after_dash = np.flatnonzero(is_dash.take(words[:-1])) + 1
        values[[at for at in after_dash.tolist() if vocabulary.forms[words[at]][:1].isdigit()]] += np.uint64(1)  # -5
        # One running key over the block, from which each document's part is shifted back to its own start.
        reach = np.cumprod(np.append(np.uint64(1), shifts.take(words)))
        running = np.cumsum(np.append(np.uint64(0), values * reach[:-1]))
        counted = np.diff(np.searchsorted(np.flatnonzero(is_word.take(words)), edges))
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


def _is_sign(form: str) -> bool:
    mark = form.strip()[:1]
    return bool(mark) and mark not in _BULLETS and (mark in _SIGNS or unicodedata.category(mark) in ("So", "Sc"))


def _inverse(odd: np.ndarray) -> np.ndarray:
    """Modulo 2**64, by Newton's method: each step doubles the bits that are right, from three."""
    inverse = odd.copy()
    for _ in range(5):
        inverse *= np.uint64(2) - odd * inverse
    return inverse

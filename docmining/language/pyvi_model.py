"""pyvi's segmentation model, word list and parts of speech, read from its installed files.

Importing pyvi takes over a second, and reading its files takes a few hundredths, so nothing is cached on disk.
"""

import pickletools
import struct
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import repeat

import numpy as np

from docmining.language.normalise import move_tones

_SIGNATURES = ("lCRF", b"lCRF")
_WORD = "word.lower():"
_FEATURE = np.dtype([("is_transition", "<u4"), ("source", "<u4"), ("label", "<u4"), ("weight", "<f8")])


@dataclass(frozen=True, eq=False)
class Chain:
    """A linear-chain CRF with two labels: 0 begins a word and 1 continues it."""

    leads: dict[str, float]  # for each feature, its weight for continuing less its weight for beginning
    transitions: np.ndarray  # [from label, to label]


@cache
def word_list() -> list[str]:
    return (files("pyvi") / "models" / "words.txt").read_text(encoding="utf-8").split("\n")


@cache
def chain() -> Chain:
    labels, attributes, features = _crf("pyvi3.pkl")
    continues = [int(label == "I_W") for label in labels]
    leads: dict[str, float] = defaultdict(float)
    transitions = np.zeros((2, 2))
    for is_transition, source, label, weight in features.tolist():
        if is_transition:
            transitions[continues[source], continues[label]] = weight
        else:
            leads[attributes[source]] += weight if continues[label] else -weight
    return Chain(dict(leads), transitions)


@cache
def parts_of_speech() -> dict[str, str]:
    """Return the tag that pyvi's tagger leans to for each word that it knows: N for a noun, V, A and so on."""
    labels, attributes, features = _crf("pyvipos3.pkl")
    is_word = np.fromiter(map(str.startswith, attributes, repeat(_WORD)), bool, len(attributes))
    own = features[is_word[features["source"]] & (features["is_transition"] == 0) & (features["weight"] > 0)]
    own = own[np.argsort(own["weight"], kind="stable")]  # so that the strongest tag is written last
    words = "\t".join(map(attributes.__getitem__, own["source"].tolist())).replace(_WORD, "")
    tags = map(labels.__getitem__, own["label"].tolist())
    return dict(zip(move_tones(words).replace("_", " ").split("\t"), tags, strict=True))


def _crf(name: str) -> tuple[list[str], list[str], np.ndarray]:
    """Return a model's labels, attributes and features."""
    # The pickle holds a CRFsuite file, as bytes or as a Latin-1 string. Scanning for it runs none of the pickle.
    values = (value for _, value, _ in pickletools.genops((files("pyvi") / "models" / name).read_bytes()))
    found = next(value for value in values if isinstance(value, str | bytes) and value[:4] in _SIGNATURES)
    model = found.encode("latin-1") if isinstance(found, str) else found
    features_at, labels_at, attributes_at = struct.unpack_from("<3I", model, 28)
    (count,) = struct.unpack_from("<I", model, features_at + 8)
    features = np.frombuffer(model, _FEATURE, count, features_at + 12)
    return _names(model, labels_at), _names(model, attributes_at), features


def _names(model: bytes, table_at: int) -> list[str]:
    """Read a CRFsuite string table. Its records follow in the order of their ids: an id, a size and a C string."""
    count, index_at = struct.unpack_from("<2I", model, table_at + 16)
    records = np.frombuffer(model, "<u4", count, table_at + index_at).astype(np.intp) + table_at
    octets = np.frombuffer(model, np.uint8)[records[0] : model.index(b"\0", records[-1] + 8)]
    return np.delete(octets, (records - records[0])[:, None] + np.arange(8)).tobytes().decode().split("\0")

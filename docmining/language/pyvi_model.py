"""pyvi's segmentation model and word list, read from its installed files.

Importing pyvi takes over a second, and reading its files takes a few hundredths, so nothing is cached on disk.
"""

import pickletools
import struct
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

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
    # The pickle holds a CRFsuite file as one Latin-1 string. Scanning for it runs none of the pickle.
    pickled = (files("pyvi") / "models" / "pyvi3.pkl").read_bytes()
    strings = (value for _, value, _ in pickletools.genops(pickled) if isinstance(value, str))
    model = next(value for value in strings if value.startswith("lCRF")).encode("latin-1")

    features_at, labels_at, attributes_at = struct.unpack_from("<3I", model, 28)
    (count,) = struct.unpack_from("<I", model, features_at + 8)
    continues = [int(label == "I_W") for label in _names(model, labels_at)]
    attributes = _names(model, attributes_at)
    leads: dict[str, float] = defaultdict(float)
    transitions = np.zeros((2, 2))
    for is_transition, source, label, weight in np.frombuffer(model, _FEATURE, count, features_at + 12).tolist():
        if is_transition:
            transitions[continues[source], continues[label]] = weight
        else:
            leads[attributes[source]] += weight if continues[label] else -weight
    return Chain(dict(leads), transitions)


def _names(model: bytes, table_at: int) -> list[str]:
    """Read a CRFsuite string table in the order of its ids. A record is an id, a size and a C string."""
    count, index_at = struct.unpack_from("<2I", model, table_at + 16)
    records = struct.unpack_from(f"<{count}I", model, table_at + index_at)
    starts = (table_at + record + 8 for record in records)
    return [model[start : model.index(b"\0", start)].decode() for start in starts]

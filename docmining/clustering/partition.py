"""What every method returns."""

from dataclasses import dataclass

import numpy as np

from docmining.messages import Message


@dataclass(frozen=True, eq=False)
class Partition:
    labels: np.ndarray  # 0 to k - 1, or -1 for dbscan's noise
    merges: np.ndarray | None = None  # as in values.results.Tree
    leaves: np.ndarray | None = None
    notes: tuple[Message, ...] = ()

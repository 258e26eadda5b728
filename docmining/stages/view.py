"""What follows from an arrangement: sizes, fits and nearest groups, as arrays with a row for each document."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docmining.parallel import blocks, thread_map
from docmining.stages.encoded import Encoded
from docmining.stages.tagging import Tags
from docmining.values.arrangement import TRAY, Arrangement
from docmining.vectors.arrays import group_sums, one_blas_thread, unit_rows

_ROWS_AT_ONCE = 4096  # so that the cosines with all groups are never held for all documents


@dataclass(frozen=True, eq=False)
class View:
    encoded: Encoded
    arrangement: Arrangement

    @cached_property
    def group_ids(self) -> list[int]:
        return self.arrangement.children(None)

    @cached_property
    def labels(self) -> np.ndarray:
        """Positions in `group_ids`, or -1."""
        return self.arrangement.labels(self.group_ids)

    @cached_property
    def groups(self) -> np.ndarray:
        return self.arrangement.groups()

    @cached_property
    def tags(self) -> Tags:
        return Tags(self.encoded, self.arrangement)

    @cached_property
    def sizes(self) -> dict[int, int]:
        """Of the groups and the subgroups, largest first."""
        nodes, sizes = self.arrangement.nodes, Counter[int]()
        for id, size in zip(
            *map(np.ndarray.tolist, np.unique(self.arrangement.places, return_counts=True)), strict=True
        ):
            if id != TRAY:
                sizes.update(dict.fromkeys({id, nodes[id].parent or id}, size))
        return {id: sizes[id] for id in sorted(nodes, key=lambda id: (-sizes[id], nodes[id].shown))}

    @cached_property
    def is_folded(self) -> np.ndarray:
        """Whether a document is a duplicate in its original's place, and so listed under it."""
        places = self.arrangement.places
        return (self.encoded.duplicate_of >= 0) & (places[self.encoded.originals] == places)

    @cached_property
    def centres(self) -> np.ndarray:
        # Each text counts once, and in its own order, so that the order of the inputs does not change the rounding.
        pairs = self.encoded.texts.distinct.point_of * (len(self.group_ids) + 1) + self.labels
        rows = np.unique(pairs, return_index=True)[1]
        return unit_rows(group_sums(self.encoded.vectors[rows], self.labels[rows], max(len(self.group_ids), 1)))

    @property
    def fits(self) -> np.ndarray:
        """The cosine with the own group's centre; in the tray, with the nearest one."""
        return self._nearness[0]

    @property
    def seconds(self) -> np.ndarray:
        """The nearest group besides its own, or TRAY."""
        return self._nearness[1]

    @cached_property
    def _nearness(self) -> tuple[np.ndarray, ...]:
        centres, ids = self.centres, np.array([*self.group_ids, TRAY])

        def search(block: slice) -> tuple[np.ndarray, np.ndarray]:
            vectors, labels = self.encoded.vectors[block], self.labels[block]
            cosines, placed = vectors @ centres.T, np.flatnonzero(labels >= 0)
            fits = cosines.max(axis=1)
            fits[placed] = cosines[placed, labels[placed]]
            cosines[placed, labels[placed]] = cosines[:, ~centres.any(axis=1)] = -np.inf
            has_second = np.isfinite(cosines.max(axis=1)) & vectors.any(axis=1)
            return fits, ids[np.where(has_second, cosines.argmax(axis=1), -1)]

        with one_blas_thread():
            found = thread_map(search, list(blocks(len(self.encoded), _ROWS_AT_ONCE)) or [slice(0)])
        return tuple(map(np.concatenate, zip(*found, strict=True)))

    def centre(self, id: int) -> np.ndarray:
        self.arrangement.node(id)
        return unit_rows(self.encoded.vectors[self.arrangement.members(id)].sum(axis=0, keepdims=True))[0]

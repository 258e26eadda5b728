"""What follows from an arrangement: sizes, fits and nearest groups, as arrays and as the values that users see."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from docmining.parallel import blocks, thread_map
from docmining.stages.encoded import Encoded
from docmining.stages.tagging import Tags
from docmining.values.arrangement import UNGROUPED, Arrangement
from docmining.values.results import SUBJECT, Group, Placement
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
            if id != UNGROUPED:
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
        """The cosine with the own group's centre; for an ungrouped document, with the nearest one."""
        return self._nearness[0]

    @property
    def seconds(self) -> np.ndarray:
        """The nearest group besides its own, or UNGROUPED."""
        return self._nearness[1]

    @cached_property
    def _nearness(self) -> tuple[np.ndarray, ...]:
        centres, ids = self.centres, np.array([*self.group_ids, UNGROUPED])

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


def list_groups(view: View, parent: int | None = None) -> tuple[Group, ...]:
    groups = []
    for id, size in view.sizes.items():
        if (node := view.arrangement.nodes[id]).parent == parent:
            others = tuple(
                title for title in dict.fromkeys((node.title, *node.alternatives)) if title not in ("", node.shown)
            )
            parts = list_groups(view, id) if parent is None else ()
            by_assistant = node.is_advised and not node.own_title
            group = Group(id, node.shown, node.terms, size, others, parts, node.weights, by_assistant, node.description)
            if node.topic:
                group = replace(group, role=node.topic.role, words=node.topic.words)
            groups.append(replace(group, role=group.role or SUBJECT) if view.arrangement.has_topics else group)
    return tuple(groups)


def list_placements(view: View) -> tuple[Placement, ...]:
    encoded, entries = view.encoded, view.encoded.corpus.entries
    topics = view.tags.mentions(np.arange(len(encoded)))
    names = dict(zip(encoded.ids.tolist(), (entry.name for entry in entries), strict=True))
    arrays = encoded.ids, view.groups, view.arrangement.places, view.fits, view.seconds
    columns = (array.tolist() for array in (*arrays, encoded.duplicate_of, encoded.version_of))
    return tuple(
        Placement(
            document=entry,
            group=None if group == UNGROUPED else group,
            title=title,
            title_source="heading" if entry.heading else "proposed",
            fit=fit,
            duplicate_of=names.get(original),
            second_group=None if second == UNGROUPED else second,
            subgroup=None if place == group else place,
            version_of=names.get(version),
            topics=topics.get(id, ()),
        )
        for entry, title, id, group, place, fit, second, original, version in zip(
            entries, encoded.titles, *columns, strict=True
        )
    )

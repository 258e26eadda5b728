"""From arrays to the values that users and reports see: titled groups, and a line for each document."""

from dataclasses import replace

import numpy as np

from docmining.stages.view import View
from docmining.values.arrangement import TRAY
from docmining.values.results import SUBJECT, Group, Placement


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
            group=None if group == TRAY else group,
            title=title,
            title_source="heading" if entry.heading else "proposed",
            fit=fit,
            duplicate_of=names.get(original),
            second_group=None if second == TRAY else second,
            subgroup=None if place == group else place,
            version_of=names.get(version),
            topics=topics.get(id, ()),
        )
        for entry, title, id, group, place, fit, second, original, version in zip(
            entries, encoded.titles, *columns, strict=True
        )
    )

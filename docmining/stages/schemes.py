"""Groups that start from a filing scheme: sorted examples, a list of names, or a language model's draft."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from docmining.errors import DocminingError
from docmining.stages import topic_editing
from docmining.stages.arranging import all_grouped, strays_ungrouped, with_subgroups
from docmining.stages.editing import group_titled
from docmining.stages.encoded import Encoded
from docmining.stages.grouping import seed_groups
from docmining.stages.learning import follow
from docmining.stages.naming import name_some, titled
from docmining.stages.placing import by_document, by_point, into_subgroups
from docmining.values.arrangement import ADVISED, UNGROUPED, Advice, Arrangement, Folder, Node, Run
from docmining.values.options import GroupingOptions
from docmining.vectors.arrays import sample

_ALIKE, _LEAST_LEFTOVERS = 0.5, 3  # the cosine from which ungrouped documents belong together, and how many must
_COMPARED = 1000  # ungrouped documents, each with each


def from_labels(labels: Sequence[str | None], titles: Sequence[str]) -> Arrangement:
    """Groups with these titles, and each document in that of its label."""
    ids = {title: id for id, title in enumerate(titles, 1)}
    places = np.array([ids.get(label or "", UNGROUPED) for label in labels], int)
    nodes = {id: Node(title, own_title=title, is_listed=True) for title, id in ids.items()}
    return replace(Arrangement.blank(len(places)), places=places, found=places, nodes=nodes, last_id=len(titles))


def from_examples(encoded: Encoded, first: int, options: GroupingOptions, seeded: bool) -> Arrangement:
    """The documents from row `first` on are labelled. Each category starts a group and names it."""
    from docmining.categories.model import category_names  # its package is slow to import

    names = [None] * first + category_names(entry.label for entry in encoded.corpus.entries[first:])
    titles = sorted(filter(None, set(names)))
    arrangement = from_labels(names, titles)
    given = by_point(encoded, arrangement.labels(arrangement.children(None)))
    for label in set(range(len(titles))) - set(given.tolist()):
        raise DocminingError("category_of_copies", name=titles[label])
    shaping = np.flatnonzero((given >= 0) | (np.arange(len(given)) < encoded.texts.distinct.substantial))
    k, labels = options.k or len(titles), np.full(len(given), -1)
    points = encoded.distinct_points.select(shaping)
    labels[shaping] = seed_groups(points, given[shaping], k, seeded=seeded, on_words=options.space == "tfidf")
    labels = all_grouped(encoded, labels) if options.k else strays_ungrouped(encoded, labels, given >= 0)
    arrangement, _ = replace(arrangement, run=Run(options)).with_new_nodes(k - len(titles), Node())
    labels = by_document(encoded, labels)
    arrangement = arrangement.with_places(
        np.arange(len(labels)), np.where(labels < 0, UNGROUPED, labels + 1), as_found=True
    )
    return with_subgroups(encoded, arrangement, arrangement.children(None))


def from_names(encoded: Encoded, arrangement: Arrangement, names: Sequence[str]) -> Arrangement:
    """Give each name a group, which takes the documents that are about it. The others stay where they are."""
    from docmining.stages.name_matching import match_names  # it is slow to import

    groups, ids = arrangement.children(None), []
    found = by_point(encoded, arrangement.labels(groups))
    for name in names:
        arrangement, id = group_titled(arrangement, name)
        arrangement = arrangement.with_node(id, is_listed=True)
        ids.append(id)
    # The user's earlier names take part, so as to keep what is about them.
    rivals = list(dict.fromkeys([*ids, *(id for id in groups if arrangement.nodes[id].own_title)]))
    matches = match_names(encoded, [arrangement.nodes[id].shown for id in rivals], found)
    targets, now = np.array([*rivals, UNGROUPED])[by_document(encoded, matches)], arrangement.groups()
    is_fixed = np.isin(now, [node.parent or id for id, node in arrangement.nodes.items() if node.is_shaped])
    is_fixed |= by_document(encoded, by_point(encoded, arrangement.by_user.astype(int))) > 0
    rows = np.flatnonzero(np.isin(targets, ids) & (targets != now) & ~is_fixed)
    places = into_subgroups(encoded, arrangement, rows, targets[rows])
    return arrangement.with_places(rows, places, as_found=True).with_decided(rows, 0)


def leftovers(encoded: Encoded, arrangement: Arrangement) -> np.ndarray:
    """Return the rows of the largest set of ungrouped documents that belong together, if there is one."""
    point_of = encoded.texts.distinct.point_of
    rows = np.flatnonzero((arrangement.places == UNGROUPED) & ~arrangement.by_user & encoded.vectors.any(axis=1))
    texts = np.unique(point_of[rows])
    texts = texts[sample(len(texts), _COMPARED)]
    if len(texts) < _LEAST_LEFTOVERS:
        return rows[:0]
    vectors = encoded.distinct_points.centred
    together = texts[max(vectors[texts] @ vectors[texts].T >= _ALIKE, key=np.count_nonzero)]
    return rows[np.isin(point_of[rows], together)] if len(together) >= _LEAST_LEFTOVERS else rows[:0]


def users_folders(arrangement: Arrangement) -> tuple[Folder, ...]:
    """The groups and subgroups that a new scheme must build on."""
    folders = []
    for group in arrangement.users_groups():
        parent = arrangement.nodes[group]
        parts = [node for id in arrangement.children(group) if (node := arrangement.nodes[id]).own_title]
        folders.append(Folder(parent.shown, None, parent.description, parent.terms))
        folders += [Folder(part.shown, parent.shown, part.description, part.terms) for part in parts]
    return tuple(folders)


def file_as_advised(encoded: Encoded, before: Arrangement, advice: Advice) -> Arrangement:
    """The sample goes where the model filed it, and the other documents follow.

    What the user placed stays. So does all of a group of theirs that they shaped, or that the model did not use.
    """
    if before.has_topics:
        return topic_editing.file_as_advised(encoded, before, advice)
    theirs, groups = before.users_groups(), before.groups()
    used = {titled(before, folder.parent or folder.title, theirs) for one in advice.filed.values() for folder in one}
    whole = [id for id in theirs if id not in used or _is_shaped(before, id)]
    stays = before.by_user | np.isin(groups, whole)
    stays |= by_document(encoded, by_point(encoded, stays.astype(int))) > 0  # their copies
    kept = {*theirs, *before.places[stays].tolist(), *groups[stays].tolist()}
    nodes = {id: node for id, node in before.nodes.items() if id in kept or node.own_title}
    free = np.flatnonzero(~stays)
    cleared = replace(before, nodes=nodes, found=before.places, run=Run(title=before.run.title))
    after, ids = _with_folders(cleared.with_places(free, UNGROUPED, as_found=True).with_decided(free, 0), advice)

    rows = encoded.rows(advice.filed)
    places = np.array([ids[folders[0]] if folders else UNGROUPED for folders in advice.filed.values()], int)
    rows, places = rows[~stays[rows]], places[~stays[rows]]
    after = follow(encoded, after.with_places(rows, places).with_decided(rows, ADVISED), free)
    after = after.with_places(free, after.places[free], as_found=True).tidied()
    return name_some(encoded, after, [id for id, node in after.nodes.items() if node.is_advised])


def _is_shaped(arrangement: Arrangement, group: int) -> bool:
    parts = [arrangement.nodes[id] for id in arrangement.children(group)]
    return arrangement.nodes[group].is_shaped or any(part.is_shaped or part.own_title for part in parts)


def _with_folders(arrangement: Arrangement, advice: Advice) -> tuple[Arrangement, dict[Folder, int]]:
    """A folder is the group that has its title, or else a new one."""
    ids: dict[Folder, int] = {}
    for folder in advice.folders:
        parent = ids[Folder(folder.parent)] if folder.parent else None
        id = titled(arrangement, folder.title, arrangement.children(parent))
        if id is None:
            node = Node(folder.title, parent=parent, is_advised=True, description=folder.description)
            arrangement, [id] = arrangement.with_new_nodes(1, node)
        ids[folder] = id
    return arrangement, ids

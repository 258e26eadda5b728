"""Putting a language model's scheme in the place of the groups that we found, around what the user has decided."""

from dataclasses import replace

import numpy as np

from docmining.stages import topic_editing
from docmining.stages.encoded import Encoded
from docmining.stages.learning import follow
from docmining.stages.naming import name_some, titled
from docmining.stages.placing import by_document, by_point
from docmining.values.advice import Advice, Folder
from docmining.values.arrangement import ADVISED, TRAY, Arrangement, Node, Run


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
    after, ids = _with_folders(cleared.with_places(free, TRAY, as_found=True).with_decided(free, 0), advice)

    rows = encoded.rows(advice.filed)
    places = np.array([ids[folders[0]] if folders else TRAY for folders in advice.filed.values()], int)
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

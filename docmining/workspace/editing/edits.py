"""A user's corrections, such as a move, a merge or starting from their own filing scheme.

Each is one transaction and one entry in the history, whose id it returns.
"""

import posixpath
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from docmining.errors import ConflictError, UsageError
from docmining.language.normalise import tidy_title
from docmining.result import Result
from docmining.translations import ungrouped_names
from docmining.values.arrangement import UNGROUPED, Arrangement
from docmining.workspace.database.collection import AMONG, Collection, id_list
from docmining.workspace.database.jobs import Options
from docmining.workspace.database.snapshot import Snapshot, snapshot
from docmining.workspace.database.stored_documents import TITLE
from docmining.workspace.editing import history

SUBGROUP_MARK = " › "  # between its group's title and its own, in the history
_MOST_NAMED = 12  # groups in one line of the history


def rename_group(collection: Collection, group: int, title: str) -> int:
    """An empty title brings back the proposed one."""
    _require_group(group)
    with collection.writing():
        now, new = changed(collection, lambda result: result.renamed(group, tidy_title(title)))
        return log(collection, "rename_group", now, new, [group], [group], 1)


def move(
    collection: Collection, documents: Sequence[int], group: int | None, title: str = "", kind: str = "move"
) -> int:
    """Move documents, with their copies, to a group, to UNGROUPED or, given None, to a new group."""
    to = tidy_title(title) if group is None else None if group == UNGROUPED else group
    with collection.writing():
        now, new = changed(collection, lambda result: result.moved(list(documents), to, as_answer=kind == "answer"))
        if to and group is None and kind == "move" and new.last_id == now.arrangement.last_id:
            raise ConflictError("title_taken", title=to)
        rows = np.union1d(now.rows(list(documents)), np.flatnonzero(new.places != now.arrangement.places))
        is_subgroup = group not in (None, UNGROUPED) and group not in now.sizes
        sources, targets = (now.arrangement.places, new.places) if is_subgroup else (now.groups, new.groups())
        return log(collection, kind, now, new, sources[rows], targets[rows], len(rows), documents)


def merge(collection: Collection, groups: Sequence[int]) -> int:
    """Pour the other groups into the first."""
    groups = list(dict.fromkeys(map(_require_group, groups)))
    with collection.writing():
        now, new = changed(collection, lambda result: result.merged(*groups))
        return log(collection, "merge", now, new, groups, groups[:1], len(groups))


def split(collection: Collection, group: int, parts: int = 2) -> int:
    _require_group(group)
    with collection.writing():
        now, new = changed(collection, lambda result: result.split(group, parts))
        made = [id for id, node in new.nodes.items() if id > now.arrangement.last_id]
        made = [id for id in made if new.nodes[id].parent == now.arrangement.nodes[group].parent]
        return log(collection, "split", now, new, [group], [group, *made], len(made) + 1)


def promote(collection: Collection, subgroup: int) -> int:
    """Make a subgroup a group."""
    _require_group(subgroup)
    with collection.writing():
        now, new = changed(collection, lambda result: result.promoted(subgroup))
        parent = now.arrangement.nodes[subgroup].parent
        return log(collection, "promote", now, new, [parent or subgroup], [subgroup], len(now.members(subgroup)))


def delete_group(collection: Collection, group: int) -> int:
    """Only an empty group or subgroup can be deleted."""
    _require_group(group)
    with collection.writing():
        now, new = changed(collection, lambda result: result.deleted(group))
        return log(collection, "delete_group", now, new, [group], [], 1)


def rename_document(collection: Collection, document: int, title: str) -> int:
    with collection.writing():
        snapshot(collection).rows([document])
        query = f"SELECT {TITLE}, coalesce(nullif(title, ''), name) FROM documents WHERE id = ?"
        [(old, proposed)], title = collection.rows(query, document), tidy_title(title)
        edit = history.record(collection, "rename_document", [old], [title or proposed], 1, [document])
        history.save(collection, edit, "title", [document])
        collection.run("UPDATE documents SET own_title = ? WHERE id = ?", title or None, document)
    return edit


def changed(collection: Collection, change: Callable[[Result], Result]) -> tuple[Snapshot, Arrangement]:
    """Return the present state, and what a change makes of it."""
    if collection["kind"] != "groups":
        raise ConflictError("wrong_kind")
    now = snapshot(collection)
    return now, change(now.result).arrangement


def log(
    collection: Collection,
    kind: str,
    now: Snapshot,
    new: Arrangement,
    sources: Sequence[int] | np.ndarray,
    targets: Sequence[int] | np.ndarray,
    count: int,
    chosen: Sequence[int] = (),
) -> int:
    """Store a new arrangement as an edit that took documents from the groups `sources` to the groups `targets`."""
    edit = history.record(collection, kind, _titles(now.arrangement, sources), _titles(new, targets), count, chosen)
    history.rearrange(collection, edit, now, new)
    return edit


def _titles(arrangement: Arrangement, ids: Sequence[int] | np.ndarray) -> list[str]:
    def path(id: int) -> str:
        node = arrangement.nodes.get(id)
        if node and node.parent:
            return f"{arrangement.nodes[node.parent].shown}{SUBGROUP_MARK}{node.shown}"
        return node.shown if node else ""

    return list(map(path, list(dict.fromkeys(np.asarray(ids).tolist()))[:_MOST_NAMED]))


def _require_group(group: int) -> int:
    if group == UNGROUPED:
        raise UsageError("not_for_tray")
    return group


def subfolders(collection: Collection, ids: Sequence[int]) -> dict[int, str]:
    """The folder of each document that is in one. Those that all have in common, such as a zip's name, say nothing."""
    query = f"SELECT id, coalesce(given, name) FROM documents WHERE id {AMONG} AND members NOTNULL"
    paths = {id: path for id, path in collection.rows(query, id_list(ids)) if "/" in path}
    shared = posixpath.commonprefix(list(paths.values())).count("/")
    return {id: parts[shared] for id, path in paths.items() if len(parts := path.split("/")) > shared + 1}


def start_from_scheme(collection: Collection, names: Sequence[str], folders: dict[int, str]) -> int:
    """Make a group of each name, and take the documents in `folders` as answers. Call while writing."""

    def change(result: Result) -> Result:
        named = result.with_names(_names_with_words(names) if result.has_topics else names)
        return named.answered(folders) if folders else named

    now, new = changed(collection, change)
    rows = np.flatnonzero(new.places != now.arrangement.places)
    named = [id for id in new.children(None) if new.nodes[id].own_title]
    return log(collection, "scheme", now, new, now.groups[rows], named, len(rows))


def start_with_upload(collection: Collection, options: Options, ids: Sequence[int]) -> None:
    folders = sorted_already(collection, ids) if options.from_folders else {}
    if folders or options.names.strip():
        start_from_scheme(collection, options.names.splitlines(), folders)


def sorted_already(collection: Collection, ids: Sequence[int]) -> dict[int, str]:
    """The subfolders that are groups. A sorted copy of ours also has one for the documents that have none."""
    reserved = ungrouped_names()
    return {id: folder for id, folder in subfolders(collection, ids).items() if folder.capitalize() not in reserved}


def _names_with_words(lines: Iterable[str]) -> dict[str, list[str]]:
    """A line holds a name, and after a colon any words for it."""
    return {name.strip(): [words] for name, _, words in (line.partition(":") for line in lines)}

"""A user's corrections. Each is one transaction and one entry in the log, whose id it returns."""

from collections.abc import Sequence

import numpy as np

from docmining.clustering.kmeans import kmeans
from docmining.errors import UsageError
from docmining.language.wordlists import parse_terms
from docmining.titles.groups import title_groups
from docmining.vectors.arrays import group_sums, sample, unit_rows
from docmining.vectors.corpus import gather
from docmining.workspace import history
from docmining.workspace.collection import Collection, tidy_title
from docmining.workspace.database import AMONG, ConflictError, id_list
from docmining.workspace.documents import Stored
from docmining.workspace.groups import current_run, new_group_ids, shown_groups, store_namings
from docmining.workspace.snapshot import TRAY, Snapshot, snapshot

MOST_PARTS = 10
# An edit answers at once, so its titles come from a sample of the documents, and from their openings.
_TITLE_MEMBERS, _TITLE_OTHERS, _TITLE_CHARACTERS = 120, 80, 1500
_SPLIT_SAMPLE = 1500


def rename_group(collection: Collection, group: int, title: str) -> int:
    """An empty title brings back the proposed one."""
    with collection.writing():
        snapshot(collection).members(_not_tray(group))
        edit = history.record(collection, "rename_group", group)
        history.save(collection, edit, "groups", [group])
        _set_own_title(collection, group, title)
    return edit


def rename_document(collection: Collection, document: int, title: str) -> int:
    with collection.writing():
        snapshot(collection).rows([document])
        edit = history.record(collection, "rename_document", document)
        history.save(collection, edit, "documents", [document])
        collection.run("UPDATE documents SET own_title = ? WHERE id = ?", tidy_title(title) or None, document)
    return edit


def move(collection: Collection, documents: Sequence[int], group: int | None, title: str = "") -> int:
    """Move documents, with the copies folded under them, to a group, to the TRAY or, given None, to a new group."""
    if not documents:
        raise UsageError("nothing_selected")
    with collection.writing():
        now = snapshot(collection)
        rows = np.union1d(now.rows(list(documents)), np.flatnonzero(now.folded & np.isin(now.originals, documents)))
        if group is None:
            [group] = new_group_ids(collection, 1, now.sizes)
            _propose_titles(collection, now, {group: rows})
            _set_own_title(collection, group, title)
        else:
            now.members(group)
        edit = history.record(collection, "move", group, len(rows))
        _place(collection, edit, now.ids[rows], group)
        collection.run(f"UPDATE placements SET by_user = 1 WHERE id {AMONG}", id_list(now.ids[rows]))
    return edit


def merge(collection: Collection, groups: Sequence[int]) -> int:
    """Pour the other groups into the first. The first title that the user gave to any of them is kept."""
    groups = list(dict.fromkeys(map(_not_tray, groups)))
    if len(groups) < 2:
        raise UsageError("merge_needs_two")
    with collection.writing():
        now = snapshot(collection)
        target, members = groups[0], [now.members(group) for group in groups]
        edit = history.record(collection, "merge", target, len(groups))
        history.save(collection, edit, "groups", groups)
        _propose_titles(collection, now, {target: np.concatenate(members)}, replaced=groups)
        own = (collection.value("SELECT own_title FROM groups WHERE id = ?", group) for group in groups)
        collection.run("UPDATE groups SET own_title = ? WHERE id = ?", next(filter(None, own), None), target)
        _place(collection, edit, now.ids[np.concatenate(members[1:])], target)
    return edit


def split(collection: Collection, group: int, parts: int = 2) -> int:
    """The largest part stays the same group, with the user's title and the documents that the user put there."""
    if not 2 <= parts <= MOST_PARTS:
        raise UsageError("bad_number_of_parts", most=MOST_PARTS)
    with collection.writing():
        now = snapshot(collection)
        rows = now.members(_not_tray(group))
        labels = _divide(now, rows, parts)
        ids = [group, *new_group_ids(collection, labels.max(), now.sizes)]
        members = {id: rows[labels == label] for label, id in enumerate(ids)}
        edit = history.record(collection, "split", group, len(ids))
        history.save(collection, edit, "groups", [group])
        _propose_titles(collection, now, members, replaced=[group])
        history.save(collection, edit, "groups", ids[1:])  # so that renaming a part counts as building on the split
        for id in ids[1:]:
            _place(collection, edit, now.ids[members[id]], id)
    return edit


def _divide(now: Snapshot, rows: np.ndarray, parts: int) -> np.ndarray:
    """Label the rows from 0, the largest part first."""
    leaders = np.where(now.folded[rows], np.searchsorted(now.ids, now.originals[rows]), rows)  # copies stay together
    # What the documents share says nothing about how they differ.
    vectors = unit_rows(now.vectors[leaders] - now.vectors[rows].mean(axis=0))
    _, distinct = np.unique(vectors @ np.cos(np.arange(vectors.shape[1])), return_index=True)
    if len(distinct) < parts:
        raise ConflictError("too_small_to_split", parts=parts)
    some = vectors[distinct[sample(len(distinct), _SPLIT_SAMPLE)]]
    centres = unit_rows(group_sums(some, kmeans(some, parts, runs=5).labels, parts))
    _, labels, sizes = np.unique((vectors @ centres.T).argmax(axis=1), return_inverse=True, return_counts=True)
    labels = np.argsort(np.argsort(-sizes, kind="stable"))[labels]
    kept = np.where(now.by_user[rows], 0, labels)
    # In a group that the user filled by hand, keeping their documents together would leave nothing to split.
    return kept if len(np.unique(kept)) == len(sizes) else labels


def _propose_titles(
    collection: Collection, now: Snapshot, members: dict[int, np.ndarray], replaced: Sequence[int] = ()
) -> None:
    share = max(_TITLE_MEMBERS // len(members), 25)
    chosen = [rows[sample(len(rows), share)] for rows in members.values()]
    is_other = ~now.folded
    is_other[np.concatenate(list(members.values()))] = False
    others = np.flatnonzero(is_other)
    rows = np.concatenate([*chosen, others[sample(len(others), _TITLE_OTHERS)]])
    labels = np.full(len(rows), -1)
    labels[: sum(map(len, chosen))] = np.repeat(np.arange(len(chosen)), [len(part) for part in chosen])
    centres = unit_rows(group_sums(now.vectors[rows], labels, len(chosen)))
    fits = (now.vectors[rows] * centres[labels]).sum(axis=1)
    corpus = gather(Stored(collection, now.ids[rows].tolist(), _TITLE_CHARACTERS))
    taken = [group.title for group in shown_groups(collection).values() if group.id not in replaced]
    stop_words = parse_terms(current_run(collection).options.stop_words)
    store_namings(collection, list(members), title_groups(corpus, labels, fits, stop_words, taken))


def _place(collection: Collection, edit: int, documents: np.ndarray, group: int) -> None:
    history.save(collection, edit, "placements", documents)
    collection.run(f"UPDATE placements SET group_id = ? WHERE id {AMONG}", group, id_list(documents))
    collection.touch()


def _set_own_title(collection: Collection, group: int, title: str) -> None:
    title = tidy_title(title)
    if any(other.title.casefold() == title.casefold() for id, other in shown_groups(collection).items() if id != group):
        raise ConflictError("title_taken", title=title)
    collection.run("UPDATE groups SET own_title = ? WHERE id = ?", title or None, group)


def _not_tray(group: int) -> int:
    if group == TRAY:
        raise UsageError("not_for_tray")
    return group

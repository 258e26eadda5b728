"""Clustering a whole collection, for the first time or again, without losing what the user has done."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain, count

import numpy as np

from docmining import pipeline
from docmining.clustering import trees
from docmining.language.wordlists import parse_terms
from docmining.messages import Message
from docmining.stages.describing import describe, for_documents
from docmining.stages.placing import place
from docmining.values.progress import Progress
from docmining.values.results import Group, Grouping, Tree
from docmining.workspace import history, jobs
from docmining.workspace.collection import Collection
from docmining.workspace.database import ConflictError, from_array, from_message, to_json
from docmining.workspace.documents import Stored, analysing, set_titles
from docmining.workspace.groups import merges, named_by_user, new_group_ids, shown_groups, store_namings
from docmining.workspace.options import Options
from docmining.workspace.snapshot import TRAY, Snapshot, snapshot, store_space, store_vectors

_last_prepared: dict[object, pipeline.Prepared] = {}


def prepared(collection: Collection, ids: list[int], options: Options, progress: Progress) -> pipeline.Prepared:
    """The worker keeps its last vectors, so that asking for fewer or more groups need not read everything again."""
    if not ids:
        raise ConflictError("collection_empty")
    key = collection.folder, tuple(ids), options.space, options.stop_words
    if key not in _last_prepared:
        _last_prepared.clear()
        _last_prepared[key] = pipeline.prepare(
            Stored(collection, ids),
            space=options.space,
            stop_words=parse_terms(options.stop_words),
            progress=analysing(progress),
        )
    return _last_prepared[key]


def regroup(collection: Collection, job: jobs.Job, ids: list[int], progress: Progress) -> None:
    """Cluster these documents: all that are shown, or for an `add` job those and its own."""
    options = job.options
    ready = prepared(collection, ids, options, progress)
    if job.kind == "cut":
        progress("naming", 0, 0)
        result = _cut(collection, ready, ids, options.k or 1)
    else:
        result = pipeline.group(ready, options.k, options.method, options.linkage, progress=progress)
    assert result.vectors is not None
    progress("saving", 0, 0)
    with collection.writing():
        jobs.finish(collection, job.id)
        before, shown = snapshot(collection), shown_groups(collection)  # the user may have gone on editing
        collection.run("INSERT INTO placements (id) SELECT id FROM documents WHERE job = ?", job.id)
        set_titles(collection, ids, ready.corpus, [document.title for document in result.documents])
        notes = _store_groups(collection, before, shown, np.array(ids), result)
        _store_duplicates(collection, ids, result)
        _store_run(collection, options, replace(result, notes=result.notes + notes))
        store_space(collection, ready.space)
        store_vectors(collection, ids, result.vectors)


def _cut(collection: Collection, ready: pipeline.Prepared, ids: list[int], k: int) -> Grouping:
    """Cut the very tree that the user is looking at. Clustering again for another k could grow a different one."""
    with collection.reading():
        now, stored = snapshot(collection), merges(collection)
    leaves = now.leaves[now.rows(ids)]
    if stored is None or (leaves < 0).all():
        raise ConflictError("no_tree")
    if k > len(stored) + 1:
        raise ConflictError("too_many_groups", k=k, distinct=len(stored) + 1)
    labels, known = np.full(len(ready.vectors), -1), (leaves >= 0) & (ready.row_of >= 0)
    labels[ready.row_of[known]] = trees.cut(stored, k)[leaves[known]]
    labels[labels >= 0] = np.unique(labels[labels >= 0], return_inverse=True)[1]  # a branch may have been emptied
    groups, documents = describe(ready, place(ready.vectors, labels, use_tray=False))
    return Grouping(groups, documents, tree=Tree(stored, leaves), vectors=for_documents(ready.vectors, ready, 0))


def _store_groups(
    collection: Collection, before: Snapshot, shown: dict[int, Group], ids: np.ndarray, result: Grouping
) -> tuple[Message, ...]:
    found = np.array([TRAY if document.group is None else document.group for document in result.documents])
    known = np.searchsorted(ids, before.ids)
    named = named_by_user(collection)
    theirs = (named | set(before.groups[before.by_user].tolist())) & set(before.sizes)
    heirs = _heirs(before.groups, found[known], theirs)
    kept = theirs - set(heirs.values())
    fresh = [group.id for group in result.groups if group.id not in heirs]
    heirs |= zip(fresh, new_group_ids(collection, len(fresh), [*heirs.values(), *kept]), strict=True)
    groups = np.array([heirs.get(group, TRAY) for group in found.tolist()])
    stays = before.by_user | np.isin(before.groups, list(kept))
    groups[known[stays]] = before.groups[stays]
    leaves = np.full(len(ids), -1) if result.tree is None else result.tree.leaves

    if before.sizes:
        edit = history.record(collection, "regroup", None, len(set(groups.tolist()) - {TRAY}))
        changed = (groups[known] != before.groups) | (leaves[known] != before.leaves)
        history.save(collection, edit, "placements", before.ids[changed])
        history.save(collection, edit, "groups", heirs.values())
    taken = [group.title for id, group in shown.items() if id in named | kept]
    unnamed = [group for group in result.groups if heirs[group.id] not in named]
    namings = [*(group for group in result.groups if heirs[group.id] in named), *_retitled(unnamed, taken)]
    store_namings(collection, [heirs[group.id] for group in namings], namings)
    rows = zip(groups.tolist(), leaves.tolist(), ids.tolist(), strict=True)
    collection.db.executemany("UPDATE placements SET group_id = ?, leaf = ? WHERE id = ?", rows)
    return (Message("groups_kept", {"count": len(kept)}),) if kept else ()


def _heirs(old: np.ndarray, new: np.ndarray, theirs: set[int]) -> dict[int, int]:
    """For each new group that carries on an old one, the old one's id.

    That is the new group that took the largest part of the old one. A user's group must also make up most of it, or
    their name would wander off to other documents.
    """
    new_sizes, largest_parts = Counter(new.tolist()), dict[int, tuple[int, int]]()
    for (was, now), shared in Counter(zip(old.tolist(), new.tolist(), strict=True)).most_common():
        if TRAY not in (was, now):
            largest_parts.setdefault(was, (now, shared))
    heirs: dict[int, int] = {}
    for was, (now, shared) in largest_parts.items():
        if shared / new_sizes[now] > (0.5 if was in theirs else 0.25):
            heirs.setdefault(now, was)
    return heirs


def _retitled(groups: Sequence[Group], taken: Iterable[str]) -> Iterator[Group]:
    """Where a proposed title is one that a user's group bears, propose the next."""
    theirs = set(map(str.casefold, taken))
    used = theirs | {group.title.casefold() for group in groups}
    for group in groups:
        if group.title.casefold() in theirs:
            others = chain(group.alternatives, (f"{group.title} ({number})" for number in count(2)))
            group = replace(group, title=next(title for title in others if title.casefold() not in used))
            used.add(group.title.casefold())
        yield group


def _store_duplicates(collection: Collection, ids: list[int], result: Grouping) -> None:
    shown = set(collection.column("SELECT id FROM placements"))
    id_of = {document.name: id for id, document in zip(ids, result.documents, strict=True) if id in shown}
    collection.run("UPDATE placements SET original = -1 WHERE original >= 0")
    pairs = [
        (id_of[d.duplicate_of], id) for id, d in zip(ids, result.documents, strict=True) if d.duplicate_of in id_of
    ]
    collection.db.executemany("UPDATE placements SET original = ? WHERE id = ?", pairs)


def _store_run(collection: Collection, options: Options, result: Grouping) -> None:
    choice = result.choice and to_json(
        [result.choice.k, [(k, float(score)) for k, score in result.choice.scores.items()], result.choice.next_best]
    )
    run = collection.run(
        "INSERT INTO runs (options, notes, choice, merges) VALUES (?, ?, ?, ?)",
        to_json(asdict(replace(options, text_column=None, labels=None))),
        to_json([from_message(note) for note in result.notes]),
        choice,
        from_array(result.tree.merges) if result.tree else None,
    )
    collection.run("UPDATE collection SET run = ?", run)

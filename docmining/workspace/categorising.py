"""Lists: collections whose documents are put in given categories, which may be another collection's groups.

A model gives each row a first answer. The user's decisions are stored and learnt from as in any collection, where the
model's sure answers play the part of the groups that were found.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from docmining.categories import Model, built_in_model, categorise
from docmining.errors import ConflictError, DocminingError, NotFoundError, require_one_of
from docmining.result import Encoded, Result
from docmining.storage import from_json, to_json
from docmining.values.arrangement import MOVED, UNGROUPED, Arrangement, Node
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress, no_progress
from docmining.values.results import Answer
from docmining.workspace.adding import regrouping
from docmining.workspace.adding.importing import Import
from docmining.workspace.database import jobs, stored_documents
from docmining.workspace.database.collection import AMONG, Collection, id_list
from docmining.workspace.database.jobs import Options
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.database.stored_documents import TITLE, Stored
from docmining.workspace.editing import history
from docmining.workspace.queries.group_lists import present_titles, shown_groups
from docmining.workspace.store import Workspace

_ROWS = "answers JOIN placements USING (id)"
_FOUND = f"iif(unsure, {UNGROUPED}, category)"
_SHOWN = (
    f"iif(place = {UNGROUPED}, {_FOUND}, place)"  # the category that a row counts under, or UNGROUPED if we are unsure
)


@dataclass(frozen=True)
class Verdict:
    id: int
    name: str
    title: str
    category: str
    confidence: float | None  # None if it followed
    unsure: bool
    runner_up: str | None
    words: tuple[str, ...]
    corrected: bool = False  # the user gave it this category
    followed: bool = False  # we guess it from the user's answers about other rows


def categories(collection: Collection) -> list[str]:
    return list(offered(collection))


def verdicts(collection: Collection, ids: Sequence[int]) -> list[Verdict]:
    query = f"""SELECT id, name, {TITLE}, category, confidence, unsure, runner_up, words, place, decided
        FROM {_ROWS} JOIN documents USING (id) WHERE id {AMONG}"""
    found, known = {}, titles(collection)
    for id, name, title, guess, sureness, unsure, second, words, place, how in collection.rows(query, id_list(ids)):
        category, words = known[guess], tuple(from_json(words, list))
        if place == UNGROUPED:
            runner_up = None if known.get(second) == category else known.get(second)
            found[id] = Verdict(id, name, title, category, round(sureness, 3), bool(unsure), runner_up, words)
        else:
            words, sureness = words * (known[place] == category), 1.0 if how else None
            found[id] = Verdict(id, name, title, known[place], sureness, False, None, words, bool(how), not how)
    if len(found) < len(set(ids)):
        raise NotFoundError("document_gone")
    return [found[id] for id in ids]


def filtered(collection: Collection, category: str | None = None, unsure: bool = False) -> list[int]:
    """A row that we are unsure of is under its guess only when the unsure ones are asked for."""
    if category is None:
        return collection.column(f"SELECT id FROM {_ROWS} WHERE NOT ? OR {_SHOWN} = {UNGROUPED} ORDER BY id", unsure)
    condition = f"{_SHOWN} = {UNGROUPED} AND category" if unsure else _SHOWN
    ids = id_list(id for id, title in titles(collection).items() if title == category)
    return collection.column(f"SELECT id FROM {_ROWS} WHERE {condition} {AMONG} ORDER BY id", ids)


def last_added_first(collection: Collection, ids: Sequence[int]) -> list[int]:
    """So that what Refresh has found stands on top. Rows that came together keep their order."""
    return collection.column(f"SELECT id FROM documents WHERE id {AMONG} ORDER BY job DESC, id", id_list(ids))


def tally(collection: Collection, ids: Sequence[int] | None = None) -> tuple[dict[str, int], int, int]:
    """Of these rows or all: the size of each category that has any, how many are unsure, and how many corrected."""
    query = f"SELECT {_SHOWN}, count(*), total(decided > 0) FROM {_ROWS} WHERE id {AMONG} GROUP BY 1"
    known, sizes, corrected = titles(collection), Counter[str](), 0
    for id, size, decided in collection.rows(query, id_list(snapshot(collection).ids if ids is None else ids)):
        sizes[known.get(id, "")] += size
        corrected += int(decided)
    unsure = sizes.pop("", 0)
    return dict(sorted(sizes.items(), key=lambda item: (-item[1], item[0]))), unsure, corrected


def correct(collection: Collection, document: int, category: str | None) -> int:
    """None takes a correction back."""
    with collection.writing():
        if category is not None:
            require_one_of("category", category, tuple(categories(collection)))
        return set_categories(collection, {document: category}, "correct", MOVED if category else 0)


def set_categories(collection: Collection, chosen: Mapping[int, str | None], kind: str, how: int) -> int:
    """Place some rows as one edit. `how` is 0 for rows that only follow."""
    ids = list(chosen)
    edit = history.record(collection, kind, _shown(verdicts(collection, ids)), (), len(ids), ids)
    history.save(collection, edit, "correction", ids)
    _place(collection, chosen, how)
    collection.run("UPDATE edits SET after = ? WHERE id = ?", to_json(_shown(verdicts(collection, ids))), edit)
    return edit


def as_result(collection: Collection) -> tuple[Result, dict[int, int]]:
    """The list as a Result with a group for each category, and the category that each group or UNGROUPED stands for."""

    def build() -> Result:
        number_of = {id: list(ids).index(title) + 1 for id, title in known.items()} | {UNGROUPED: UNGROUPED}
        rows = collection.rows(f"SELECT {_SHOWN}, {_FOUND}, decided FROM {_ROWS} ORDER BY id")
        places, found, decided = np.array([(number_of[a], number_of[b], how) for a, b, how in rows]).T
        nodes = {number: Node(title, own_title=title, is_listed=True) for number, title in enumerate(ids, 1)}
        # Every decision counts as a move. An answer would teach a new scheme, and pull too many rows from the model's.
        arrangement = Arrangement(places, found, MOVED * (decided > 0), np.full(len(rows), -1), nodes, len(nodes))
        return Result(_encoded(collection, snapshot(collection).ids.tolist()), arrangement)

    with collection.reading():
        known, ids = titles(collection), offered(collection)
        result = collection.remember("result", (collection["revision"], known), build)
    return result, dict(enumerate(ids.values(), 1)) | {UNGROUPED: UNGROUPED}


def add(workspace: Workspace, collection: Collection, new: Import, progress: Progress) -> None:
    """The new rows follow the user's decisions at once. The others stay as they are."""
    source = collection["source"]
    categories, answers = _answer(workspace, collection, source, new.documents(collection), progress)
    _prepare(collection, sorted({*stored_documents.shown_ids(collection), *new.ids} - set(new.succession.replaced)))
    with collection.writing():
        stored_documents.show(collection, new.ids, [one.document for one in answers], [one.title for one in answers])
        _store(collection, categories, dict(zip(new.ids, answers, strict=True)))
        new.finish(collection)
        _follow(collection, new.ids)


def categorise_again(workspace: Workspace, collection: Collection, job: jobs.Job, progress: Progress) -> None:
    """Ask the model of the list's source, or of a new one, again. All the rows then follow the user's decisions."""
    ids, old_source = stored_documents.shown_ids(collection), collection["source"]
    source = old_source if job.options.source is None else job.options.source or None
    categories, answers = _answer(workspace, collection, source, Stored(collection, ids), progress)
    _prepare(collection, ids)
    with collection.writing():
        jobs.finish(collection, job.id)
        fresh, ids = dict(zip(ids, answers, strict=True)), stored_documents.shown_ids(collection)
        before = verdicts(collection, ids)
        edit = history.record(collection, "recategorise", (), (), 0)
        for part in "guess", "correction":
            history.save(collection, edit, part, [row.id for row in before if part == "guess" or not row.corrected])
        if source != old_source:  # the history goes with the categories that it speaks of
            collection.run("UPDATE collection SET source = ?", source)
            collection.run("DELETE FROM edits")
            collection.run("DELETE FROM categories")
        _store(collection, categories, {id: fresh[id] for id in ids})
        _place(collection, {row.id: row.category if row.corrected else None for row in before})
        _follow(collection, ids)
        changed = [(a, b) for a, b in zip(before, verdicts(collection, ids), strict=True) if _shown([a]) != _shown([b])]
        sides = (to_json(_shown([pair[side] for pair in changed])) for side in (0, 1))
        collection.run("UPDATE edits SET before = ?, after = ?, count = ? WHERE id = ?", *sides, len(changed), edit)


def taught_model(workspace: Workspace, source: str | None, besides: str = "") -> tuple[Model, dict[str, int]]:
    """Return a collection's model, or the built-in one, with its lists' corrections; and each category's group.

    `besides` is a list to leave out. Models are never stored, so none can keep the words of a removed document.
    """
    model, groups = (built_in_model(), {}) if source is None else _model_of_groups(workspace, source)
    times = (
        "SELECT changes.id, max(made) FROM changes JOIN edits ON edits.id = edit WHERE part = 'correction' GROUP BY 1"
    )
    lessons = []
    for other in workspace.lists(source):
        with other.reading():
            own = {} if other.id == besides else other.mapping("SELECT id, place FROM placements WHERE decided")
            known, made, examples = titles(other), other.mapping(times), Stored(other, list(own))
            lessons += [(made.get(id, 0), one, known[own[id]]) for id, one in zip(own, examples, strict=True)]
    lessons.sort(key=lambda lesson: lesson[0])  # of two for one text, the later holds
    return model.corrected([one for _, one, _ in lessons], [title for _, _, title in lessons]), groups


def _answer(
    workspace: Workspace,
    collection: Collection,
    source: str | None,
    given: Iterable[Document | Skipped],
    progress: Progress,
) -> tuple[dict[str, int | None], tuple[Answer, ...]]:
    progress("learning", 0, 0)
    model, groups = taught_model(workspace, source, besides=collection.id)
    found = categorise(given, model, lambda _, done, total: progress("categorising", done, total))
    return {title: groups.get(title) for title in model.categories}, found.documents


def _store(collection: Collection, categories: dict[str, int | None], answers: dict[int, Answer]) -> None:
    ids = register(collection, categories)
    collection.db.executemany(
        "REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?)",
        (
            (id, ids[a.category], a.confidence, bool(a.unsure), ids.get(a.runner_up or ""), to_json(a.words))
            for id, a in answers.items()
        ),
    )
    collection.touch()


def _place(collection: Collection, chosen: Mapping[int, str | None], how: int | None = None) -> None:
    """Without `how`, the same rows stay the user's. One that follows to the model's own answer is the model's again."""
    ids = register(collection, dict.fromkeys(filter(None, chosen.values())))
    rows = [(id, ids[title] if title else UNGROUPED, how) for id, title in chosen.items()]
    collection.db.executemany("UPDATE placements SET place = ?2, decided = coalesce(?3, decided) WHERE id = ?1", rows)
    agreeing = f"SELECT id FROM {_ROWS} WHERE id {AMONG} AND NOT decided AND place = {_FOUND}"
    collection.run(f"UPDATE placements SET place = {UNGROUPED} WHERE id IN ({agreeing})", id_list(chosen))
    collection.touch()


def _follow(collection: Collection, ids: Sequence[int]) -> None:
    if snapshot(collection).by_user.any():
        (result, category_of), known, wanted = as_result(collection), titles(collection), set(ids)
        followers = result.followers().items()
        _place(collection, {id: known.get(category_of[group]) for id, group in followers if id in wanted})


def _prepare(collection: Collection, ids: list[int]) -> None:
    """Do the slow part of `_follow` before other edits have to wait."""
    if snapshot(collection).by_user.any():
        _encoded(collection, ids)


def _encoded(collection: Collection, ids: list[int]) -> Encoded:
    return collection.remember(
        "encoded", ids, lambda: regrouping.encode(Stored(collection, ids), ids, Options(), no_progress)
    )


def _shown(rows: Sequence[Verdict]) -> list[str]:
    """The categories that some rows are counted under. "" stands for the unsure ones."""
    return list(dict.fromkeys("" if row.unsure else row.category for row in rows))


def _model_of_groups(workspace: Workspace, source: str) -> tuple[Model, dict[str, int]]:
    try:
        collection = workspace.open(source)
    except NotFoundError as error:
        raise ConflictError("source_gone") from error
    with collection, collection.reading():
        now = snapshot(collection)
        if sum(size > 0 for size in now.sizes.values()) < 2:
            raise ConflictError("source_needs_groups")
        model = collection.remember("model", now.revision, now.result.to_model)
        return model, {group.title: id for id, group in shown_groups(collection).items()}


def titles(collection: Collection) -> dict[int, str]:
    """The present title of every category. Those of groups that were merged have one title between them."""
    stored = collection.mapping("SELECT id, title FROM categories ORDER BY abs(id)")
    present = _of_source(collection, list(stored))
    return present | {id: title for id, title in stored.items() if id not in present}


def offered(collection: Collection) -> dict[str, int]:
    """The id under which each title is stored from now on."""
    ids: dict[str, int] = {}
    for id, title in titles(collection).items():
        ids.setdefault(title, id)
    return ids


def register(collection: Collection, wanted: dict[str, int | None]) -> dict[str, int]:
    """Store categories by their titles, each with its group in the source if it has one, and return their ids."""
    known, ids = offered(collection), {}
    for title, group in wanted.items():
        unused = collection.value("SELECT min(coalesce(min(id), ?1), ?1) - 1 FROM categories", UNGROUPED)
        ids[title] = group or known.get(title, unused)
        collection.run("REPLACE INTO categories VALUES (?, ?)", ids[title], title)
    return ids


def keep_titles(workspace: Workspace, source: str, is_final: bool = False) -> None:
    """Take a collection's past titles out of the lists that use it. If it `is_final`, its unused ones go too."""
    for other in workspace.lists(source):
        with other.writing():
            used = set(other.column("SELECT category FROM answers UNION SELECT place FROM placements"))
            stored = other.column("SELECT id FROM categories")
            living = {} if is_final else _of_source(other, stored)
            kept = {id: title for id, title in titles(other).items() if id in used or id in living or id < 0}
            if gone := [id for id in stored if id not in kept]:
                other.run(f"UPDATE answers SET runner_up = NULL WHERE runner_up {AMONG}", id_list(gone))
                other.run("DELETE FROM edits")  # undoing could bring them back
            other.run("DELETE FROM categories")
            other.db.executemany("INSERT INTO categories VALUES (?, ?)", kept.items())
            for edit, *sides in other.rows("SELECT id, before, after FROM edits"):
                said = ([one if one in kept.values() else "…" for one in from_json(side, list)] for side in sides)
                other.run("UPDATE edits SET before = ?, after = ? WHERE id = ?", *map(to_json, said), edit)
        other.purge("main")


def _of_source(collection: Collection, ids: list[int]) -> dict[int, str]:
    if source := collection["source"]:
        with suppress(DocminingError, sqlite3.Error), Collection(collection.folder.with_name(source)) as opened:
            return present_titles(opened, ids)
    return {}

"""Collections whose documents are put in given categories, and the corrections that teach the next ones."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from docmining.categories import Model, built_in_model, categorise
from docmining.errors import ConflictError, NotFoundError, require_one_of
from docmining.values.answers import Answer
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress
from docmining.workspace import documents, history, jobs
from docmining.workspace.categories import offered, register, titles
from docmining.workspace.collection import Collection
from docmining.workspace.database import AMONG, from_json, id_list, to_json
from docmining.workspace.documents import TITLE, Stored
from docmining.workspace.groups import shown_groups
from docmining.workspace.importing import Import
from docmining.workspace.options import Options
from docmining.workspace.snapshot import snapshot
from docmining.workspace.store import Workspace

_IS_UNSURE = "(unsure AND corrected IS NULL)"


@dataclass(frozen=True)
class Verdict:
    id: int
    name: str
    title: str
    category: str  # the user's, if corrected
    confidence: float
    unsure: bool
    runner_up: str | None
    words: tuple[str, ...]
    corrected: bool


def categories(collection: Collection) -> list[str]:
    return list(offered(collection))


def verdicts(collection: Collection, ids: Sequence[int]) -> list[Verdict]:
    query = f"""SELECT id, name, {TITLE}, category, confidence, unsure, runner_up, words, corrected
        FROM answers JOIN documents USING (id) WHERE id {AMONG}"""
    found, known = {}, titles(collection)
    for id, name, title, guess, confidence, unsure, second, words, own in collection.rows(query, id_list(ids)):
        category, words = known[guess], tuple(from_json(words, list))
        if own is None:
            runner_up = None if known.get(second) == category else known.get(second)
            found[id] = Verdict(id, name, title, category, round(confidence, 3), bool(unsure), runner_up, words, False)
        else:
            found[id] = Verdict(id, name, title, known[own], 1.0, False, None, words * (known[own] == category), True)
    if len(found) < len(set(ids)):
        raise NotFoundError("document_gone")
    return [found[id] for id in ids]


def filtered(collection: Collection, category: str | None = None, unsure: bool = False) -> list[int]:
    """A row that we are unsure of is under its guess only when the unsure ones are asked for."""
    if category is None:
        return collection.column(f"SELECT id FROM answers WHERE NOT ? OR {_IS_UNSURE} ORDER BY id", unsure)
    query = f"SELECT id FROM answers WHERE coalesce(corrected, category) {AMONG} AND {_IS_UNSURE} = ? ORDER BY id"
    return collection.column(
        query, id_list(id for id, title in titles(collection).items() if title == category), unsure
    )


def tally(collection: Collection) -> tuple[dict[str, int], int, int]:
    """Return the size of each category that has documents, how many are unsure and in none, and how many corrected."""
    known, sizes = titles(collection), Counter[str]()
    query = f"SELECT coalesce(corrected, category), count(*) FROM answers WHERE NOT {_IS_UNSURE} GROUP BY 1"
    for id, size in collection.rows(query):
        sizes[known[id]] += size
    [(unsure, corrected)] = collection.rows(f"SELECT total({_IS_UNSURE}), count(corrected) FROM answers")
    return dict(sorted(sizes.items(), key=lambda item: (-item[1], item[0]))), int(unsure), corrected


def correct(collection: Collection, document: int, category: str | None) -> int:
    """None takes a correction back."""
    with collection.writing():
        if category is not None:
            require_one_of("category", category, tuple(categories(collection)))
        return set_categories(collection, {document: category}, "correct")


def set_categories(collection: Collection, chosen: Mapping[int, str | None], kind: str) -> int:
    """Correct some rows as one edit. If a correction that others have followed is changed, a job mends those."""
    ids = list(chosen)
    before = verdicts(collection, ids)
    stored = register(collection, dict.fromkeys(filter(None, chosen.values())))
    applied = f"SELECT 1 FROM answers, collection WHERE id {AMONG} AND corrected_at < categorised"
    if collection.value(applied, id_list(ids)):
        jobs.create(collection, "recategorise", Options())
    edit = history.record(collection, kind, _shown(before), (), len(ids), ids)
    history.save(collection, edit, "correction", ids)
    rows = [(stored[title], time.time(), id) if title else (None, None, id) for id, title in chosen.items()]
    collection.db.executemany("UPDATE answers SET corrected = ?, corrected_at = ? WHERE id = ?", rows)
    collection.run("UPDATE edits SET after = ? WHERE id = ?", to_json(_shown(verdicts(collection, ids))), edit)
    collection.touch()
    return edit


def add(workspace: Workspace, collection: Collection, new: Import, progress: Progress) -> None:
    categories, answers = _answer(workspace, collection, new.documents(collection), progress)
    with collection.writing():
        documents.show(collection, new.ids, [one.document for one in answers], [one.title for one in answers])
        _store(collection, categories, dict(zip(new.ids, answers, strict=True)))
        new.finish(collection)


def categorise_again(workspace: Workspace, collection: Collection, job: jobs.Job, progress: Progress) -> None:
    """Apply the corrections to the other rows. A corrected row keeps the guess that it had before."""
    ids = documents.shown_ids(collection)
    categories, answers = _answer(workspace, collection, Stored(collection, ids), progress)
    with collection.writing():
        jobs.finish(collection, job.id)
        open_ids = collection.column("SELECT id FROM answers WHERE corrected IS NULL")
        fresh, before = dict(zip(ids, answers, strict=True)), verdicts(collection, open_ids)
        changed = [old for old in before if _shown([old]) != _shown([fresh[old.id]])]
        sides = _shown(changed), _shown([fresh[old.id] for old in changed])
        history.save(collection, history.record(collection, "recategorise", *sides, len(changed)), "guess", open_ids)
        _store(collection, categories, {id: fresh[id] for id in open_ids})


def taught_model(workspace: Workspace, source: str | None) -> tuple[Model, dict[str, int]]:
    """Return a collection's model, or the built-in one, with all its corrections; and each category's group.

    Models are never stored, so none can keep the words of a document that was removed.
    """
    model, groups = (built_in_model(), {}) if source is None else _model_of_groups(workspace, source)
    lessons = []
    for other in workspace.lists(source):
        with other.reading():
            known = titles(other)
            rows = other.rows("SELECT id, corrected, corrected_at FROM answers WHERE corrected NOTNULL")
            examples = Stored(other, [row["id"] for row in rows])
            lessons += [(at, one, known[own]) for (_, own, at), one in zip(rows, examples, strict=True)]
    lessons.sort(key=lambda lesson: lesson[0])  # of two for one text, the later holds
    return model.corrected([one for _, one, _ in lessons], [title for _, _, title in lessons]), groups


def _answer(
    workspace: Workspace, collection: Collection, given: Iterable[Document | Skipped], progress: Progress
) -> tuple[dict[str, int | None], tuple[Answer, ...]]:
    progress("learning", 0, 0)
    model, groups = taught_model(workspace, collection["source"])
    found = categorise(given, model, lambda _, done, total: progress("categorising", done, total))
    return {title: groups.get(title) for title in model.categories}, found.documents


def _store(collection: Collection, categories: dict[str, int | None], answers: dict[int, Answer]) -> None:
    ids = register(collection, categories)
    collection.db.executemany(
        "REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)",
        (
            (id, ids[a.category], float(a.confidence), bool(a.unsure), ids.get(a.runner_up or ""), to_json(a.words))
            for id, a in answers.items()
        ),
    )
    collection.run("UPDATE collection SET categorised = ?", time.time())
    collection.touch()


def _shown(rows: Sequence[Verdict | Answer]) -> list[str]:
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

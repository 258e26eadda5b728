"""Collections whose documents are put in given categories, and the corrections that teach the next ones."""

import json
from collections import Counter
from dataclasses import dataclass

from docmining.categories import Model, built_in_model, categorise_corpus, train_on
from docmining.clustering.distances import require_one_of
from docmining.values.progress import Progress
from docmining.vectors.corpus import gather
from docmining.workspace import jobs
from docmining.workspace.collection import Collection
from docmining.workspace.database import AMONG, ConflictError, NotFoundError, id_list, to_json
from docmining.workspace.documents import TITLE, Stored, set_titles
from docmining.workspace.groups import shown_groups
from docmining.workspace.snapshot import TRAY, snapshot
from docmining.workspace.store import Workspace

_last_trained: dict[object, Model] = {}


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
    return list(json.loads(collection["categories"]))


def verdicts(collection: Collection, ids: list[int]) -> list[Verdict]:
    query = f"""SELECT id, name, {TITLE}, category, confidence, unsure, runner_up, words, corrected
        FROM answers JOIN documents USING (id) WHERE id {AMONG}"""
    found = {}
    for id, name, title, category, confidence, unsure, runner_up, words, corrected in collection.rows(
        query, id_list(ids)
    ):
        words = tuple(json.loads(words))
        if corrected is None:
            found[id] = Verdict(id, name, title, category, round(confidence, 3), bool(unsure), runner_up, words, False)
        else:
            found[id] = Verdict(id, name, title, corrected, 1.0, False, None, words * (corrected == category), True)
    if len(found) < len(set(ids)):
        raise NotFoundError("document_gone")
    return [found[id] for id in ids]


def filtered(collection: Collection, category: str | None = None, unsure: bool = False) -> list[int]:
    query = """SELECT id FROM answers WHERE (?1 IS NULL OR coalesce(corrected, category) = ?1)
        AND (NOT ?2 OR unsure AND corrected IS NULL) ORDER BY id"""
    return collection.column(query, category, unsure)


def tally(collection: Collection) -> tuple[dict[str, int], int, int]:
    """Return the size of each category that has documents, how many are unsure, and how many corrected."""
    sizes = collection.rows("SELECT coalesce(corrected, category), count(*) FROM answers GROUP BY 1 ORDER BY 2 DESC, 1")
    [(unsure, corrected)] = collection.rows("SELECT total(unsure AND corrected IS NULL), count(corrected) FROM answers")
    return dict(map(tuple, sizes)), int(unsure), corrected


def correct(collection: Collection, document: int, category: str | None) -> None:
    """None takes a correction back."""
    with collection.writing():
        verdicts(collection, [document])
        if category is not None:
            require_one_of("category", category, tuple(categories(collection)))
        collection.run("UPDATE answers SET corrected = ? WHERE id = ?", category, document)


def categorise(workspace: Workspace, collection: Collection, job: jobs.Job, ids: list[int], progress: Progress) -> None:
    """Answer for these documents: the job's own, or for `recategorise` all that are shown."""
    progress("learning", 0, 0)
    model, groups = taught_model(workspace, collection["source"])
    corpus = gather(Stored(collection, ids), lambda _, done, total: progress("categorising", done, total))
    answers = categorise_corpus(corpus, model).documents
    with collection.writing():
        jobs.finish(collection, job.id)
        collection.run("INSERT INTO placements (id) SELECT id FROM documents WHERE job = ?", job.id)
        collection.run("INSERT INTO vectors SELECT id, x'' FROM documents WHERE job = ?", job.id)
        set_titles(collection, ids, corpus, [answer.title for answer in answers])
        collection.db.executemany(
            "INSERT INTO answers SELECT id, ?2, ?3, ?4, ?5, ?6, NULL FROM placements WHERE id = ?1 ON CONFLICT (id)"
            " DO UPDATE SET category = ?2, confidence = ?3, unsure = ?4, runner_up = ?5, words = ?6",
            [
                (id, a.category, float(a.confidence), bool(a.unsure), a.runner_up, to_json(a.words))
                for id, a in zip(ids, answers, strict=True)
            ],
        )
        for old, new in _renamed(collection, groups).items():
            collection.run("UPDATE answers SET corrected = ?2 WHERE corrected = ?1", old, new)
        collection.run("UPDATE collection SET categories = ?", to_json({c: groups.get(c) for c in model.categories}))
        collection.touch(contents=True)


def taught_model(workspace: Workspace, source: str | None) -> tuple[Model, dict[str, int]]:
    """Return a collection's model, or the built-in one, with all its corrections; and each category's group.

    Models are never stored, so none can keep the words of a document that was removed.
    """
    model, groups = (built_in_model(), {}) if source is None else _model_of_groups(workspace, source)
    documents, labels = [], []
    for other in workspace.collections():
        with other.reading():
            if other["kind"] == "categories" and other["source"] == source:
                renamed = _renamed(other, groups)
                for id, category in other.rows("SELECT id, corrected FROM answers WHERE corrected IS NOT NULL"):
                    if (label := renamed.get(category, category)) in model.categories:
                        documents.append(Stored(other, [id])[0])
                        labels.append(label)
    return model.corrected(documents, labels) if labels else model, groups


def _renamed(collection: Collection, groups: dict[str, int]) -> dict[str, str]:
    """The present title of each category whose group was renamed after the documents were categorised."""
    titles = {id: title for title, id in groups.items()}
    known = json.loads(collection["categories"])
    return {old: titles[id] for old, id in known.items() if titles.get(id, old) != old}


def _model_of_groups(workspace: Workspace, source: str) -> tuple[Model, dict[str, int]]:
    try:
        collection = workspace.open(source)
    except NotFoundError as error:
        raise ConflictError("source_gone") from error
    with collection, collection.reading():
        now, uses, titles = snapshot(collection), Counter[str](), {}
        if len(now.sizes) < 2:
            raise ConflictError("source_needs_groups")
        for group in shown_groups(collection).values():
            uses[group.title] += 1
            titles[group.id] = group.title if uses[group.title] == 1 else f"{group.title} ({uses[group.title]})"
        key = collection.folder, collection["revision"], tuple(titles.items())
        if key not in _last_trained:
            _last_trained.clear()
            taught = (now.groups != TRAY) & ~now.folded
            corpus = gather(Stored(collection, now.ids[taught].tolist()))
            _last_trained[key] = train_on(corpus, [titles[group] for group in now.groups[taught].tolist()])
        return _last_trained[key], {title: id for id, title in titles.items()}

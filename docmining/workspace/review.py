"""Learning the user's own scheme from their answers, in a collection of groups or in a categorised list."""

from collections.abc import Collection as Ids
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from docmining import pipeline
from docmining.errors import ConflictError, NotFoundError, UsageError
from docmining.language.normalise import tidy_title
from docmining.language.wordlists import as_term
from docmining.result import Result
from docmining.values.arrangement import ANSWERED, MOVED
from docmining.values.progress import no_progress
from docmining.workspace import categories, categorising, edits, grouping, schemes
from docmining.workspace.collection import Collection
from docmining.workspace.documents import Stored
from docmining.workspace.groups import every_group
from docmining.workspace.options import Options
from docmining.workspace.snapshot import TRAY, snapshot

_RECENT = 20  # answers that show how good the guesses have become
_GUESSES = 3  # each has a key of its own on the page


@dataclass(frozen=True)
class Question:
    document: int
    guesses: tuple[int, ...]  # among the choices, the likeliest first


@dataclass(frozen=True)
class Follower:
    document: int
    source: int  # among the choices, or TRAY
    target: int


@dataclass(frozen=True)
class Recent:
    right: int  # first guesses, among the latest answers
    asked: int
    answered: int  # all the documents that the user has placed


def choices(collection: Collection) -> dict[int, str]:
    """The titles of the groups and subgroups, or of a list's categories, by id."""
    if _is_list(collection):
        return {id: title for title, id in categories.offered(collection).items()}
    return {id: group.title for id, group in every_group(collection).items()}


def questions(collection: Collection, count: int = 1, skipped: Iterable[int] = ()) -> list[Question]:
    """The documents most worth an answer. In a list, those are among the unsure rows."""
    among = categorising.filtered(collection, unsure=True) if _is_list(collection) else None
    if among == [] or not collection.size():
        return []
    result, _ = _learner(collection)
    return [Question(id, _guesses(collection, id)) for id in result.questions(count, skip=skipped, among=among)]


def answer(collection: Collection, document: int, choice: int | None, title: str = "") -> int:
    """Put a document among one of the choices, or given None under a title, which may be new."""
    guesses = _guesses(collection, document)
    with collection.writing():
        if _is_list(collection):
            category = _category(collection, choice, title)
            edit = categorising.set_categories(collection, {document: category}, "answer")
            chosen = categories.offered(collection)[category]
        else:
            edit = edits.move(collection, [document], choice, title, "answer")
            now = snapshot(collection)
            [chosen] = now.groups[now.rows([document])].tolist()
        collection.run("UPDATE edits SET was_foreseen = ? WHERE id = ?", chosen in guesses[:1], edit)
    return edit


def recent(collection: Collection) -> Recent:
    """A document counts by its last answer, and not at all if that was taken back in the list."""
    query = """SELECT was_foreseen, max(id) FROM edits
        WHERE kind = 'answer' AND document NOT IN (SELECT id FROM answers WHERE corrected ISNULL)
        GROUP BY document ORDER BY 2 DESC LIMIT ?"""
    outcomes = collection.column(query, _RECENT)
    placed = categorising.tally(collection)[2] if _is_list(collection) else snapshot(collection).by_user.sum()
    return Recent(sum(outcomes), len(outcomes), int(placed))


def followers(collection: Collection) -> list[Follower]:
    """The documents that would follow what the user has placed. In a list, only unsure rows do."""

    def find() -> list[Follower]:
        result, choice_of = _learner(collection)
        targets = result.followers()
        if _is_list(collection):
            targets = {id: targets[id] for id in categorising.filtered(collection, unsure=True) if id in targets}
            return [Follower(id, TRAY, choice_of[target]) for id, target in targets.items() if target != TRAY]
        rows, places, groups = result.encoded.rows(targets).tolist(), result.arrangement.places, result.view.groups
        tops = {TRAY, *result.view.group_ids}
        moves = zip(targets.items(), rows, strict=True)
        return [Follower(id, int((groups if to in tops else places)[row]), to) for (id, to), row in moves]

    with collection.reading():
        version = collection["revision"], tuple(choices(collection).items())
        return collection.remember("followers", version, find) if recent(collection).answered else []


def follow(collection: Collection, except_ids: Ids[int] = ()) -> int:
    """Move the followers, as one edit. The exceptions stay where they are, as if the user had put them there."""
    followers(collection)  # worked out before other edits have to wait
    with collection.writing():
        moving = [one for one in followers(collection) if one.document not in except_ids]
        if not moving:
            raise ConflictError("nothing_follows")
        if _is_list(collection):
            titles = choices(collection)
            return categorising.set_categories(
                collection, {one.document: titles[one.target] for one in moving}, "follow"
            )
        now, new = edits.changed(collection, Result.followed)
        old, kept = now.arrangement, now.rows(list(except_ids))
        if len(kept):
            new = replace(new, nodes={**old.nodes, **new.nodes}).with_decided(kept, MOVED)
            new = new.with_places(kept, old.places[kept]).tidied()
        sources, targets = [one.source for one in moving], [one.target for one in moving]
        return edits.log(collection, "follow", now, new, sources, targets, len(moving))


def strays(collection: Collection) -> list[int]:
    """Documents that fit no group but belong together."""
    now = snapshot(collection)
    return now.result.leftovers() if now.is_grouped else []


def start(collection: Collection, names: Sequence[str] = (), from_folders: bool = False) -> int:
    """Start from the names of a filing scheme, or from the folders that the documents came in."""
    with collection.writing():
        folders = schemes.sorted_already(collection, snapshot(collection).ids.tolist()) if from_folders else {}
        if not folders and not any(map(tidy_title, names)):
            raise UsageError("no_subfolders" if from_folders else "name_needed")
        return schemes.start(collection, names, folders)


def _is_list(collection: Collection) -> bool:
    return collection["kind"] == "categories"


def _guesses(collection: Collection, document: int) -> tuple[int, ...]:
    """A list's row is offered the two that the list shows. Once the user has taught, the best learnt one leads."""
    result, choice_of = _learner(collection)
    guesses = [choice_of[group] for group in result.guesses(document, _GUESSES)]
    if _is_list(collection):
        [row], ids = categorising.verdicts(collection, [document]), categories.offered(collection)
        shown = [ids[title] for title in (row.category, row.runner_up) if title and row.confidence]
        guesses = [*(guesses[:1] if recent(collection).answered else ()), *shown, *guesses]
    return tuple(dict.fromkeys(guesses))[:_GUESSES]


def _category(collection: Collection, choice: int | None, title: str) -> str:
    titles = choices(collection)
    if choice is not None and choice not in titles:
        raise NotFoundError("group_gone")
    if choice is None and not (title := tidy_title(title)):
        raise UsageError("name_needed")
    return titles[choice] if choice else next((one for one in titles.values() if as_term(one) == as_term(title)), title)


def _learner(collection: Collection) -> tuple[Result, dict[int, int]]:
    """A Result that holds the user's answers, and the choice that each of its groups stands for."""
    with collection.reading():
        now, titles = snapshot(collection), choices(collection)
        if not _is_list(collection):
            return now.result, {id: id for id in titles}
        result = collection.remember(
            "learner", (now.revision, tuple(titles.items())), lambda: _of_list(collection, titles)
        )
        return result, dict(enumerate(titles, 1))


def _of_list(collection: Collection, titles: dict[int, str]) -> Result:
    """The rows that we are sure of make the groups, and the unsure ones wait in the tray."""
    ids = snapshot(collection).ids.tolist()
    encoded = collection.remember(
        "encoded", ids, lambda: grouping.encode(Stored(collection, ids), ids, Options(), no_progress)
    )
    known = categories.titles(collection)
    rows = collection.rows("SELECT corrected, iif(unsure, NULL, category) FROM answers ORDER BY id")
    result = pipeline.adopt(encoded, [known.get(own or guess) for own, guess in rows], list(titles.values()))
    answered = np.flatnonzero([own is not None for own, _ in rows])
    return Result(encoded, result.arrangement.with_decided(answered, ANSWERED))

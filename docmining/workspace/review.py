"""Learning the user's own scheme from their answers, in a collection of groups or in a categorised list."""

import zlib
from collections.abc import Collection as Ids
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from docmining.errors import ConflictError, NotFoundError, UsageError
from docmining.language.normalise import tidy_title
from docmining.language.wordlists import as_term
from docmining.result import Result
from docmining.values.arrangement import ANSWERED, MOVED, UNGROUPED, Flow
from docmining.workspace import categorising
from docmining.workspace.database.collection import Collection, id_list
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.editing import edits
from docmining.workspace.queries.group_lists import every_group

_RECENT = 20  # answers that show how good the guesses have become
_GUESSES = 3  # each has a key of its own on the page


@dataclass(frozen=True)
class Question:
    document: int
    guesses: tuple[int, ...]  # among the choices, the likeliest first


@dataclass(frozen=True)
class Follower:
    document: int
    source: int  # among the choices, or UNGROUPED
    target: int


@dataclass(frozen=True)
class Recent:
    right: int  # first guesses, among the latest answers
    asked: int
    answered: int  # all the documents that the user has placed


def choices(collection: Collection) -> dict[int, str]:
    """The titles of the groups and subgroups, or of a list's categories, by id."""
    if _is_list(collection):
        return {id: title for title, id in categorising.offered(collection).items()}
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
            edit = categorising.set_categories(collection, {document: category}, "answer", ANSWERED)
            chosen = categorising.offered(collection)[category]
        else:
            edit = edits.move(collection, [document], choice, title, "answer")
            now = snapshot(collection)
            [chosen] = now.groups[now.rows([document])].tolist()
        collection.run("UPDATE edits SET was_foreseen = ? WHERE id = ?", chosen in guesses[:1], edit)
    return edit


def recent(collection: Collection) -> Recent:
    """A document counts by its last answer, and not at all if that was taken back in the list."""
    query = """SELECT was_foreseen, max(id) FROM edits
        WHERE kind = 'answer' AND document IN (SELECT id FROM placements WHERE decided)
        GROUP BY document ORDER BY 2 DESC LIMIT ?"""
    outcomes = collection.column(query, _RECENT)
    return Recent(sum(outcomes), len(outcomes), int(snapshot(collection).by_user.sum()))


def flows(collection: Collection) -> dict[str, Flow]:
    """What would follow the user's decisions, between choices. A flow's key changes whenever its documents do."""
    with collection.reading():
        if not collection.value("SELECT 1 FROM placements WHERE decided OR place != found"):
            return {}
        result, choice_of = _learner(collection)
    found = (replace(flow, source=choice_of[flow.source], target=choice_of[flow.target]) for flow in result.flows())
    return {f"{flow.source}_{flow.target}_{zlib.crc32(id_list(flow.documents).encode()):x}": flow for flow in found}


def followers(collection: Collection) -> list[Follower]:
    return [Follower(id, flow.source, flow.target) for flow in flows(collection).values() for id in flow.documents]


def follow(collection: Collection, except_ids: Ids[int] = (), keys: Ids[str] | None = None) -> int:
    """Accept these flows, or all, as one edit. The exceptions stay, as if the user had put them where they are."""
    flows(collection)  # worked out before other edits have to wait
    with collection.writing():
        offered = flows(collection)
        if not offered.keys() >= set(keys or ()):
            raise ConflictError("preview_outdated")
        accepted = [flow for key, flow in offered.items() if keys is None or key in keys]
        moving = {id: flow.target for flow in accepted for id in flow.documents if id not in except_ids}
        if not moving:
            raise UsageError("nothing_selected") if offered and not accepted else ConflictError("nothing_follows")
        if _is_list(collection):
            titles = choices(collection)
            return categorising.set_categories(collection, {id: titles.get(moving[id]) for id in moving}, "follow", 0)
        now, new = edits.changed(collection, lambda result: result.followed(moving))
        new = new.with_decided(now.rows(list(except_ids)), MOVED)
        sources, targets = [flow.source for flow in accepted], [flow.target for flow in accepted]
        return edits.log(collection, "follow", now, new, sources, targets, len(moving))


def strays(collection: Collection) -> list[int]:
    """Documents that fit no group but belong together."""
    now = snapshot(collection)
    return now.result.leftovers() if now.is_grouped else []


def start(collection: Collection, names: Sequence[str] = (), from_folders: bool = False) -> int:
    """Start from the names of a filing scheme, or from the folders that the documents came in."""
    with collection.writing():
        folders = edits.sorted_already(collection, snapshot(collection).ids.tolist()) if from_folders else {}
        if not folders and not any(map(tidy_title, names)):
            raise UsageError("no_subfolders" if from_folders else "name_needed")
        return edits.start_from_scheme(collection, names, folders)


def _is_list(collection: Collection) -> bool:
    return collection["kind"] == "categories"


def _guesses(collection: Collection, document: int) -> tuple[int, ...]:
    """A list's row is offered the two that the list shows. Once the user has taught, the best learnt one leads."""
    result, choice_of = _learner(collection)
    guesses = [choice_of[group] for group in result.guesses(document, _GUESSES)]
    if _is_list(collection):
        [row], ids = categorising.verdicts(collection, [document]), categorising.offered(collection)
        shown = [ids[title] for title in (row.category, row.runner_up) if title and row.confidence]
        guesses = [*(guesses[:1] if result.arrangement.by_user.any() else ()), *shown, *guesses]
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
    if _is_list(collection):
        return categorising.as_result(collection)
    result = snapshot(collection).result
    return result, {id: id for id in (UNGROUPED, *result.arrangement.nodes)}

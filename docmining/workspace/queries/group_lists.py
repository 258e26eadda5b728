"""What the pages show of groups."""

from dataclasses import dataclass

from docmining.messages import Message
from docmining.storage import from_json
from docmining.values.arrangement import UNGROUPED
from docmining.values.results import Choice, Group, Tree
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.jobs import Options
from docmining.workspace.database.snapshot import snapshot

_STEPS = 8  # asking for fewer or more groups changes their number by an eighth


@dataclass(frozen=True)
class LastRun:
    options: Options
    notes: tuple[Message, ...]
    choice: Choice | None
    has_tree: bool


def current_run(collection: Collection) -> LastRun:
    run = snapshot(collection).arrangement.run
    options = collection.value("SELECT options FROM runs WHERE id = (SELECT run FROM collection)")
    return LastRun(from_json(options or "{}", Options), run.notes, run.choice, run.merges is not None)


def shown_groups(collection: Collection) -> dict[int, Group]:
    """The groups at the top level by id, largest first."""
    now = snapshot(collection)
    return {group.id: group for group in now.result.groups} if now.is_grouped else {}


def every_group(collection: Collection) -> dict[int, Group]:
    """Each group, followed by its subgroups."""
    return {one.id: one for group in shown_groups(collection).values() for one in (group, *group.subgroups)}


def parents(collection: Collection) -> dict[int, int]:
    return {id: node.parent for id, node in snapshot(collection).arrangement.nodes.items() if node.parent}


def size_of(collection: Collection, group: int) -> int:
    return len(snapshot(collection).members(group))


def present_titles(collection: Collection, past: list[int]) -> dict[int, str]:
    """The titles of the groups, and for `past` ids the title of the group that now holds most of their documents."""
    with collection.reading():
        now = snapshot(collection)
        titles = {id: now.arrangement.nodes[id].shown for id in now.sizes}
        heirs = collection.mapping("SELECT id, heir FROM nodes WHERE heir NOTNULL") | parents(collection)
    for id in past:
        holder, unvisited = id, dict(heirs)
        while holder in unvisited:
            holder = unvisited.pop(holder)
        if holder in titles:
            titles[id] = titles[holder]
    return titles


def fewer_and_more(collection: Collection) -> tuple[int | None, int | None]:
    """The numbers of groups to ask for next, or None where there is no such number."""
    now = snapshot(collection)
    shown, step = len(now.sizes), max(len(now.sizes) // _STEPS, 1)
    fewer = max(shown - step, now.arrangement.fewest_groups())
    more = min(shown + step, int((now.originals < 0).sum()))
    can_divide = len(now.arrangement.held_groups()) < shown or (now.groups == UNGROUPED).any()
    return fewer if fewer < shown else None, more if more > shown and can_divide else None


def tree(collection: Collection) -> Tree | None:
    now = snapshot(collection)
    return now.result.tree if now.is_grouped else None

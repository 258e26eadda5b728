"""The rows of groups and runs."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from docmining.messages import Message
from docmining.reports.figures.drawing import COLOURS
from docmining.titles.groups import Naming
from docmining.values.results import Choice, Group
from docmining.workspace import history
from docmining.workspace.collection import Collection
from docmining.workspace.database import AMONG, id_list, to_array, to_json
from docmining.workspace.options import Options
from docmining.workspace.snapshot import snapshot


@dataclass(frozen=True)
class Run:
    options: Options
    notes: tuple[Message, ...] = ()
    choice: Choice | None = None
    has_tree: bool = False


def current_run(collection: Collection) -> Run:
    query = "SELECT options, notes, choice, merges IS NOT NULL FROM runs WHERE id = (SELECT run FROM collection)"
    for options, notes, choice, has_tree in collection.rows(query):
        if choice:
            k, scores, next_best = json.loads(choice)
            choice = Choice(k, dict(scores), tuple(next_best))
        return Run(Options(**json.loads(options)), tuple(Message(*n) for n in json.loads(notes)), choice, has_tree)
    return Run(Options())


def merges(collection: Collection) -> np.ndarray | None:
    stored = collection.value("SELECT merges FROM runs WHERE id = (SELECT run FROM collection)")
    return to_array(stored) if stored else None


def shown_groups(collection: Collection) -> dict[int, Group]:
    """The groups that have documents, by id, largest first."""
    sizes = snapshot(collection).sizes
    rows = {row["id"]: row for row in collection.rows(f"SELECT * FROM groups WHERE id {AMONG}", id_list(sizes))}
    groups = {}
    for id, size in sizes.items():
        row = rows[id]
        title = row["own_title"] or row["title"] or f"#{id}"
        others = dict.fromkeys(other for other in (row["title"], *json.loads(row["alternatives"])) if other != title)
        groups[id] = Group(id, title, tuple(json.loads(row["terms"])), size, tuple(filter(None, others)))
    return groups


def fewer_and_more(collection: Collection) -> tuple[int | None, int | None]:
    """The numbers of groups to ask for next, or None where there is no such number."""
    now, latest = snapshot(collection), history.edits(collection, 1)
    shown = asked = len(now.sizes)
    if latest and latest[0].kind == "regroup":  # the user's own groups were kept, so more or fewer may be shown
        asked = current_run(collection).options.k or shown
    step = max(shown // 8, 1)
    fewer, more = min(shown, asked) - step, min(max(shown, asked) + step, int((now.originals < 0).sum()))
    return fewer if fewer > 0 else None, more if more > shown else None


def named_by_user(collection: Collection) -> set[int]:
    return set(collection.column("SELECT id FROM groups WHERE own_title IS NOT NULL"))


def new_group_ids(collection: Collection, count: int, beside: Iterable[int]) -> list[int]:
    """Ids are never used twice. An id decides the colour, so these skip to colours that the groups `beside` lack."""
    last = collection.value("SELECT coalesce(max(id), 0) FROM groups")
    uses = Counter((id - 1) % COLOURS for id in beside)
    ids = []
    for _ in range(count):
        colour = min(range(COLOURS), key=uses.__getitem__)
        uses[colour] += 1
        last += (colour - last) % COLOURS + 1
        ids.append(last)
    return ids


def store_namings(collection: Collection, ids: Sequence[int], namings: Sequence[Naming | Group]) -> None:
    """Create the groups, or renew the titles that we propose. A user's own title stays."""
    collection.db.executemany(
        "INSERT INTO groups (id, title, terms, alternatives) VALUES (?1, ?2, ?3, ?4)"
        " ON CONFLICT (id) DO UPDATE SET title = ?2, terms = ?3, alternatives = ?4",
        [(id, n.title, to_json(n.terms), to_json(n.alternatives)) for id, n in zip(ids, namings, strict=True)],
    )

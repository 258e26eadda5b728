"""A line about each collection, for lists."""

from dataclasses import dataclass

from docmining.errors import DocminingError
from docmining.messages import Message
from docmining.workspace import jobs
from docmining.workspace.store import Workspace

_GROUPS = "SELECT count(*) FROM nodes WHERE node NOTNULL AND NOT is_dormant AND json_extract(node, '$.parent') ISNULL"


@dataclass(frozen=True)
class Summary:
    id: str
    name: str = ""
    kind: str = "groups"
    created: float = 0
    documents: int = 0
    groups: int = 0
    state: str = "ready"  # or working, stopped (a job waits for the user), or unreadable
    error: Message | None = None  # why it is unreadable


def summaries(workspace: Workspace) -> list[Summary]:
    """The newest first. A collection that cannot be opened is listed too, so that it never just vanishes."""
    return sorted((summary(workspace, id) for id in workspace.ids()), key=lambda one: -one.created)


def users_of(workspace: Workspace, id: str) -> list[Summary]:
    """The lists whose categories are this collection's groups."""
    return [summary(workspace, other.id) for other in workspace.lists(id)]


def summary(workspace: Workspace, id: str) -> Summary:
    try:
        collection = workspace.open(id)
    except DocminingError as error:
        return Summary(id, state="unreadable", error=error.message)
    with collection, collection.reading():
        unfinished = jobs.unfinished(collection)
        return Summary(
            *(id, collection["name"], collection["kind"], collection["created"], collection.size()),
            groups=collection.value(_GROUPS),
            state="working" if any(job.is_active for job in unfinished) else "stopped" if unfinished else "ready",
        )

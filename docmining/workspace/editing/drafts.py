"""The scheme that a language model has drafted for a collection, until the user accepts or discards it.

A draft is kept in memory only. So no key is ever stored, and a restart sends nothing that the user did not ask for.
"""

import threading
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from docmining.assistant.chat import Assistant
from docmining.errors import ConflictError, DocminingError
from docmining.messages import Message
from docmining.result import Result
from docmining.values.arrangement import Advice
from docmining.values.progress import Report
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.editing import edits


@dataclass(eq=False)
class Draft:
    documents: np.ndarray  # the ids that the collection had
    advice: Advice | None = None
    error: Message | None = None
    progress: Report = field(default=Report("asking"))
    address: str = ""  # of the server that was asked, so that a failure costs no typing
    model: str = ""

    @property
    def is_running(self) -> bool:
        return not self.advice and not self.error


_drafts: dict[Path, Draft] = {}


def current(collection: Collection) -> Draft | None:
    """A draft lapses when documents come or go, since it may quote one that is erased."""
    draft = _drafts.get(collection.folder)
    if draft and not np.array_equal(draft.documents, snapshot(collection).ids):
        discard(collection)
    return _drafts.get(collection.folder)


def prompt(collection: Collection, wish: str) -> str:
    return snapshot(collection).result.prompt(wish)


def paste(collection: Collection, reply: str) -> None:
    now = snapshot(collection)
    _drafts[collection.folder] = Draft(now.ids, now.result.advice_in(reply))


def send(collection: Collection, assistant: Assistant, wish: str, second_round: bool) -> None:
    """Ask a server, in a thread that stops once the draft is discarded or replaced."""
    now, folder = snapshot(collection), collection.folder
    result = now.result
    draft = _drafts[folder] = Draft(now.ids, address=assistant.address, model=assistant.model)

    def report(stage: str, done: int, total: int) -> None:
        draft.progress = Report(stage, done, total)
        if _drafts.get(folder) is not draft or not folder.exists():
            raise ConflictError("advice_gone")

    def ask() -> None:
        try:
            draft.advice = result.advice_from(assistant, wish, second_round, report)
        except DocminingError as error:
            draft.error = error.message
        finally:
            if draft.is_running:
                draft.error = Message("server_fault")

    threading.Thread(target=ask, daemon=True).start()


def preview(collection: Collection) -> Result:
    """The groups as `accept` would leave them."""
    draft = current(collection)
    if not draft or not (advice := draft.advice):
        raise ConflictError("advice_gone")
    now = snapshot(collection)
    return collection.remember("draft", (now.revision, draft), lambda: now.result.advised(advice))


def examples(collection: Collection, count: int) -> dict[int, list[int]]:
    """The most typical documents of each group in the preview."""
    after = preview(collection)
    rows = np.argsort(-after.view.fits, kind="stable")
    rows = rows[~after.view.is_folded[rows]]
    return {id: after.encoded.ids[rows[after.view.groups[rows] == id][:count]].tolist() for id in after.view.group_ids}


def accept(collection: Collection) -> int:
    with collection.writing():
        now, new = edits.changed(collection, lambda _: preview(collection))
        moved = np.count_nonzero(new.places != now.arrangement.places)
        edit = edits.log(collection, "advice", now, new, now.groups, new.children(None), int(moved))
    discard(collection)
    return edit


def discard(collection: Collection) -> None:
    _drafts.pop(collection.folder, None)

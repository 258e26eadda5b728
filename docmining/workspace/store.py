"""The data folder: the access token, a folder for each collection, and a line about each for lists."""

import os
import re
import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from docmining.errors import ConflictError, DocminingError, NotFoundError
from docmining.files import explaining, writing
from docmining.language.normalise import tidy_title
from docmining.messages import Message
from docmining.workspace.database import jobs
from docmining.workspace.database.collection import BULK, MAIN, Collection, create_databases, explain
from docmining.workspace.upgrading import upgrade

_ID = re.compile("[0-9a-f]{10}")
_TRIES, _PAUSE_SECONDS = 50, 0.1  # for files that are held open

_GROUPS = "SELECT count(*) FROM nodes WHERE node NOTNULL AND NOT is_dormant AND json_extract(node, '$.parent') ISNULL"


class Workspace:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).resolve()
        self._collections = self.folder / "collections"
        self._scratch = self.folder / "scratch"
        self._not_upgraded: dict[str, Exception] = {}
        self._purposes: dict[str, tuple[str, str | None]] = {}  # each collection's kind and source, which never change

    @contextmanager
    def held(self) -> Iterator[None]:
        """Make the folder ready for one server, and keep any other out."""
        with explaining(self.folder):
            if self.folder.is_dir() and any(self.folder.iterdir()) and not self._collections.is_dir():
                raise DocminingError("data_folder_taken", folder=str(self.folder))
            for folder in self.folder, self._collections:
                folder.mkdir(0o700, parents=True, exist_ok=True)
                folder.chmod(0o700)
            (self.folder / "lock").touch(0o600)
        # SQLite's lock works on every system, and ends with the process however that ends.
        with closing(
            sqlite3.connect(self.folder / "lock", timeout=0, isolation_level=None, check_same_thread=False)
        ) as lock:
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                raise DocminingError("already_running", folder=str(self.folder)) from error
            shutil.rmtree(self._scratch, ignore_errors=True)
            self._scratch.mkdir(0o700, exist_ok=True)
            self._not_upgraded = {}
            for id in self.ids():
                try:
                    upgrade(self._collections / id, self.scratch())
                except Exception as error:  # it is listed with the cause, and the others still open
                    self._not_upgraded[id] = error
            yield

    def token(self) -> str:
        path = self.folder / "token"
        if not path.exists() or not path.read_bytes().strip():
            with writing(path) as stream:
                stream.write(secrets.token_hex(24).encode())
        path.chmod(0o600)
        return path.read_text("utf-8-sig").strip()

    def scratch(self) -> Path:
        """Return an unused path for something in transit. What a crash leaves there goes at the next start."""
        return self._scratch / secrets.token_hex(8)

    def ids(self) -> list[str]:
        return [folder.name for folder in self._collections.iterdir() if _ID.fullmatch(folder.name)]

    def lists(self, source: str | None) -> Iterator[Collection]:
        """Open in turn the lists whose categories are a collection's groups, or with None the built-in sections."""
        wanted = "categories", source
        for id in self.ids():
            if self._purposes.get(id, wanted) != wanted:
                continue
            try:
                collection = self.open(id)
            except DocminingError:
                continue
            with collection:
                self._purposes[id] = collection["kind"], collection["source"]
                if self._purposes[id] == wanted:
                    yield collection

    def open(self, id: str) -> Collection:
        folder = self._collections / id
        if not _ID.fullmatch(id) or not folder.exists():
            raise NotFoundError("collection_gone")
        try:
            return Collection(folder)
        except (sqlite3.DatabaseError, ConflictError) as error:
            message = _why_unreadable(folder, self._not_upgraded.get(id, error))
            raise ConflictError(message.code, **message.params) from error

    def create(self, name: str = "", kind: str = "groups", source: str | None = None) -> Collection:
        draft = self.scratch()
        (draft / "files").mkdir(parents=True)
        create_databases(draft)
        with Collection(draft) as new:
            values = kind, tidy_title(name), time.time(), source
            new.run("INSERT INTO collection (kind, name, created, source) VALUES (?, ?, ?, ?)", *values)
        return Collection(draft.rename(self._collections / secrets.token_hex(5)))

    def delete(self, id: str) -> None:
        """Windows refuses to move or delete a file while another request, or a virus scanner, has it open."""
        if id not in self.ids():
            raise NotFoundError("collection_gone")
        folder, bin = self._collections / id, self.scratch()
        for _ in range(_TRIES):
            with suppress(PermissionError):
                shutil.rmtree(bin if bin.exists() else folder.rename(bin))
                return
            time.sleep(_PAUSE_SECONDS)
        raise ConflictError("files_in_use")


def _why_unreadable(folder: Path, error: Exception) -> Message:
    """Only what SQLite calls damage is damage. A full disk also keeps it from opening a healthy file."""
    name = getattr(error, "sqlite_errorname", "")
    is_missing = name == "SQLITE_CANTOPEN" and not all((folder / f).exists() for f in (MAIN, BULK))
    if is_missing or name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return Message("collection_damaged", {"folder": str(folder)})
    return explain(error) or Message("job_fault", {"cause": type(error).__name__})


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

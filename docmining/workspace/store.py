"""The data folder: the access token, and a folder for each collection."""

import os
import re
import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from docmining.errors import DocminingError
from docmining.files import explaining, writing
from docmining.workspace.collection import DATABASE, Collection, tidy_title
from docmining.workspace.database import ConflictError, NotFoundError, connect

_ID = re.compile("[0-9a-f]{10}")


class Workspace:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).resolve()
        self._collections = self.folder / "collections"
        self._scratch = self.folder / "scratch"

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
            self._migrate()
            yield

    def _migrate(self) -> None:
        """Opening a collection migrates it, which must not be left to requests that run side by side."""
        for _ in self.collections():
            pass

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

    def collections(self) -> Iterator[Collection]:
        """Open in turn each collection that can be opened."""
        for id in self.ids():
            try:
                collection = self.open(id)
            except DocminingError:
                continue
            with collection:
                yield collection

    def open(self, id: str) -> Collection:
        folder = self._collections / id
        try:
            if _ID.fullmatch(id):
                return Collection(folder)
        except sqlite3.DatabaseError as error:
            if folder.exists():
                raise ConflictError("collection_damaged", folder=str(folder)) from error
        raise NotFoundError("collection_gone")

    def create(self, name: str = "", kind: str = "groups", source: str | None = None) -> Collection:
        draft = self.scratch()
        (draft / "files").mkdir(parents=True)
        with closing(connect(draft / DATABASE, create=True)) as db:
            values = kind, tidy_title(name), time.time(), source
            db.execute("INSERT INTO collection (kind, name, created, source) VALUES (?, ?, ?, ?)", values)
        return Collection(draft.rename(self._collections / secrets.token_hex(5)))

    def delete(self, id: str) -> None:
        if id not in self.ids():
            raise NotFoundError("collection_gone")
        for _ in range(50):
            with suppress(PermissionError):  # Windows refuses while another request has a file open
                shutil.rmtree((self._collections / id).rename(self.scratch()))
                return
            time.sleep(0.1)
        raise ConflictError("collection_in_use")

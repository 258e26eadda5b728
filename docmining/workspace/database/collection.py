"""An open collection: its folder, its two SQLite databases and its transactions."""

import io
import sqlite3
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote

import numpy as np

from docmining.errors import ConflictError, DocminingError, UsageError
from docmining.language.normalise import tidy_title
from docmining.messages import Message
from docmining.storage import to_json

MAIN, BULK = "collection.sqlite", "texts.sqlite"
VERSION = 3
BUSY_SECONDS = 60
# For `id IN …` with any number of ids, which are passed as one JSON parameter.
AMONG = "IN (SELECT value FROM json_each(?))"

Value = TypeVar("Value")

_MOST_REMEMBERED = 24
_BRIEF_MILLISECONDS = 20

_remembered: OrderedDict[tuple[Path, str], tuple[object, Any]] = OrderedDict()
_remembering = threading.Lock()


def open_file(path: Path, mode: str = "rw") -> sqlite3.Connection:
    """By default the file must exist, since a deleted collection must not come back."""
    db = sqlite3.connect(_address(path, mode), timeout=BUSY_SECONDS, isolation_level=None, uri=True)
    db.row_factory = sqlite3.Row
    return db


def connect(folder: Path) -> sqlite3.Connection:
    db = open_file(folder / MAIN)
    try:
        if (version := version_of(db)) != VERSION:
            raise ConflictError("collection_too_new" if version > VERSION else "collection_not_upgraded")
        attach_texts(db, folder)
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
    except BaseException:
        db.close()
        raise
    return db


def attach_texts(db: sqlite3.Connection, folder: Path, mode: str = "rw") -> None:
    db.execute("ATTACH ? AS bulk", [_address(folder / BULK, mode)])


def create_databases(folder: Path) -> None:
    schema = (files("docmining.workspace.database") / "schema.sql").read_text("utf-8")
    with closing(open_file(folder / MAIN, "rwc")) as db:
        attach_texts(db, folder, "rwc")
        db.execute("PRAGMA bulk.page_size = 32768")  # texts are stored in a third of the time that the usual size takes
        db.execute("PRAGMA journal_mode = WAL")  # so that reading never waits for writing
        db.executescript(f"BEGIN; {schema}; PRAGMA user_version = {VERSION}; COMMIT")


def version_of(db: sqlite3.Connection) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]


def _address(path: Path, mode: str) -> str:
    return f"file:{quote(str(path))}?mode={mode}"


def id_list(ids: Iterable[int] | np.ndarray) -> str:
    """The parameter for AMONG."""
    return to_json(ids if isinstance(ids, np.ndarray) else list(ids))


def from_array(array: np.ndarray) -> bytes:
    stream = io.BytesIO()
    np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


def to_array(data: bytes) -> np.ndarray:
    return np.load(io.BytesIO(data), allow_pickle=False)


def explain(error: Exception) -> Message | None:
    """The message for a failure that users can act on, or None for a fault of ours."""
    if isinstance(error, DocminingError):
        return error.message
    if isinstance(error, MemoryError):
        return Message("job_out_of_memory")
    if isinstance(error, OSError) and error.strerror:
        return Message("data_folder_failed", {"cause": error.strerror})
    name = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
    if name.startswith("SQLITE_BUSY"):
        return Message("collection_in_use")
    if name != "SQLITE_ERROR" and not name.startswith("SQLITE_CONSTRAINT"):
        return Message("data_folder_failed", {"cause": str(error)})
    return None


class Collection:
    """For one thread, and for one request or job."""

    def __init__(self, folder: Path) -> None:
        self.id = folder.name
        self.folder = folder
        self.files = folder / "files"
        self.db = connect(folder)
        self._changes_at_start = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.db.close()

    def __getitem__(self, column: str) -> Any:
        """A column of the `collection` table, or an expression over its columns."""
        return self.value(f"SELECT {column} FROM collection")

    def value(self, query: str, *parameters: object) -> Any:
        row = self.db.execute(query, parameters).fetchone()
        return None if row is None else row[0]

    def rows(self, query: str, *parameters: object) -> list[sqlite3.Row]:
        return self.db.execute(query, parameters).fetchall()

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.db.execute(query, parameters)]

    def mapping(self, query: str, *parameters: object) -> dict[Any, Any]:
        """The second column by the first."""
        return dict(map(tuple, self.db.execute(query, parameters)))

    def run(self, statement: str, *parameters: object) -> int:
        """Return the id of the row that was last inserted."""
        return self.db.execute(statement, parameters).lastrowid or 0

    def reading(self) -> AbstractContextManager[None]:
        """See one state throughout, whatever others commit meanwhile."""
        return self._transaction("SELECT 1 FROM collection UNION ALL SELECT 1 FROM texts WHERE id = 0")

    def writing(self) -> AbstractContextManager[None]:
        """Change all or nothing, anywhere but in the texts. Writers take turns, so what is read inside stays true."""
        return self._transaction("DELETE FROM collection WHERE 0")

    def writing_texts(self) -> AbstractContextManager[None]:
        return self._transaction("DELETE FROM unindexed WHERE 0")

    @contextmanager
    def _transaction(self, first: str) -> Iterator[None]:
        """The `first` statement takes the locks. BEGIN IMMEDIATE would take those of both databases."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN")
        with self.db:
            self.rows(first)
            self._changes_at_start = self.db.total_changes
            yield

    def purge(self, database: str) -> None:
        """Rewrite `main` or `bulk`, since deleting leaves copies behind in a file's free space and in its log."""
        self.run(f"VACUUM {database}")
        # Emptying the log keeps writers out while it waits for readers, so it is tried often and briefly.
        self.run(f"PRAGMA busy_timeout = {_BRIEF_MILLISECONDS}")
        deadline = time.monotonic() + BUSY_SECONDS
        try:
            while self.value(f"PRAGMA {database}.wal_checkpoint(TRUNCATE)"):
                if time.monotonic() > deadline:
                    raise ConflictError("collection_in_use")
                time.sleep(_BRIEF_MILLISECONDS / 1000)
        finally:
            self.run(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def touch(self, contents: bool = False) -> None:
        """Mark what was remembered of the groups, or of the contents too, as out of date."""
        self.run("UPDATE collection SET revision = revision + 1, contents = contents + ?", contents)

    def remember(self, name: str, version: object, compute: Callable[[], Value]) -> Value:
        """Return a value that this process keeps between requests until `version` changes."""
        key = self.folder, name
        with _remembering:
            if key in _remembered and _remembered[key][0] == version:
                _remembered.move_to_end(key)
                return _remembered[key][1]
        value = compute()
        if not self.db.in_transaction or self.db.total_changes == self._changes_at_start:  # or it may be rolled back
            with _remembering:
                _remembered[key] = version, value
                _remembered.move_to_end(key)
                if len(_remembered) > _MOST_REMEMBERED:
                    _remembered.popitem(last=False)
        return value

    def size(self) -> int:
        return self.value("SELECT count(*) FROM placements")

    def rename(self, name: str) -> None:
        if not (name := tidy_title(name)):
            raise UsageError("name_needed")
        self.run("UPDATE collection SET name = ?", name)

"""Opening a collection's databases, and passing ids and arrays to them."""

import io
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import numpy as np

from docmining.errors import ConflictError, DocminingError
from docmining.messages import Message
from docmining.storage import to_json

MAIN, BULK = "collection.sqlite", "texts.sqlite"
VERSION = 3
BUSY_SECONDS = 60
# For `id IN …` with any number of ids, which are passed as one JSON parameter.
AMONG = "IN (SELECT value FROM json_each(?))"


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


def create(folder: Path) -> None:
    schema = (files("docmining.workspace") / "schema.sql").read_text("utf-8")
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

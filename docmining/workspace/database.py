"""Opening a collection's database, bringing its schema up to date, and the forms in which values are stored."""

import io
import json
import sqlite3
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from docmining.errors import DocminingError
from docmining.messages import Message

BUSY_SECONDS = 60
# For `id IN …` with any number of ids, which are passed as one JSON parameter.
AMONG = "IN (SELECT value FROM json_each(?))"


class NotFoundError(DocminingError):
    """The collection, group, document, job or edit is not there, or no longer."""


class ConflictError(DocminingError):
    """The request does not suit the collection as it is now."""


def connect(path: Path, create: bool = False) -> sqlite3.Connection:
    address = f"file:{quote(str(path))}?mode={'rwc' if create else 'rw'}"  # a deleted collection must not come back
    db = sqlite3.connect(address, timeout=BUSY_SECONDS, isolation_level=None, uri=True)
    try:
        db.row_factory = sqlite3.Row
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        if create:
            db.execute("PRAGMA journal_mode = WAL")  # so that reading never waits for writing
        _migrate(db)
    except BaseException:
        db.close()
        raise
    return db


@cache
def migrations() -> list[str]:
    """The scripts in order. A database's version is the number of them that it has been through."""
    scripts = sorted((files("docmining.workspace") / "migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text("utf-8") for script in scripts]


def _migrate(db: sqlite3.Connection) -> None:
    [version] = db.execute("PRAGMA user_version").fetchone()
    if version > len(migrations()):
        raise ConflictError("collection_too_new")
    for number, script in enumerate(migrations()[version:], version + 1):
        db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def id_list(ids: Iterable[int] | np.ndarray) -> str:
    """The parameter for AMONG."""
    return json.dumps(ids.tolist() if isinstance(ids, np.ndarray) else list(ids))


def from_message(message: Message) -> list[Any]:
    return [message.code, dict(message.params)]


def from_array(array: np.ndarray) -> bytes:
    stream = io.BytesIO()
    np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


def to_array(data: bytes) -> np.ndarray:
    return np.load(io.BytesIO(data), allow_pickle=False)

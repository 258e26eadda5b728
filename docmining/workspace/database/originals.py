"""The files folder: uploads as they came, the fitted result, and the pages of scans that are half read."""

import hashlib
import os
import secrets
from collections import defaultdict
from collections.abc import Collection as Names
from contextlib import suppress
from pathlib import Path

from docmining.errors import UnreadableError
from docmining.reading import original
from docmining.reading.formats import MAIL, guarded
from docmining.reading.items import suffix_of
from docmining.storage import from_json, to_json
from docmining.values.documents import Origin
from docmining.workspace.database.collection import AMONG, Collection

JOURNAL = "pages-"  # before a scan's id

_NEEDED = f"""SELECT file FROM documents UNION SELECT file FROM skipped UNION SELECT encoded FROM collection
    UNION SELECT cast(id AS TEXT) FROM inputs UNION SELECT '{JOURNAL}' || id FROM documents WHERE is_unfinished"""


def origin_of(collection: Collection, file: str | None, members: str | None) -> Origin | None:
    return Origin(str(collection.files / file), tuple(from_json(members, list))) if file and members else None


def columns_of(origin: Origin | None) -> tuple[str | None, str | None]:
    """The `file` and `members` that stand for an origin."""
    return (os.path.basename(origin.path), to_json(origin.members)) if origin else (None, None)


def content(origin: Origin) -> bytes:
    with original(origin) as stream:
        return stream.read()


def checksum(origin: Origin | None) -> str | None:
    """As a Document has it. None if the file cannot be opened."""
    if origin:
        with suppress(UnreadableError, FileNotFoundError), original(origin) as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
    return None


def new_path(collection: Collection) -> Path:
    return collection.files / secrets.token_hex(8)


def unpack(collection: Collection, table: str, ids: list[int]) -> None:
    """Give these documents or skipped items, where they lie inside an archive, files of their own."""
    query = f"SELECT id, file, members FROM {table} WHERE id {AMONG} AND members != '[]'"
    unpacked: list[tuple[str | None, int]] = []
    for id, file, members in collection.rows(query, to_json(ids)):
        origin, path = origin_of(collection, file, members), new_path(collection)
        assert origin is not None
        try:
            path.write_bytes(content(origin))
            unpacked.append((path.name, id))
        except UnreadableError:  # that is why it was skipped
            unpacked.append((None, id))
    with collection.writing():
        collection.db.executemany(f"UPDATE {table} SET file = ?, members = '[]' WHERE id = ?", unpacked)


def release(collection: Collection, files: list[str], leaving: list[int]) -> None:
    """Let nothing depend on the archives and tables that hold the `leaving` documents, so that they can be deleted."""
    shared = f"file {AMONG} AND id NOT {AMONG}"
    for table, but in ("documents", leaving), ("skipped", []):
        ids = collection.column(f"SELECT id FROM {table} WHERE {shared}", to_json(files), to_json(but))
        unpack(collection, table, ids)
    collection.run(f"UPDATE documents SET file = NULL WHERE file {AMONG} AND members IS NULL", to_json(files))
    collection.run(f"UPDATE skipped SET file = NULL WHERE file {AMONG}", to_json(files))
    collection.touch(contents=True)  # a row's details say which file its table is in


def let_go(collection: Collection, leaving: list[int]) -> None:
    """Let nothing that stays depend on a file that has one of these documents in it."""
    holders = _holders(collection, leaving)
    files = collection.column(f"SELECT file FROM documents WHERE id {AMONG}", to_json(leaving))
    files += [collection.value(f"SELECT file FROM {table} WHERE id = ?", id) for table, id in holders]
    release(collection, list(filter(None, files)), leaving)
    for table, id in holders:
        _empty_out(collection, table, id)


def _holders(collection: Collection, leaving: list[int]) -> list[tuple[str, int]]:
    """The table and the id of each item that stays and has a `leaving` document inside it, as an e-mail has.

    They are found by name, since the two may have been given files of their own by now. Of namesakes it is the last
    that had come by the document's own job, which is a later one for a scan that waited for recognition.
    """
    namesakes: defaultdict[str, list[tuple[int, str, int]]] = defaultdict(list)
    for table in "documents", "skipped":
        for name, job, id in collection.rows(
            f"SELECT coalesce(given, name), job, id FROM {table} WHERE members NOTNULL"
        ):
            namesakes[name].append((job, table, id))
    holders = set()
    is_own = "(file NOTNULL OR members ISNULL)"  # a discarded job has let go of the files that it only borrowed
    query = f"SELECT coalesce(given, name), job FROM documents WHERE id {AMONG} AND {is_own}"
    for name, job in collection.rows(query, to_json(leaving)):
        for above in (name[:at] for at, letter in enumerate(name) if letter == "/"):
            if earlier := [one for one in namesakes.get(above, ()) if one[0] <= job]:
                holders.add(max(earlier)[1:])
    return sorted(holders - {("documents", id) for id in leaving})


def _empty_out(collection: Collection, table: str, id: int) -> None:
    """Store an e-mail again without its attachments, which have their own files now. An archive's file is dropped."""
    from docmining.reading.containers.mail import without_attachments

    for name, *columns in collection.rows(f"SELECT name, file, members FROM {table} WHERE id = ?", id):
        origin, file = origin_of(collection, *columns), None
        if origin and suffix_of(name) in MAIL:
            with suppress(UnreadableError):
                (path := new_path(collection)).write_bytes(guarded(without_attachments, content(origin)))
                file = path.name
        collection.run(f"UPDATE {table} SET file = ?, members = '[]' WHERE id = ?", file, id)


def sweep(collection: Collection, among: Names[str] | None = None) -> bool:
    """Delete the files that nothing needs. Return False if Windows refused one, as it does while a file is open.

    A job's new files are not yet recorded, so only that job may sweep without `among`.
    """
    with collection.writing():  # so that no batch is arriving
        present = among if among is not None else [path.name for path in collection.files.iterdir()]
        unneeded = set(present) - set(collection.column(_NEEDED))
    is_clean = True
    for name in unneeded:
        try:
            (collection.files / name).unlink(missing_ok=True)
        except PermissionError:
            is_clean = False
    return is_clean

"""Accepting files, texts and links for a job, and reading them once the upload's last batch has come."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath

from docmining import limits
from docmining.errors import ConflictError, DocminingError, UsageError
from docmining.language.normalise import clean, tidy_title
from docmining.reading import TABLES, Reading
from docmining.reading.formats import MAIL
from docmining.reading.inputs import list_uploads
from docmining.reading.items import File, Item, Text, skip, suffix_of
from docmining.values.documents import Origin
from docmining.workspace.adding import sites, table_sources
from docmining.workspace.adding.importing import Held, Source
from docmining.workspace.database import jobs, originals
from docmining.workspace.database.collection import Collection
from docmining.workspace.database.jobs import Job, Options

_LONGEST_NAME, _LONGEST_SUGGESTION = 1000, 200  # characters: of a file's name, and of a collection's
_HOST = re.compile(r"^(?:https?://)?(?:[^/?#]*@)?(?:www\.)?([^/:?#]*).*", re.IGNORECASE)


class TooLargeError(DocminingError):
    def __init__(self) -> None:
        super().__init__("upload_too_large", files=limits.UPLOAD_FILES, gigabytes=limits.UPLOAD_BYTES // limits.GB)


@dataclass(frozen=True)
class Batch:
    files: Sequence[tuple[str, Path]] = ()  # the owner's name for each, and a file that the workspace may take
    texts: Sequence[str] = ()
    links: Sequence[str] = ()
    unopened: Sequence[str] = ()  # names of files that the browser could not open, to be listed as skipped

    def __len__(self) -> int:
        return len(self.files) + len(self.texts) + len(self.links) + len(self.unopened)


def receive(collection: Collection, batch: Batch, options: Options, job: int | None = None, more: bool = False) -> int:
    """Store a batch, as the first of a new job or the next of `job`. Unless `more` follow, the job is then due.

    If another tab has gone on with what had arrived, the rest becomes a new job. Return the job that took the batch.
    """
    if job is None and not batch and not more:
        raise UsageError("nothing_given")
    with collection.writing():
        if job is not None and not _is_receiving(collection, job):
            if not _was_kept(collection, job):
                raise ConflictError("upload_closed")
            if not batch:
                return job
            job = None
        if job is None:
            job = jobs.create(collection, "add", options, "receiving")
        inputs = [("file", _tidy_name(name), path.stat().st_size) for name, path in batch.files]
        inputs += [("text", text, len(text)) for text in map(_storable, batch.texts)]
        inputs += [("link", link, len(link)) for link in map(_storable, batch.links)]
        inputs += [("unopened", _tidy_name(name), 0) for name in batch.unopened]
        [(count, size)] = collection.rows("SELECT count(*), total(size) FROM inputs WHERE job = ?", job)
        if count + len(inputs) > limits.UPLOAD_FILES or size + sum(item[2] for item in inputs) > limits.UPLOAD_BYTES:
            raise TooLargeError
        statement = "INSERT INTO inputs (job, kind, value, size) VALUES (?, ?, ?, ?)"
        ids = [collection.run(statement, job, *item) for item in inputs]
        for id, (_, path) in zip(ids, batch.files, strict=False):
            os.replace(path, collection.files / str(id))
        if not more:
            collection.run("UPDATE jobs SET state = 'waiting' WHERE id = ?", job)
            collection.run("UPDATE collection SET name = ? WHERE name = ''", _suggested_name(collection, job))
    return job


def abandon(collection: Collection, job: int) -> bool:
    """Take back an upload that is still arriving. Return whether nothing at all is left of the collection."""
    with collection.writing():
        if not _is_receiving(collection, job):
            return False
        jobs.discard(collection, job)
        return not collection.size() and all(other.kind == "erase" for other in jobs.unfinished(collection))


def _is_receiving(collection: Collection, job: int) -> bool:
    return collection.value("SELECT state FROM jobs WHERE id = ?", job) == "receiving"


def _was_kept(collection: Collection, job: int) -> bool:
    """Whether a job is under way or brought something, as against one that was discarded."""
    query = """SELECT 1 FROM jobs WHERE id = ?1 AND kind = 'add' UNION ALL SELECT 1 FROM skipped WHERE job = ?1
        UNION ALL SELECT 1 FROM placements JOIN documents USING (id) WHERE job = ?1"""
    return bool(collection.value(query, job))


def given(collection: Collection, job: int, kind: str) -> dict[int, str]:
    """A job's inputs of one kind, by their ids."""
    return collection.mapping("SELECT id, value FROM inputs WHERE job = ? AND kind = ? ORDER BY id", job, kind)


def received(collection: Collection, job: int) -> int:
    return collection.value("SELECT count(*) FROM inputs WHERE job = ?", job)


def shared_folder(names: Sequence[str]) -> str:
    """The one folder that all the names start with, or ""."""
    folders = {name.partition("/")[0] if "/" in name else "" for name in names}
    return folders.pop() if len(folders) == 1 else ""


def _suggested_name(collection: Collection, job: int) -> str:
    """A name for a new collection after its folder, its only file or its only site, or ""."""
    names = list(given(collection, job, "file").values())
    hosts = {_HOST.sub(r"\1", link) for link in given(collection, job, "link").values()}
    if len(hosts) == 1 and not names:
        return tidy_title(hosts.pop()[:_LONGEST_SUGGESTION])
    name = shared_folder(names) or (PurePosixPath(names[0]).stem if len(names) == 1 else "")
    return tidy_title(name[:_LONGEST_SUGGESTION])


def _tidy_name(name: str) -> str:
    """A name is never used as a path here, but with ".." in it the file would be passed over as a hidden one."""
    parts = re.split(r"[/\\]", clean(name)[-_LONGEST_NAME:])
    return "/".join(part for part in parts if part.strip(". ")) or "_"


def _storable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()  # JSON can carry half a surrogate pair


def sources(collection: Collection, job: Job, allow_private: bool) -> Iterator[Source]:
    files, unopened = given(collection, job.id, "file"), given(collection, job.id, "unopened")
    folder = shared_folder([*files.values(), *unopened.values()])
    if files:
        yield from _files(collection, job, {id: name.removeprefix(f"{folder}/") for id, name in files.items()}, folder)
    if unopened:
        failed: list[Item] = [
            skip(name.removeprefix(f"{folder}/"), "browser_cannot_open") for name in unopened.values()
        ]
        yield Source(Reading(lambda: failed, len(failed)), folder)
    if texts := given(collection, job.id, "text"):
        taken = set(collection.column("SELECT name FROM documents UNION SELECT name FROM skipped"))
        numbers = (name for number in count(1) if (name := str(number)) not in taken)
        pasted: list[Item] = [Text(name, text) for name, text in zip(numbers, texts.values(), strict=False)]
        yield Source(Reading(lambda: pasted, len(pasted)))
    if links := given(collection, job.id, "link"):
        yield from sites.first_reading(collection, job, list(links.values()), allow_private)


def _files(collection: Collection, job: Job, names: dict[int, str], folder: str) -> Iterator[Source]:
    """Tables are read by row if nothing else came with them, as on the command line when each is named."""
    only_tables = not folder and all("/" not in name and suffix_of(name) in TABLES for name in names.values())
    by_row, alone, held = only_tables or bool(job.options.text_column), len(names) == 1, Held(collection)

    def is_here(name: str, path: str) -> bool:
        """An e-mail is read all the same, as an attachment may have been removed."""
        is_plain = suffix_of(name) not in MAIL and not (by_row and suffix_of(name) in TABLES)
        return is_plain and name in held.names and held.has(folder, name, originals.checksum(Origin(path)))

    uploads = sorted((name, str(collection.files / str(id))) for id, name in names.items())
    fresh = [upload for upload in uploads if not is_here(*upload)]
    found: list[File] = []

    def all_but_tables() -> Iterator[Item]:
        for item in list_uploads(fresh, alone):
            if by_row and isinstance(item, File) and item.suffix in TABLES:
                found.append(item._replace(data=None))
            else:
                yield item

    yield Source(Reading(all_but_tables), folder, len(uploads) - len(fresh), {n: Origin(path) for n, path in fresh})
    if found:
        yield from table_sources.sources(
            collection, job, found, folder, alone and not any(file.members for file in found)
        )

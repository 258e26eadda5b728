"""How the files, texts and links of an upload are read."""

from collections.abc import Iterator
from itertools import count

from docmining.reading import Reading, read_uploads
from docmining.reading.inputs import TABLES
from docmining.reading.items import Item, Text, skip, suffix_of
from docmining.values.documents import Origin
from docmining.workspace import sites
from docmining.workspace.collection import Collection
from docmining.workspace.importing import Held, Source
from docmining.workspace.intake import given, shared_folder
from docmining.workspace.jobs import Job


def sources(collection: Collection, job: Job, allow_private: bool) -> Iterator[Source]:
    files, unopened = given(collection, job.id, "file"), given(collection, job.id, "unopened")
    folder = shared_folder([*files.values(), *unopened.values()])
    if files:
        yield _files(collection, job, {id: name.removeprefix(f"{folder}/") for id, name in files.items()}, folder)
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


def _files(collection: Collection, job: Job, names: dict[int, str], folder: str) -> Source:
    """Tables are read by row if nothing else came with them, as on the command line when each is named."""
    by_row = not folder and all("/" not in name and suffix_of(name) in TABLES for name in names.values())
    held, column = Held(collection), job.options.text_column
    uploads = sorted((name, collection.files / str(id)) for id, name in names.items())
    fresh = [(name, path) for name, path in uploads if by_row or not held.has_file(folder, name, Origin(str(path)))]
    reading = read_uploads(
        fresh, column, by_row or bool(column), preferred_column=collection["text_column"], named=len(uploads) == 1
    )
    return Source(reading, folder, len(uploads) - len(fresh), [name for name, _ in fresh])

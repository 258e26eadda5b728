"""How the files, texts and links of an upload are read."""

from collections.abc import Iterator
from itertools import count

from docmining.reading import TABLES, Reading
from docmining.reading.formats import MAIL
from docmining.reading.inputs import list_uploads
from docmining.reading.items import File, Item, Text, skip, suffix_of
from docmining.values.documents import Origin
from docmining.workspace import originals, sites, tables
from docmining.workspace.collection import Collection
from docmining.workspace.importing import Held, Source
from docmining.workspace.intake import given, shared_folder
from docmining.workspace.jobs import Job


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
        yield from tables.sources(collection, job, found, folder, alone and not any(file.members for file in found))

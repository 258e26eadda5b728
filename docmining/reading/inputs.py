"""The ways to say what to read. Each gives a Reading; only mistakes in the request itself are raised at once."""

import os
import posixpath
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sized
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from docmining.errors import DocminingError, UnreadableError, UsageError
from docmining.files import PathLike, reachable
from docmining.language.normalise import clean
from docmining.messages import Message
from docmining.reading import formats
from docmining.reading.containers import Allowance
from docmining.reading.containers.unpacking import open_container
from docmining.reading.items import File, Item, Text, skip, skipped, suffix_of
from docmining.reading.links.selection import DEFAULT_SITES, Sites, links_in
from docmining.reading.listing import comparable, is_hidden, list_file, list_folder, printable
from docmining.reading.parsing import ScanOptions
from docmining.reading.plain_text import decode
from docmining.reading.stream import Reading
from docmining.reading.tables.columns import Wanted
from docmining.values.documents import Document, Skipped
from docmining.values.progress import Progress, no_progress

TABLES = formats.SPREADSHEETS | {".csv", ".tsv", ".jsonl"}
_SITE = re.compile(r"[\w.-]+\.(vn|com|net|org)(/|$)")


def read(
    *inputs: PathLike | Iterable[PathLike],
    urls: PathLike | None = None,
    text_column: str | None = None,
    exclude: Iterable[PathLike] = (),
    tables: bool = True,
    scheduler: str | None = None,
    sites: Sites = DEFAULT_SITES,
) -> Reading:
    """Read files, folders, archives and http(s) links, or a pandas DataFrame.

    `urls` is a file that lists the links. A table that is named here gives one document a row, from `text_column`,
    or else from the column that holds the documents; with `tables=False` it is one document. So is a table inside a
    folder, unless `text_column` is given. Paths in `exclude` are passed over inside folders. A link may lead to a
    private address only if it names that address itself. `sites` says which articles of a feed, a sitemap or a
    section page are read. With `scheduler`, the address of a Dask scheduler, the files are parsed and segmented on
    that cluster.
    """
    wanted = Wanted(text_column)
    if len(inputs) == 1 and hasattr(inputs[0], "columns"):
        return _read_frame(inputs[0], wanted)
    given = [os.fspath(one) for some in inputs for one in ([some] if isinstance(some, str | os.PathLike) else some)]
    links = [one for one in given if _is_link(one)] + (_links_in(urls) if urls is not None else [])
    paths = list({comparable(path): path for path in map(_existing, (p for p in given if not _is_link(p)))}.values())
    if not paths and not links:
        raise UsageError("no_input")
    folders = [path for path in paths if os.path.isdir(reachable(path))]
    names = _short_names(folders) | _short_names([path for path in paths if not os.path.isdir(reachable(path))])
    excluded = frozenset(map(comparable, exclude))

    def items() -> Iterator[Item]:
        for path in paths:
            if path in folders:
                found = list_folder(path, f"{names[path]}/" if len(folders) > 1 else "", excluded)
                yield from _with_rows(found, replace(wanted, alone=False)) if tables and text_column else found
            else:
                yield from list_named(names[path], path, wanted if tables else None)

    if not links:
        return Reading(items, scheduler=scheduler)
    pages = read_links(links, allow_private=True, sites=sites)
    return (Reading(items) + pages if paths else pages).on(scheduler)


def read_links(
    urls: Iterable[str], allow_private: bool = False, sites: Sites = DEFAULT_SITES, known: Container[str] = ()
) -> Reading:
    """Read web links, and never a local file. Unless `allow_private`, only public addresses are contacted.

    Links in `known` are neither fetched nor listed, so that reading a site again gives only what is new.
    """
    from docmining.reading.links.link_listing import list_links

    links = list(dict.fromkeys(filter(None, map(str.strip, [urls] if isinstance(urls, str) else urls))))
    return Reading(partial(list_links, links, allow_private, sites, known), len(links))


def read_uploads(uploads: Iterable[tuple[str, PathLike]]) -> Reading:
    """Read files that are stored under other names than their owner's. Each upload is (owner's name, path)."""
    files = list(uploads)
    return Reading(partial(list_uploads, files, len(files) == 1))


def list_uploads(uploads: Iterable[tuple[str, PathLike]], alone: bool) -> Iterator[Item]:
    """`alone` says whether they count as given by themselves."""
    for name, path in uploads:
        if not any(map(is_hidden, Path((name := name.replace("\\", "/")).lstrip("/")).parts)):
            yield from list_named(name, os.path.abspath(path), None, alone)


def read_labelled(
    path: PathLike, label_column: str | None = None, text_column: str | None = None, scheduler: str | None = None
) -> Reading:
    """Read examples: a folder or a zip with one subfolder a category, or a table with a column of categories."""
    path = _existing(os.fspath(path))
    name, is_folder = printable(os.path.basename(path)), os.path.isdir(reachable(path))

    def items() -> Iterable[Item]:
        if is_folder:
            return _labelled(list_folder(path), lambda file: file.name)
        if suffix_of(name) in formats.ARCHIVES:
            return _labelled_archive(name, path)
        return list_named(name, path, Wanted(text_column, labelled=True, label_column=label_column))

    if not is_folder and suffix_of(name) not in TABLES | formats.ARCHIVES:
        raise UsageError("not_labelled", name=name)
    return Reading(items, scheduler=scheduler)


def read_whole(name: str, data: bytes, journal: Path, progress: Progress = no_progress) -> Document | Skipped:
    """Each page is added to the file `journal` as it comes, and is not read again by a later call."""
    file = File(name, suffix_of(name), len(data), None, data=data, named=True)
    reading = Reading(lambda: [file], 1).with_scans(ScanOptions(all_pages=True, journal=journal))
    ((document,),) = reading.digest(list, progress)
    journal.unlink(missing_ok=True)
    return document


def as_reading(documents: Iterable[str | Document | Skipped]) -> Reading:
    """Take texts that are already in memory. Strings are named "1", "2" and so on, or by their keys."""
    if isinstance(documents, Reading):
        return documents
    if isinstance(documents, str | bytes | os.PathLike):
        raise UsageError("not_documents")
    if hasattr(documents, "columns"):  # iterating over a data frame gives its column names
        return _read_frame(documents, Wanted())
    if isinstance(documents, Mapping):  # iterating over it gives the names
        return Reading(lambda: (_as_item(str(name), one) for name, one in documents.items()), len(documents))
    kept = documents if isinstance(documents, Sized) else list(documents)  # a generator can be run only once
    is_column = hasattr(documents, "to_frame")  # a Series, whose strings are a table's rows
    return Reading(lambda: (_as_item(str(number), one, is_column) for number, one in enumerate(kept, 1)), len(kept))


def _read_frame(frame: Any, wanted: Wanted) -> Reading:
    from docmining.reading.tables.row_items import list_frame

    return Reading(partial(list_frame, frame, wanted), len(frame))


def _as_item(name: str, document: object, is_cell: bool = False) -> Item:
    if isinstance(document, Document | Skipped):
        return document
    if isinstance(document, os.PathLike):
        raise UsageError("not_documents")
    return (
        Text(name, str(document), {} if is_cell else None)
        if isinstance(document, str)
        else skip(name, "not_a_string", value=repr(document)[:40])
    )


def _is_link(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))


def _links_in(path: PathLike) -> list[str]:
    found = _existing(os.fspath(path))
    try:
        data = b"" if os.path.isdir(reachable(found)) else Path(reachable(found)).read_bytes()
        if formats.has_native_format(data):  # a list kept in Word or Excel
            files = Reading(partial(list_named, os.path.basename(found), found, None))
            text = "\n".join(file.text for file in files if isinstance(file, Document))
        else:
            text = clean(decode(data).replace("\r", "\n"))
    except UnreadableError:
        text = ""
    except OSError as error:
        raise DocminingError("input_unusable", formats.cannot_open(error).message, name=os.fspath(path)) from error
    if not (links := links_in(text, is_table=suffix_of(found) == ".csv")):
        raise DocminingError("no_links", name=os.fspath(path))
    return links


def _labelled(items: Iterable[Item], place: Callable[[File], str]) -> Iterator[Item]:
    """Label each file with the first folder of its place."""
    for item in items:
        if isinstance(item, File):
            folder, slash, _ = place(item).partition("/")
            is_inside = slash and not (item.members and item.path and folder == os.path.basename(item.path))
            item = (
                item._replace(label=clean(folder).strip())
                if is_inside
                else skipped(item, Message("outside_categories"))
            )
        yield item


def _labelled_archive(name: str, path: str) -> Iterator[Item]:
    try:
        stored = open_container(reachable(path), Allowance()).members()
    except UnreadableError as error:
        return iter([Skipped(name, error.message)])
    members = [member for member in stored if not any(map(is_hidden, member.split("/")))]
    # Zipping a folder usually wraps the categories in that folder's own name.
    wrapper = posixpath.commonpath([posixpath.dirname(member) for member in members] or [""]) + "/"
    return _labelled(
        list_file(name, path, os.stat(reachable(path))), lambda file: file.members[0].removeprefix(wrapper)
    )


def _existing(path: str) -> str:
    found = os.path.abspath(path if os.path.lexists(path) else os.path.expanduser(path))
    if not path or not os.path.exists(reachable(found)):
        code = "link_without_scheme" if _SITE.match(path) else "input_missing"
        raise DocminingError(code, name=printable(path[:300]))
    return found


def _short_names(paths: list[str]) -> dict[str, str]:
    """Each path's last part, led by as many of its folders as it takes to tell it from its namesakes."""
    names: dict[str, str] = {}
    for _, group in groupby(sorted(paths, key=os.path.basename), os.path.basename):
        parts = {path: Path(path).parts[1:] for path in group}
        depths = range(1, max(map(len, parts.values())) + 1)
        depth = next((n for n in depths if len({each[-n:] for each in parts.values()}) == len(parts)), 1)
        names |= {path: printable("/".join(each[-depth:])) for path, each in parts.items()}
    return names


def list_named(name: str, path: str, rows: Wanted | None, alone: bool = True) -> Iterator[Item]:
    """A file that the user named. Without `rows`, a table is one document."""
    try:
        items = list_file(name, path, os.stat(reachable(path)), named=alone)
    except OSError as error:
        return iter([Skipped(name, formats.cannot_open(error).message)])
    return items if rows is None else _with_rows(items, rows)


def _with_rows(items: Iterable[Item], wanted: Wanted) -> Iterator[Item]:
    """Tables give way to their rows, though inside an archive only if a column is named."""
    for item in items:
        if isinstance(item, File) and item.suffix in TABLES and (wanted.text_column or not item.members):
            from docmining.reading.tables.table_reader import list_rows

            yield from list_rows(item, replace(wanted, alone=False) if item.members else wanted)
        else:
            yield item

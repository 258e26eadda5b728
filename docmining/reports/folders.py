"""Copies of the originals in one folder a group, on disk or in a zip. No original is ever moved or changed."""

import io
import os
import re
import shutil
import time
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from docmining.errors import DocminingError, UnreadableError
from docmining.files import PathLike, check_folder, explaining, writing
from docmining.reading import original
from docmining.reading.listing import is_hidden
from docmining.reading.own_outputs import FOLDER_MARK
from docmining.reports.common import Names, Sorted, Translate, one_line
from docmining.reports.formats import render
from docmining.reports.outline import outline
from docmining.values.documents import Origin, Skipped
from docmining.values.progress import Progress, no_progress

# Windows allows 259 characters in a whole path, and Linux 255 bytes in one name. Both must leave room for " (2)".
_PATH_LENGTH, _NAME_BYTES = 245, 230
_FOLDER_LENGTH, _FILE_LENGTH, _SHORTEST_FILE_LENGTH = 60, 150, 30
_ILLEGAL = re.compile(r'[<>:"/\\|?*\u202a-\u202e\u2066-\u2069]')  # with the marks that reverse how a name reads
_DEVICE = re.compile(r"^(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|$))", re.IGNORECASE)
_MARK = b"Made by docmining, which does not read these copies again when it reads a folder above them.\n"


@dataclass(frozen=True)
class Organised:
    folders: tuple[str, ...]
    copied: int  # with those that an earlier run had put there
    listed: int  # documents with no file of their own: table rows, links and plain text
    failed: tuple[Skipped, ...]  # originals that could no longer be read


class _File(NamedTuple):
    document: str
    source: Origin | bytes

    def content(self) -> bytes:
        if isinstance(self.source, bytes):
            return self.source
        try:
            with original(self.source) as stream:
                return stream.read()
        except OSError as error:
            raise UnreadableError("original_gone") from error


def check_destination(into: PathLike) -> None:
    """Refuse, before any work is done, a folder that could not be made or written to."""
    folder = Path(os.path.abspath(into))
    with explaining(into):
        present = next(path for path in (folder, *folder.parents) if path.exists() or path == path.parent)
    if not present.is_dir():
        raise DocminingError("output_needs_folder", name=str(into), folder=str(present))
    check_folder(present, into)


def organise(result: Sorted, into: PathLike, translate: Translate = str, progress: Progress = no_progress) -> Organised:
    """Copy each document's original into a folder named after its group or category.

    Nothing is overwritten, and two groupings are never mixed: a folder that is there already is used only if all that
    it holds belongs in it. So running again adds nothing, and finishes a run that was stopped.
    """
    check_destination(into)
    root, plan = Path(into), list(_plan(result, translate, os.path.abspath(into)))
    total, done = sum(len(files) for _, files in plan), 0
    names, folders, failed = Names(), [], []
    with explaining(into):
        root.mkdir(parents=True, exist_ok=True)
        if not any(root.iterdir()):
            _mark(root)
        for title, files in plan:
            while not _is_free(folder := root / names.claim(title), files):
                pass
            folder.mkdir(exist_ok=True)
            if not (root / FOLDER_MARK).exists():  # marking the user's own folder would hide the user's own files
                _mark(folder)
            folders.append(folder.name)
            for name, file in files.items():
                progress("copying", done := done + 1, total)
                try:
                    _copy(file, folder / name)
                except UnreadableError as error:
                    failed.append(Skipped(file.document, error.message))
    listed = sum(document.origin is None for document in result.documents)
    return Organised(tuple(folders), len(result.documents) - listed - len(failed), listed, tuple(failed))


def zip_originals(result: Sorted, stream: BinaryIO, translate: Translate = str) -> None:
    """Write a zip laid out as `organise` lays out a folder, with a list of the files that are not in it."""
    _ = translate
    names, missing = Names(), list(result.skipped)
    with zipfile.ZipFile(stream, "w") as archive:

        def add(name: str, content: bytes) -> None:
            archive.writestr(zipfile.ZipInfo(name, time.localtime()[:6]), content, zipfile.ZIP_DEFLATED, 1)

        for title, files in _plan(result, _):
            folder = names.claim(title)
            for name, file in files.items():
                try:
                    add(f"{folder}/{name}", file.content())
                except UnreadableError as error:
                    missing.append(Skipped(file.document, error.message))
        if missing:
            lines = "".join(f"{one_line(item.name)}: {one_line(item.message.text(_))}\r\n" for item in missing)
            add(names.claim(_("Not included"), ".txt"), lines.encode("utf-8-sig"))


def legal_name(text: str, most: int) -> str:
    """Return a visible name of at most about `most` characters that is legal on Windows, macOS and Linux."""
    name = one_line(_ILLEGAL.sub(" ", unicodedata.normalize("NFC", text)))[:most]
    name = name.encode()[:_NAME_BYTES].decode(errors="ignore").strip(" .")
    name = _DEVICE.sub(r"\1_", name) or "_"
    return f"_{name}" if is_hidden(name) else name


def _plan(result: Sorted, _: Translate, root: str = "") -> Iterator[tuple[str, dict[str, _File]]]:
    """Yield each folder's name and its files by their new names."""
    for section in outline(result, _).sections:
        names, files = Names(), {}
        folder = legal_name(section.title, _FOLDER_LENGTH)
        room = _PATH_LENGTH - len(f"{root}/{folder}/")
        documents = sorted(section.documents, key=lambda document: document.name)
        for document in documents:
            if document.origin:
                name = document.name.rpartition("/")[2]
                suffix = re.search(r"(\.[A-Za-z0-9]{1,10})?\Z", name)[0]  # type: ignore[index]
                most = min(_FILE_LENGTH, max(room - len(suffix), _SHORTEST_FILE_LENGTH))
                stem = legal_name(name.removesuffix(suffix), most)
                files[names.claim(stem, suffix)] = _File(document.name, document.origin)
        if others := tuple(document for document in documents if not document.origin):
            table = io.BytesIO()
            render(replace(result, documents=others), ".csv", table)  # type: ignore[arg-type]
            files[names.claim(_("Documents without a file"), ".csv")] = _File("", table.getvalue())
        if files:
            yield folder, files


def _is_free(folder: Path, files: dict[str, _File]) -> bool:
    if not os.path.lexists(folder):
        return True
    try:
        present = [path for path in folder.iterdir() if not is_hidden(path.name)]
        ours = (folder / FOLDER_MARK).exists() or (folder.parent / FOLDER_MARK).exists() or not present
        same = (path.name in files and path.read_bytes() == files[path.name].content() for path in present)
        return ours and not folder.is_symlink() and all(same)
    except (OSError, UnreadableError):
        return False


def _copy(file: _File, target: Path) -> None:
    if os.path.lexists(target):  # from an earlier run, and found to be the same
        return
    content = file.content()
    with writing(target) as stream:
        stream.write(content)
    if isinstance(file.source, Origin) and not file.source.members:
        with suppress(OSError):  # an archivist sorts by date, but not every disk lets us set one
            shutil.copystat(file.source.path, target)


def _mark(folder: Path) -> None:
    with suppress(FileExistsError), (folder / FOLDER_MARK).open("xb") as mark:
        mark.write(_MARK)

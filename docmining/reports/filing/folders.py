"""Sorted copies of the originals, on disk or in a zip. No original is ever moved or changed."""

import io
import os
import shutil
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from typing import BinaryIO

from docmining.errors import DocminingError, UnreadableError
from docmining.files import Names, PathLike, check_folder, explaining, reachable, writing
from docmining.overwriting import check_output
from docmining.reading import original
from docmining.reading.own_outputs import FOLDER_MARK
from docmining.reports.content.register import Register, make_register
from docmining.reports.content.user_columns import are_papers
from docmining.reports.filing.copy_plan import Copy, has_file, plan_copies, with_documents
from docmining.reports.filing.ledger import LEDGER_NAME, Ledger, files_under, read_ledger, update_ledger, write_ledger
from docmining.reports.formatting import Sorted, Translate, one_line
from docmining.reports.writers.suffixes import render
from docmining.translations import LANGUAGES, translations
from docmining.values.documents import Origin, Skipped
from docmining.values.progress import Progress, no_progress

_BLOCK_BYTES = 1 << 20  # a skipped file may be a film, too large to hold in memory
_MARK = b"Made by docmining, which does not read these copies again when it reads a folder above them.\n"


@dataclass(frozen=True)
class Organised:
    copies: tuple[Copy, ...]  # with those that an earlier run had put there
    listed: int  # documents with no file of their own: table rows, links and plain text
    failed: tuple[Skipped, ...] = ()  # originals that could no longer be read
    register: Register | None = field(
        default=None, compare=False
    )  # of all that the destination holds, if any is a paper
    register_name: str = field(default="", compare=False)  # of its Word file there

    @property
    def copied(self) -> int:
        """The number of documents, without the skipped files."""
        return sum(bool(copy.name) and not copy.is_skipped for copy in self.copies)

    @property
    def folders(self) -> tuple[str, ...]:
        """Those that hold documents."""
        places = (copy.path.rpartition("/")[0] for copy in self.copies if not copy.is_skipped)
        return tuple(filter(None, dict.fromkeys(places)))


def check_destination(into: PathLike) -> None:
    """Refuse, before any work is done, a folder that could not be made or written to."""
    folder = Path(os.path.abspath(into))
    with explaining(into):
        present = next(path for path in (folder, *folder.parents) if path.exists() or path == path.parent)
    if not present.is_dir():
        raise DocminingError("output_needs_folder", name=str(into), folder=str(present))
    check_folder(present, into)


def organise(
    result: Sorted,
    into: PathLike,
    translate: Translate = str,
    progress: Progress = no_progress,
    *,
    layout: str | None = None,
    duplicates_aside: bool = False,
    dry_run: bool = False,
    earlier: Sorted | None = None,
    office: str | None = None,
) -> Organised:
    """Copy each original to where the layout puts it, and write the register of any papers, in the name of `office`.

    Nothing is overwritten, and two groupings are never mixed: a folder that is there already is used only if all that
    it holds belongs in it. So running again adds nothing, and finishes a run that was stopped. `earlier` is the result
    whose groups these documents were placed in: they are then added to its folders, in the same layout. With `dry_run`,
    nothing is copied and the answer says what would be.
    """
    check_destination(into)
    root = Path(os.path.abspath(into))
    ledger = read_ledger(root)
    ledger.layout = layout or (ledger.layout if earlier else None)
    ledger.office = ledger.office if office is None else one_line(office)
    plan = plan_copies(
        result, translate, layout=ledger.layout, duplicates_aside=duplicates_aside, root_length=len(str(root))
    )
    plan = list((_among_what_is_there if earlier else _around_what_is_there)(plan, root))
    listed = sum(document.origin is None for document in result.documents)
    if dry_run:
        return Organised(tuple(plan), listed)
    made, failed, prepared = [], [], set[str]()
    with explaining(into):
        root.mkdir(parents=True, exist_ok=True)
        if not any(root.iterdir()):
            _mark(root)
        for done, copy in enumerate(plan, 1):
            progress("copying", done, len(plan))
            try:
                _make(copy, root, prepared)
                made.append(copy)
            except UnreadableError as error:
                failed.append(Skipped(copy.name, error.message))
        if not (ledger.papers or are_papers([*result.documents, *(earlier.documents if earlier else ())])):
            if ledger.layout:
                write_ledger(ledger, root)
            return Organised(tuple(made), listed, tuple(failed))
        register = update_ledger(ledger, root, result, made, earlier, translate)
        name = _write_register(pointing_at(made, result, root), register, root, translate)
    return Organised(tuple(made), listed, tuple(failed), register, name)


def zip_originals(
    result: Sorted,
    stream: BinaryIO,
    translate: Translate = str,
    *,
    layout: str | None = None,
    duplicates_aside: bool = False,
    office: str = "",
    progress: Progress = no_progress,
) -> None:
    """Write what `organise` makes as a zip, with the register of any papers and a list of the files that it lacks."""
    _ = translate
    plan = plan_copies(result, _, layout=layout, duplicates_aside=duplicates_aside)
    names = Names(*(copy.path.partition("/")[0] for copy in plan))
    made, missing = [], [item for item in result.skipped if not has_file(item)]
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for done, copy in enumerate(plan, 1):
            progress("copying", done, len(plan))
            try:
                _add(archive, copy.path, copy.source)
                made.append(copy)
            except UnreadableError as error:
                missing.append(Skipped(copy.name, error.message))
        if are_papers(result.documents):
            linked = pointing_at(made, result)
            register = make_register(linked, _, office, layout)
            for suffix in ".docx", ".xlsx":
                render(linked, suffix, report := io.BytesIO(), _, register=register)
                _add(archive, names.claim(_("Register"), suffix), report.getvalue())
        if office or layout:  # so that `organise` adds to the unpacked zip in the same way
            _add(archive, LEDGER_NAME, Ledger(office, layout).as_bytes())
        if missing:
            lines = "".join(f"{one_line(item.name)}: {one_line(item.message.text(_))}\r\n" for item in missing)
            _add(archive, names.claim(_("Not included"), ".txt"), lines.encode("utf-8-sig"))


def pointing_at(copies: Iterable[Copy], result: Sorted, root: PathLike = "") -> Sorted:
    """Return the result with the copies for its originals, so that a register links to those."""
    origins = {copy.name: Origin(os.path.join(root, copy.path)) for copy in copies}
    documents = (replace(one, document=replace(one.document, origin=origins.get(one.name))) for one in result.documents)
    return with_documents(result, documents)


def _write_register(result: Sorted, register: Register, root: Path, _: Translate) -> str:
    """Return its name. It replaces the last one, in any language, unless the user has edited that or has it open."""
    stems = (translations(language).gettext("Register") for language in LANGUAGES)
    stem, names = next((stem for stem in stems if (root / f"{stem}.docx").exists()), _("Register")), Names()
    while not _may_replace(root / (name := names.claim(stem, ".docx"))):
        pass
    workbook = root / f"{stem}.xlsx"  # which an unpacked zip has
    for path in [root / name, *([workbook] if workbook.exists() and _may_replace(workbook) else [])]:
        with writing(path) as stream:
            render(result, path.suffix, stream, _, register=register)
    return name


def _may_replace(path: Path) -> bool:
    try:
        if os.path.lexists(path):
            check_output(path)
    except DocminingError:
        return False
    return True


def _among_what_is_there(plan: list[Copy], root: Path) -> Iterator[Copy]:
    """Number each file whose name is taken in its folder by another file."""
    planned = {copy.path.casefold() for copy in plan}
    for copy in plan:
        (stem, suffix), names, path = os.path.splitext(copy.path), Names(copy.path), copy.path
        while (path != copy.path and path.casefold() in planned) or not _is_free(root / path, {"": copy}):
            path = names.claim(stem, suffix)
        planned.add(path.casefold())
        yield copy._replace(path=path)


def _around_what_is_there(plan: list[Copy], root: Path) -> Iterator[Copy]:
    """Number each outermost folder or file whose place is taken by something else."""
    trees: dict[str, dict[str, Copy]] = defaultdict(dict)
    for copy in plan:
        top, _, below = copy.path.partition("/")
        trees[top][below] = copy
    names = Names(*trees)
    for top, tree in trees.items():
        stem, suffix = os.path.splitext(top) if "" in tree else (top, "")
        free = top
        while not _is_free(root / free, tree):
            free = names.claim(stem, suffix)
        yield from (copy._replace(path=free + copy.path.removeprefix(top)) for copy in tree.values())


def _is_free(place: Path, tree: Mapping[str, Copy]) -> bool:
    """Whether all that is there is part of this tree of copies. A tree of one file has it under the empty name."""
    if not os.path.lexists(place):
        return True
    try:
        if "" in tree:
            return _is_same(place, tree[""])
        present = {path.relative_to(place).as_posix(): path for path in files_under(place)}
        is_ours = (place / FOLDER_MARK).exists() or (place.parent / FOLDER_MARK).exists() or not present
        same = (name in tree and _is_same(path, tree[name]) for name, path in present.items())
        return is_ours and not place.is_symlink() and all(same)
    except (OSError, UnreadableError):
        return False


def _is_same(path: Path, copy: Copy) -> bool:
    return path.is_file() and all(a == b for a, b in zip_longest(_blocks(Origin(str(path))), _blocks(copy.source)))


def _blocks(source: Origin | bytes) -> Iterator[bytes]:
    """A failure to read is the original's, and must not pass for a failure to write the copy."""
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else original(source) as stream:
            yield from iter(partial(stream.read, _BLOCK_BYTES), b"")
    except OSError as error:
        raise UnreadableError("original_gone") from error


def _make(copy: Copy, root: Path, prepared: set[str]) -> None:
    """`prepared` holds the folders that are made and marked already."""
    target, folder = reachable(os.path.join(root, *copy.path.split("/"))), copy.path.rpartition("/")[0]
    if os.path.lexists(target):  # from an earlier run, and found to be the same
        return
    if folder and folder not in prepared:
        prepared.add(folder)
        top = root / folder.partition("/")[0]
        is_new = not top.exists() or not any(files_under(top))
        os.makedirs(os.path.dirname(target), exist_ok=True)
        if is_new and not (root / FOLDER_MARK).exists():  # marking the user's own folder would hide their files
            _mark(top)
    with writing(target) as stream:
        stream.writelines(_blocks(copy.source))
    if isinstance(copy.source, Origin) and not copy.source.members:
        with suppress(OSError):  # an archivist sorts by date, but not every disk lets us set one
            shutil.copystat(reachable(copy.source.path), target)


def _add(archive: zipfile.ZipFile, name: str, source: Origin | bytes) -> None:
    blocks = _blocks(source)
    first, second = next(blocks, b""), next(blocks, b"")  # an original that is gone fails here, and leaves no entry
    entry = zipfile.ZipInfo(name, time.localtime()[:6])
    if not second:
        archive.writestr(entry, first, archive.compression, archive.compresslevel)
        return
    with archive.open(entry, "w", force_zip64=True) as member:  # large files are scans, which do not deflate
        member.writelines(chain([first, second], blocks))


def _mark(folder: Path) -> None:
    with suppress(FileExistsError), (folder / FOLDER_MARK).open("xb") as mark:
        mark.write(_MARK)

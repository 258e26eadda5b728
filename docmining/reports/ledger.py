"""What `organise` has filed in a destination, month after month, and the register of all of it.

A hidden file there keeps each paper's lines by the checksum of its file. So the register follows the folders as they
are now, also where the user has moved, renamed, deleted or added files.
"""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import Path

import msgspec

from docmining.files import writing
from docmining.papers.opening import with_heading_and_record
from docmining.reading import read
from docmining.reading.listing import is_hidden, printable
from docmining.reading.long_paths import reachable
from docmining.reading.own_outputs import FOLDER_MARK
from docmining.reports.common import Sorted, Translate
from docmining.reports.copies import Copy, folders_aside, plan_copies
from docmining.reports.layouts import check_layout
from docmining.reports.outline import Entry
from docmining.reports.register import Register, RegisterLine, as_register, filed_entries, lines_of
from docmining.translations import LANGUAGES, translations
from docmining.values.documents import Document, Skipped
from docmining.values.results import Placement

LEDGER_NAME = ".docmining-register"


@dataclass
class Ledger:
    """It is stored by its fields' names."""

    office: str = ""
    layout: str | None = None
    dossiers: dict[str, str] = field(default_factory=dict)  # the title of each one's folder, the first made first
    papers: dict[str, list[RegisterLine]] = field(default_factory=dict)  # by checksum


def read_ledger(root: Path) -> Ledger:
    """Without one, the files that are there are read again."""
    try:
        return msgspec.convert(json.loads((root / LEDGER_NAME).read_bytes()), Ledger)
    except (OSError, ValueError, msgspec.ValidationError):
        return Ledger()


def update_ledger(
    ledger: Ledger, root: Path, result: Sorted, copies: Sequence[Copy], earlier: Sorted | None, _: Translate
) -> Register:
    """Note the new copies, and return the register of all that the folders hold now.

    The `earlier` result has the last word on its own papers, since the user may have corrected them there.
    """
    layout = check_layout(ledger.layout)
    plan = plan_copies(earlier, _, layout=ledger.layout, root_length=len(str(root))) if earlier else []
    old = list(_placed(earlier, plan, ledger, _)) if earlier else []
    new = list(_placed(result, copies, ledger, _))
    for path, title, _entry in (*old, *new):
        if path:
            ledger.dossiers.setdefault(layout.dossier_of(path), title)
    held = {path: checksum for path in _paths(root, ledger) if (checksum := _checksum(root / path))}
    # A result of an earlier release has no checksums, so its papers are known by their places.
    known = {held[path]: lines_of(one, _) for path, _title, one in old if path in held and not _stated_checksum(one)}
    known |= ledger.papers | {held[path]: lines_of(one, _) for path, _title, one in new if path in held}
    known |= {checksum: lines_of(one, _) for _path, _title, one in old if (checksum := _stated_checksum(one))}
    known |= _read(root, {checksum: path for path, checksum in held.items() if checksum not in known}, _)
    ledger.papers = {checksum: [replace(line, path=None) for line in known[checksum]] for checksum in held.values()}
    with writing(root / LEDGER_NAME) as stream:
        stream.write(json.dumps(asdict(ledger)).encode())

    folders: dict[str, dict[str, list[RegisterLine]]] = {folder: {} for folder in ledger.dossiers}
    for path, checksum in held.items():
        lines = [
            replace(line, name=printable(path.rpartition("/")[2]), path=str(root / path)) for line in known[checksum]
        ]
        folders.setdefault(layout.dossier_of(path), {}).setdefault(checksum, lines)
    by_title = {title: folder for folder, title in ledger.dossiers.items()}
    for _path, title, entry in (*old, *new):
        if not entry.document.origin:  # a link
            folders.setdefault(by_title.get(title, title), {})[entry.document.name] = lines_of(entry, _)
    titles = {folder: ledger.dossiers.get(folder) or folder.replace("/", " – ") for folder in folders}
    return as_register(
        ledger.office, ((titles[folder], [*chain(*files.values())]) for folder, files in folders.items())
    )


def _placed(result: Sorted, copies: Sequence[Copy], ledger: Ledger, _: Translate) -> Iterator[tuple[str, str, Entry]]:
    """Each document with the path of its copy, if it has one, and the title of its dossier."""
    paths = {copy.name: copy.path for copy in copies}
    for title, entry in filed_entries(result, _, ledger.layout):
        yield paths.get(entry.document.name, ""), title, entry


def _stated_checksum(entry: Entry) -> str | None:
    return entry.document.document.checksum


def _paths(root: Path, ledger: Ledger) -> Iterator[str]:
    """The files in the folders that `organise` has made or added to."""
    aside = {name for language in LANGUAGES for name in folders_aside(translations(language).gettext)}
    noted = {folder.partition("/")[0] for folder in ledger.dossiers}
    for top in sorted(root.iterdir()):
        if top.is_dir() and top.name not in aside:
            if top.name in noted or (root / FOLDER_MARK).exists() or (top / FOLDER_MARK).exists():
                yield from sorted(path.relative_to(root).as_posix() for path in files_under(top))
        elif top.is_file() and "" in noted and not is_hidden(top.name):  # a layout without folders
            yield top.name


def files_under(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            yield from files_under(path)
        elif not is_hidden(path.name):
            yield path


def _checksum(path: Path) -> str | None:
    if not os.path.isfile(reachable(str(path))):
        return None
    try:
        with open(reachable(str(path)), "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:  # it still gets a line, under its name
        return path.name


def _read(root: Path, paths: Mapping[str, str], _: Translate) -> dict[str, list[RegisterLine]]:
    """The lines of files that came there by other means, by checksum. One that cannot be read goes by its name."""
    found: dict[str, list[RegisterLine]] = defaultdict(list)
    checksums = {os.path.abspath(root / path): checksum for checksum, path in paths.items()}
    for item in read(list(checksums), tables=False) if checksums else ():
        if item.origin and not (isinstance(item, Skipped) and item.message.code == "own_output"):
            document = with_heading_and_record(item if isinstance(item, Document) else Document(item.name, ""))
            placement = Placement(document, None, document.heading or Path(item.name).stem, "", 0)
            found[checksums.get(os.path.abspath(item.origin.path), "")] += lines_of(Entry(placement, 0), _)
    return {checksum: found[checksum] for checksum in paths}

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
from pathlib import Path
from typing import NamedTuple

import msgspec

from docmining.files import reachable, writing
from docmining.papers.opening import with_heading_and_record
from docmining.reading import read
from docmining.reading.listing import is_hidden, printable
from docmining.reading.own_outputs import FOLDER_MARK
from docmining.reports.content.layouts import check_layout
from docmining.reports.content.outline import Entry
from docmining.reports.content.register import Register, RegisterLine, as_register, filed_entries, lines_of
from docmining.reports.filing.copy_plan import Copy, folders_aside, plan_copies
from docmining.reports.formatting import Sorted, Translate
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

    def as_bytes(self) -> bytes:
        return json.dumps(asdict(self)).encode()


class _Filed(NamedTuple):
    """A document of a result."""

    path: str  # of its copy; empty for a link, which has none
    dossier: str  # its title
    checksum: str | None  # which the results of earlier releases lack
    lines: list[RegisterLine]


def read_ledger(root: Path) -> Ledger:
    """Without one, the files that are there are read again."""
    try:
        return msgspec.convert(json.loads((root / LEDGER_NAME).read_bytes()), Ledger)
    except (OSError, ValueError, msgspec.ValidationError):
        return Ledger()


def write_ledger(ledger: Ledger, root: Path) -> None:
    with writing(root / LEDGER_NAME) as stream:
        stream.write(ledger.as_bytes())


def update_ledger(
    ledger: Ledger, root: Path, result: Sorted, copies: Sequence[Copy], earlier: Sorted | None, _: Translate
) -> Register:
    """Note the new copies, and return the register of all that the folders hold now.

    The `earlier` result has the last word on its own papers, since the user may have corrected them there.
    """
    old: list[_Filed] = []
    if earlier:
        old = _filed(earlier, plan_copies(earlier, _, layout=ledger.layout, root_length=len(str(root))), ledger, _)
    new = _filed(result, copies, ledger, _)
    for one in (one for one in (*old, *new) if one.path):
        ledger.dossiers.setdefault(check_layout(ledger.layout).dossier_of(one.path), one.dossier)
    held = {path: checksum for path in _paths(root, ledger) if (checksum := _checksum(root / path))}
    known = {held[one.path]: one.lines for one in old if one.path in held and not one.checksum}
    known |= ledger.papers
    known |= {held[one.path]: one.lines for one in new if one.path in held}
    known |= {one.checksum: one.lines for one in old if one.checksum}
    known |= _read(root, {checksum: path for path, checksum in held.items() if checksum not in known}, _)
    ledger.papers = {checksum: [replace(line, path=None) for line in known[checksum]] for checksum in held.values()}
    write_ledger(ledger, root)
    return _register(ledger, root, held, [one for one in (*old, *new) if not one.path])


def _filed(result: Sorted, copies: Sequence[Copy], ledger: Ledger, _: Translate) -> list[_Filed]:
    """Without the files that could not be copied."""
    paths = {copy.name: copy.path for copy in copies}
    return [
        _Filed(paths.get(document.name, ""), title, document.checksum, lines_of(entry, _))
        for title, entry in filed_entries(result, _, ledger.layout)
        if (document := entry.document.document).name in paths or not document.origin
    ]


def _register(ledger: Ledger, root: Path, held: Mapping[str, str], links: Sequence[_Filed]) -> Register:
    """`held` has the checksum of each file that is there. Copies within one dossier are listed once."""
    layout, listed = check_layout(ledger.layout), set()
    folders: dict[str, list[RegisterLine]] = defaultdict(list, {folder: [] for folder in ledger.dossiers})
    for path, checksum in held.items():
        folder, name = layout.dossier_of(path), printable(path.rpartition("/")[2])
        if (folder, checksum) not in listed:
            listed.add((folder, checksum))
            folders[folder] += (replace(line, name=name, path=str(root / path)) for line in ledger.papers[checksum])
    by_title = {title: folder for folder, title in ledger.dossiers.items()}
    for link in links:
        lines = folders[by_title.get(link.dossier, link.dossier)]
        lines += [line for line in link.lines if line not in lines]
    titles = (ledger.dossiers.get(folder) or folder.replace("/", " – ") for folder in folders)
    return as_register(ledger.office, zip(titles, folders.values(), strict=True))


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

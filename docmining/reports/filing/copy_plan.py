"""The plan of a sorted copy: where each original goes, and under what name."""

import io
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from docmining.errors import UnreadableError
from docmining.files import Names, reachable
from docmining.language.normalise import move_tones
from docmining.reading import original
from docmining.reports.content.layouts import Layout, check_layout, layout_values, legal_name, split_name
from docmining.reports.content.outline import outline
from docmining.reports.formatting import Sorted, Translate
from docmining.reports.writers.suffixes import render
from docmining.values.documents import Origin, Skipped
from docmining.values.results import Answer, Placement

_PATH_LENGTH = 245  # Windows allows 259 characters in a whole path, which must leave room for a " (2)" or two
_USUAL_ROOT_LENGTH = 50  # of the folder that a zip will be unpacked into
_FOLDER_LENGTH, _SHORTEST_FOLDER_LENGTH = 60, 25
_FILE_LENGTH, _SHORTEST_FILE_LENGTH = 150, 30


class Copy(NamedTuple):
    name: str  # of the document or the skipped file; empty for a list of documents that have no file
    path: str  # with / between its parts
    source: Origin | bytes
    is_skipped: bool = False


class _Wish(NamedTuple):
    """A copy whose name may still have to be shortened, or numbered."""

    folders: tuple[str, ...]
    stem: str
    suffix: str
    name: str
    source: Origin | bytes
    is_skipped: bool = False


def plan_copies(
    result: Sorted,
    translate: Translate = str,
    *,
    layout: str | None = None,
    duplicates_aside: bool = False,
    root_length: int = _USUAL_ROOT_LENGTH,
) -> list[Copy]:
    """Return every file of a sorted copy. No two paths differ only in letter case, and Windows can open them all."""
    pattern = check_layout(layout)
    room = _PATH_LENGTH - root_length
    share = (room - _SHORTEST_FILE_LENGTH) // max(len(pattern.folders), 1) - 1
    folders = _Folders(min(_FOLDER_LENGTH, max(share, _SHORTEST_FOLDER_LENGTH)))
    wishes = list(_document_wishes(result, pattern, duplicates_aside, folders, translate))
    if skipped := _skipped_originals(result.skipped):
        place = folders.path([folders.titled(translate("Skipped files"))])
        wishes += [_Wish(place, *split_name(name), name, origin, True) for origin, name in skipped.items()]

    taken = {place: Names(*names.values()) for place, names in folders.children.items()}
    copies = []
    for wish in wishes:
        left = room - len("/".join(("", *wish.folders, wish.suffix)))
        stem = legal_name(wish.stem, min(_FILE_LENGTH, max(left, _SHORTEST_FILE_LENGTH)))
        file = taken.setdefault(wish.folders, Names()).claim(stem, wish.suffix)
        copies.append(Copy(wish.name, "/".join((*wish.folders, file)), wish.source, wish.is_skipped))
    # In the order of reading, because a solid archive is unpacked from its start at each step back.
    order = {document.name: place for place, document in enumerate(result.documents)}
    return sorted(copies, key=lambda copy: order.get(copy.name, len(order)))


def with_documents(result: Sorted, documents: Iterable[Placement | Answer]) -> Sorted:
    plain: Any = getattr(result, "grouping", result)  # a fitted result is more than a value
    return replace(plain, documents=tuple(documents))


def folders_aside(_: Translate) -> tuple[str, str]:
    """The folders of a sorted copy that hold no group."""
    return _("Skipped files"), _("Duplicates")


def has_file(skipped: Skipped) -> bool:
    return skipped.origin is not None and os.path.isfile(reachable(skipped.origin.path))


class _Folders:
    """Names folders so that different groups never share one, and one issuer in two spellings does."""

    def __init__(self, longest: int) -> None:
        self.children: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
        self._titles: dict[str, Names] = defaultdict(Names)
        self._longest = longest

    def titled(self, title: str, parent: str = "") -> str:
        return self._titles[parent].claim(legal_name(title, self._longest - len(" (10)")))

    def path(self, names: list[str]) -> tuple[str, ...]:
        place: tuple[str, ...] = ()
        for name in (legal_name(name, self._longest) for name in names):
            place += (self.children[place].setdefault(move_tones(name.casefold()), name),)
        return place


def _document_wishes(
    result: Sorted, layout: Layout, duplicates_aside: bool, folders: _Folders, _: Translate
) -> Iterator[_Wish]:
    sections = outline(result, _).sections
    groups = [folders.titled(section.title) for section in sections]
    aside = folders.titled(_("Duplicates")) if duplicates_aside else ""
    subgroups = {
        subgroup.id: folders.titled(subgroup.title, group.title)
        for group in getattr(result, "groups", ())
        for subgroup in group.subgroups
    }
    with_files = {document.name for document in result.documents if document.origin}
    fileless: dict[tuple[str, ...], list[Placement | Answer]] = defaultdict(list)
    for section, group in zip(sections, groups, strict=True):
        for document in sorted(section.documents, key=lambda document: document.name):
            values = layout_values(document, group, subgroups.get(getattr(document, "subgroup", None), ""))
            names = layout.folder_names(values, _)
            if not document.origin:
                fileless[folders.path(names)].append(document)
                continue
            if aside and getattr(document, "duplicate_of", None) in with_files:
                names.insert(0, aside)
            suffix = split_name(document.name)[1]
            yield _Wish(folders.path(names), layout.file_name(values), suffix, document.name, document.origin)
    for place, documents in fileless.items():
        table = io.BytesIO()
        render(with_documents(result, documents), ".csv", table, _)
        yield _Wish(place, _("Documents without a file"), ".csv", "", table.getvalue())


def _skipped_originals(skipped: tuple[Skipped, ...]) -> dict[Origin, str]:
    """Each file with its name. An archive stands in for those of its members that cannot be taken out of it."""
    found: dict[Origin, str] = {}
    for item in skipped:
        if not item.origin or item.message.code == "own_output" or not has_file(item):
            continue
        try:
            with original(item.origin):
                found.setdefault(item.origin, item.name)
        except (OSError, UnreadableError):
            archive = item.name.removesuffix("/".join(("", *item.origin.members)))
            found.setdefault(Origin(item.origin.path), archive)
    return found

"""A layout says where a document's copy goes and what it is called, as in {year}/{group}/{number} {title}."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from docmining.errors import UsageError
from docmining.language.normalise import fold
from docmining.reading.listing import is_hidden
from docmining.reports.formatting import Translate, one_line
from docmining.values.results import Answer, Placement

LAYOUT_FIELDS = {  # with their names in Vietnamese
    "group": "nhóm",
    "subgroup": "nhóm con",
    "title": "tiêu đề",
    "name": "tên tệp",
    "kind": "loại",
    "number": "số",
    "date": "ngày",
    "year": "năm",
    "issuer": "cơ quan",
    "subject": "trích yếu",
    "pages": "số trang",
}
DEFAULT_LAYOUT = "{group}/{subgroup}/{name}"

_NAMING_FIELDS = frozenset({"name", "title", "number", "subject"})  # only these tell one file from another
_MOST_LEVELS = 8
_NAME_BYTES = 230  # Linux allows 255 in one name, and a suffix and " (2)" must fit too
_FIELD = re.compile(r"\{([^{}]*)\}")
_SEPARATORS = " _,.–-"
_ILLEGAL = re.compile(r'[<>:"/\\|?*\u202a-\u202e\u2066-\u2069]')  # with the marks that reverse how a name reads
_DEVICE = re.compile(r"^(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|$))", re.IGNORECASE)
# The first release numbered a namesake after its suffix, and collections keep those names.
_SUFFIXED = re.compile(r"(?P<stem>.+?)(?:(?P<suffix>\.[A-Za-z0-9]{1,10})(?P<number> \(\d+\))?)?", re.DOTALL)


@dataclass(frozen=True)
class Layout:
    folders: tuple[str, ...]  # patterns, from the outermost
    file: str

    def folder_names(self, values: Mapping[str, str], _: Translate) -> list[str]:
        """A document with no subgroup stays in its group's folder. For any other gap there is a folder that says so."""
        unknown = {"year": _("Unknown year"), "kind": _("Unknown kind"), "issuer": _("Unknown issuer")}
        names = []
        for pattern in self.folders:
            wanted = [field for field in _FIELD.findall(pattern) if field != "subgroup"]
            if name := _fill(pattern, values) or (wanted and unknown.get(wanted[0], _("Unknown"))):
                names.append(name)
        return names

    def dossier_of(self, path: str) -> str:
        """The folder whose register lists the copy at this path. A subgroup's folder has no register of its own."""
        depth = max(len(self.folders) - (self.folders[-1:] == ("{subgroup}",)), 1)
        return "/".join(path.split("/")[:-1][:depth])

    def file_name(self, values: Mapping[str, str]) -> str:
        """Without the suffix. A document that lacks all the fields that would name it keeps its own name."""
        is_named = any(values[field] for field in _NAMING_FIELDS.intersection(_FIELD.findall(self.file)))
        if "{number}" in self.file:  # a title that many papers share has the number already
            values = {**values, "title": values["title"].removesuffix(f" số {values['number']}")}
        return _fill(self.file, values) if is_named else values["name"]


def layout_values(document: Placement | Answer, group: str, subgroup: str) -> dict[str, str]:
    """What each field of a layout stands for. 17/QĐ-UBND becomes 17-QĐ-UBND."""
    values = vars(document.record) | {"title": document.title.removesuffix("…")}
    texts = {field: str(value or "").replace("/", "-") for field, value in values.items()}
    return texts | {"group": group, "subgroup": subgroup, "name": split_name(document.name)[0]}


def split_name(name: str) -> tuple[str, str]:
    """Return the stem and the suffix of a name's last part."""
    parts = _SUFFIXED.fullmatch(name.rpartition("/")[2])
    return (parts["stem"] + (parts["number"] or ""), parts["suffix"] or "") if parts else ("", "")


def worded_layout(layout: str, language: str) -> str:
    """With its fields in the reader's language. `check_layout` takes either."""
    return _FIELD.sub(lambda field: f"{{{LAYOUT_FIELDS[field[1]]}}}", layout) if language == "vi" else layout


def check_layout(layout: str | None) -> Layout:
    """Read a layout, or refuse it. Its last part names the file if it can tell files apart, and else is a folder."""
    layout = (layout or "").strip() or DEFAULT_LAYOUT
    meanings = {fold(word): field for field, word in LAYOUT_FIELDS.items()}
    english = _FIELD.sub(lambda field: f"{{{meanings.get(fold(' '.join(field[1].split())), field[1])}}}", layout)
    parts = [part.strip() for part in re.split(r"[/\\]", english)]
    if unknown := [field for field in _FIELD.findall(english) if field not in LAYOUT_FIELDS]:
        known = ", ".join(f"{{{field}}} = {{{word}}}" for field, word in LAYOUT_FIELDS.items())
        raise UsageError("layout_unknown_field", name=f"{{{unknown[0]}}}", fields=known)
    leaves_folder = not parts[0] or parts[0].endswith(":") or ".." in parts
    if (
        leaves_folder
        or len(parts) > _MOST_LEVELS
        or not _FIELD.search(layout)
        or {"{", "}"} & {*_FIELD.sub("", layout)}
    ):
        raise UsageError("layout_malformed", layout=layout, example="{year}/{group}/{number} {title}")
    file = parts.pop() if _NAMING_FIELDS.intersection(_FIELD.findall(parts[-1])) else "{name}"
    return Layout(tuple(part for part in parts if part not in ("", ".")), file)


@lru_cache(maxsize=1024)  # a folder is named once for each of its files
def legal_name(text: str, most: int) -> str:
    """Return a visible name of at most about `most` characters that is legal on Windows, macOS and Linux."""
    whole = one_line(_ILLEGAL.sub(" ", unicodedata.normalize("NFC", text)))
    name = whole[:most].encode()[:_NAME_BYTES].decode(errors="ignore")
    if name != whole and (last_gap := whole.rfind(" ", len(name) // 2, len(name) + 1)) > 0:
        name = name[:last_gap].rstrip(_SEPARATORS)
    keeps_dot = name[1:2].isalnum() and not is_hidden(name)  # as .NET does
    name = _DEVICE.sub(r"\1_", name.rstrip(" .") if keeps_dot else name.strip(" .")) or "_"
    return f"_{name}" if is_hidden(name) else name


def _fill(pattern: str, values: Mapping[str, str]) -> str:
    """An empty field takes its brackets and the separator before it away too."""
    present = [bool(values[field]) for field in _FIELD.findall(pattern)]
    if present and not any(present):
        return ""
    for field in _FIELD.findall(pattern):
        if not values[field]:
            gap = rf"(?:\(\{{{field}\}}\)|\[\{{{field}\}}\]|\{{{field}\}})"
            pattern = re.sub(rf"^{gap}[{_SEPARATORS}]*|[{_SEPARATORS}]*{gap}", "", pattern)
    return _FIELD.sub(lambda field: values[field[1]], pattern)

"""Excel's .xlsx.

Of the libraries, calamine fills the whole rectangle up to the farthest cell, and knows neither number formats nor
what is hidden. openpyxl tells what is hidden only when it holds every cell in memory as an object.
"""

import posixpath
import re
from collections.abc import Iterator
from colorsys import hls_to_rgb, rgb_to_hls
from datetime import datetime
from functools import cache
from zipfile import ZipFile

from lxml import etree

from docmining.messages import Message
from docmining.reading.markup import true_encoding
from docmining.reading.sheets.number_formats import BUILT_IN, GENERAL, as_number, show, since_1904
from docmining.reading.sheets.sparse_grid import COLUMNS, Line, Looks, Merge, Sheet, Style
from docmining.values.documents import Number

_YES = ("1", "true")
_FIGURES = "0123456789"
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")  # as in _x000D_; an emoji takes two

_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_LINES = ("none", "thin", "medium", "dashed", "dotted", "thick", "double", "hair")  # XlsxWriter numbers them so
_ALIGNMENTS = {"centerContinuous": "center_across", "general": None}
_HEIGHTS = {"top": "top", "center": "vcenter"}
# The first of the numbered colours, which workbooks that began as .xls still use.
_PALETTE = dict(enumerate(("000000", "FFFFFF", "FF0000", "00FF00", "0000FF", "FFFF00", "FF00FF", "00FFFF") * 2))


def read_xlsx(package: ZipFile, with_looks: bool = False) -> list[Sheet]:
    return list(_Workbook(package).sheets(with_looks))


class _Workbook:
    def __init__(self, package: ZipFile) -> None:
        self._package = package
        self._names = {name.replace("\\", "/").lower(): name for name in package.namelist()}
        folder, name = posixpath.split(self._links("", "")["officeDocument"])
        self._book, self._parts = self._whole(f"{folder}/{name}"), self._links(folder, name)
        self._styles = self._whole(self._parts.get("styles", ""))
        own = {int(one.get("numFmtId")): one.get("formatCode") for one in self._styles.iterfind("{*}numFmts/*")}
        used = (int(style.get("numFmtId", 0)) for style in self._styles.iterfind("{*}cellXfs/*"))
        self._formats = {str(at): own.get(id) or BUILT_IN.get(id, GENERAL) for at, id in enumerate(used)}
        self._strings = [_text(one) for one in self._each(self._parts.get("sharedStrings", ""), "si")]
        self._from_1904 = any(one.get("date1904") in _YES for one in self._book.iter("{*}workbookPr"))

    def sheets(self, with_looks: bool) -> Iterator[Sheet]:
        styles = _cell_styles(self._styles, self._whole(self._parts.get("theme", ""))) if with_looks else []
        for entry in self._book.iterfind("{*}sheets/*"):
            link = next(value for key, value in entry.items() if key.endswith("}id"))
            sheet = Sheet(entry.get("name", ""), [], entry.get("state", "visible") != "visible")
            sheet.looks = Looks(styles=styles) if with_looks else None
            if (part := self._parts.get(link, "")).lower() in self._names:
                sheet.lines = self._lines(part, sheet)
            elif not sheet.is_hidden:  # old macros are listed as hidden sheets, and have no part
                sheet.fault = Message("sheet_missing", {"name": sheet.title})
            yield sheet

    def _lines(self, part: str, sheet: Sheet) -> Iterator[Line]:
        number = 0
        links = self._links(*posixpath.split(part)) if sheet.looks else {}
        for element in self._each(part, "row", "col", "mergeCell", "hyperlink"):
            if element.tag.endswith("row"):
                number = int(element.get("r") or number + 1)
                if element.get("hidden") in _YES or element.get("ht") == "0":
                    sheet.hidden_rows.add(number)
                if (line := self._line(number, element, sheet.looks)).cells:
                    yield line
            elif element.tag.endswith("col"):
                _note_columns(element, sheet)
            elif element.tag.endswith("mergeCell"):
                first, _, last = element.get("ref").partition(":")
                sheet.merges.append(Merge(*_address(first), *_address(last or first)))
            elif sheet.looks and (id := next((value for key, value in element.items() if key.endswith("}id")), "")):
                place = element.get("location")  # what follows # in the address
                _put(sheet.looks.links, element, links.get(id, "") + (f"#{place}" if place else ""))
        if sheet.looks:
            for note in self._each(links.get("comments", ""), "comment"):
                _put(sheet.looks.notes, note, _text(note))

    def _line(self, number: int, row: etree._Element, looks: Looks | None) -> Line:
        cells: dict[int, str] = {}
        numbers: dict[int, Number] = {}
        styles: dict[int, int] = {}
        at = -1
        for cell in row:
            stated = dict(cell.items())  # one call to lxml, and not one for each attribute
            at = _position(stated["r"].rstrip(_FIGURES)) if "r" in stated else at + 1
            if looks:
                styles[at] = int(stated.get("s", 0))
            if not len(cell) or not (value := self._value(cell[-1], stated)):  # a formula stands before its value
                continue
            if isinstance(value, str):
                cells[at] = value
            elif shown := show(*value):
                cells[at], numbers[at] = shown, value
        if looks and cells:
            looks.cells[number] = styles
            if row.get("customHeight") in _YES and row.get("ht"):
                looks.heights[number] = float(row.get("ht"))
        return Line(number, cells, numbers)

    def _value(self, content: etree._Element, stated: dict[str, str]) -> str | Number:
        kind, tag = stated.get("t", "n"), content.tag
        if tag[-1] != "v":
            return _text(content) if tag.endswith("is") else ""
        stored = (content.text or "").strip()
        if not stored:
            return ""
        if kind == "s":
            return self._strings[int(stored)]
        if kind == "b":
            return "TRUE" if stored in _YES else "FALSE"
        format = self._formats.get(stated.get("s", "0"), GENERAL)
        try:
            if kind == "n":
                return since_1904(float(stored), format) if self._from_1904 else float(stored), format
            return as_number(datetime.fromisoformat(stored)) if kind == "d" else _unescaped(stored)
        except ValueError:  # programs that write the XML themselves forget to say that a cell is text
            return stored

    def _links(self, folder: str, name: str) -> dict[str, str]:
        """The parts that a part refers to, each under its id and under its kind."""
        return {
            key: link.get("Target", "")
            if link.get("TargetMode") == "External"
            else posixpath.normpath(posixpath.join(folder, link.get("Target", "").replace("\\", "/"))).lstrip("/")
            for link in self._whole(posixpath.join(folder, "_rels", f"{name}.rels"))
            for key in (link.get("Id"), link.get("Type", "").rpartition("/")[2])
        }

    def _whole(self, part: str) -> etree._Element:
        if part.lower() not in self._names:
            return etree.Element("none")
        with self._package.open(self._names[part.lower()]) as stream:
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, encoding=true_encoding(stream))
            return etree.parse(stream, parser).getroot()

    def _each(self, part: str, *tags: str) -> Iterator[etree._Element]:
        """Stream a part's elements of these names, and let go of each after its turn."""
        if part.lower() not in self._names:
            return
        wanted = [f"{{*}}{tag}" for tag in tags]
        with self._package.open(self._names[part.lower()]) as stream:
            for _, element in etree.iterparse(
                stream, tag=wanted, resolve_entities=False, remove_comments=True, encoding=true_encoding(stream)
            ):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]


def _put(by_cell: dict[int, dict[int, str]], element: etree._Element, value: str) -> None:
    number, at = _address(element.get("ref").partition(":")[0])
    by_cell.setdefault(number, {})[at] = value


def _note_columns(span: etree._Element, sheet: Sheet) -> None:
    positions = range(max(int(span.get("min", 1)), 1) - 1, min(int(span.get("max", 0)), COLUMNS))
    if span.get("hidden") in _YES or float(span.get("width", 1)) == 0:
        sheet.hidden_columns.update(positions)
    elif sheet.looks and span.get("width"):
        sheet.looks.widths |= dict.fromkeys(positions, float(span.get("width")))


def _text(string: etree._Element) -> str:
    """A string is one piece, or runs in several styles. It may carry a guide to pronunciation, which is not shown."""
    if len(string) == 1 and not len(string[0]):
        return _unescaped(string[0].text or "").strip()
    pieces = (piece.text or "" for piece in string.iter("{*}t") if not piece.getparent().tag.endswith("rPh"))
    return _unescaped("".join(pieces)).strip()


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _address(name: str) -> tuple[int, int]:
    letters = name.rstrip(_FIGURES)
    return int(name[len(letters) :] or 0), _position(letters)


@cache
def _position(letters: str) -> int:
    """A is 0, and AA is 26."""
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(letters)
    return sum((int(letter, 36) - 9) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _cell_styles(styles: etree._Element, theme: etree._Element) -> list[Style]:
    """The font, fill, borders and alignment of each style that a cell can name, for a copy that looks the same."""
    entries = (theme.find(f".//{{*}}clrScheme/{{*}}{name}/*") for name in _THEME_ORDER)
    colours = {at: one.get("lastClr") or one.get("val") for at, one in enumerate(entries) if one is not None}
    parts = {
        "fontId": [_font(font, colours) for font in styles.iterfind("{*}fonts/*")],
        "fillId": [_fill(fill, colours) for fill in styles.iterfind("{*}fills/*")],
        "borderId": [_borders(border) for border in styles.iterfind("{*}borders/*")],
    }
    found = []
    for entry in styles.iterfind("{*}cellXfs/*"):
        style = _alignment(_attributes(entry, "alignment"))
        for key, choices in parts.items():
            style |= choices[index] if (index := int(entry.get(key, 0))) < len(choices) else {}
        found.append({name: value for name, value in style.items() if value})
    return found


def _attributes(parent: etree._Element, tag: str) -> dict[str, str]:
    element = parent.find(f".//{{*}}{tag}")
    return {} if element is None else {"val": "1", **element.attrib}


def _font(font: etree._Element, colours: dict[int, str]) -> Style:
    flags = {"bold": "b", "italic": "i", "underline": "u", "font_strikeout": "strike"}
    return {
        **{name: _attributes(font, tag).get("val", "0") not in ("0", "false", "none") for name, tag in flags.items()},
        "font_name": _attributes(font, "name").get("val"),
        "font_size": float(_attributes(font, "sz").get("val", 0)),
        "font_color": _colour(_attributes(font, "color"), colours),
    }


def _fill(fill: etree._Element, colours: dict[int, str]) -> Style:
    is_solid = _attributes(fill, "patternFill").get("patternType") == "solid"
    return {"bg_color": is_solid and _colour(_attributes(fill, "fgColor"), colours)}


def _borders(border: etree._Element) -> Style:
    lines = {side: _attributes(border, side).get("style", "none") for side in ("left", "right", "top", "bottom")}
    return {side: _LINES.index(line if line in _LINES else "thin") for side, line in lines.items()}


def _alignment(stated: dict[str, str]) -> Style:
    across = stated.get("horizontal", "general")
    return {
        "align": _ALIGNMENTS.get(across, across),
        "valign": _HEIGHTS.get(stated.get("vertical", "")),
        "text_wrap": stated.get("wrapText") in ("1", "true"),
    }


def _colour(stated: dict[str, str], colours: dict[int, str]) -> str | None:
    code = (
        stated.get("rgb") or colours.get(int(stated.get("theme", -1))) or _PALETTE.get(int(stated.get("indexed", -1)))
    )
    if not code or len(code) < 6:
        return None
    hue, light, saturation = rgb_to_hls(*(part / 255 for part in bytes.fromhex(code[-6:])))
    tint = float(stated.get("tint", 0))
    light += tint * (light if tint < 0 else 1 - light)
    return "#" + bytes(round(255 * part) for part in hls_to_rgb(hue, light, saturation)).hex().upper()

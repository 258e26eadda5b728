"""The look of our Word reports, over python-docx.

Word draws Excel's charts, and keeps a small workbook with each one's numbers.
"""

import io
import re
import zipfile
from collections.abc import Sequence
from datetime import UTC, datetime
from html import escape
from typing import Any

import docx
from docx.enum.section import WD_ORIENTATION
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor
from xlsxwriter import Workbook

from docmining.reports.formatting import (
    GENERATOR,
    SHADE,
    Bars,
    Cell,
    Table,
    Translate,
    cell_text,
    is_numeric,
    one_line,
    shorten,
)
from docmining.reports.writers.excel_style import Book, chart_height

_INK, _ACCENT, _MUTED = "1F2933", "27497F", "5F6B78"
# size, colour, points before, points after
_STYLES = {
    "Normal": (10.5, _INK, 0, 6),
    "Title": (24, _INK, 0, 10),
    "Heading 1": (15, _ACCENT, 20, 6),
    "Heading 2": (12, _ACCENT, 12, 4),
    "Quote": (10, _INK, 0, 4),
    "List Bullet": (11, _INK, 0, 6),
    "Label": (10, _ACCENT, 6, 3),
    "Note": (9.5, _MUTED, 4, 6),
    "Cell": (9.5, _INK, 2, 2),
    "Cell Number": (9.5, _INK, 2, 2),
    "Cell Detail": (8.5, _MUTED, 0, 2),
}

_PIXEL = 8500  # in Word's units; a little under a screen's, so that the tallest chart fits a page
_TALLEST = 8_600_000
_LONGEST_LABEL = 40
# XlsxWriter leaves out what Excel 2007 takes as off, and a Word file's readers take as on.
_FOR_WORD: tuple[tuple[bytes, Any], ...] = (
    (rb"<c:chart>", rb'<c:roundedCorners val="0"/>\g<0>'),
    (rb"<c:grouping [^>]*>", rb'\g<0><c:varyColors val="0"/>'),
    (rb"(<c:lineChart>.*)", lambda lines: lines[1].replace(b"</c:ser>", b'<c:smooth val="0"/></c:ser>')),
    (rb"</c:scaling>", rb'\g<0><c:delete val="0"/>'),
    (rb"<c:legendPos [^>]*><c:layout/>", rb'\g<0><c:overlay val="0"/>'),
    (rb"<c:dLbls>.*?</c:dLbls>", b""),  # the table below has the numbers
    (rb"<c:printSettings>.*</c:printSettings>", b'<c:externalData r:id="rId1"/>'),  # the chart's only relation
)
_DRAWING = (
    f"<w:drawing {nsdecls('w', 'wp', 'a', 'c', 'r')}><wp:inline>"
    '<wp:extent cx="{width}" cy="{height}"/><wp:docPr id="{id}" name="Chart {id}" descr="{title}"/>'
    '<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart"><c:chart r:id="{link}"/>'
    "</a:graphicData></a:graphic></wp:inline></w:drawing>"
)


def new_document(title: str) -> Any:
    """An empty one, marked as ours."""
    document = docx.Document()
    properties = document.core_properties
    properties.author = properties.last_modified_by = properties.identifier = GENERATOR
    properties.title, properties.comments = title, ""
    properties.created = properties.modified = datetime.now(UTC)
    return document


class Report:
    def __init__(self, title: str, translate: Translate) -> None:
        self.document = new_document(title)
        self._translate = translate
        self._page: Any = self.document.sections[0]
        self._set_styles()
        page = self._page
        self.turn_page(sideways=False)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
        footer = page.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        footer._p.append(_element("fldSimple", instr="PAGE"))
        self.text(title, "Title")

    def turn_page(self, sideways: bool) -> None:
        self._page.orientation = WD_ORIENTATION.LANDSCAPE if sideways else WD_ORIENTATION.PORTRAIT
        self._page.page_width, self._page.page_height = (Cm(29.7), Cm(21)) if sideways else (Cm(21), Cm(29.7))

    def text(self, text: str, style: str = "Normal", keep_with_next: bool = False) -> None:
        paragraph = self.document.add_paragraph(one_line(text))
        paragraph._p.style = style.replace(" ", "")  # by id, because python-docx searches all the styles for a name
        paragraph.paragraph_format.keep_with_next = keep_with_next or None

    def table(self, table: Table, on_one_page: bool = False) -> None:
        """Add a table. A line break in a cell starts its smaller, grey details."""
        rows = list(table.rows)
        grid = self.document.add_table(0, len(table.columns), "Light List Accent 1")
        grid.autofit = False
        room = self._room()
        for grid_column, column in zip(grid.columns, table.columns, strict=True):
            grid_column.width = room * column.width // sum(c.width for c in table.columns)
        numeric = [any(is_numeric(row[index]) for row in rows) for index in range(len(table.columns))]
        cells = [
            (one.width.twips, "CellNumber" if number else "Cell")
            for one, number in zip(grid.columns, numeric, strict=True)
        ]
        header = self._row([column.heading for column in table.columns], cells, keeps_next=True, is_header=True)
        markup = header + "".join(self._row(row, cells, on_one_page and row is not rows[-1]) for row in rows)
        grid._tbl.extend(parse_xml(f"<w:tbl {nsdecls('w')}>{markup}</w:tbl>"))

    def chart(self, bars: Bars) -> None:
        if bars.labels and bars.series:
            add_chart(self.document, bars, self._room())

    def _room(self) -> int:
        return self._page.page_width - self._page.left_margin - self._page.right_margin

    def _row(
        self, values: Sequence[Cell], cells: Sequence[tuple[int, str]], keeps_next: bool, is_header: bool = False
    ) -> str:
        """As markup, since python-docx takes many times as long to build it. Each cell has a width and a style."""
        repeated, kept = "<w:tblHeader/>" * is_header, "<w:keepNext/>" * keeps_next
        markup = f"<w:tr><w:trPr><w:cantSplit/>{repeated}</w:trPr>"
        for value, (width, style) in zip(values, cells, strict=True):
            shade = f'<w:shd w:val="clear" w:fill="{SHADE}"/>' if getattr(value, "stands_out", False) else ""
            markup += f'<w:tc><w:tcPr><w:tcW w:type="dxa" w:w="{width}"/>{shade}</w:tcPr>'
            for index, line in enumerate(cell_text(value, self._translate).split("\n")):
                markup += f'<w:p><w:pPr><w:pStyle w:val="{"CellDetail" if index else style}"/>{kept}</w:pPr>'
                markup += f"<w:r><w:t>{escape(one_line(line))}</w:t></w:r></w:p>"
            markup += "</w:tc>"
        return markup + "</w:tr>"

    def _set_styles(self) -> None:
        styles = self.document.styles
        for name, (size, colour, before, after) in _STYLES.items():
            style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            style.font.size, style.font.color.rgb = Pt(size), RGBColor.from_string(colour)
            spacing = style.paragraph_format
            spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
            fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
            fonts.attrib.clear()  # the theme's fonts would win
            style.font.name = "Calibri"
        styles["Quote"].paragraph_format.left_indent = Cm(0.5)
        styles["Cell Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        # Thin grey rules and a pale header, in place of this built-in style's strong blue.
        table_style = styles["Light List Accent 1"].element
        for part in table_style.xpath("w:tblStylePr[@w:type!='firstRow']|.//w:color"):
            part.getparent().remove(part)
        [borders], [shading] = table_style.xpath(".//w:tblBorders"), table_style.xpath(".//w:shd")
        borders[:] = [_element(side, val="single", sz="4", color="D5DBE1") for side in ("top", "bottom", "insideH")]
        shading.getparent().replace(shading, _element("shd", val="clear", fill="E8EEF5"))


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def add_chart(document: Any, bars: Bars, width: int) -> None:
    package, workbook = document.part.package, _workbook(bars)
    numbers = Part(package.next_partname("/word/embeddings/chart%d.xlsx"), CONTENT_TYPE.SML_SHEET, workbook, package)
    drawn = zipfile.ZipFile(io.BytesIO(workbook)).read("xl/charts/chart1.xml")
    for pattern, replacement in _FOR_WORD:
        drawn = re.sub(pattern, replacement, drawn)
    chart = Part(package.next_partname("/word/charts/chart%d.xml"), CONTENT_TYPE.DML_CHART, drawn, package)
    chart.relate_to(numbers, RELATIONSHIP_TYPE.PACKAGE)
    drawing = _DRAWING.format(
        width=width,
        height=min(chart_height(bars) * _PIXEL, _TALLEST),
        id=document.part.next_id,
        title=escape(one_line(bars.title)),
        link=document.part.relate_to(chart, RELATIONSHIP_TYPE.CHART),
    )
    document.add_paragraph().add_run().element.append(parse_xml(drawing))


def _workbook(bars: Bars) -> bytes:
    # If one label is wrapped, LibreOffice leaves out every other.
    bars = bars._replace(
        labels=[shorten(label, _LONGEST_LABEL).replace(" ", "\N{NO-BREAK SPACE}") for label in bars.labels]
    )
    packed = io.BytesIO()
    with Workbook(packed, {"in_memory": True}) as workbook:
        book = Book(workbook, str)
        sheet = book.add_sheet("Sheet1")
        columns: list[list[Cell]] = [[None, *bars.labels]]
        columns += [[series.name, *series.counts] for series in bars.series]
        for at, column in enumerate(columns):
            for row, value in enumerate(column):
                book.write(sheet, row, at, value, {})
        labels, *counts = ([sheet.name, 1, at, len(bars.labels), at] for at in range(len(columns)))
        chart = book.add_chart(bars, labels, counts)
        chart.set_title({"none": True})  # a heading stands above it
        sheet.insert_chart(0, len(columns) + 1, chart)
    return packed.getvalue()

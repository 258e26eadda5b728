"""The look of our Word reports, over python-docx."""

from collections.abc import Sequence
from datetime import UTC, datetime
from html import escape
from typing import Any

import docx
from docx.enum.section import WD_ORIENTATION
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor

from docmining.reports.common import GENERATOR, Translate, one_line
from docmining.reports.tables_and_charts import SHADE, Bars, Cell, Table, cell_text, is_numeric
from docmining.reports.word_charts import add_chart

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

"""Native charts in a Word report. Word uses Excel's charts, and keeps a small workbook of each one's numbers."""

import io
import re
import zipfile
from typing import Any

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from markupsafe import escape
from xlsxwriter import Workbook

from docmining.reports.common import one_line, shorten
from docmining.reports.excel import Book, chart_height
from docmining.reports.tables_and_charts import Bars, Cell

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

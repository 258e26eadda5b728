"""The register in Word: the form "Mục lục văn bản, tài liệu" of Nghị định 30/2020/NĐ-CP, Phụ lục V.

The decree gives the form's words, so they are Vietnamese whatever the user's language.
"""

from collections.abc import Iterator, Sequence
from html import escape
from typing import BinaryIO

from docx.enum.section import WD_ORIENTATION
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt

from docmining.reports.content.register import Dossier, Register, RegisterLine, date_of, kind_and_subject
from docmining.reports.formatting import cell_text, one_line
from docmining.reports.writers.word_style import new_document

_TITLE = "MỤC LỤC VĂN BẢN, TÀI LIỆU"
_BLANK = "…" * 8  # to be filled in by pen
# Each column's heading, its width in millimetres, and its cells' style.
_COLUMNS = (
    ("STT", 13, "Centred"),
    ("Số, ký hiệu văn bản", 38, "Centred"),
    ("Ngày tháng năm văn bản", 28, "Centred"),
    ("Tên loại và trích yếu nội dung văn bản", 92, "Cell"),
    ("Tác giả văn bản", 44, "Cell"),
    ("Tờ số/ Trang số", 22, "Centred"),
    ("Ghi chú", 20, "Cell"),
)
_MARGINS = {"top": 20, "bottom": 20, "left": 25, "right": 15}  # millimetres
_CELL_MARGIN = 1  # millimetre
_LEFT, _CENTRE = 0, 1
# size, bold, italic, alignment, points before, points after
_STYLES = {
    "Office": (13, True, False, _LEFT, 0, 0),
    "FormTitle": (14, True, False, _CENTRE, 8, 4),
    "Dossier": (13, True, False, _CENTRE, 0, 2),
    "Rule": (8, False, False, _CENTRE, 0, 10),
    "ColumnHeading": (11, True, False, _CENTRE, 3, 3),
    "Cell": (11, False, False, _LEFT, 2, 2),
    "Centred": (11, False, False, _CENTRE, 2, 2),
    "Note": (11, False, True, _LEFT, 6, 0),
    "Signing": (13, False, True, _CENTRE, 6, 0),
    "Signer": (13, True, False, _CENTRE, 4, 0),
}
_SIGNING_INDENT = 130  # millimetres, so that the signature stands at the right
_KEEP = "<w:keepNext/>"


def write_form(register: Register, stream: BinaryIO) -> None:
    """Each dossier starts a page and numbers its own pages, since it is filed with its folder."""
    document = new_document(_TITLE.capitalize())
    normal = document.styles["Normal"]
    normal.font.name, normal.paragraph_format.line_spacing = "Times New Roman", 1
    document.styles.element.xpath("//w:docDefaults//w:lang")[0].set(qn("w:val"), "vi-VN")
    for name, (size, bold, italic, alignment, before, after) in _STYLES.items():
        style = document.styles.add_style(name, normal.type)
        style.base_style, style.font.size, style.font.bold, style.font.italic = normal, Pt(size), bold, italic
        spacing = style.paragraph_format
        spacing.alignment, spacing.space_before, spacing.space_after = alignment, Pt(before), Pt(after)
        spacing.left_indent = Mm(_SIGNING_INDENT) if name.startswith("Sign") else None
    page = document.sections[0]
    page.orientation = WD_ORIENTATION.LANDSCAPE  # as the decree allows for a table
    page.page_width, page.page_height, page.header_distance = Mm(297), Mm(210), Mm(10)
    for side, width in _MARGINS.items():
        setattr(page, f"{side}_margin", Mm(width))
    page.different_first_page_header_footer = True
    page.header.paragraphs[0].alignment = _CENTRE
    page.header.paragraphs[0]._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"/>'))
    section = page._sectPr
    section.find(qn("w:pgMar")).addnext(parse_xml(f'<w:pgNumType {nsdecls("w")} w:start="1"/>'))
    # As markup, since python-docx takes many times as long to build it, and lxml to move it into another tree.
    forms = f"<w:p><w:pPr>{section.xml}</w:pPr></w:p>".join(_form(register.office, one) for one in register.dossiers)
    document.part._element = parse_xml(f"<w:document {nsdecls('w')}><w:body>{forms}{section.xml}</w:body></w:document>")
    document.save(stream)


def _form(office: str, dossier: Dossier) -> str:
    years = sorted({line.record.year for line in dossier.lines if line.record.year})
    parts = [
        _paragraph(office.upper() or f"Tên cơ quan, tổ chức: {_BLANK * 2}", "Office"),
        _paragraph(_TITLE, "FormTitle"),
        _paragraph(f"Tiêu đề hồ sơ: {dossier.title}", "Dossier"),
        _paragraph(f"Số, ký hiệu hồ sơ: {dossier.code or _BLANK}", "Dossier"),
        _paragraph("Năm " + (" – ".join(map(str, sorted({*years[:1], *years[-1:]}))) or _BLANK), "Dossier"),
        _paragraph("_" * 20, "Rule"),
        _table(dossier.lines),
    ]
    if any(kind_and_subject(line).endswith("]") for line in dossier.lines):
        parts.append(_paragraph("Tên trong dấu [ ] là tên tạm đặt, không phải trích yếu của văn bản.", "Note", _KEEP))
    parts.append(_paragraph("…………, ngày …… tháng …… năm ……", "Signing", _KEEP))
    parts.append(_paragraph("Người lập", "Signer", _KEEP))
    parts.append(_paragraph("(Ký và ghi rõ họ và tên, chức vụ)", "Signing", '<w:spacing w:before="0" w:after="600"/>'))
    return "".join(parts)


def _table(lines: Sequence[RegisterLine]) -> str:
    margins = "".join(f'<w:{side} w:w="{Mm(_CELL_MARGIN).twips}" w:type="dxa"/>' for side in ("left", "right"))
    markup = '<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblLayout w:type="fixed"/>'
    markup += f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr><w:tblGrid>"
    markup += "".join(f'<w:gridCol w:w="{Mm(width).twips}"/>' for _, width, _ in _COLUMNS) + "</w:tblGrid>"
    rows = [
        _row([heading for heading, _, _ in _COLUMNS], "ColumnHeading", _KEEP),
        _row([f"({at})" for at in range(1, len(_COLUMNS) + 1)], "Centred", _KEEP),
    ]
    # The last line goes with the signature, so that nobody signs an empty page.
    rows += (_row(cells, None, _KEEP * (at == len(lines))) for at, cells in enumerate(_cells(lines), 1))
    return f"{markup}{''.join(rows)}</w:tbl>"


def _cells(lines: Sequence[RegisterLine]) -> Iterator[list[str]]:
    """Pages run on through the dossier. After a paper of unknown length they cannot, so the notes give each count."""
    passed: int | None = 0
    for ordinal, line in enumerate(lines, 1):
        record, running, note = line.record, "", ""
        if passed is not None and record.pages:
            running = "-".join(f"{page:02}" for page in sorted({passed + 1, passed + record.pages}))
            passed += record.pages
        else:
            running, passed = "" if passed is None else f"{passed + 1:02}-…", None
            note = f"{record.pages} trang" if record.pages else ""
        day, title = cell_text(date_of(record), str), kind_and_subject(line)
        yield [f"{ordinal:02}", record.number or "", day, title, record.issuer or "", running, note]


def _row(texts: Sequence[str], heading_style: str | None, keep: str) -> str:
    repeated, aligned = ("<w:tblHeader/>", '<w:vAlign w:val="center"/>') if heading_style else ("", "")
    cells = (
        f'<w:tc><w:tcPr><w:tcW w:type="dxa" w:w="{Mm(width).twips}"/>{aligned}</w:tcPr>'
        f"{_paragraph(text, heading_style or style, keep)}</w:tc>"
        for text, (_, width, style) in zip(texts, _COLUMNS, strict=True)
    )
    return f"<w:tr><w:trPr><w:cantSplit/>{repeated}</w:trPr>{''.join(cells)}</w:tr>"


def _paragraph(text: str, style: str, more: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{more}</w:pPr><w:r><w:t>{escape(one_line(text))}</w:t></w:r></w:p>'

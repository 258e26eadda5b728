"""What was added to a page of a PDF after it was made: form fields, typed notes, stamps and digital signatures."""

import ctypes
import re
from collections.abc import Callable, Iterator

import pypdfium2
from pypdfium2 import raw

from docmining.reading.pdf.page_layout import CAPITAL_HEIGHT, Piece
from docmining.reading.pdf.text_layer import TypedPage

FIELD_LINE_POINTS = 16  # the first line of a taller field
STAMP_POINTS = 45  # the height of a stamp or a digital signature that fills in a paper's number or day, at most
TOP_MARGIN = 0.07  # of the page's height; only signatures stand so high, never a paper's number or day
FIGURE_POINTS = (90, 30)  # the width and height of a stamp so small that it can only hold a figure

_TYPED_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_TICKED_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_FIGURES = re.compile(r"\d[\w/.-]*")

Rectangle = tuple[float, float, float, float]  # left, bottom, right and top


def added_entries(pdf: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, index: int) -> Iterator[Piece]:
    """What was added to the page after it was made, each where it stands: form fields, typed notes and stamps."""
    stamps = []
    for annotation, kind, box in _annotations(page):
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        if kind in _TYPED_FIELDS:
            yield from _placed(_string(raw.FPDFAnnot_GetFormFieldValue, pdf.formenv, annotation), box)
        elif kind in _TICKED_FIELDS and raw.FPDFAnnot_IsChecked(pdf.formenv, annotation):
            yield from _placed("☒", box)
        elif subtype == raw.FPDF_ANNOT_FREETEXT:
            yield from _placed(_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"), box)
        elif subtype in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_STAMP) and kind not in _TICKED_FIELDS:
            stamps.append(box)
    for figures in _stamped_figures(pdf, index, stamps).values():
        yield from figures


def hide_seals(pdf: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, index: int) -> None:
    """Keep digital signatures out of a picture of the page, but for those that fill in a figure."""
    signed = [box for _, kind, box in _annotations(page) if kind == raw.FPDF_FORMFIELD_SIGNATURE]
    figures = _stamped_figures(pdf, index, signed)
    for annotation, _, box in _annotations(page):
        if box in signed and box not in figures and not _is_figure_sized(box):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)


def _annotations(page: pypdfium2.PdfPage) -> Iterator[tuple[raw.FPDF_ANNOTATION, int | None, Rectangle]]:
    """Each one that is shown, with its kind of field and its box."""
    form = page.pdf.formenv
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, number), raw.FS_RECTF()
        is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if raw.FPDFAnnot_GetRect(annotation, box) and not is_hidden:
            (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
            kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else None
            yield annotation, kind, (left, bottom, right, top)
        raw.FPDFPage_CloseAnnot(annotation)


def _is_figure_sized(box: Rectangle) -> bool:
    left, bottom, right, top = box
    return right - left <= FIGURE_POINTS[0] and top - bottom <= FIGURE_POINTS[1]


def _stamped_figures(pdf: pypdfium2.PdfDocument, index: int, boxes: list[Rectangle]) -> dict[Rectangle, list[Piece]]:
    """Office software fills in a paper's number and day as small digital signatures. One with words is a seal."""
    margin = (1 - TOP_MARGIN) * pdf.get_page_size(index)[1] if boxes else 0
    boxes = [box for box in boxes if 0 < box[3] - box[1] <= STAMP_POINTS and box[1] < margin]
    words = _shown_by_annotations(pdf, index) if boxes else []
    figures: dict[Rectangle, list[Piece]] = {}
    for box in boxes:
        left, bottom, right, top = box
        shown = [one for one in words if left <= one.right and one.left <= right and bottom <= -one.baseline <= top]
        if shown and all(_FIGURES.fullmatch(word.text) for word in shown):
            figures[box] = [word for word in shown if not any(word in taken for taken in figures.values())]
    return figures


def _shown_by_annotations(pdf: pypdfium2.PdfDocument, index: int) -> list[Piece]:
    """PDFium gives their words only once they are flattened into a page, which here is an emptied copy."""
    with pypdfium2.PdfDocument.new() as copy:
        copy.import_pages(pdf, [index])
        page = copy[0]
        while (part := raw.FPDFPage_GetObject(page, 0)) and raw.FPDFPage_RemoveObject(page, part):
            raw.FPDFPageObj_Destroy(part)
        page.gen_content()
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()
        return TypedPage(copy[0], []).words()


def _placed(text: str, box: Rectangle) -> Iterator[Piece]:
    left, bottom, right, top = box
    height = min(top - bottom, FIELD_LINE_POINTS)
    if text := "\n".join(text.strip().splitlines()):
        right = min(right, left + len(text) * height / 2)  # a box is often far wider than what was typed into it
        yield Piece(text, left, right, (1 + CAPITAL_HEIGHT) / 2 * height - top, CAPITAL_HEIGHT * height)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    buffer = (raw.FPDF_WCHAR * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")

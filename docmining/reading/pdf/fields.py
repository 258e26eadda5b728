"""What was added to a page of a PDF after it was made: form fields, typed notes and digital signatures."""

import ctypes
import re
from collections.abc import Callable, Iterator

import pypdfium2
from pypdfium2 import raw

from docmining.reading.pdf.layout import CAPITAL_HEIGHT, Piece

FIELD_LINE_POINTS = 16  # the first line of a taller field
FIGURE_POINTS = (90, 30)  # the width and height of a digital signature that fills in a paper's number or day

_TYPED_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_TICKED_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)

Box = tuple[float, float, float, float]  # left, bottom, right and top


def entries(pdf: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, index: int) -> Iterator[Piece]:
    """What was filled in on the page, each where it stands."""
    signed = []
    for annotation, kind, box in _annotations(page):
        if kind in _TYPED_FIELDS:
            yield from _placed(_string(raw.FPDFAnnot_GetFormFieldValue, pdf.formenv, annotation), box)
        elif kind in _TICKED_FIELDS and raw.FPDFAnnot_IsChecked(pdf.formenv, annotation):
            yield from _placed("☒", box)
        elif kind == raw.FPDF_FORMFIELD_SIGNATURE and _is_figure_sized(box):
            signed.append(box)
        elif raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_FREETEXT:
            yield from _placed(_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"), box)
    if signed:
        yield from _signed_figures(pdf, index, signed)


def hide_seals(page: pypdfium2.PdfPage) -> None:
    """Keep digital signatures out of a picture of the page, but for those that fill in a figure."""
    for annotation, kind, box in _annotations(page):
        if kind == raw.FPDF_FORMFIELD_SIGNATURE and not _is_figure_sized(box):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)


def _annotations(page: pypdfium2.PdfPage) -> Iterator[tuple[raw.FPDF_ANNOTATION, int | None, Box]]:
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


def _is_figure_sized(box: Box) -> bool:
    left, bottom, right, top = box
    return right - left <= FIGURE_POINTS[0] and top - bottom <= FIGURE_POINTS[1]


def _signed_figures(pdf: pypdfium2.PdfDocument, index: int, boxes: list[Box]) -> Iterator[Piece]:
    """A clerk's software stamps the number and the day as signatures, whose text shows once a copy is flattened."""
    with pypdfium2.PdfDocument.new() as copy:
        copy.import_pages(pdf, [index])
        plain = copy[0]
        under = [plain.get_textpage().get_text_bounded(*box) for box in boxes]
        raw.FPDFPage_Flatten(plain, raw.FLAT_NORMALDISPLAY)
        plain.close()
        letters = copy[0].get_textpage()
        for box, before in zip(boxes, under, strict=True):
            figures = [one for one in re.findall(r"\d+", letters.get_text_bounded(*box)) if one not in before]
            if len(figures) == 1:
                yield from _placed(figures[0], (box[0], box[1], box[0], box[3]))


def _placed(text: str, box: Box) -> Iterator[Piece]:
    left, bottom, right, top = box
    height = min(top - bottom, FIELD_LINE_POINTS)
    if text := "\n".join(text.strip().splitlines()):
        yield Piece(text, left, right, (1 + CAPITAL_HEIGHT) / 2 * height - top, CAPITAL_HEIGHT * height)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    buffer = (raw.FPDF_WCHAR * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")

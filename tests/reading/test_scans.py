"""Recognition, from a picture to its text and from a file to its Document."""

import io
import re
from difflib import SequenceMatcher
from itertools import product

import docx
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from reading.printed import LEFT, LETTERHEAD, NOTICE, RIGHT, encoded, needs_model, pdf, picture, placed, reading

from docmining import limits
from docmining.errors import UnreadableError
from docmining.language.normalise import fold
from docmining.parallel import Failure
from docmining.reading import read_whole, scans
from docmining.reading.office.pasted_scans import with_pasted_pages
from docmining.reading.parsing import Content
from docmining.reading.scans import postcorrection, scheduling, tesseract
from docmining.reading.scans.postcorrection import mend_tones
from docmining.reading.scans.recognition import recognise_page
from docmining.reading.scans.tesseract import Letters, Word, load_engine

PLACES = ["Nghệ An", "Quảng Nam", "Long An", "Cao Bằng", "Nam Định"]


def recognised(data):
    return recognise_page(data, 1, load_engine(tesseract.model_folder())).text


def likeness(text, lines):
    return SequenceMatcher(None, re.findall(r"\w+", text), re.findall(r"\w+", " ".join(lines))).ratio()


def numbered_pages():
    return [picture(placed([f"Danh sách các xã thuộc tỉnh {place} trong năm nay"])) for place in PLACES]


def places_in(text):
    return [place for place in PLACES if fold(place) in fold(text)]


def photographed(page):
    desk = ImageOps.expand(page, 120, fill=50).rotate(4, Image.Resampling.BICUBIC, fillcolor=50)
    return Image.fromarray((np.asarray(desk) * np.linspace(0.45, 0.95, desk.width)).astype(np.uint8))


def turned_by_exif(page):
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(page.rotate(90, expand=True), "JPEG", exif=exif)


def transparent(page):
    return encoded(Image.merge("LA", (Image.new("L", page.size), ImageOps.invert(page))))


FORMS = {
    "plain": encoded,
    "sideways": lambda page: encoded(page.rotate(90, expand=True)),
    "upside down": lambda page: encoded(page.rotate(180)),
    "skewed": lambda page: encoded(page.rotate(-8, Image.Resampling.BICUBIC, True, fillcolor=255)),
    "photographed": lambda page: encoded(photographed(page), "JPEG"),
    "turned by EXIF": turned_by_exif,
    "transparent": transparent,
    "16 bits": lambda page: encoded(Image.fromarray(np.asarray(page).astype(np.uint16) * 200 + 9000), "TIFF"),
    "dark screen": lambda page: encoded(ImageOps.invert(page)),
}


@needs_model
@pytest.mark.parametrize("form", FORMS)
def test_a_page_is_read_however_it_was_taken(form):
    assert likeness(recognised(FORMS[form](picture(placed(NOTICE)))), NOTICE) >= 0.9


@needs_model
def test_columns_are_read_one_after_the_other():
    assert likeness(recognised(encoded(picture(placed(LEFT) + placed(RIGHT, x=260, y=208)))), LEFT + RIGHT) >= 0.9


@needs_model
def test_a_letterhead_is_read_half_by_half_and_a_receipt_stamp_is_left_out():
    stamp = placed(["CÔNG VĂN ĐẾN", "Ngày: 28/8"], x=30, y=160, step=18)
    page = picture([*LETTERHEAD, *stamp, (260, 165, "THÔNG BÁO"), *placed(NOTICE, y=220)])
    ImageDraw.Draw(page).rectangle((45, 295, 290, 390), outline=0, width=3)
    lines = recognised(encoded(page)).split("\n")
    assert [fold(line) for line in lines[:7]] == [
        *(fold(text) for _, _, text in LETTERHEAD[::2] + LETTERHEAD[1::2]),
        "thong bao",
    ]
    assert likeness(" ".join(lines[7:]), NOTICE) >= 0.9


@needs_model
def test_two_pages_on_a_sheet_are_read_one_after_the_other():
    pages = picture([*LETTERHEAD, *placed(NOTICE)]), picture(placed(LEFT + RIGHT, y=70))
    sheet = encoded(Image.fromarray(np.hstack(pages)))
    page = recognise_page(sheet, 1, load_engine(tesseract.model_folder()))
    halves = [text for _, _, text in LETTERHEAD[::2] + LETTERHEAD[1::2]]
    assert likeness(fold(page.text), map(fold, halves + NOTICE + LEFT + RIGHT)) >= 0.95
    assert (fold(page.opening[1].text), page.opening[1].left) == (fold(halves[3]), pytest.approx(270 / 595, abs=0.02))
    assert all(0 < line.confidence <= 1 for line in page.opening[:4])
    top = Image.open(io.BytesIO(scans.page_image(sheet, 1, top=True)))
    assert "thu vien" not in fold(recognised(encoded(top)))


@needs_model
@pytest.mark.parametrize("tilt", [0, 0.8, 3])
def test_a_table_is_read_cell_by_cell(tilt):
    rows = (LEFT[:2], RIGHT[:2]), (LEFT[2:], RIGHT[2:])
    cells = [
        line
        for y, row in zip((300, 360), rows, strict=True)
        for x, cell in zip((70, 300), row, strict=True)
        for line in placed(cell, x, y)
    ]
    page = picture([*placed(NOTICE), *cells])
    for left, top in product((120, 600), (575, 700)):
        ImageDraw.Draw(page).rectangle((left, top, left + 480, top + 125), outline=0, width=2)
    text = recognised(encoded(page.rotate(tilt, Image.Resampling.BICUBIC, fillcolor=255)))
    read = [cell for line in text.split("\n")[3:] for cell in line.split("\t")]
    assert all(likeness(got, cell) > 0.8 for got, cell in zip(read, (*rows[0], *rows[1]), strict=True))


@needs_model
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_the_top_of_a_page_is_shown_the_right_way_up(degrees):
    page = picture([*placed(NOTICE, y=60), *placed(LEFT, y=700)]).rotate(degrees, expand=True)
    top = Image.open(io.BytesIO(scans.page_image(encoded(page), 1, top=True)))
    ink = np.asarray(top.convert("L")) < 128
    assert top.width > top.height
    assert ink[: top.height // 2, : top.width // 2].sum() > 0.5 * ink.sum() > 0


def test_a_figure_in_doubt_has_a_likeliest_reading():
    readings = [Letters(text, [95] * len(text)) for text in ("Số: 2Š/TB-PNV", "Số: 28/TB-PNV", "Số: 2Š/TB-PNV")]
    assert postcorrection.vote_on_figures(readings) == ("Số: …/TB-PNV", "Số: 28/TB-PNV")


@pytest.mark.parametrize(
    ("readings", "confidence", "line"),
    [
        (["Só:286 /TB-PNV", "Số: 286/TB-PNV,", "Số: 285/TB-PNV"], 99, "Số: 286/TB-PNV"),
        (["Số: 286/TB-PNV"] * 3, 93, "Số: …/TB-PNV"),
        (["Số: 28/TB-PNV", "Số: 23/TB-PNV", "Số: 2Š/TB-PNV"], 99, "Số: …/TB-PNV"),
        (["86/TB-PNV"] * 3, 99, "Số: …/TB-PNV"),
        (["Số: 12-NQ/HU"] * 3, 99, "Số: 12-NQ/HU"),
        (["Số: 12/2024/TT-BNV", "Số: 12/2021/TT-BNV", "Số: 12/2024/TT-BNY"], 99, "Số: 12/…"),
        (["Huế, ngày Ì2 tháng 40 năm 2024"] * 3, 99, "Huế, ngày 12 tháng 10 năm 2024"),
        (["Huế, ngày 82 tháng Š năm 2024"] * 3, 99, "Huế, ngày … tháng … năm 2024"),
        (["Sở Y tế"] * 3, 99, None),
    ],
)
def test_a_figure_counts_only_if_it_is_read_surely_and_more_than_once(readings, confidence, line):
    settled = postcorrection.vote_on_figures([Letters(text, [confidence] * len(text)) for text in readings])
    assert (settled and settled[0]) == line


@pytest.mark.parametrize(
    ("read", "confidence", "mended"),
    [
        ("QUYÉT ĐỊNH về việc công bô", 80, "QUYẾT ĐỊNH về việc công bố"),
        ("Ban Quần lý và TỔ chức", 80, "Ban Quản lý và Tổ chức"),
        ("quy định chỉ tiết của quôc gia", 96, "quy định chi tiết của quốc gia"),
        ("ông Nguyễn Hữu Thuyết ở Đắk Lắk", 80, "ông Nguyễn Hữu Thuyết ở Đắk Lắk"),
    ],
)
def test_tone_slips_are_mended(read, confidence, mended):
    assert mend_tones(read, [Word(word, confidence) for word in read.split()]) == mended


def test_text_that_was_read_right_and_surely_is_not_mended(texts):
    for text in texts:
        assert mend_tones(text, [Word(word, 96) for word in text.split()]) == text


@needs_model
def test_each_kind_of_file_is_read_or_says_why_not():
    pages = numbered_pages()
    word, saved = docx.Document(), io.BytesIO()
    for page in pages[:2]:
        word.add_picture(io.BytesIO(encoded(page)))
    word.save(saved)
    files = {
        "cover.pdf": pdf(placed(NOTICE), *([page] for page in pages), placed(LEFT)),
        "typed.txt": NOTICE[0].encode(),
        "fax.tif": encoded(
            pages[0].convert("1"),
            "TIFF",
            save_all=True,
            append_images=[page.convert("1") for page in pages[1:3]],
            compression="group4",
        ),
        "pasted.docx": saved.getvalue(),
        "late.pdf": pdf(*[[Image.new("L", (8, 8), 255)]] * 3, [pages[4]]),
        "sky.jpg": encoded(Image.linear_gradient("L").resize((900, 600)), "JPEG"),
        "icon.png": encoded(Image.new("L", (32, 32))),
    }
    steps = []
    batches = reading(files).digest(list, lambda *step: steps.append(step))
    cover, typed, fax, pasted, late, sky, icon = (one for batch in batches for one in batch)
    assert (places_in(cover.text), cover.pages) == (PLACES[:3], 7)
    assert cover.text.startswith(NOTICE[0])
    assert cover.text.endswith(LEFT[-1])
    assert [(warning.code, warning.params) for warning in cover.warnings] == [("pages_unread", {"pages": "5–6"})]
    assert typed.text == NOTICE[0]
    assert (places_in(fax.text), fax.pages, fax.warnings) == (PLACES[:3], 3, ())
    assert fax.checksum
    assert (places_in(pasted.text), places_in(late.text)) == (PLACES[:2], PLACES[4:])
    assert (sky.message.code, icon.message.code) == ("picture", "picture")
    assert [step[1:] for step in steps if step[0] == "recognising"][:3] == [(0, 12), (1, 12), (2, 12)]


@needs_model
def test_reading_the_whole_goes_on_where_it_was_stopped(tmp_path):
    data, journal, totals = pdf(*([page] for page in numbered_pages())), tmp_path / "journal", set()

    def stop(stage, done, total):
        if (stage, done) == ("recognising", 3):
            raise InterruptedError

    with pytest.raises(InterruptedError):
        read_whole("a.pdf", data, journal, stop)
    journal.write_bytes(journal.read_bytes()[:-5])  # as after a kill during the third page's writing
    whole = read_whole("a.pdf", data, journal, lambda stage, _, total: stage == "recognising" and totals.add(total))
    assert (places_in(whole.text), whole.warnings, totals) == (PLACES, (), {3})
    assert not journal.exists()


def test_beside_a_typed_text_only_pictures_that_look_like_print_are_recognised():
    word, saved = docx.Document(), io.BytesIO()
    cutting, sky = picture(placed(NOTICE)).crop((0, 300, 1200, 700)), Image.linear_gradient("L").resize((900, 600))
    chart = Image.merge("RGB", (Image.new("L", (900, 600), 255), *[sky.point(lambda shade: 255 * (shade > 30))] * 2))
    for pasted in sky, Image.new("L", (840, 1188)), chart, cutting:
        word.add_picture(io.BytesIO(encoded(pasted)))
    word.save(saved)
    assert with_pasted_pages(Content("Phụ lục"), saved.getvalue()).scanned_pages == (1, 2, 3, 4)
    assert with_pasted_pages(Content(" ".join(NOTICE * 200)), saved.getvalue()).scanned_pages == (2, 4)


def test_a_huge_picture_is_refused_by_its_header():
    side = int(limits.PICTURE_PIXELS**0.5)
    bitmap = encoded(Image.new("1", (8, 8)), "BMP")
    files = {f"{n}.bmp": bitmap[:18] + n.to_bytes(4, "little") * 2 + bitmap[26:] for n in (side + 1, 3 * side)}
    assert [one.message.code for one in reading(files)] == ["picture_too_big"] * 2


def test_any_page_can_be_shown():
    light, dark = Image.new("L", (400, 400), 250), Image.new("L", (400, 400), 20)
    for data in pdf([light], [dark]), encoded(light, "TIFF", save_all=True, append_images=[dark]):
        shades = [Image.open(io.BytesIO(scans.page_image(data, n))).convert("L").getpixel((99, 99)) for n in (1, 2)]
        assert shades == pytest.approx([250, 20], abs=9)  # JPEG is not exact
        for number in (0, 3):
            with pytest.raises(UnreadableError):
                scans.page_image(data, number)


@needs_model
def test_a_page_that_takes_too_long_is_not_called_illegible(monkeypatch, tmp_path):
    monkeypatch.setattr(scheduling, "process_map", lambda _, tasks, seconds: ((one, Failure(True)) for one in tasks))
    [skipped] = reading({"a.png": encoded(picture(placed(NOTICE)))}, journal=tmp_path / "pages")
    assert skipped.message.code == "scan_failed"
    assert not (tmp_path / "pages").exists()  # so that the next reading tries it again

"""Typed PDFs, and telling which of their pages are scans. Nothing here needs text recognition."""

import pytest
from PIL import Image
from reading.printed import LEFT, LETTERHEAD, NOTICE, RIGHT, SIGNATURE, pdf, placed

from docmining.language.normalise import fold
from docmining.reading.parsing import DEFAULT_OPTIONS
from docmining.reading.pdf.pdf_reader import read_pdf

PAPER = Image.new("L", (8, 8), 255)


def content(*pages, **options):
    return read_pdf(pdf(*pages, **options), DEFAULT_OPTIONS)


def test_lines_become_paragraphs_without_page_numbers_or_repeated_heads():
    pages = [placed([f"Bản tin huyện - trang {n}", *lines, str(n)]) for n, lines in ((1, LEFT[:2]), (2, LEFT[2:]))]
    found = content(*pages)
    assert (found.text, found.pages) == (f"Bản tin huyện - trang 1\n{' '.join(LEFT)}", 2)


def test_columns_drawn_row_by_row_are_read_one_after_the_other():
    rows = [part for pair in zip(placed(LEFT), placed(RIGHT, x=300), strict=True) for part in pair]
    found = content([*placed(NOTICE[:1], y=170), *rows, *placed(NOTICE[1:2], y=300)])
    assert " ".join(found.text.split()) == " ".join([NOTICE[0], *LEFT, *RIGHT, NOTICE[1]])


def test_a_table_keeps_its_rows():
    names = ["họ và tên người nộp", "nơi ở của người nộp", "số tiền đã nộp", "ngày nộp tiền"]
    values = ["Bà Lê Thị Hoa ở thôn Đông", "Xã An Lão", "Hai triệu đồng", "Thứ hai"]
    rows = [part for pair in zip(placed(names), placed(values, x=300), strict=True) for part in pair]
    assert " ".join(content(rows).text.split()) == " ".join(text for _, _, text in rows)


def test_a_letterhead_is_read_half_by_half_and_without_the_digital_signature():
    found = content([*placed(SIGNATURE, y=10, step=11), *LETTERHEAD, (250, 160, "THÔNG BÁO", 16), *placed(NOTICE)])
    halves = [text for _, _, text in LETTERHEAD[::2] + LETTERHEAD[1::2]]
    assert found.text.split("\n") == [*halves, "THÔNG BÁO", *NOTICE]
    assert found.prominent == ("THÔNG BÁO",)


def test_a_signer_who_is_named_in_the_text_stays():
    lines = ["Người ký: Chủ tịch xã", "Cơ quan: Ủy ban nhân dân xã", *NOTICE]
    assert content(placed(lines)).text.split("\n") == lines


def test_what_was_filled_in_stands_beside_its_label():
    def typed(text):
        return f"<feff{text.encode('utf-16-be').hex()}>"

    annotations = [
        (f"<</Subtype/Widget/FT/Tx/T(a)/V{typed('Lê Thị Hoa')}/Rect[130 638 300 654]>>", ""),
        (f"<</Subtype/Widget/FT/Tx/T(b)/V{typed(NOTICE[0])}/Rect[60 560 500 612]>>", ""),
        (f"<</Subtype/Widget/FT/Tx/T(c)/F 2/V{typed('ẩn')}/Rect[60 500 500 520]>>", ""),
        (f"<</Subtype/FreeText/Contents{typed('Đã nhận')}/Rect[60 400 200 416]>>", ""),
    ]
    found = content([(60, 200, "Họ và tên:"), (60, 220, "Nội dung:"), (60, 320, "Ký tên")], annotations=annotations)
    assert found.text.split("\n") == ["Họ và tên: Lê Thị Hoa", "Nội dung:", NOTICE[0], "Ký tên", "Đã nhận"]


BLANKS = [
    *LETTERHEAD[:4],
    *((70, 116, "Số:"), (125, 116, "/TB-PNV")),
    *((290, 116, "An Lão, ngày"), (392, 116, "tháng 8 năm 2024")),
    *placed(NOTICE),
]


def signature(left, width, text, bottom=722):
    box = f"{left} {bottom} {left + width} {bottom + 14}"
    return f"<</Subtype/Widget/FT/Sig/T({left})/F 4/AP<</N %s>>/Rect[{box}]>>", text


FILLED_IN = {
    "signatures": (
        BLANKS,
        [signature(95, 198, "286"), signature(370, 45, "26"), signature(400, 150, "Đã ký 2024", 800)],
    ),
    "drawn last": ([*BLANKS, (95, 112, "286"), (370, 119, "26")], []),
    "notes": (
        BLANKS,
        [(f"<</Subtype/FreeText/Contents({n})/Rect[{x} 722 {x + 90} 738]>>", "") for x, n in ((95, 286), (370, 26))],
    ),
    "over dots": (
        [*LETTERHEAD[:4], (70, 116, "Số:....../TB-PNV"), *BLANKS[6:]],
        [signature(95, 20, "286"), signature(370, 20, "26")],
    ),
    "in a text box": ([*placed(NOTICE * 8, y=300), *BLANKS, (95, 116, "286"), (370, 116, "26")], []),
}


@pytest.mark.parametrize("way", FILLED_IN)
def test_a_stamped_number_and_day_fill_their_blanks(way):
    page, annotations = FILLED_IN[way]
    found = content(page, annotations=annotations)
    expected = ["Số: 286 /TB-PNV", "An Lão, ngày 26 tháng 8 năm 2024"]
    assert found.text.split("\n")[2:6:3] == expected
    assert [line.text for line in found.lines[4:6]] == expected
    assert "Đã ký" not in found.text


def test_the_opening_lines_have_their_places_and_no_stamps_or_footnote_marks():
    title = [(250, 160, "THÔNG BÁO", 16), (338, 154, "1", 9)]
    found = content([*placed(SIGNATURE, y=10, step=11), *LETTERHEAD, *title, *placed(NOTICE), (290, 800, "1")])
    assert [line.text for line in found.lines] == [*(text for _, _, text in LETTERHEAD), "THÔNG BÁO", *NOTICE]
    issuer, motto, heading = found.lines[0], found.lines[1], found.lines[6]
    assert (issuer.left, issuer.right, motto.left) == pytest.approx((70 / 595, 172 / 595, 270 / 595), abs=0.01)
    assert (heading.top, heading.size) == pytest.approx((150 / 842, 16), abs=0.01)
    assert [line.is_centred for line in (issuer, heading)] == [False, True]


def test_only_pages_that_may_start_a_paper_give_their_openings():
    first = [*LETTERHEAD, *placed(NOTICE)]
    assert {line.page for line in content(first, placed(LEFT), first, placed(RIGHT)).lines} == {1, 3}


def test_two_pages_on_a_sheet_open_one_after_the_other():
    found = content([*LETTERHEAD, *placed(NOTICE), *placed(LEFT, x=660, y=70)], size=(1190, 842))
    assert [line.text for line in found.lines] == [*(text for _, _, text in LETTERHEAD), *NOTICE, *LEFT]
    assert found.lines[-1].left == pytest.approx(65 / 595)


@pytest.mark.parametrize(
    "typed",
    [[], SIGNATURE, ["12 CÔNG BÁO/Số 10 + 11/Ngày 02-01-2024"], ["Bản lưu tại kho của huyện"], [fold(NOTICE[1])] * 9],
    ids=["nothing", "signature", "gazette", "unknown stamp", "no accents"],
)
def test_a_picture_of_a_page_is_a_scan_whatever_is_typed_over_it(typed):
    assert content([PAPER, *placed(typed)]).scanned_pages == (1,)


def test_a_letterhead_that_a_scanner_has_read_is_read_again_but_not_one_typed_on_a_picture():
    typed = [*LETTERHEAD, *placed(NOTICE * 3)]
    assert content([*typed, PAPER], [*placed(NOTICE * 3), PAPER]).scanned_pages == (1,)
    assert content([PAPER, *typed]).scanned_pages == ()


@pytest.mark.parametrize("vowels", ["~6Q0r", "A6iOu", "de1qt"])
def test_what_a_scanner_has_read_as_english_is_never_taken_as_it_is(vowels):
    misread = [fold(line).translate(str.maketrans("aeiou", vowels)) for line in NOTICE * 4]
    found = content(placed(NOTICE), [*placed(misread), PAPER])
    assert (found.scanned_pages, found.typed_pages[1]) == ((2,), "")


def test_english_over_a_picture_is_kept():
    line = "The rice is growing along the bank, and nothing has changed in the morning drainage."
    assert (
        content([PAPER, *placed([f"{n} {line} It is the best of all that we have." for n in range(9)])]).scanned_pages
        == ()
    )


def test_each_page_is_judged_by_itself():
    head = (60, 30, "Tài liệu lưu hành nội bộ của huyện")
    found = content([head, *placed(NOTICE)], [PAPER, head], [], [PAPER, *placed(NOTICE * 3)], [PAPER, head])
    assert found.scanned_pages == (2, 5)


def test_slides_over_a_picture_and_text_typed_without_accents_are_not_scans():
    slides = [[PAPER, *placed(lines)] for lines in (NOTICE, LEFT, RIGHT)]
    assert not content(*slides, size=(960, 540)).scanned_pages
    assert not content(placed([fold(line) for line in NOTICE * 3])).scanned_pages


@pytest.mark.parametrize(
    "spoil",
    [
        lambda line: line.translate(str.maketrans("áàâôậấếệ", "·‡‚Ù壱弐参宛")),
        lambda line: "".join(letter if letter.isascii() else chr(0x4A0 + ord(letter) % 64) for letter in line),
        lambda line: "".join(letter if letter == " " else chr(0xE000 + ord(letter) % 200) for letter in line),
    ],
    ids=["Chinese and Macintosh", "glyph numbers", "private letters"],
)
def test_a_garbled_page_is_never_taken_as_it_is(spoil):
    found = content(placed(NOTICE), placed(map(spoil, NOTICE * 4)))
    assert (found.scanned_pages, found.typed_pages[1]) == ((2,), "")

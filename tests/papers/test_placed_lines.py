"""Papers whose lines come with places, styles and confidences, as from a PDF or a scan. They are model-written."""

from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docmining.papers.opening import with_heading_and_record, with_papers
from docmining.papers.suggestions import with_suggestions
from docmining.values.documents import Document, Origin
from docmining.values.records import Line, Record

LEFT, RIGHT, MIDDLE, MARGIN = (0.15, 0.4), (0.48, 0.9), (0.35, 0.7), (0.03, 0.15)
FIRST_LINE, FULL = (0.21, 0.9), (0.15, 0.9)
NUMBER, DATE = "Số: 12/TB-SYT", "Lào Cai, ngày 05 tháng 4 năm 2024"
SUBJECT = "Về việc nghỉ lễ của các trạm y tế"
UNREAD = "Số: …/TB-SYT"


def page(number=NUMBER, date=DATE, issuer="SỞ Y TẾ", heading=((SUBJECT, MIDDLE),), at=1, confidence=None, guesses=()):
    """Each row is a line and its place. The body follows with no sign in its words that it is the body."""
    rows = [
        [("UBND TỈNH LÀO CAI", LEFT), ("CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM", RIGHT)],
        [(issuer, LEFT), ("Độc lập - Tự do - Hạnh phúc", RIGHT)],
        [(number, LEFT), (date, RIGHT)],
        [("THÔNG BÁO", MIDDLE)],
        *([line] for line in heading),
        [("Các trạm được nghỉ năm ngày và cử người trực tại Trung tâm Kiểm", FIRST_LINE)],
        [("soát bệnh tật trong những ngày đó", FULL)],
    ]
    return [
        Line(text, at, *place, top=row / 50, confidence=confidence, guess=dict(guesses).get(text))
        for row, lines in enumerate(rows)
        for text, place in lines
    ]


def read(lines, name="a.pdf", pages=1):
    text = "\n".join(line.text for line in lines)
    return with_papers(Document(name, text, origin=Origin(name), pages=pages), lines)


def scan(name="a.pdf", **parts):
    return read(page(confidence=0.9, **parts), name)


@pytest.mark.parametrize("confidence", [None, 0.9])
def test_a_subject_ends_where_the_body_is_indented_and_passes_a_stamp_in_the_margin(confidence):
    lines = page(heading=[(SUBJECT, MIDDLE), ("Đợt 2: Tết Trung thu", MIDDLE)], confidence=confidence)
    if confidence:
        lines.insert(8, lines[7]._replace(text="Chuyển: Phòng", left=MARGIN[0], right=MARGIN[1]))
    assert read(lines).record == Record(
        "Thông báo", "12/TB-SYT", "2024-04-05", 2024, "Sở Y tế tỉnh Lào Cai", f"{SUBJECT} Đợt 2: Tết Trung thu", 1
    )


def test_a_words_subject_ends_at_the_table_below_it():
    head = [Line(text) for text in ("BỘ Y TẾ", "Độc lập - Tự do - Hạnh phúc", "BẢN SO SÁNH HAI QUY CHẾ")]
    assert read([*head, Line("QUY CHẾ CŨ", right=0.5), Line("QUY CHẾ MỚI", left=0.5)]).record.subject == "Hai quy chế"


def test_what_a_scan_left_unread_is_suggested_as_far_as_it_is_known():
    paper = scan(number=UNREAD, date="Lào Cai, ngày … tháng 4 năm 2024")
    assert (paper.record.number, paper.record.date, paper.record.year) == (None, None, 2024)
    assert paper.suggested == Record(number="…/TB-SYT", date="2024-04")


def test_a_blank_in_a_typed_paper_suggests_nothing():
    assert read(page("Số: /TB-SYT", "Lào Cai, ngày tháng 4 năm 2024")).suggested == Record()


@pytest.mark.parametrize(
    ("parts", "field", "suggested"),
    [
        ({"number": UNREAD, "guesses": {UNREAD: NUMBER}}, "number", "12/TB-SYT"),
        ({"number": "Số: 12/TB-SVT"}, "number", "12/TB-SYT"),
        ({"number": "Số: 42/TB-SYT"}, "number", "42/TB-SYT"),
        ({"date": "Lào Cai, ngày 1 tháng 04 năm 2024"}, "date", "2024-04-01"),
        ({"issuer": "CHI CỤC DÂN SÓ"}, "issuer", "Chi cục Dân só tỉnh Lào Cai"),
        ({"heading": [("Về việc ngh! l3~ dài", MIDDLE)]}, "subject", "Về việc ngh! l3~ dài"),
    ],
)
def test_a_weak_reading_is_only_suggested(parts, field, suggested):
    paper = scan(**parts)
    assert (getattr(paper.record, field), getattr(paper.suggested, field)) == (None, suggested)
    assert with_heading_and_record(paper).heading.startswith("Thông báo về việc ngh")


def test_a_scans_capitals_take_their_accents_from_its_text():
    assert scan(issuer="TRUNG TÂM KIẾM SOÁT BỆNH TẠT").record.issuer == "Trung tâm Kiểm soát bệnh tật tỉnh Lào Cai"


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("den/37 tb syt.pdf", "37/TB-SYT"),
        ("2. TB-37 (1).pdf", "37/TB-SYT"),
        ("Thông báo số 37 ngày 5-4-2024.pdf", "37/TB-SYT"),
        ("scan_20240405_101500.pdf", "…/TB-SYT"),
        ("TB 2024.pdf", "…/TB-SYT"),
    ],
)
def test_the_files_name_suggests_the_serial(name, number):
    paper = scan(name, number=UNREAD)
    assert (paper.record.number, paper.suggested.number) == (None, number)


def test_the_files_name_settles_a_weak_number_unsettles_a_sure_one_and_suggests_a_day_of_the_printed_month():
    assert scan("12 TB.pdf", number=UNREAD, guesses={UNREAD: NUMBER}).record.number == "12/TB-SYT"
    assert (scan("72 TB.pdf").record.number, scan("72 TB.pdf").suggested.number) == (None, "72/TB-SYT")
    assert read(page(), "72 TB.pdf").record.number == "12/TB-SYT"
    dates = [
        scan(f"tb {day}.pdf", date="Huế, ngày … tháng 4 năm 2024").suggested.date for day in ("9-4-2024", "9-5-2024")
    ]
    assert dates == ["2024-04-09", "2024-04"]


def test_other_papers_suggest_an_issuers_spelling():
    sure = read(page(issuer="CHI CỤC DÂN SỐ"))
    misread, other = with_suggestions([sure, scan(issuer="CHI CỤC DÂN SÓ"), scan(issuer="CHI CỤC THÚ Ý")])[1:]
    assert (misread.record.issuer, misread.suggested.issuer) == (None, sure.record.issuer)
    assert other.suggested.issuer == "Chi cục Thú ý tỉnh Lào Cai"


def test_each_paper_of_a_pdf_has_its_record_and_pages_but_a_form_or_an_attachment_has_none():
    form = page("Số: …/TB-…", "…, ngày … tháng … năm …", at=2)
    attached = page("", "", heading=[("(Ban hành kèm theo Quyết định số 3/QĐ-SYT)", MIDDLE)], at=5)
    file = read([*page(), *form, *page("Số: 13/TB-SYT", at=4), *attached, *page(at=6)], pages=9)
    assert (file.record.number, file.record.pages, file.pages) == ("12/TB-SYT", 3, 9)
    assert [(one.first_page, one.record.number, one.record.pages) for one in file.later_papers] == [(4, "13/TB-SYT", 6)]


def test_a_paper_under_a_cover_is_the_files_own():
    file = read([Line("Công báo tỉnh", top=0.4), *page(at=2)], pages=4)
    assert (file.record.number, file.record.pages, file.later_papers) == ("12/TB-SYT", 4, ())


_TEXTS = st.sampled_from([line.text for line in page()] + [UNREAD, "DỰ THẢO", "V/v họp", "-"]) | st.text(max_size=9)
_ROWS = st.tuples(_TEXTS, st.sampled_from([LEFT, RIGHT, MIDDLE, MARGIN, FULL]), st.none() | _TEXTS)


@given(st.lists(_ROWS, max_size=16), st.none() | st.floats(0, 1), st.text(max_size=12))
def test_no_field_of_any_page_is_both_filled_and_suggested(rows, confidence, name):
    lines = [
        Line(text, 1 + at // 9, *place, top=at / 50, confidence=confidence, guess=guess)
        for at, (text, place, guess) in enumerate(rows)
    ]
    file = with_heading_and_record(read(lines, name, pages=2))
    for paper in (file, *file.later_papers):
        assert not any(map(all, zip(astuple(paper.record), astuple(paper.suggested), strict=True)))
        assert "…" not in (paper.record.number or "")


def test_a_subject_in_capitals_goes_on_where_a_line_lost_its_bold():
    head = [Line(text) for text in ("BỘ Y TẾ", "Số: 12/2020/TT-BYT", "Độc lập - Tự do - Hạnh phúc")]
    bold = [Line(text, is_bold=True) for text in ("THÔNG TƯ", "QUY ĐỊNH VỀ VIỆC ĐÀO TẠO")]
    record = read([*head, *bold, Line("Y SĨ Ở VÙNG CAO", is_bold=False)]).record
    assert record.subject == "Quy định về việc đào tạo y sĩ ở vùng cao"

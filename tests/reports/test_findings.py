"""The findings on comments: what may be claimed, and what may be quoted. The comments are model-written."""

import io
from datetime import date, timedelta

import numpy as np
import openpyxl
import pytest
from comments.sheets import PRICE, made
from hypothesis import given, settings
from hypothesis import strategies as st
from reports.made import commented, rendered
from scipy import stats

import docmining
from docmining import reports
from docmining.errors import UsageError
from docmining.reports.content.significance import find_changes, fisher, latest_periods, stand_out
from docmining.reports.content.topic_counts import tagging_of
from docmining.translations import translations

USUAL = np.geomspace(0.3, 0.01, 16)  # the shares of sixteen topics


def month(random, number, count, shares=USUAL, blamed=0.5, **fields):
    """Comments whose topics and tones are drawn independently."""
    has, blames = random.random((count, len(shares))) < shares, random.random((count, len(shares))) < blamed
    return [
        (
            "",
            {f"T{at}": "blame" if blames[row, at] else "praise" for at in np.flatnonzero(has[row])},
            {"Ngày": f"{1 + row % 28}/{number}/2025", **fields},
        )
        for row in range(count)
    ]


def found_in(comments, translate=str):
    return reports.findings(tagging_of(commented(comments)), translate)


def claims(comments):
    found = found_in(comments)
    titles = {topic.id: topic.title for topic in found.topics} | {None: "any"}
    return [(titles[one.topic], one.of_complaints) for one in found.changes if one.mix is None]


def with_share(topic, share):
    return np.where(np.arange(len(USUAL)) == topic, share, USUAL)


def false_alarms(earlier, latest, sheets):
    """The share of sheets in which a change is claimed, though both periods are drawn alike."""
    random, is_latest, alarms = np.random.default_rng(0), np.arange(earlier + latest) >= earlier, 0
    for _ in range(sheets):
        raised = random.random((len(USUAL), len(is_latest))) < USUAL[:, None]
        blamed = raised & (random.random(raised.shape) < 0.5)
        alarms += bool(find_changes(dict(enumerate([blamed.any(axis=0), *raised, *blamed])), is_latest, {}, 0))
    return alarms / sheets


@pytest.mark.parametrize(("earlier", "latest"), [(300, 300), (900, 40), (100, 700)])
def test_chance_alone_is_called_a_change_in_under_one_sheet_in_twenty(earlier, latest):
    assert false_alarms(earlier, latest, 250) < 0.05


def test_a_rise_is_told_with_its_shares_and_a_month_that_is_not_over_is_named():
    first = [("", {"Giá": "praise"} if n < 20 else {}, {"Ngày": "9/5/2025"}) for n in range(200)]
    second = [("", {"Giá": "praise"} if n < 30 else {}, {"Ngày": "12/6/2025"}) for n in range(100)]
    assert found_in(first + second).sentences[-1] == (
        "The latest period (06/2025, up to 12/06) has 100 comments, against 200 in the one before (05/2025). "
        "The share of “Giá” rose from 10.0% to 30.0%."
    )
    vietnamese = found_in(first + second, translations("vi").gettext).sentences[-1]
    assert vietnamese.endswith("Tỷ lệ bình luận thuộc chủ đề “Giá” tăng từ 10,0% lên 30,0%.")


def test_more_comments_of_the_same_kind_are_no_change():
    random = np.random.default_rng(0)
    found = found_in(month(random, 5, 300) + month(random, 6, 2000))
    assert found.sentences[-1].endswith("No share changed by more than chance would explain.")


def test_praise_that_turns_to_blame_is_a_change():
    random = np.random.default_rng(0)
    soured = np.where(np.arange(len(USUAL)) == 0, 0.95, 0.2)
    assert claims(month(random, 5, 600, blamed=0.2) + month(random, 6, 600, blamed=soured)) == [
        ("T0", True),
        ("any", True),
    ]


def test_one_topics_surge_is_not_a_fall_of_all_the_others():
    random = np.random.default_rng(0)
    outage = [("", {"T9": "blame"}, {"Ngày": "3/6/2025"})] * 1500
    assert {topic for topic, _ in claims(month(random, 5, 1000) + month(random, 6, 1000) + outage)} == {"T9", "any"}


@pytest.mark.parametrize("worsens", [False, True])
def test_a_shift_between_branches_is_no_change_unless_it_shows_within_them(worsens):
    random, bad = np.random.default_rng(0), with_share(3, 0.6)
    comments = month(random, 5, 800, nơi="Huế") + month(random, 5, 200, bad, nơi="Vinh")
    comments += month(random, 6, 200, with_share(3, 0.5) if worsens else USUAL, nơi="Huế")
    comments += month(random, 6, 800, with_share(3, 0.9) if worsens else bad, nơi="Vinh")
    assert (("T3", False) in claims(comments)) is worsens
    assert worsens or found_in(comments).sentences[-1].endswith("only because the periods differ in “nơi”.")


@pytest.mark.parametrize("ratings", [("Rất không hài lòng", "Hài lòng"), ("1 sao", "5 sao"), ("Tiêu cực", "Tích cực")])
def test_a_rating_in_words_does_not_explain_a_change_away(ratings):
    def rated(number, complaints):
        blame, praise = ({"Ngày": f"9/{number}/2025", "Mức": rating} for rating in ratings)
        return [("", {"Giá": "blame"}, blame)] * complaints + [("", {"Giá": "praise"}, praise)] * (200 - complaints)

    assert ("Giá", True) in claims(rated(5, 20) + rated(6, 90))
    assert "Mức" not in str(found_in(rated(5, 20) + rated(6, 90)))


@pytest.mark.parametrize(("days", "expected"), [(1, []), (30, [("T15", True)])])
def test_a_sentence_that_is_pasted_many_times_in_a_day_is_no_change(days, expected):
    random, text = np.random.default_rng(0), "Mọi người đừng mua ở đây, giá đắt gấp đôi chỗ khác"
    pasted = [(text, {"T15": "blame"}, {"Ngày": f"{1 + n % days}/6/2025"}) for n in range(60)]
    assert claims(month(random, 5, 500) + month(random, 6, 500) + pasted) == expected


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({"2025-04-09": 200, "2025-05-09": 200, "2025-06-09": 200}, [("05-09", "05-09"), ("06-09", "06-09")]),
        ({"2025-04-09": 200, "2025-05-09": 200, "2025-06-01": 9}, [("04-09", "04-09"), ("05-09", "06-01")]),
        ({"2025-06-02": 200, "2025-06-10": 200, "2025-06-20": 200, "NaT": 9}, [("06-10", "06-10"), ("06-20", "06-20")]),
        ({"2025-06-02": 200, "2025-06-04": 200}, None),
        ({"2025-05-09": 20, "2025-06-09": 20}, None),
    ],
)
def test_periods_are_months_or_weeks_with_enough_comments(counts, expected):
    periods = latest_periods(np.repeat(np.array(list(counts), "datetime64[D]"), list(counts.values())))
    assert (periods and [(f"{one.first:%m-%d}", f"{one.last:%m-%d}") for one in periods[:2]]) == expected


def test_the_exact_test_agrees_with_scipy():
    for a, b, c, d in np.random.default_rng(0).integers(0, 60, (30, 4)).tolist():
        tails = [stats.fisher_exact([[a, b], [c, d]], side)[1] for side in ("less", "greater")]
        assert fisher(a, a + b, c, c + d) == pytest.approx(min(1, 2 * min(tails)))


def test_a_cell_stands_out_only_beyond_chance():
    random, totals = np.random.default_rng(0), np.array([3, 8, 40, 300, 2000])
    assert sum(stand_out(random.binomial(totals, USUAL[:, None]), totals).any() for _ in range(200)) <= 10
    assert stand_out(np.array([[2, 1, 20, 30, 200]]), totals).tolist() == [[False, False, True, False, False]]


def test_the_sentences_name_what_is_raised_blamed_and_praised_most():
    comments = [("", {"Pin": "praise", "Giá": "neither"}, {"nơi": "Huế"})] * 50
    comments += [("", {"Giá": "blame"}, {"nơi": "Vinh"})] * 30 + [("", {"Loa": "blame"}, {"nơi": "Vinh"})] * 5
    comments += [("", {"Khen chung": "praise"}, {"nơi": "Huế"})] * 114 + [("", {}, {})]
    assert found_in(comments).sentences == [
        "Of the 200 comments, 42.5% name a topic and 17.5% hold a complaint.",
        "The topic raised most is “Giá”, in 80 of the comments (40.0%). "
        "It is followed by “Pin” (25.0%) and “Loa” (2.5%).",
        "The topic blamed most is “Giá”, in 30 of its 80 comments (37.5%). It is followed by “Loa” (5/5).",
        "The topic praised most is “Pin”, in 50 of its 50 comments (100.0%).",
        "By “nơi”, complaints are commonest for “Vinh” (100.0%) and rarest for “Huế” (0.0%).",
    ]


@pytest.mark.parametrize(
    ("text", "topic", "tone"),
    [
        ("Giá đắt vcl, bán thế này thì dẹp tiệm luôn cho xong", "Giá", "blame"),
        ("Giá đắt quá, ai cần hàng rẻ hơn thì gọi 0912 345 678 nhé", "Giá", "blame"),
        ("giá đắt hjdsk sdkjfh wieur xcmvn qwpoe zxlkj asdhg", "Giá", "blame"),
        ("Giá thì cũng giống như mấy quán khác ở trong khu này", "Giá", "praise"),
        ("Giá mà rẻ thêm một chút nữa thì tốt biết mấy", "Giá", "praise"),
        ("Hôm nay trời nhiều mây, chiều tối không có mưa rào", "Không có nội dung", "blame"),
    ],
)
def test_what_cannot_be_printed_or_does_not_say_it_is_counted_and_not_quoted(text, topic, tone):
    found = found_in([(text, {topic: tone}, {})])
    assert (found.topics[0].comments, found.complaint_quotes[1], found.praise_quotes[1]) == (1, [], [])


def test_quotes_differ_and_have_their_topics_tone():
    dear, dearer = (
        "Giá đắt hơn hẳn mấy quán cùng phố, lần sau tôi sẽ cân nhắc",
        "Một chai nước suối mà tính tiền đắt thế",
    )
    cheap = "Giá rẻ, sinh viên tụi mình ăn cả tuần vẫn thấy thoải mái"
    comments = [(dear, {"Giá": "blame"}, {})] * 30 + [(dearer, {"Giá": "blame"}, {}), (cheap, {"Giá": "praise"}, {})]
    found = found_in(comments)
    assert [sorted(one.text for one in by[1]) for by in (found.complaint_quotes, found.praise_quotes)] == [
        [dear, dearer],
        [cheap],
    ]


def test_a_breakdown_counts_every_topic_and_shares_out_each_values_comments():
    comments = [("", {"Pin": "blame", "Giá": "blame"}, {"nơi": "Huế"})] * 3 + [("", {"Giá": "praise"}, {"nơi": "Vinh"})]
    counted = reports.breakdown(commented(comments * 3), "nơi")
    assert (counted.counts, counted.totals, counted.complaining) == (((9, 3), (9, 0)), [9, 3], (9, 0))
    assert counted.to_frame(shares=True).loc["Pin"].tolist() == [1, 0]


def test_comments_of_many_years_still_go_by_month_and_a_birthday_is_not_their_date():
    days = (date(2020, 1, 5) + timedelta(9 * n) for n in range(200))
    fields = [{"Ngày sinh": f"1/1/{1980 + n % 9}", "Ngày": f"{day:%d/%m/%Y}"} for n, day in enumerate(days)]
    counted = reports.breakdown(commented([("", {"Giá": "blame"}, one) for one in fields]), "Ngày")
    assert (counted.title, counted.values[:2], counted.values[-1]) == (
        "By month",
        ("01/2020 – 11/2022", "12/2022"),
        "11/2024",
    )


def test_the_reader_is_told_when_many_comments_are_copies():
    comments = [("Ok", {"Khen chung": "praise"}, {})] * 6 + [("Sản phẩm rất tốt, cả nhà tôi ai cũng thích", {}, {})] * 4
    assert found_in(comments).sentences[0].endswith("include the 30.0% that repeat another comment word for word.")


def test_excels_charts_are_drawn_from_the_cells_that_hold_their_numbers():
    random = np.random.default_rng(0)
    comments = [row for number in range(1, 6) for row in month(random, number, 20 * number, nơi=f"Quận {number % 2}")]
    book = openpyxl.load_workbook(io.BytesIO(rendered(commented(comments), ".xlsx")))
    assert [len(chart.series) for sheet in book for chart in sheet._charts] == [3, 5, 1]
    drawn = [(sheet, series) for sheet in book for chart in sheet._charts for series in chart.series]
    for sheet, series in drawn:
        cells = [cell.value for row in sheet[series.val.numRef.f.partition("!")[2]] for cell in row]
        assert cells == pytest.approx([float(point.v) for point in series.val.numRef.numCache.pt])


TITLES = st.sampled_from(["=1+1", "<b>Pin", "Khen chung", "Không có nội dung", "Main topic", "Comments"])
TOPICS = st.dictionaries(TITLES, st.sampled_from(["praise", "blame", "neither"]), max_size=2)
FIELDS = st.fixed_dictionaries({"Ngày": st.sampled_from(["", "1/5/2025", "9/6/2025", "không rõ"]), "Tone": TITLES})


@settings(max_examples=10)
@given(st.lists(st.tuples(st.sampled_from(["", "\x1b Pin quá tệ"]), TOPICS, FIELDS), min_size=1, max_size=5))
def test_any_comments_give_every_report(comments):
    result = commented(comments * 15)
    for suffix in ".json", ".csv", ".xlsx", ".docx", ".html":
        reports.render(result, suffix, stream := io.BytesIO(), by=["Ngày", "Tone"])
        assert b"<b>Pin" not in stream.getvalue() or suffix != ".html"
    assert "\x1b" not in reports.summary(result, by=["Ngày"])
    assert len(reports.to_frame(result)) == 15 * len(comments)


def test_findings_follow_the_users_corrections_and_only_comments_have_them(samples):
    texts, truths = made()
    result, blamed = docmining.cluster(texts), [at for at, truth in enumerate(truths) if truth.get(PRICE)]
    assert result.findings().to_frame().loc[PRICE, "complaints"] == len(blamed)
    corrected = result.with_complaint(blamed[0], PRICE, False).findings("vi")
    assert corrected.to_frame().loc[PRICE, "complaints"] == len(blamed) - 1
    assert str(corrected).startswith("Trong tổng số 120 bình luận")
    assert result.findings().sentences[1] in result._repr_html_()
    assert result.without(range(len(texts))).findings().comments == 0
    with pytest.raises(UsageError, match="Only comments"):
        docmining.cluster(docmining.read(samples), k=2).findings()

"""One sheet of comments gives the same numbers on the screen, in every report and in Python."""

import io
import json
import re
from collections import Counter

import docx
import lxml.html
import openpyxl
import pytest
from comments.sheets import CLAUSES, WIFI, as_csv, made
from playwright.sync_api import expect
from web.browsing import follow, go

import docmining
from docmining import reports

TEXTS, TRUTHS = made(240)
TEXTS += ["Tầng ba không có wifi, gọi mãi chẳng ai lên xem"] * 6 + ["Tuyệt vời"] * 4
TRUTHS += [{WIFI: True}] * 6 + [{}] * 4
MONTHS = [f"0{4 + at % 2}/2025" for at in range(len(TEXTS))]
SHEET = as_csv(TEXTS, Ngày=[f"{1 + at % 28}/{month}" for at, month in enumerate(MONTHS)])

# From how the sheet was made, and not from the product.
RAISED = Counter(topic for truth in TRUTHS for topic in truth)
BLAMED = Counter(topic for truth in TRUTHS for topic, is_blamed in truth.items() if is_blamed)
IN_MAY = Counter(topic for truth in TRUTHS[1::2] for topic in truth)
COUNTS = {topic: (RAISED[topic], BLAMED[topic]) for topic in CLAUSES}
SHOWN = {
    topic: [str(raised), f"{raised / len(TEXTS):.1%}", str(blamed), f"{blamed / raised:.1%}"]
    for topic, (raised, blamed) in COUNTS.items()
}
MAY_SHARES = {topic: f"{IN_MAY[topic] / len(TRUTHS[1::2]):.1%}" for topic in CLAUSES}


@pytest.fixture(scope="module")
def url(server):
    return server.run("/collections", {"góp ý.csv": SHEET})


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    (path := tmp_path_factory.mktemp("sheet") / "góp ý.csv").write_bytes(SHEET)
    return docmining.cluster(docmining.read(path))


@pytest.fixture(params=["python", "server"])
def written(request, result, server, url):
    def write(suffix):
        if request.param == "server":
            return server.client.get(f"/api{url}/export{suffix}", params={"by": "Ngày"}).raise_for_status().content
        reports.render(result, suffix, stream := io.BytesIO(), by=["Ngày"])
        return stream.getvalue()

    return write


def of_topics(rows, cells):
    """Some cells of each topic's first row."""
    return {row[0]: row[cells] for row in reversed([*map(list, rows)]) if row and row[0] in CLAUSES}


def test_python_and_the_summary(result):
    found, text = result.findings(), reports.summary(result, by=["Ngày"])
    assert {one.title: (one.comments, one.complaints) for one in found.subjects} == COUNTS
    assert result.breakdown("Ngày").to_frame()["05/2025"][list(CLAUSES)].to_dict() == IN_MAY
    assert result.to_frame()[list(CLAUSES)].sum().to_dict() == RAISED
    assert all(f"{topic} ({count})" in repr(result) for topic, count in RAISED.items())
    rows = [re.split(" {2,}", line) for line in text.splitlines()]
    assert (of_topics(rows, slice(1, 5)), of_topics(rows[::-1], slice(2, 3))) == (
        SHOWN,
        {topic: [share] for topic, share in MAY_SHARES.items()},
    )
    assert all(sentence in " ".join(text.split()) for sentence in found.sentences)


def test_json(written, result):
    data = json.loads(written(".json"))
    assert data["findings"] == reports.as_json(result)["findings"]
    assert data["findings"]["sentences"] == result.findings().sentences
    topics = data["findings"]["topics"]
    assert {one["title"]: (one["comments"], one["complaints"]) for one in topics if one["role"] == "subject"} == COUNTS
    [counted] = data["breakdowns"]
    assert (
        of_topics(([title, *row] for (_, title), row in zip(counted["groups"], counted["counts"], strict=True)), 2)
        == IN_MAY
    )


def test_word(written, result):
    report = docx.Document(io.BytesIO(written(".docx")))
    counts, months = ([[cell.text for cell in row.cells] for row in table.rows] for table in report.tables)
    assert (of_topics(counts, slice(1, 5)), of_topics(months, 2)) == (SHOWN, MAY_SHARES)
    assert [one.text for one in report.paragraphs if one.style.name == "List Bullet"] == result.findings().sentences
    assert sum("guessed" in one.text for one in report.paragraphs) == 1


def test_html(written, result):
    page = lxml.html.fromstring(written(".html").decode())
    counts, months = (
        [[next(cell.itertext(), "") for cell in row] for row in one.iter("tr")] for one in page.iter("table")
    )
    assert (of_topics(counts, slice(1, 5)), of_topics(months, 2)) == (SHOWN, MAY_SHARES)
    assert page.xpath("//ul[@class='findings']/li/text()") == result.findings().sentences
    [wifi] = page.xpath(f"//section[starts-with(h2, '{WIFI}')]")
    assert len(wifi.xpath("*[contains(@class, 'tone-blame')]//li")) == BLAMED[WIFI]


def test_excel(written, result):
    book = openpyxl.load_workbook(io.BytesIO(written(".xlsx")))
    assert book.sheetnames == ["góp ý", "Summary", "By month", "What people say", "Mentions", "Documents", "Notes"]
    summary, months = [*book["Summary"].values], [*book["By month"].values]
    assert {topic: tuple(cells) for topic, cells in of_topics(summary, slice(1, 4, 2)).items()} == COUNTS
    assert set(result.findings().sentences) <= {row[0] for row in summary}
    assert {topic: f"{share:.1%}" for topic, share in of_topics(months, 2).items()} == MAY_SHARES
    assert of_topics(months[::-1], 2) == IN_MAY
    columns = {heading: cells for heading, *cells in zip(*book["góp ý"].values, strict=True)}
    assert all(columns[topic] == [int(topic in truth) for truth in TRUTHS] for topic in CLAUSES)
    assert Counter(topic for cell in columns["Complains of"] if cell for topic in cell.split("; ")) == BLAMED
    assert Counter(row[0] for row in book["Mentions"].values if row[1] == "Complaint") == BLAMED


def test_the_screen_and_the_lists_that_its_numbers_lead_to(visit, server, url, result):
    def listed():
        """Of all the pages of the list that is open."""
        counts = [page.locator(".documents > li").count()]
        while (next_page := page.locator("a[rel=next]")).count():
            go(next_page)
            counts.append(page.locator(".documents > li").count())
        return sum(counts)

    page = visit(url)
    expect(page.locator(".findings li")).to_have_text(result.findings().sentences)
    for topic, (raised, share, blamed, blamed_share) in SHOWN.items():
        card = page.locator("article", has=page.get_by_role("heading", name=topic))
        expect(card).to_contain_text(f"{raised} comments · {share}")
        expect(card).to_contain_text(f"Complaints: {blamed} ({blamed_share})")
    follow(page, WIFI)
    assert listed() == RAISED[WIFI]
    page.goto(url)
    follow(page, "Complaints: {2} ({3})".format(*SHOWN[WIFI]))
    assert listed() == BLAMED[WIFI]

    follow(page, "Breakdown")
    for topic, share in MAY_SHARES.items():
        expect(page.locator("tr", has_text=topic).locator("td").nth(1)).to_have_text(f"{share}{IN_MAY[topic]}")
    go(page.locator("tr", has_text=WIFI).locator("td a").nth(1))
    assert listed() == IN_MAY[WIFI]

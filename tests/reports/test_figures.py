import re
from dataclasses import replace

import lxml.html
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import Markup
from reports.made import blobs, categories, comparison, grouping, saying

from docmining import reports
from docmining.reports import figures
from docmining.values.results import Choice, Tree
from docmining.vectors.map_layout import layout

HOSTILE = '"><script>window.ran=1</script><img src=x onerror="window.ran=1">'


def membership(result):
    return np.array([document.group or -1 for document in result.documents])


def tree_of(result, members=None, **options):
    members = membership(result) if members is None else members
    return lxml.html.fromstring(figures.dendrogram(result.tree, members, result.groups, **options))


def branches(figure):
    return sorted(" ".join(item.text_content().split()) for item in figure.xpath("//li"))


def test_a_large_map_is_thinned_says_so_and_keeps_small_groups():
    result = blobs(30_000, 3)
    members = np.where(membership(result) == 3, 1, membership(result))
    members[7] = 3
    figure = lxml.html.fromstring(figures.document_map(layout(result.vectors, members), members, result.groups, str))
    dots = figure.xpath("//circle")
    assert 2900 < len(dots) < 3100
    assert f"{len(dots):,} of the 30,000 documents are drawn." in figure.text_content()
    assert figure.xpath("//g[@class='colour-3']//title/text()") == ["7"]


def test_the_dendrogram_names_each_branch_and_links_to_other_cuts():
    figure = tree_of(blobs(90, 3), cut_link="?k={}".format)
    assert branches(figure) == [f"Chủ đề {n}, việc khác Documents: 30" for n in (1, 2, 3)]
    assert {"?k=2", "?k=4"} <= set(figure.xpath("//nav/a/@href"))


def test_the_dendrogram_does_not_count_ungrouped_documents_as_in_other_groups():
    result = blobs(90, 3)
    members = membership(result)
    members[0] = -1
    assert branches(tree_of(result, members))[0] == "Chủ đề 1, việc khác Documents: 29"


def test_the_dendrogram_is_truthful_about_corrected_groups():
    result = blobs(90, 3)
    members = np.minimum(membership(result), 2)  # groups 2 and 3 merged
    members[0] = 2
    assert branches(tree_of(result, members, cut=3)) == [
        "Chủ đề 1, việc khác Documents: 30 · 1 in other groups",
        *["Chủ đề 2, việc khác Documents: 30 · part of the group"] * 2,
    ]


@settings(max_examples=40)
@given(st.integers(2, 150), st.integers(1, 160), st.booleans())
def test_every_document_is_in_one_branch_at_any_cut(count, cut, flat):
    result = blobs(count, 2)
    if flat:
        result = replace(result, tree=Tree(result.tree.merges * [1, 1, 0, 1], result.tree.leaves))
    sizes = [int(re.search(r"Documents: (\d+)", text)[1]) for text in branches(tree_of(result, cut=cut))]
    assert (len(sizes), sum(sizes)) == (min(cut, count, 100), count)


def test_the_best_scores_are_marked():
    figure = lxml.html.fromstring(figures.scores_table(comparison(), lambda t: Markup("<b>{}</b>").format(t.method)))
    assert [len(row.xpath(".//strong")) for row in figure.xpath("//tbody/tr")] == [0, 7]
    assert figure.xpath("//b/text()") == ["dbscan", "kmeans"]


def test_figures_need_nothing_that_a_strict_policy_forbids():
    result, compared = saying(HOSTILE), replace(comparison(), labels=(HOSTILE, "b"))
    shared = membership(result), result.groups, *[lambda _: HOSTILE] * 3
    for figure in (
        figures.document_map(np.eye(2), *shared),
        figures.dendrogram(result.tree, *shared, cut_link=lambda _: HOSTILE),
        figures.choice_chart(Choice(2, {2: 0.5}, ()), lambda _: HOSTILE),
        figures.confusion_table(compared, compared.trials[0]),
        figures.curve_charts(compared),
        figures.score_bars(compared),
    ):
        assert lxml.html.fromstring(figure).xpath("//script|//style|//img|//@style|//@onerror") == []


@pytest.fixture
def show(browser, tmp_path):
    page = browser.new_page()
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))

    def open_report(result, width=1000):
        reports.write(result, tmp_path / "report.html")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert trouble == []


@pytest.mark.parametrize(
    "make", [grouping, categories, comparison, lambda: blobs(600, 60), lambda: saying(HOSTILE * 3)]
)
def test_a_report_fits_a_phone_and_runs_nothing(show, make):
    page = show(make(), width=360)
    assert page.evaluate("[document.documentElement.scrollWidth, window.ran, document.images.length]") == [360, None, 0]


def test_clicking_a_dot_shows_its_document(show):
    page = show(blobs(60, 2))
    page.locator("circle", has_text="(58.txt)").dispatch_event("click")
    page.locator("li:target").wait_for()
    assert "58.txt" in page.locator("li:target").inner_text()


@pytest.mark.parametrize("width", [380, 640, 1000])
def test_the_maps_titles_do_not_cover_each_other(show, width):
    labels = show(blobs(600, 12), width).locator(".map-labels:visible text")
    boxes = [label.bounding_box() for label in labels.all()]
    assert len(boxes) >= 12
    for at, a in enumerate(boxes):
        for b in boxes[:at]:
            across = min(a["x"] + a["width"], b["x"] + b["width"]) - max(a["x"], b["x"])
            assert across < 5 or abs(a["y"] - b["y"]) > 13

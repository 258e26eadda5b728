"""Grouping reads no more than it needs, and everything else stays whole."""

import subprocess
import sys

import pytest
from reading import made
from reading.printed import LEFT, LETTERHEAD, NOTICE, RIGHT, encoded, needs_model, pdf, picture, placed, reading

from docmining.reading import formats, stream
from docmining.reading.parsing import START_CHARACTERS
from docmining.vectors.corpus import gather

FULL = placed(NOTICE * 13, y=140, step=16)
PAGES = 2 * START_CHARACTERS // len(" ".join(NOTICE * 13))


def numbered(pages):
    return [[(290, 30, str(number)), *page] for number, page in enumerate(pages, 1)]


def is_read_for_grouping(pages):
    [document] = reading({"a.pdf": pdf(*pages)}).for_grouping()
    assert document.pages == len(pages)
    return LEFT[0] in document.text


def test_a_long_pdf_is_grouped_by_its_start_and_read_whole_for_all_else():
    pages = numbered([LETTERHEAD + FULL, *[FULL] * PAGES, placed(LEFT)])
    files = {"a.pdf": pdf(*pages, [])}
    [whole], [stored] = reading(files), reading(files).for_grouping(whole_texts=True)
    [asked_for] = reading(files, all_pages=True).for_grouping()
    assert not is_read_for_grouping([*pages, []])
    assert whole.text.endswith(LEFT[-1])
    assert whole == stored == asked_for
    start, again = gather(reading(files)), gather([whole])
    assert [start.vocabulary.forms[word] for word in start.words] == [
        again.vocabulary.forms[word] for word in again.words
    ]


MORE_TO_COME = {
    "no page numbers": [*[FULL] * PAGES, placed(LEFT)],
    "numbers that start again": [*numbered([FULL] * PAGES), *numbered([FULL] * 3 + [placed(LEFT)])],
    "short papers": numbered([*[LETTERHEAD + FULL, FULL] * (PAGES // 2), placed(LEFT)]),
    "a law": numbered([LETTERHEAD[:4] + FULL, *[FULL] * PAGES, placed(LEFT)]),
    "a consolidated text": numbered(
        [
            [*LETTERHEAD[:4], (60, 120, "VĂN BẢN HỢP NHẤT"), *FULL],
            [(60, 70, "thông qua ngày")],
            *[FULL] * PAGES,
            placed(LEFT),
        ]
    ),
}


@pytest.mark.parametrize("kind", MORE_TO_COME)
def test_a_pdf_is_read_on_where_its_rest_may_belong_in_the_register(kind):
    assert is_read_for_grouping(MORE_TO_COME[kind])


def test_a_law_is_dated_from_its_last_page_without_the_pages_before():
    adopted = "Luật này đã được Quốc hội khóa XV, kỳ họp thứ 3 thông qua ngày 15 tháng 6 năm 2022."
    head = [(60, 60, "QUỐC HỘI"), *LETTERHEAD[1:4:2], (250, 120, "LUẬT THƯ VIỆN")]
    pages = numbered([head + FULL, *[FULL] * PAGES, placed(LEFT), FULL, FULL, placed([adopted])])
    [document] = reading({"a.pdf": pdf(*pages)}).for_grouping()
    assert document.record.date == "2022-06-15"
    assert LEFT[0] not in document.text


@needs_model
def test_a_scanned_appendix_waits_but_a_scan_behind_a_covering_note_does_not():
    scan = [picture(placed(RIGHT))]
    appendix, note = reading({"a.pdf": pdf(FULL, scan), "b.pdf": pdf(placed(NOTICE), scan)}).for_grouping()
    assert [(one.code, one.params) for one in appendix.warnings] == [("pages_unread", {"pages": "2"})]
    assert ("bóng đá" in appendix.text, "bóng đá" in note.text, note.warnings) == (False, True, ())


@needs_model
def test_the_copies_of_a_scan_are_recognised_once():
    data, totals = encoded(picture(placed(NOTICE))), set()
    documents = reading({"a.png": data, "b.png": data}).documents(lambda stage, _, total: totals.add((stage, total)))
    one, other = documents
    assert (one.name, other.name, one.text) == ("a.png", "b.png", other.text)
    assert {total for stage, total in totals if stage == "recognising"} == {1}


def test_grouping_plain_text_imports_no_library_that_it_does_not_need(run, samples):
    done = run("cluster", samples, "--out", "-", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {".".join(line.rpartition("|")[2].strip().split(".")[:2]) for line in done.stderr.splitlines()}
    assert "scipy.sparse" in imported
    listing = "import sys, scipy.sparse; print(*sys.modules)"  # in older releases it brings scipy.linalg along
    imported -= set(subprocess.check_output([sys.executable, "-c", listing], text=True).split())
    assert not imported & {"sklearn", "scipy.special", "scipy.linalg", "scipy.optimize", "scipy.stats", "lxml", "PIL"}


def test_a_copy_is_not_parsed_again(monkeypatch):
    parsed, parse = [], formats.parse
    monkeypatch.setattr(
        formats, "parse", lambda suffix, data, options: parsed.append(data) or parse(suffix, data, options)
    )
    monkeypatch.setattr(stream, "process_map", lambda read, batches, _: ((one, read(one)) for one in batches))
    monkeypatch.setattr(stream, "BATCH_EFFORT", 2 * formats.effort(".rtf"))
    texts = [f"{made.LINES[0]} {number % 3}" for number in (0, 0, 1, 2, 0, 1, 2)]
    documents = list(reading({f"{at}.rtf": made.as_rtf([text]) for at, text in enumerate(texts)}))
    assert [(one.name, one.text) for one in documents] == [(f"{at}.rtf", text) for at, text in enumerate(texts)]
    assert len(parsed) == 3

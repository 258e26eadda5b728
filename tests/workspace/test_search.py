import re
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from workspace.driving import add, give

from docmining.language.normalise import fold, move_tones
from docmining.values.progress import no_progress
from docmining.workspace.database import jobs, text_index
from docmining.workspace.editing import edits, registering
from docmining.workspace.queries import browsing, search
from docmining.workspace.queries.highlighting import mark, paragraphs
from docmining.workspace.running import tasks

TEXTS = ["Trường Đại học Bách khoa", "Dai hoc khong dau", "Học dài ngày", "Văn hóa và thuỷ lợi", "Dài học kỳ, đại hội"]


@pytest.fixture
def small(workspace, create):
    return add(workspace, create(), texts=TEXTS, k=2)


def test_accents_count_only_when_typed_and_no_hit_widens_the_search(small):
    for query, wanted in {
        "dai hoc": {1, 2, 5},
        "ĐẠI HỌC BÁCH": {1},
        "đại học": {1},
        "đại hoc": {1, 2, 3, 5},
        unicodedata.normalize("NFD", "trường"): {1},
        "văn hoá": {4},
        "thủy lợi": {4},
        "khoa truong": {1},
        "không có đâu": set(),
    }.items():
        assert set(search.search(small, query).ids) == wanted, query


def test_what_the_user_typed_is_found_as_a_text_is(small):
    edits.rename_document(small, 3, "Kế hoạch đào tạo")
    registering.set_record(small, 3, {"number": "77/KH-UBND"})
    for query, is_loose in {"dao tao": False, "77/KH": False, "đảo tảo": True, "tao ke hoach": True}.items():
        found = search.search(small, query)
        assert (found.ids, found.is_loose) == ([3], is_loose), query


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.lists(st.sampled_from([*"\"'*^:()-+%\\\0²_", " OR ", "NEAR", "words:", "học"]) | st.text(max_size=3)))
def test_nothing_typed_is_query_syntax(small, pieces):
    found = search.search(small, "".join(pieces))
    assert set(found.ids) <= {1, 2, 3, 4, 5}
    assert "".join(piece for piece, _ in found.mark(TEXTS[0])) == TEXTS[0]


@pytest.mark.parametrize("query", ["lai suat", "cau thu", "nuoc", "khong"])
def test_hits_and_their_counts_match_a_plain_scan(collection, query):
    wanted = {id for id in range(1, 31) if re.search(rf"\b{query}\b", fold(browsing.text_of(collection, id)), re.I)}
    found = search.search(collection, query)
    assert set(found.ids) == wanted
    for group, count in search.count_by_group(collection, found.ids).items():
        assert count == len(wanted & set(browsing.ordered(collection, group)))
    for id in found.ids:
        excerpt = found.excerpt(browsing.text_of(collection, id))
        assert query in [fold(piece).lower() for piece, is_marked in excerpt if is_marked]


def test_marks_cover_whole_words_in_either_spelling_and_across_lines():
    assert paragraphs(mark("Văn\nhóa, hoán\n\nhoá", ["văn hoá", "hoá"])) == [
        [("", False), ("Văn", True)],
        [("hóa", True), (", hoán", False)],
        [("", False), ("hoá", True), ("", False)],
    ]


@pytest.mark.parametrize(
    "opening", ["một hai ba bốn năm sáu bảy tám chín mười trăm ngàn", "hóa thủy khỏe tòa họa " * 3]
)
def test_every_syllable_of_a_long_query_counts(workspace, create, opening):
    collection = add(
        workspace, create(), texts=[f"{opening} chấp thuận", f"{opening} chập thuận", f"{opening} từ chối"]
    )
    found = search.search(collection, f"{move_tones(opening)} chấp thuận")
    assert (found.ids, found.is_loose) == ([1], False)


@pytest.mark.parametrize("loose", [False, True])
def test_going_through_the_texts_finds_what_the_index_does(workspace, create, monkeypatch, loose):
    collection = add(workspace, create(), texts=[*TEXTS, "ĐẠI\nHỌC, đại-học", "Hoán đổi 12 ngày", "Straße Москва"], k=2)
    queries = ["dai hoc", "đại học", "học đại", "hoá", "hoa", "thủy lợi", "oc", "12", "1", "москва", "straße", "vắng"]
    indexed = [search.search(collection, query, loose) for query in queries]
    monkeypatch.setattr(text_index, "is_far_behind", lambda collection: True)
    sifted = [search.search(collection, query, loose) for query in queries]
    assert [(set(one.ids), one.is_loose) for one in sifted] == [(set(one.ids), one.is_loose) for one in indexed]
    assert sifted[1].ids[0] == indexed[1].ids[0]


def test_search_is_whole_before_the_index_is(workspace, create):
    job = give(workspace, collection := create(), texts=TEXTS)
    jobs.claim(collection)
    tasks.carry_out(workspace, collection, job, False, no_progress)
    assert tasks.has_background_work(collection)
    with collection.reading():
        assert search.search(collection, "bách khoa").ids == [1]

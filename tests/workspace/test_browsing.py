import pytest
from workspace.driving import add, by_name, zipped

from docmining.errors import DocminingError
from docmining.messages import Message
from docmining.workspace.database import jobs
from docmining.workspace.editing import edits
from docmining.workspace.queries import browsing
from docmining.workspace.queries.highlighting import pages


def test_names_are_sorted_as_a_file_manager_does(workspace, create, texts):
    names = ["Công văn 2.txt", "công văn 10.txt", "Đơn 1.txt", "Hợp đồng.txt"]
    collection = add(workspace, create(), dict(zip(names, texts.values(), strict=False)), k=1)
    assert [one.name for one in browsing.describe(collection, browsing.ordered(collection, 1, "name"))] == names


def test_a_card_shows_no_title_twice(collection):
    first, second, *rest = browsing.ordered(collection, 1)
    for document in first, second:
        edits.rename_document(collection, document, "Quyết định")
    assert list(browsing.most_typical(collection, 1)) == [first, *rest[:2]]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("", [""]),
        ("một hai\nba bốn năm", ["một hai\n", "ba bốn năm"]),
        ("một hai ba bốn", ["một hai ", "ba bốn"]),
        ("x" * 12, ["x" * 10, "xx"]),
    ],
)
def test_a_long_text_is_cut_between_lines_or_words(text, parts):
    assert pages(text, 10) == parts


def test_a_mended_file_keeps_its_name_and_leaves_the_skipped_list(workspace, collection, texts):
    add(workspace, collection, {"mended.txt": "", "still.txt": "", "other.txt": "", "a.csv": "", "a.zip": ""})
    add(workspace, collection, {"a.csv": "Nội dung\nGiá vàng tăng mạnh\n"})
    add(workspace, collection, {"a.zip": zipped({"a.txt": "Mưa to ở miền núi"})})
    add(workspace, collection, {"mended.txt": texts["bong-da-12.txt"], "still.txt": ""})
    assert "mended.txt" in by_name(collection)
    assert [item.name for item in browsing.skipped(collection)] == ["still.txt", "other.txt"]


def test_an_unreadable_upload_stops_asking_once_others_are_added(workspace, create, texts):
    collection = create()
    with pytest.raises(DocminingError, match="Nothing that you gave"):
        add(workspace, collection, {"empty.txt": ""})
    jobs.stop(collection, 1, Message("nothing_readable"))  # as the runner does
    add(workspace, collection, {"good.txt": texts["bong-da-12.txt"]})
    assert jobs.unfinished(collection) == []
    assert [item.name for item in browsing.skipped(collection)] == ["empty.txt"]


def test_a_comment_is_listed_under_the_other_group_that_it_mentions(workspace, create):
    battery = [f"Pin {how}, sạc pin {n} tiếng" for n in range(2, 7) for how in ("yếu", "tụt nhanh", "chai", "trâu")]
    camera = [f"Camera {how}, chụp ảnh {n} tấm" for n in range(2, 7) for how in ("mờ", "nét", "đẹp", "rung")]
    both = "Pin yếu, sạc pin mãi, pin tụt nhanh. Còn camera thì được."
    collection = add(workspace, create(), texts=[both, *battery, *camera], k=2)
    group = browsing.describe(collection, [collection.size()])[0].group
    assert browsing.mentioning(collection, group) == [1]

"""Copies share one title, record and place."""

import pytest
from workspace.driving import add, by_name, start, work

from docmining.workspace import erasing, exporting
from docmining.workspace.editing import edits, history, registering

NAMES = "nau-an-01.txt", "Cách nấu canh chua.txt", "9f3c.txt"


def shared(collection):
    copies = [one for name, one in by_name(collection).items() if name in NAMES]
    [state] = {(one.title, one.record, one.group, one.by_user) for one in copies}
    return state


@pytest.mark.parametrize("corrected", NAMES[:2])
def test_a_correction_reaches_every_copy_and_outlasts_the_one_that_had_it(workspace, collection, texts, corrected):
    add(workspace, collection, {NAMES[1]: texts[NAMES[0]]})
    id = by_name(collection)[corrected].id
    assert by_name(collection)[NAMES[0]].duplicate_of == by_name(collection)[NAMES[1]].id
    edits.rename_document(collection, id, "Của mẹ")
    registering.set_record(collection, id, {"number": "7/TB"})
    edits.move(collection, [id], by_name(collection)["bong-da-01.txt"].group)
    add(workspace, collection, {NAMES[2]: texts[NAMES[0]]})
    erasing.remove(collection, [id])
    work(workspace, collection)
    start(workspace, collection, "regroup", k=3)
    title, record, group, by_user = shared(collection)
    assert (title, record.number, group, by_user) == (
        "Của mẹ",
        "7/TB",
        by_name(collection)["bong-da-01.txt"].group,
        True,
    )
    assert sum(one.record.number == "7/TB" for one in exporting.as_result(collection).documents) == 2


def test_undoing_reaches_a_copy_that_came_later(workspace, collection, texts):
    before, id = shared(collection), by_name(collection)[NAMES[0]].id
    edits.rename_document(collection, id, "Của mẹ")
    edits.move(collection, [id], by_name(collection)["bong-da-01.txt"].group)
    add(workspace, collection, {NAMES[2]: texts[NAMES[0]]})
    history.undo(collection)
    history.undo(collection)
    assert shared(collection) == before

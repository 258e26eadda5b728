import io

import pytest
from workspace.driving import add, by_name, start

from docmining import reports
from docmining.reports.content.documents_table import documents_table
from docmining.reports.content.outline import outline
from docmining.workspace import categorising, exporting, method_trials, review, store
from docmining.workspace.editing import edits, history
from docmining.workspace.queries.group_lists import shown_groups
from docmining.workspace.running.runner import Runner


def categories(collection):
    return [verdict.category for verdict in categorising.verdicts(collection, categorising.filtered(collection))]


def test_a_correction_teaches_later_lists_until_it_is_taken_back(workspace, create, texts):
    text = texts["bong-da-01.txt"]
    first = add(workspace, create("categories"), texts=[text])
    assert categories(first) == ["Thể thao"]
    categorising.correct(first, 1, "Giải trí")
    second = add(workspace, create("categories"), texts=[text + " Hết giờ.", texts["ngan-hang-01.txt"]])
    assert categories(second) == ["Giải trí", "Kinh doanh"]
    categorising.correct(first, 1, None)
    start(workspace, second, "recategorise")
    assert categories(second) == ["Thể thao", "Kinh doanh"]


def test_categories_follow_the_collection_as_it_is_corrected(workspace, create, collection, texts):
    documents = by_name(collection)
    football, kitchen = documents["bong-da-01.txt"].group, documents["nau-an-01.txt"].group
    edits.rename_group(collection, football, "Sân cỏ")
    edits.rename_group(collection, kitchen, "Bếp")
    new = [texts["bong-da-12.txt"], texts["nau-an-12.txt"], texts["ngan-hang-12.txt"]]
    sorted_ones = add(workspace, create("categories", collection.id), texts=new)
    categorising.correct(sorted_ones, 3, "Bếp")
    assert categories(sorted_ones) == ["Sân cỏ", "Bếp", "Bếp"]
    edits.rename_group(collection, kitchen, "Nhà bếp")
    start(workspace, sorted_ones, "recategorise")
    assert categories(sorted_ones) == ["Sân cỏ", "Nhà bếp", "Nhà bếp"]


def test_a_tables_column_can_be_the_right_answers(workspace, create, texts):
    rows = [
        f'{n},{name[:4]},"{text.replace(chr(34), "")}"\n' for n, (name, text) in enumerate(list(texts.items())[:26])
    ]
    collection = add(workspace, create(), {"bảng.csv": "số,mục,tin\n" + "".join(rows)})
    assert method_trials.label_sources(collection) == ["mục"]
    start(workspace, collection, "compare", k=2, labels="mục")
    comparison, _ = method_trials.latest(collection)
    assert comparison.trials[0].scores.agreement.confusion in (((13, 0), (0, 13)), ((0, 13), (13, 0)))
    start(workspace, collection, "regroup", k=2)
    assert method_trials.latest(collection)[0].k == 2  # adopting one row leaves the others to try


@pytest.fixture
def listed(workspace, create, collection, texts):
    """A text of each of the collection's three groups, which are called A, B and C."""
    for name, title in ("bong-da-01.txt", "A"), ("nau-an-01.txt", "B"), ("ngan-hang-01.txt", "C"):
        edits.rename_group(collection, by_name(collection)[name].group, title)
    new = [texts["bong-da-12.txt"], texts["nau-an-12.txt"], texts["ngan-hang-12.txt"]]
    return add(workspace, create("categories", collection.id), texts=new)


def group_called(collection, title):
    return next(id for id, group in shown_groups(collection).items() if group.title == title)


def test_taking_back_an_applied_correction_takes_back_its_effects(workspace, create, texts):
    text = texts["bong-da-01.txt"]
    rows = add(workspace, create("categories"), texts=[text, text + " Hết giờ."])
    before = categorising.verdicts(rows, [1, 2])
    categorising.correct(rows, 1, "Xe")
    start(workspace, rows, "recategorise")
    [applied] = history.edits(rows, 1)
    assert (categories(rows), applied.count, applied.before, applied.after) == (["Xe"] * 2, 1, ("Thể thao",), ("Xe",))
    categorising.correct(rows, 1, None)
    assert categorising.verdicts(rows, [1]) == before[:1]
    review.follow(rows)
    assert categorising.verdicts(rows, [1, 2]) == before


def test_corrections_and_applying_them_can_be_undone(workspace, listed):
    before = categorising.verdicts(listed, [1, 2, 3])
    categorising.correct(listed, 1, "C")
    start(workspace, listed, "recategorise")
    for _ in range(2):
        history.undo(listed)
    assert categorising.verdicts(listed, [1, 2, 3]) == before


def test_a_renamed_group_stays_one_category(workspace, collection, listed, texts):
    edits.rename_group(collection, group_called(collection, "A"), "Sân cỏ")
    add(workspace, listed, texts=[texts["bong-da-11.txt"]])
    assert categories(listed) == ["Sân cỏ", "B", "C", "Sân cỏ"]


def test_a_name_that_passes_to_another_group_takes_no_correction_along(workspace, collection, listed):
    categorising.correct(listed, 3, "A")
    edits.rename_group(collection, group_called(collection, "A"), "D")
    edits.rename_group(collection, group_called(collection, "B"), "A")
    start(workspace, listed, "recategorise")
    assert categories(listed) == ["D", "A", "D"]


def test_corrections_follow_a_merge_of_the_source_and_its_undoing(workspace, collection, listed):
    categorising.correct(listed, 3, "B")
    edits.merge(collection, [group_called(collection, "A"), group_called(collection, "B")])
    assert (categories(listed), categorising.tally(listed)[0]) == (["A"] * 3, {"A": 3})
    assert [one.category for one in categorising.taught_model(workspace, collection.id)[0].corrections] == ["A"]
    history.undo(collection)
    assert categories(listed) == ["A", "B", "B"]


def test_corrections_follow_a_regrouping_of_the_source(workspace, create, collection, texts):
    rows = add(workspace, create("categories", collection.id), texts=[texts["du-lich-01.txt"]])
    categorising.correct(rows, 1, shown_groups(collection)[3].title)
    start(workspace, collection, "regroup", k=2)
    start(workspace, rows, "recategorise")
    assert set(categorising.categories(rows)) == {group.title for group in shown_groups(collection).values()}


def test_a_list_outlives_its_source(workspace, collection, listed):
    assert [one.id for one in store.users_of(workspace, collection.id)] == [listed.id]
    edits.rename_group(collection, group_called(collection, "A"), "Sân cỏ")
    collection.db.close()
    Runner(workspace).delete(collection.id)
    assert categories(listed) == ["Sân cỏ", "B", "C"]


def test_the_later_of_two_corrections_holds(workspace, create, texts):
    lists = [add(workspace, create("categories"), texts=[texts["bong-da-01.txt"]]) for _ in range(2)]
    for rows, category in zip(lists * 2, ["Xe", "Du lịch", "Giải trí"], strict=False):
        categorising.correct(rows, 1, category)
        assert categories(add(workspace, create("categories"), texts=[texts["bong-da-01.txt"]])) == [category]


def test_an_unsure_row_counts_under_no_category(workspace, create, texts):
    rows = add(workspace, create("categories"), texts=["12345", texts["bong-da-01.txt"]])
    assert categorising.tally(rows) == ({"Thể thao": 1}, 1, 0)
    assert categorising.filtered(rows, categories(rows)[0]) == []


@pytest.fixture
def followed(workspace, create, collection, texts):
    """A list in which some texts on a subject that its source lacks have followed three answers."""
    given = [text for topic in ("suc-khoe", "du-lich", "nau-an") for name, text in texts.items() if topic in name]
    rows = add(workspace, create("categories", collection.id), texts=given)
    for document in 1, 2, 3:
        review.answer(rows, document, None, "Sức khỏe")
    review.follow(rows)
    return rows


def test_rows_that_followed_are_guesses_everywhere_and_do_not_teach(workspace, collection, followed):
    rows = categorising.verdicts(followed, categorising.filtered(followed, "Sức khỏe"))
    assert len(rows) > 5
    assert [(row.corrected, row.followed, row.confidence) for row in rows[2:4]] == [
        (True, False, 1),
        (False, True, None),
    ]
    assert len(categorising.taught_model(workspace, collection.id)[0].corrections) == 3
    followed.rename("Thư bạn đọc")
    listed = exporting.as_categorised(followed)
    for suffix in ".html", ".csv":
        reports.render(listed, suffix, stream := io.BytesIO())
        said = stream.getvalue().decode()
        assert (said.count("Set by you"), said.count("Guessed from your answers")) == (3, len(rows) - 3)
    assert outline(listed, str).title == "Thư bạn đọc"
    for suffix in ".docx", ".xlsx", ".json":
        reports.render(listed, suffix, io.BytesIO())


def test_categorising_again_moves_what_the_preview_shows(workspace, followed):
    after = categories(followed)
    history.undo(followed)
    preview = review.followers(followed)
    start(workspace, followed, "recategorise")
    assert (history.edits(followed, 1)[0].count, categories(followed)) == (len(preview), after)


def test_later_rows_follow_the_answers(workspace, followed, texts):
    add(workspace, followed, texts=[texts["suc-khoe-01.txt"] + " Hết.", texts["bong-da-12.txt"]])
    assert [row.followed for row in categorising.verdicts(followed, [40, 41])] == [True, False]


def test_a_list_whose_source_is_gone_takes_another_and_keeps_its_corrections(workspace, collection, listed):
    categorising.correct(listed, 3, "A")
    collection.db.close()
    Runner(workspace).delete(collection.id)
    start(workspace, listed, "recategorise", source="")
    assert categories(listed)[::2] == ["Thể thao", "A"]
    assert not {"B", "C"} & set(categorising.categories(listed))


def test_counts_keep_to_the_rows_that_are_given(listed):
    assert categorising.tally(listed, [1, 3]) == ({"A": 1, "C": 1}, 0, 0)


def test_people_find_an_unsure_row_under_unsure_on_every_sheet(workspace, create, texts):
    rows = add(workspace, create("categories"), texts=["12345", texts["bong-da-01.txt"]])
    table = documents_table(exporting.as_categorised(rows), str, for_people=True)
    assert [row[1] for row in table.rows] == ["Unsure", "Thể thao"]

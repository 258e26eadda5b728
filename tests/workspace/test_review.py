import pytest
from workspace.driving import add, by_name

import docmining
from docmining.errors import ConflictError
from docmining.workspace import categorising, exporting, review
from docmining.workspace.editing import history
from docmining.workspace.queries import browsing
from docmining.workspace.queries.group_lists import shown_groups

SCHEME = {"bong-da": "Thể thao", "nau-an": "Bếp", "ngan-hang": "Tiền", "du-lich": "Đi xa"}


@pytest.fixture
def lumped(workspace, create, texts):
    """Four topics in two groups."""
    return add(workspace, create(), {n: text for n, text in texts.items() if n[:-7] in SCHEME and n[-6:] < "11"}, k=2)


def answer_some(collection, count):
    names = {one.id: name for name, one in by_name(collection).items()}
    for _ in range(count):
        [question] = review.questions(collection)
        review.answer(collection, question.document, None, SCHEME[names[question.document][:-7]])


def share_right(collection):
    titles, documents = review.choices(collection), by_name(collection)
    return sum(titles.get(one.group) == SCHEME[name[:-7]] for name, one in documents.items()) / len(documents)


def test_the_others_follow_the_answers_as_previewed_and_as_one_edit(lumped):
    answer_some(lumped, 12)
    before, preview = by_name(lumped), review.followers(lumped)
    review.follow(lumped)
    moved = {one.id: one.group for name, one in by_name(lumped).items() if one.group != before[name].group}
    assert moved == {one.document: one.target for one in preview}
    assert share_right(lumped) >= 0.9
    assert (history.edits(lumped, 1)[0].count, review.followers(lumped)) == (len(preview), [])
    history.undo(lumped)
    assert by_name(lumped) == before


def test_a_follower_can_be_held_back(lumped):
    answer_some(lumped, 8)
    held = review.followers(lumped)[0].document
    [before] = browsing.describe(lumped, [held])
    review.follow(lumped, [held])
    assert (browsing.describe(lumped, [held])[0].group, review.recent(lumped).answered) == (before.group, 9)


def test_an_answer_can_be_skipped_and_undone_and_guesses_are_scored(collection):
    [first] = review.questions(collection)
    assert review.questions(collection, skipped=[first.document])[0].document != first.document
    with pytest.raises(ConflictError):
        review.follow(collection)
    review.answer(collection, first.document, first.guesses[0])
    [second] = review.questions(collection)
    review.answer(collection, second.document, second.guesses[-1])
    assert review.recent(collection) == review.Recent(right=1, asked=2, answered=2)
    history.undo(collection)
    assert (review.questions(collection), review.recent(collection).asked) == ([second], 1)


def test_added_documents_and_exports_follow_what_was_learnt(workspace, lumped, texts, tmp_path):
    answer_some(lumped, 12)
    review.follow(lumped)
    for suffix in ".dresult", ".dmodel":
        exporting.export(workspace, lumped, suffix, tmp_path / f"saved{suffix}")
    new = [texts[f"{topic}-12.txt"] for topic in SCHEME]
    placed = docmining.load(tmp_path / "saved.dresult").place(new)
    titles = {group.id: group.title for group in placed.groups}
    assert [titles[label] for label in placed.labels] == list(SCHEME.values())
    assert [one.category for one in docmining.categorise(new, tmp_path / "saved.dmodel").documents] == [
        *SCHEME.values()
    ]
    add(workspace, lumped, texts=new)
    assert [review.choices(lumped)[by_name(lumped)[name].group] for name in "1234"] == list(SCHEME.values())


def test_sorted_folders_start_the_scheme(workspace, create, texts):
    files = {n: text for n, text in texts.items() if n[:-7] in SCHEME}
    files = {f"Hồ sơ/{SCHEME[n[:-7]]}/{n}" if n[-6:] < "04" else f"Hồ sơ/{n}": text for n, text in files.items()}
    collection = add(workspace, create(), files, from_folders=True)
    titles, documents = review.choices(collection), by_name(collection)
    right = [titles.get(one.group) == SCHEME[name.rpartition("/")[2][:-7]] for name, one in documents.items()]
    assert sum(right) >= 0.85 * len(right)
    assert sum(one.by_user for one in documents.values()) == 12


def test_a_list_of_names_makes_groups_even_if_empty(lumped):
    before = shown_groups(lumped)
    review.start(lumped, ["Ngân hàng", "Thiên văn"])
    sizes = {group.title: group.size for group in shown_groups(lumped).values()}
    assert (sizes["Ngân hàng"] > 3, sizes["Thiên văn"]) == (True, 0)
    history.undo(lumped)
    assert shown_groups(lumped) == before


def test_a_list_offers_the_guesses_that_it_shows_and_forgets_an_answer_that_is_taken_back(workspace, create, texts):
    rows = add(workspace, create("categories"), texts=[" ".join(text.split()[:3]) for text in texts.values()][::3])

    def offered_and_shown():
        titles, asked = review.choices(rows), review.questions(rows, 5)
        assert len(asked) > 1
        for question, row in zip(asked, categorising.verdicts(rows, [one.document for one in asked]), strict=True):
            yield [titles[id] for id in question.guesses], [row.category, row.runner_up] if row.confidence else []

    assert all(offered[: len(shown)] == shown for offered, shown in offered_and_shown())
    [first] = review.questions(rows)
    review.answer(rows, first.document, first.guesses[0])
    assert review.recent(rows) == review.Recent(right=1, asked=1, answered=1)
    assert all(set(offered) >= set(shown) for offered, shown in offered_and_shown())
    categorising.correct(rows, first.document, None)
    assert review.recent(rows) == review.Recent(right=0, asked=0, answered=0)


def test_a_lists_unsure_rows_are_asked_about_and_follow(workspace, create, collection, texts):
    unknown = {"suc-khoe": "Sức khỏe", "du-lich": "Đi xa"}  # the source has no group for these
    files = {
        name: text for name, text in texts.items() if name[:-7] in unknown or (name[:-7] in SCHEME and name[-6:] > "11")
    }
    rows = add(workspace, create("categories", collection.id), files)
    unsure, wanted = (
        categorising.filtered(rows, unsure=True),
        {d.id: unknown.get(n[:-7]) for n, d in by_name(rows).items()},
    )
    for _ in range(6):
        [question] = review.questions(rows, skipped=[id for id, title in wanted.items() if title is None])
        assert question.document in unsure
        review.answer(rows, question.document, None, wanted[question.document])
    preview, before = review.followers(rows), categorising.tally(rows)
    assert {one.document for one in preview} <= set(unsure)
    review.follow(rows)
    moved = categorising.verdicts(rows, [one.document for one in preview])
    assert sum(one.category == wanted[one.id] for one in moved) >= 0.8 * len(moved)
    assert categorising.tally(rows)[1] == before[1] - len(preview)
    history.undo(rows)
    assert categorising.tally(rows) == before

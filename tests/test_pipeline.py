"""What an editor expects of the groups. The English and the stray texts are model-written."""

import random
from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import docmining
from docmining import DocminingError, Document
from docmining.errors import UsageError
from docmining.language.normalise import fold
from docmining.vectors import neighbours

TRUTH = np.arange(104) // 13
STRAY = "Cho tam giác vuông, chứng minh bình phương cạnh huyền bằng tổng bình phương hai cạnh góc vuông theo định lý."
ENGLISH = [
    "The striker scored a goal in the match, and the team won the league with the coach.",
    "The coach said that the team would play the match without their striker.",
    "A late goal gave the team the league title after a hard match.",
    "The bank said that the interest rate on the loan would rise with inflation.",
    "Inflation is the reason why the central bank has raised its interest rate.",
    "They asked the bank for a loan at a lower interest rate.",
]


def groups_of(result):
    return [document.group or 0 for document in result.documents]


def test_the_samples_fall_into_their_topics(texts):
    result = docmining.cluster(texts)
    assert result.choice.k == 8
    assert adjusted_rand_score(TRUTH, groups_of(result)) > 0.95
    assert all(document.second_group not in (None, document.group) for document in result.documents)


def test_a_collection_past_the_landmarks(monkeypatch, texts):
    monkeypatch.setattr(neighbours, "LANDMARKS", 90)
    assert adjusted_rand_score(TRUTH[:39], groups_of(docmining.cluster(texts, 3))[:39]) > 0.4
    assert adjusted_rand_score(TRUTH, groups_of(docmining.cluster(texts, 8))) > 0.75


def test_twelve_documents_on_three_topics(topics):
    draw = random.Random(0)
    for _ in range(5):
        twelve = [text for each in draw.sample(list(topics.values()), 3) for text in draw.sample(each, 4)]
        assert adjusted_rand_score(np.arange(12) // 4, groups_of(docmining.cluster(twelve, 3))) == 1


def test_strays_and_near_empty_texts_stay_ungrouped_unless_k_is_given(texts):
    documents = [*texts, STRAY, "Video: BBC", "Video: CNN", "Ảnh: AP"]
    chosen, given = docmining.cluster(documents), docmining.cluster(documents, 8)
    assert [number for number, group in enumerate(groups_of(chosen)) if not group] == [104, 105, 106, 107]
    assert len(chosen.groups) == 8
    assert all(groups_of(given))
    assert adjusted_rand_score(TRUTH, groups_of(given)[:104]) > 0.95


def test_one_topic_still_gives_sensible_fits(topics):
    assert min(document.fit for document in docmining.cluster(topics["bong-da"], 1).documents) > 0.3


def test_copies_count_once(texts):
    plain, copied = docmining.cluster(texts, 8), docmining.cluster([*texts, *[texts[0]] * 30], 8)
    assert adjusted_rand_score(groups_of(plain), groups_of(copied)[:104]) == 1
    assert {(document.group, document.duplicate_of) for document in copied.documents[104:]} == {(1, "1")}


def test_text_without_accents_joins_its_topic(texts):
    mixed = [fold(text) if number % 7 == 0 else text for number, text in enumerate(texts)]
    assert adjusted_rand_score(TRUTH, groups_of(docmining.cluster(mixed, 8))) > 0.95


def test_english_documents_group_by_topic(topics):
    result = docmining.cluster([*ENGLISH, *topics["nau-an"][:4]], 3)
    assert adjusted_rand_score([0, 0, 0, 1, 1, 1, 2, 2, 2, 2], groups_of(result)) == 1
    assert not {"the", "that", "with"} & {word for group in result.groups for word in group.title.lower().split()}


def test_footers_make_neither_groups_nor_titles(texts):
    footers = ["\nGhi rõ nguồn khi phát hành lại.\nTổng biên tập, tòa soạn, giấy phép, bản quyền, quảng cáo." * 3, ""]
    result = docmining.cluster([text + footers[number % 2] for number, text in enumerate(texts)], 8)
    assert adjusted_rand_score(TRUTH, groups_of(result)) > 0.95
    assert not any("tòa soạn" in group.terms for group in result.groups)


def test_a_book_and_a_note_share_a_group(topics, texts):
    book = "\n".join(topics["nong-nghiep"][:9] * 60)
    *_, long, short = groups_of(docmining.cluster([*texts, book, "Nhớ mua phân bón cho ruộng lúa trước vụ mùa."], 8))
    assert long == short


def test_stop_words_leave_titles_and_terms(texts):
    result = docmining.cluster(texts, 8, stop_words=["Bóng_Đá"])
    assert not any("bóng đá" in " ".join((group.title, *group.terms)).lower() for group in result.groups)


def examples_of(topics, names):
    return [Document(f"{name}/{at}", text, label=name) for name in names for at, text in enumerate(topics[name][:2])]


def titles_of(result):
    return [document.group and result.groups[document.group - 1].title for document in result.documents]


def test_examples_name_the_groups_and_are_not_listed(topics):
    result = docmining.cluster(
        [text for each in topics.values() for text in each[2:]], examples=examples_of(topics, topics)
    )
    assert titles_of(result) == [name for name in topics for _ in range(11)]


def test_a_larger_k_leaves_room_for_new_groups(topics, texts):
    result = docmining.cluster(texts, 8, examples=examples_of(topics, ["bong-da", "nau-an"]))
    assert adjusted_rand_score(TRUTH, groups_of(result)) > 0.9
    assert titles_of(result)[0] == "bong-da"
    assert not any(document.duplicate_of for document in result.documents)


@pytest.mark.parametrize(("seeded", "expected"), [(False, "nau-an"), (True, "bong-da")])
def test_only_seeded_examples_may_move(topics, texts, seeded, expected):
    examples = [*examples_of(topics, topics), Document("misfiled", topics["bong-da"][5], label="nau-an")]
    assert titles_of(docmining.cluster(texts, examples=examples, seeded=seeded))[5] == expected


def test_a_saved_grouping_categorises_new_documents(topics, tmp_path):
    result = docmining.cluster([text for each in topics.values() for text in each[1:]], 8, save=tmp_path / "m.dmodel")
    answers = docmining.categorise([each[0] for each in topics.values()], docmining.load_model(tmp_path / "m.dmodel"))
    assert [answer.category for answer in answers.documents] == titles_of(result)[::12]


def test_own_embeddings_decide_where_words_cannot():
    documents = ["", *(f"mã{number}x" for number in range(40))]
    embeddings = np.eye(2)[np.arange(41) % 2]
    for matrix in embeddings, embeddings[1:]:  # with and without a row for the empty text
        result = docmining.cluster(documents, 2, embeddings=matrix)
        assert adjusted_rand_score(np.arange(40) % 2, groups_of(result)) == 1


@pytest.mark.skipif(bool(find_spec("sentence_transformers")), reason="the semantic extra is installed")
def test_semantic_says_how_to_install_it():
    with pytest.raises(DocminingError, match=r"pip install .*semantic"):
        docmining.cluster(["Con mèo ngủ say", "Trời mưa rất lớn"], 2, semantic=True)


@pytest.mark.parametrize(
    "options",
    [
        {"k": 0},
        {"k": 2.5},
        {"method": "magic"},
        {"space": "words"},
        {"linkage": "ward"},
        {"method": "dbscan", "k": 2},
        {"seeded": True},
        {"examples": ["a"], "method": "agnes"},
        {"embeddings": [[1.0]]},
        {"embeddings": [[1.0], [float("nan")]]},
        {"embeddings": [[1.0], [2.0]], "space": "tfidf"},
    ],
    ids=str,
)
def test_wrong_options_are_usage_errors(options):
    with pytest.raises(UsageError):
        docmining.cluster(["giá vàng", "bóng đá"], **options)


@pytest.mark.parametrize("sizes", [(1, 1), (1, 1, 1), (2, 1, 1), (3,), (1,) * 5, (3, 2, 1, 1)])
def test_a_handful_of_unrelated_documents_is_not_one_group(topics, sizes):
    chosen = [(name, text) for (name, texts), size in zip(topics.items(), sizes, strict=False) for text in texts[:size]]
    result = docmining.cluster([text for _, text in chosen])
    assert sorted(group.size for group in result.groups) == sorted(sizes)
    assert len({(name, group) for (name, _), group in zip(chosen, groups_of(result), strict=True)}) == len(sizes)


@pytest.mark.parametrize("sizes", [(13, 2, 2), (13, 13, 3, 2, 2)])
def test_a_large_topic_stays_whole_beside_small_ones(topics, sizes):
    chosen = [(name, text) for (name, texts), size in zip(topics.items(), sizes, strict=False) for text in texts[:size]]
    names, texts = zip(*chosen, strict=True)
    assert adjusted_rand_score(names, groups_of(docmining.cluster(texts, len(sizes)))) == 1


def test_a_phrase_is_not_listed_again_without_its_accents(topics):
    careless = [f"{text}\nCo len nhe, bong da la so mot, toi yeu bong da." for text in topics["bong-da"][:1]]
    result = docmining.cluster([*careless, *topics["bong-da"][1:], *topics["nau-an"]], 2)
    terms = [term for group in result.groups for term in group.terms]
    assert "bóng đá" in terms
    assert "bong da" not in terms

import random

import numpy as np
import pytest

from docmining.categories import Confusion, categorise, categorise_corpus, train, train_on
from docmining.errors import DocminingError
from docmining.language.normalise import fold
from docmining.vectors.corpus import gather


def accuracy(model, texts, labels):
    return np.mean([a.category == b for a, b in zip(categorise(texts, model).documents, labels, strict=True)])


def test_two_examples_a_category_are_enough(chosen, unseen):
    model = train(*chosen(slice(2)))
    assert accuracy(model, *unseen) > 0.85
    assert (model.validation.folds, model.validation.examples, model.validation.sizes) == (2, 16, (2,) * 8)


def test_examples_without_accents_teach_accented_texts(chosen, unseen):
    texts, labels = chosen(slice(5))
    assert accuracy(train(map(fold, texts), labels), *unseen) > 0.85


def test_a_language_that_the_thesaurus_lacks_can_be_learnt():
    pools = {"sea": "whale coral harbour sailor anchor lagoon", "bakery": "flour yeast oven crust dough pastry"}
    choose = random.Random(0).sample
    labels = [*pools] * 8
    model = train([" ".join(choose(pools[label].split(), 5)) for label in labels], labels)
    answers = categorise(["The sailor saw a whale by the coral lagoon.", "Taxes rose again this winter."], model)
    assert [answer.unsure for answer in answers.documents] == [False, True]
    assert answers.documents[0].category == "sea"


def test_the_order_of_the_examples_does_not_matter(model, chosen):
    pairs = list(zip(*chosen(slice(5)), strict=True))
    random.Random(0).shuffle(pairs)
    again = train(*zip(*pairs, strict=True))
    assert (again.terms, again.validation) == (model.terms, model.validation)
    np.testing.assert_allclose(again.weights, model.weights, atol=1e-5)


def test_a_misfiled_example_shows_as_a_confusion(chosen, topics):
    texts, labels = chosen(slice(10), ["bong-da", "ngan-hang"])
    report = train([*texts, topics["bong-da"][12]], [*labels, "ngan-hang"]).validation
    assert report.confusions == (Confusion("ngan-hang", "bong-da", 1),)
    assert report.accuracy == pytest.approx(20 / 21)


def test_random_labels_are_not_reported_as_learnt_even_with_copies(chosen):
    texts, labels = chosen(slice(6))
    random.Random(0).shuffle(labels)
    model = train(texts * 3, labels * 3)
    assert model.validation.accuracy < 0.35


def test_labels_are_one_category_however_they_are_typed(topics):
    texts = topics["suc-khoe"][:3] + topics["bong-da"][:2]
    assert train(texts, ["Sức khỏe", "sức khoẻ ", "SỨC  KHỎE", 7, "7"]).categories == ("7", "Sức khỏe")


def test_empty_and_unlabelled_examples_are_listed_and_shift_no_labels(chosen, unseen):
    texts, labels = chosen(slice(3))
    model = train(["", "Không có nhãn.", "Cũng vậy.", *texts], ["du-lich", None, float("nan"), *labels])
    assert len(model.skipped) == 3
    assert [one.message.code for one in model.skipped[1:]] == ["unlabelled"] * 2
    assert model.examples == len(texts)
    assert accuracy(model, *unseen) > 0.85


@pytest.mark.parametrize(
    ("labels", "code"),
    [(None, "no_labels"), ("aaaa", "one_category"), ("aaab", "one_example"), ("aab", "labels_differ")],
)
def test_examples_that_cannot_teach_are_refused(topics, labels, code):
    with pytest.raises(DocminingError) as caught:
        train(topics["du-lich"][:4], labels and list(labels))
    assert caught.value.message.code == code


@pytest.mark.parametrize("texts", [["1", "2", "3", "4"], ["và"] * 4, ["bóng đá"] * 2 + ["ngân hàng"] * 2])
def test_examples_that_say_next_to_nothing_still_give_a_model_that_loads(texts):
    model = train(texts, list("aabb"))
    [answer] = categorise(["Một văn bản khác hẳn."], model.from_bytes(model.to_bytes())).documents
    assert answer.unsure


def test_a_grouping_may_have_groups_of_one_and_ungrouped_documents(topics):
    corpus = gather([*topics["bong-da"][:4], topics["nau-an"][0], topics["ngan-hang"][0], topics["du-lich"][0]])
    labels = [*["Bóng đá"] * 4, "Nấu ăn", "Ngân hàng"]
    answers = categorise_corpus(corpus, train_on(corpus, [*labels, None])).documents
    assert [(answer.category, answer.unsure) for answer in answers[:-1]] == [(label, False) for label in labels]
    assert answers[-1].unsure


def test_a_single_group_tells_its_own_kind_from_the_rest(topics):
    model = train_on(gather(topics["bong-da"][:10]), ["Bóng đá"] * 10)
    answers = categorise(topics["bong-da"][10:] + topics["nau-an"][:3], model).documents
    assert [answer.unsure for answer in answers] == [False] * 3 + [True] * 3
    assert answers[0].runner_up is None


def test_a_grouping_without_groups_is_refused(topics):
    with pytest.raises(DocminingError, match="No document is in a group"):
        train_on(gather(topics["bong-da"][:2]), [None, None])


def test_a_large_grouping_is_learnt_and_calibrated_too(chosen, unseen):
    lines = [(line, label) for text, label in zip(*chosen(slice(5)), strict=True) for line in text.split(". ")]
    by_label = {label: [line for line, its in lines if its == label] for _, label in lines}
    chance, labels = random.Random(0), [*by_label] * 400
    texts = [". ".join(chance.sample(by_label[label], 3)) for label in labels]
    model = train_on(gather([*texts, "Kính viễn vọng chụp được thiên hà xa."]), [*labels, "thiên văn"])
    assert accuracy(model, *unseen) > 0.9
    alone, stray = categorise(["Kính viễn vọng chụp được thiên hà xa.", "Xin chào, hẹn gặp lại."], model).documents
    assert (alone.category, stray.unsure) == ("thiên văn", True)

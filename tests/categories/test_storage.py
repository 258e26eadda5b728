import io
import json
import pickle
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

from docmining.categories import built_in_model, categorise, load_model
from docmining.errors import DocminingError

# Saved when version 1 was current. Never write it again: it stands for the files that users have kept.
VERSION_1 = Path(__file__).with_name("version-1.dmodel")


def edited(member, change):
    stream = io.BytesIO()
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return stream.getvalue()


def with_facts(**facts):
    return edited("model.json", lambda data: json.dumps(json.loads(data) | facts))


def refusal(source, name="news.dmodel"):
    with pytest.raises(DocminingError) as caught:
        load_model(source, name)
    return caught.value.message.code


def test_a_version_1_file_still_gives_its_answers():
    texts = [
        "Tiền đạo ghi bàn ở hiệp hai, huấn luyện viên khen thủ môn của đội bóng.",
        "Ngân hàng hạ lãi suất cho vay và tiền gửi tiết kiệm của khách hàng.",
        "Biên bản họp tổ dân phố về vệ sinh ngõ xóm.",
        "Kính viễn vọng chụp được một thiên hà rất xa.",
    ]
    model = load_model(VERSION_1)
    answers = categorise(texts, model).documents
    assert [answer.category for answer in answers[:3]] == ["Bóng đá", "Ngân hàng", "Khác"]
    assert [answer.unsure for answer in answers] == [False, False, False, True]
    assert (model.examples, model.validation.accuracy) == (6, 1)


@pytest.mark.parametrize("kind", ["keywords", "examples", "corrections"])
def test_a_saved_model_gives_the_same_answers_and_bytes(kind, model, unseen, tmp_path):
    texts = unseen[0][::4]
    if kind != "examples":
        model = built_in_model() if kind == "keywords" else model.corrected(texts[:1], ["Mới"])
    model.save(tmp_path / "mô hình")
    loaded = load_model(tmp_path / "mô hình")
    assert categorise(texts, loaded) == categorise(texts, model)
    assert loaded.validation == model.validation
    assert loaded.to_bytes() == model.to_bytes()


def test_a_newer_model_is_refused_before_its_contents_are_judged():
    with pytest.raises(DocminingError, match=r"news\.dmodel was saved by a newer docmining \(model version 2"):
        load_model(with_facts(version=2, categories=None), "news.dmodel")


def test_a_cut_or_changed_file_is_refused_or_loses_nothing():
    data, chance = VERSION_1.read_bytes(), random.Random(0)
    whole = load_model(data).to_bytes()
    for length in 0, 3, 100, len(data) // 2, len(data) - 1:
        assert refusal(data[:length]) == "model_damaged"
    for at in [*chance.sample(range(len(data)), 40), *range(0, 60, 3), *range(len(data) - 380, len(data), 3)]:
        try:
            outcome = load_model(data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :], "news.dmodel").to_bytes()
        except DocminingError as error:
            outcome = error.message.code
        assert outcome in ("model_damaged", "not_a_model", whole)


@pytest.mark.parametrize(
    "facts",
    [
        {"version": "1"},
        {"categories": ["a", "a", "b"]},
        {"categories": [1, 2, 3]},
        {"categories": ["a"]},
        {"subjects": 5},
        {"examples": "many"},
        {"calibration": {"sharpness": float("nan"), "usual_density": 1}},
        {"calibration": {"sharpness": 1, "usual_density": 0}},
        {"corrections": [{"category": "unknown", "words": {"a": 1}}]},
    ],
    ids=str,
)
def test_impossible_facts_are_refused(facts):
    assert refusal(with_facts(**facts)) == "model_damaged"


@pytest.mark.parametrize("member", ["rarity.f32", "weights.f32", "subjects.f32", "profiles.f32"])
def test_missing_or_impossible_numbers_are_refused(member):
    assert refusal(edited(member, lambda data: data[4:])) == "model_damaged"
    assert refusal(edited(member, lambda data: np.float32("nan").tobytes() + data[4:])) == "model_damaged"


def test_other_files_are_not_taken_for_models(tmp_path):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as package:
        package.writestr("word/document.xml", "<document/>")
    assert refusal(stream.getvalue(), "report.docx") == "not_a_model"
    assert refusal(pickle.dumps(np.arange(99)), "model.pkl") == "not_a_model"
    assert refusal(tmp_path) == "not_a_model"
    assert refusal(tmp_path / "absent.dmodel") == "model_missing"


def test_a_model_replaces_an_earlier_one_but_no_file_of_the_users_own(tmp_path):
    path = tmp_path / "mine.dmodel"
    path.write_text("Ghi chú của tôi", encoding="utf-8")
    with pytest.raises(DocminingError):
        built_in_model().save(path)
    assert path.read_text(encoding="utf-8") == "Ghi chú của tôi"
    built_in_model().save(path, force=True)
    built_in_model().save(path)
    assert load_model(path).categories == built_in_model().categories

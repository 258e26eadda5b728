"""These run where the `semantic` extra is installed, and download its model once."""

import json
from importlib.util import find_spec

import pytest

import docmining

pytestmark = pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the semantic extra")

# Model-written. The two halves of each topic share no word.
WEATHER = [
    "Trời mưa to suốt đêm qua.",
    "Bão sắp đổ bộ, gió giật rất mạnh.",
    "Heavy rain is expected.",
    "A storm comes.",
]
PETS = ["Con mèo nằm ngủ trên ghế.", "Chú chó sủa vang ngoài sân.", "My cat likes fish.", "The puppy wags its tail."]


def test_a_model_joins_texts_that_share_no_words():
    groups = [document.group for document in docmining.cluster(WEATHER + PETS, k=2, semantic=True).documents]
    assert groups in ([1] * 4 + [2] * 4, [2] * 4 + [1] * 4)


def test_the_order_of_the_texts_does_not_matter(texts):
    forwards, backwards = (docmining.cluster(order, k=8, semantic=True) for order in (texts, texts[::-1]))
    assert forwards.groups == backwards.groups


def test_the_command_takes_the_default_model(run, samples):
    done = run("cluster", samples, "-k", 8, "--out", "-", "--semantic")
    assert "Bóng đá" in [group["title"] for group in json.loads(done.stdout)["groups"]]


def test_a_folder_without_a_model_is_named(run, samples, tmp_path):
    done = run("cluster", samples, "--semantic", tmp_path)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert str(tmp_path) in line

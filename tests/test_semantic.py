"""These run where the `semantic` extra is installed, and download its model once."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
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


def test_later_documents_go_through_the_model_too(tmp_path):
    docmining.cluster(WEATHER + PETS, k=2, semantic=True, save=tmp_path / "a.dresult")
    result = docmining.load(tmp_path / "a.dresult")
    assert result.place(["Heavy rain and thunder.", "My kitten likes milk."]).labels == result.labels[::4]


def test_a_model_that_is_cached_is_not_asked_for_again(run, samples, monkeypatch):
    docmining.cluster(WEATHER, k=1, semantic=True)
    monkeypatch.delenv("HF_HUB_DISABLE_TELEMETRY", raising=False)
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def log_message(self, *details):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        done = run("cluster", samples / "bong-da-01.txt", "--semantic", env=env)
        hub.shutdown()
    assert (done.returncode, asked) == (0, [])

"""Finding and downloading the Vietnamese model, and reading without it."""

import hashlib
import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from PIL import Image
from reading.printed import NOTICE, SIGNATURE, encoded, needs_model, pdf, picture, placed, reading

from docmining.errors import DocminingError, UsageError
from docmining.reading import scans
from docmining.reading.scans import tesseract

INSTALLED = tesseract.model_folder()
PAPER = Image.new("L", (8, 8), 255)


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A computer with no model, and the file that a local server gives in the Tesseract project's place."""
    (tmp_path / "site").mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(tesseract, "ADDRESS", f"http://127.0.0.1:{server.server_port}/{tesseract.FILE_NAME}")
        monkeypatch.setattr(tesseract, "SYSTEM_FOLDERS", ())
        monkeypatch.setattr(tesseract, "download_folder", lambda: tmp_path / "Tài liệu")
        monkeypatch.delenv("TESSDATA_PREFIX", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield tmp_path / "site" / tesseract.FILE_NAME
        server.shutdown()


@needs_model
def test_one_yes_downloads_the_model_for_good(served):
    published = Path(INSTALLED, tesseract.FILE_NAME).read_bytes()
    if hashlib.sha256(published).hexdigest() != tesseract.SHA256:
        pytest.skip("the installed model is another edition")
    served.write_bytes(published)
    questions, page = [], encoded(picture(placed(NOTICE[:1])))
    for _ in range(2):
        documents = reading({"a.png": page, "b.png": page}, may_download=lambda: not questions.append(1))
        assert all("thông báo" in document.text for document in documents)
    assert len(questions) == 1


@pytest.mark.parametrize(
    ("content", "code"), [(b"<p>Sign in", "ocr_model_altered"), (None, "ocr_model_not_downloaded")]
)
def test_nothing_is_kept_of_a_failed_download(served, content, code):
    if content:
        served.write_bytes(content)
    with pytest.raises(DocminingError) as raised:
        scans.download_model()
    assert (raised.value.message.code, tesseract.model_folder()) == (code, None)


def test_nobody_is_asked_unless_a_page_needs_the_model(served):
    (document,) = reading({"typed.pdf": pdf(placed(NOTICE))}, may_download=pytest.fail)
    assert not document.warnings


@pytest.mark.parametrize("lacking", ["model", "engine"])
def test_without_recognition_every_unread_page_is_named(served, monkeypatch, lacking):
    monkeypatch.setattr(tesseract, "find_spec", lambda _: lacking == "model" or None)
    files = {
        "cover.pdf": pdf(placed(NOTICE), *[[PAPER]] * 5),
        "signed.pdf": pdf([PAPER, *placed(SIGNATURE)], [PAPER]),
        "stamped.pdf": pdf([PAPER, (60, 30, "Bản lưu tại kho của huyện")]),
    }
    cover, *skipped = reading(files, may_download=lambda: False)
    assert [(one.code, one.params) for one in cover.warnings] == [(f"pages_need_{lacking}", {"pages": "2–6"})]
    assert [one.message.code for one in skipped] == [f"scan_needs_{lacking}"] * 2
    assert scans.needs_model(skipped[0].message) == scans.has_unread_pages(cover.warnings) == (lacking == "model")


@needs_model
def test_a_named_folder_must_hold_a_real_model(tmp_path):
    files = {"a.pdf": pdf([PAPER])}
    with pytest.raises(UsageError, match="has no file"):
        list(reading(files, model_folder=tmp_path))
    (tmp_path / tesseract.FILE_NAME).write_bytes(b"")
    with pytest.raises(DocminingError, match="not a model"):
        list(reading(files, model_folder=tmp_path))


@needs_model
def test_the_text_command_reads_every_page_unless_told_otherwise(tmp_path, run):
    pages = [[picture(placed([line]))] for line in (*NOTICE, "Kết quả được gửi về huyện vào cuối tháng")]
    (tmp_path / "a.pdf").write_bytes(pdf(*pages))
    whole, first = run("text", tmp_path, "--ocr-model", INSTALLED), run("text", tmp_path, "--first-pages")
    assert ("Kết quả" in whole.stdout, whole.stderr) == (True, "")
    assert ("Kết quả" in first.stdout, "not read yet: 4" in first.stderr) == (False, True)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "is_yes"), [(b"\n", True), (b"n\n", False)])
def test_the_question_is_asked_on_a_terminal_only(monkeypatch, answer, is_yes):
    from docmining.cli.input_options import _ask_to_download

    assert not _ask_to_download()
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    with open(terminal) as typed, open(os.dup(terminal), "w") as shown, monkeypatch.context() as patch:
        patch.setattr("sys.stdin", typed)
        patch.setattr("sys.stderr", shown)
        assert _ask_to_download() == is_yes
    os.close(keyboard)

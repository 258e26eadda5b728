"""Use an installed docmining in its three ways: on a folder, on a web page, and through the web application."""

import json
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path

import httpx

DOCMINING = Path(sys.executable).with_name("docmining")
SAMPLES = Path(str(files("docmining.corpora") / "samples"))


def answer(*arguments):
    return json.loads(subprocess.run([DOCMINING, *arguments, "--out", "-"], check=True, stdout=subprocess.PIPE).stdout)


def cluster_a_folder(scratch):
    result = answer("cluster", SAMPLES, "-k", "8", "--out", scratch / "report.html", "--out", scratch / "report.docx")
    assert "Bóng đá" in [group["title"] for group in result["groups"]]
    assert "<svg" in (scratch / "report.html").read_text(encoding="utf-8")


def categorise_a_page(scratch):
    text = (SAMPLES / "bong-da-01.txt").read_text(encoding="utf-8")
    (scratch / "page.html").write_text(f"<meta charset=utf-8><article><p>{text}</p></article>", encoding="utf-8")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=scratch)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        [page] = answer("categorise", f"http://127.0.0.1:{site.server_port}/page.html")["documents"]
        site.shutdown()
    assert page["category"] == "Thể thao"


def upload(scratch):
    command = [DOCMINING, "serve", "--port", "0", "--no-browser", "--data", scratch / "data", "--token", "secret"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            link = next(word for line in server.stdout for word in line.split() if "?token=" in word)
            headers = {"Authorization": "Bearer secret", "Accept-Language": "vi"}
            with httpx.Client(base_url=link.partition("?")[0], headers=headers, timeout=90, trust_env=False) as client:
                uploads = [("files", (path.name, path.read_bytes())) for path in SAMPLES.glob("*.txt")]
                number = client.post("/api/collections", files=uploads, data={"k": 8}).json()["collection"]
                client.get(f"/api/collections/{number}/jobs?wait=60")
                page = client.get(f"/collections/{number}", follow_redirects=True).text
                assert "Bóng đá" in page
                assert "Nhiều nhóm hơn" in page
                client.get("/static/css/base.css").raise_for_status()
        finally:
            server.terminate()


if __name__ == "__main__":
    assert SAMPLES.is_relative_to(sys.prefix), "this must test the installed package, not the checkout"
    for use in cluster_a_folder, categorise_a_page, upload:
        with tempfile.TemporaryDirectory() as folder:
            use(Path(folder))
        print(f"{use.__name__}: ok")

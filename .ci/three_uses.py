"""Use an installed docmining as people do: on a folder with a scan, on a web page, and in a browser.

usage: three_uses.py COMMAND...        the command that starts it, which may be one under Wine

Paths are relative, so that they mean the same there.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect, sync_playwright

DOCMINING = sys.argv[1:]
SAMPLES = Path(__file__).resolve().parents[1] / "corpora" / "samples"
# Model-written.
PAPER = """ỦY BAN NHÂN DÂN
Số: 17/QĐ-UBND
QUYẾT ĐỊNH
Về việc thành lập đội bóng đá của xã
Căn cứ đề nghị của cán bộ văn hóa, nay thành lập đội bóng đá
để tham gia giải thể thao của huyện trong năm nay."""


def answer(*arguments):
    done = subprocess.run(
        [*DOCMINING, *arguments, "--out", "-"], check=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    )
    return json.loads(done.stdout)


def cluster_a_folder(scratch):
    shutil.copytree(SAMPLES, scratch / "in")
    page = Image.new("L", (1650, 2340), "white")
    ImageDraw.Draw(page).text((150, 200), PAPER, font=ImageFont.truetype("DejaVuSerif.ttf", 36), spacing=40)
    page.save(scratch / "in" / "scan.pdf", resolution=200)
    result = answer("cluster", scratch / "in", "-k", "8", "--out", scratch / "out.html", "--out", scratch / "out.docx")
    assert "Bóng đá" in [group["title"] for group in result["groups"]]
    assert "<svg" in (scratch / "out.html").read_text(encoding="utf-8")
    [scan] = [one for one in result["documents"] if one["name"] == "scan.pdf"]
    assert scan["record"]["subject"] == "Về việc thành lập đội bóng đá của xã"


def categorise_a_page(scratch):
    text = (SAMPLES / "bong-da-01.txt").read_text(encoding="utf-8")
    (scratch / "page.html").write_text(f"<meta charset=utf-8><article><p>{text}</p></article>", encoding="utf-8")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=scratch)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        [page] = answer("categorise", f"http://127.0.0.1:{site.server_port}/page.html")["documents"]
        site.shutdown()
    assert page["category"] == "Thể thao"


def upload(scratch):
    command = [*DOCMINING, "serve", "--port", "0", "--no-browser", "--data", scratch / "data"]
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **options) as server, sync_playwright() as playwright:
        try:
            link = next(word for line in server.stdout for word in line.split() if "?token=" in word)
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(locale="vi")
            page.goto(link)
            page.locator("input[type=file]").first.set_input_files(sorted(SAMPLES.glob("*.txt")))
            page.get_by_role("button", name="Chia thành nhóm").click()
            expect(page.get_by_role("link", name="Bóng đá", exact=True).first).to_be_visible(timeout=180_000)
            second = subprocess.run(command, timeout=120, check=True, **options)
            assert link.partition("?")[0] in second.stdout
            page.get_by_role("button", name="Thoát").click()
            page.get_by_role("dialog").get_by_role("button", name="Thoát").click()
            assert server.wait(60) == 0
        finally:
            server.kill()


if __name__ == "__main__":
    for use in cluster_a_folder, categorise_a_page, upload:
        with tempfile.TemporaryDirectory(dir=".") as folder:
            use(Path(Path(folder).name))
        print(f"{use.__name__}: ok")

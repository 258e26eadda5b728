"""How fast web pages are categorised: one saved page, and many pages from a slow site.

usage: python benchmarks/pages.py LABELLED [--pages 500] [--wait 0.2] [--page SAVED.html]

LABELLED has one subfolder a label, with .txt files, which are dressed as pages with a menu and a footer. A server on
this computer waits before each answer. The baseline fetches one page after another over a kept connection, and passes
each through trafilatura, pyvi and a scikit-learn classifier. Both sides are whole processes with a model trained
beforehand on the same texts.
"""

import argparse
import html
import json
import pickle
import statistics
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from timing import DOCMINING, cost, labelled_texts, write_labelled

EXAMPLES = 300
SEQUENTIAL = """
import pickle, sys
import httpx, trafilatura
from pyvi.ViTokenizer import tokenize

model = pickle.load(open(sys.argv[1], "rb"))
with httpx.Client(trust_env=False) as client:
    for url in open(sys.argv[2]).read().split():
        print(ascii(model.predict([tokenize(trafilatura.extract(client.get(url).text) or "")])[0]))
"""


def as_page(text):
    menu = "".join(f'<li><a href="/muc-{number}">Chuyên mục {number}</a></li>' for number in range(150))
    headline = html.escape(" ".join(text.split()[:12]))
    body = "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines())
    return (
        f'<!doctype html><html lang="vi"><meta charset="utf-8"><title>{headline}</title><nav><ul>{menu}</ul></nav>'
        f"<article><h1>{headline}</h1>{body}</article><footer><ul>{menu}</ul></footer></html>"
    ).encode()


@contextmanager
def slow_site(pages, wait):
    """Serve the pages on loopback, and yield their links."""
    bodies = {f"/{number}.html": page for number, page in enumerate(pages)}

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            time.sleep(wait)
            body = bodies.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield [f"http://127.0.0.1:{server.server_port}{path}" for path in bodies]
        server.shutdown()


def usual_model(pairs):
    from pyvi.ViTokenizer import tokenize
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    labels, texts = zip(*pairs, strict=True)
    return make_pipeline(TfidfVectorizer(), LinearSVC()).fit(list(map(tokenize, texts)), labels)


def time_one_page(page):
    times = [cost(*DOCMINING, "categorise", page).seconds for _ in range(6)][1:]  # the first run fills the caches
    print(f"one saved page, built-in categories: {statistics.median(times):.2f} s (median of {len(times)})")


def time_many_pages(pages, examples, wait, folder):
    ours, theirs, links, result = (folder / name for name in ("news.dmodel", "usual.pickle", "links.txt", "out.json"))
    cost(*DOCMINING, "train", write_labelled(examples, folder / "examples"), "--save", ours)
    theirs.write_bytes(pickle.dumps(usual_model(examples)))
    with slow_site(pages, wait) as urls:
        links.write_text("\n".join(urls))
        fast = cost(*DOCMINING, "categorise", "--urls", links, "--model", ours, "--out", result).seconds
        if skipped := json.loads(result.read_bytes())["skipped"]:
            sys.exit(f"{len(skipped)} pages were skipped, so the times cannot be compared: {skipped[0]['reason']}")
        slow = cost(sys.executable, "-c", SEQUENTIAL, theirs, links).seconds
    print(
        f"{len(pages)} pages: docmining {fast:.1f} s, sequential script {slow:.1f} s: {slow / fast:.1f} times as fast"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled")
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--wait", type=float, default=0.2, help="seconds before each answer")
    parser.add_argument("--page", type=Path, help="a real saved page to time, instead of a made one")
    args = parser.parse_args()
    pairs = labelled_texts(args.labelled, max(args.pages, EXAMPLES))
    pages = [as_page(pairs[number % len(pairs)][1]) for number in range(args.pages)]
    with tempfile.TemporaryDirectory() as name:
        made = Path(name, "page.html")
        made.write_bytes(pages[0])
        time_one_page(args.page or made)
        time_many_pages(pages, pairs[:EXAMPLES], args.wait, Path(name))


if __name__ == "__main__":
    main()

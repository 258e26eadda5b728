"""Time each feature through the command line, Python and the web application.

usage: python benchmarks/features.py [LABELLED_FOLDER] [--sizes 200 2000] [--real PATH]... [--only REGEX] [--processor]

Each size is drawn from LABELLED_FOLDER. A real PATH, such as an office's folder or a sheet, is used as it is.
The command is a whole process, so it groups the documents before it writes a report. Python is the call alone, in a
process that has already imported the library. The web application is timed through its JSON API on a running server,
up to the end of the job; `browser.py` times its pages.
"""

import argparse
import re
import shutil
import tempfile
import time
from functools import cache, partial
from pathlib import Path

from serving import serving, wait
from timing import DOCMINING, cost, labelled_texts, processor_seconds, write_labelled

import docmining
from docmining import reports


class Doors:
    """Each method yields a feature's name, command arguments, Python call and web request. None means there is none."""

    def __init__(self, source, scratch, client):
        self.source, self.scratch, self.client = source, scratch, client
        self.file = Path(shutil.make_archive(scratch / "upload", "zip", source)) if source.is_dir() else source
        self.result = cache(self.cluster)
        self.url = cache(partial(self.upload, "/api/collections"))

    def cluster(self, k=None, **options):
        return docmining.cluster(docmining.read(self.source), k, **options)

    def upload(self, path, **fields):
        files = {"files": (self.file.name, self.file.read_bytes())}
        url = self.client.post(path, files=files, data=fields).raise_for_status().json()["url"]
        wait(self.client, url)
        return url

    def get(self, path):
        return self.client.get(f"/api{self.url()}/{path}".rstrip("/")).raise_for_status()

    def post(self, path, **fields):
        self.client.post(f"/api{self.url()}/{path}", json=fields).raise_for_status()
        wait(self.client, self.url())

    def settle(self):
        """The server goes on to index the texts and to read the rest of each scan, which would slow what is timed."""
        while self.get("jobs").json()["background"]:
            time.sleep(0.2)

    def grouping(self):
        """With subgroups, versions, titles, mentions and the records of the register."""
        yield "cluster", ("cluster", self.source), self.result, self.url
        yield "first search", None, None, partial(self.get, "search?q=nam")
        yield "regroup", None, lambda: self.result().regrouped(5).groups, partial(self.post, "regroup", k=5)
        yield "text", ("text", self.source), lambda: list(docmining.read(self.source)), None

    def editing(self):
        def largest():
            return self.get("").json()["groups"][0]["id"]

        def answer():
            [asked] = self.result().questions()
            return self.result().moved(asked, self.result().guesses(asked)[0], as_answer=True).followers()

        def answer_on_the_web():
            asked = self.get("review").json()["questions"][0]
            self.post("review/answer", document=asked["document"], group=largest())
            self.get("review/followers")

        yield "split", None, lambda: self.result().split(1).groups, lambda: self.post(f"groups/{largest()}/split")
        yield "register: list", None, None, partial(self.get, "register")
        yield "register: save a line", None, None, partial(self.post, "documents/1/record", number="1/TB", checked=True)
        yield "answer, and followers", None, answer, answer_on_the_web

    def writing(self):
        for suffix in reports.MEDIA_TYPES:
            out = self.scratch / f"report{suffix}"
            call = partial(reports.write, self.result(), out)
            yield f"report {suffix}", ("cluster", self.source, "--out", out), call, partial(self.get, f"export{suffix}")
        if self.source.is_dir():
            call = partial(reports.organise, self.result(), self.scratch / "into-too")
            command = "organise", self.source, "--into", self.scratch / "into"
            yield "organise", command, call, partial(self.get, "export.zip")

    def keeping(self):
        saved, model = self.scratch / "all.dresult", self.scratch / "groups.dmodel"
        saving, read = ("cluster", self.source, "--save"), partial(docmining.read, self.source)
        yield "result: save", (*saving, saved), lambda: self.result().save(saved), partial(self.get, "export.dresult")
        yield "result: load", None, lambda: docmining.load(saved).groups, None
        placing = "cluster", self.source, "--result", saved
        yield "result: place", placing, lambda: docmining.load(saved).place(read()), None
        yield "model: save", (*saving, model), self.result().to_model, partial(self.get, "export.dmodel")
        yield (
            "model: categorise",
            ("categorise", self.source, "--model", model),
            lambda: docmining.categorise(read(), model),
            lambda: self.upload("/api/categorise", categories=self.url().rpartition("/")[2]),
        )
        built_in = partial(docmining.categorise, read())
        yield "built-in sections", ("categorise", self.source), built_in, partial(self.upload, "/api/categorise")

    def with_labels(self):
        examples = write_labelled(labelled_texts(self.source, 100), self.scratch / "examples")
        call = partial(self.cluster, examples=docmining.read_labelled(examples))
        yield "examples", ("cluster", self.source, "--examples", examples), call, None
        command = "train", self.source, "--save", self.scratch / "trained.dmodel"
        yield "train", command, lambda: docmining.train(docmining.read_labelled(self.source)), None
        call = partial(docmining.compare, docmining.read(self.source), 10)
        yield "compare", ("compare", self.source, "-k", 10), call, partial(self.post, "compare", k=10)


def measure(title, source, arguments, is_labelled):
    clock = processor_seconds if arguments.processor else time.perf_counter

    def cell(action):
        start = clock()
        action()
        return f"{clock() - start:.2f}"

    with tempfile.TemporaryDirectory() as scratch, serving(scratch) as server:
        doors = Doors(source, Path(scratch), server.client)
        wait(server.client, server.client.post("/api/collections", json={"sample": True}).json()["url"])  # warms it
        print(f"\n{title:24}{'command':>10}{'Python':>10}{'web':>10}")
        for features in doors.grouping, doors.editing, doors.writing, doors.keeping, *[doors.with_labels] * is_labelled:
            for name, command, call, request in features():
                if name == "cluster" or re.search(arguments.only, name):  # the others start from its groups
                    if name not in ("cluster", "first search"):
                        doors.settle()
                    actions = command and partial(cost, *DOCMINING, *command), call, request
                    print(f"{name:24}{''.join((cell(one) if one else '').rjust(10) for one in actions)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2_000, 30_000])
    parser.add_argument("--real", type=Path, action="append", default=[])
    parser.add_argument("--only", default="", help="time only the features whose names match this")
    parser.add_argument("--processor", action="store_true", help="count processor time, as on a busy machine")
    arguments = parser.parse_args()
    docmining.cluster(["Giá vàng tăng mạnh", "Đội tuyển thắng trận"])  # loads the library
    for size in arguments.sizes if arguments.folder else ():
        with tempfile.TemporaryDirectory() as folder:
            pairs = labelled_texts(arguments.folder, size)
            measure(f"{len(pairs):,} documents", write_labelled(pairs, folder), arguments, is_labelled=True)
    for path in arguments.real:
        measure(path.name, path, arguments, is_labelled=False)


if __name__ == "__main__":
    main()

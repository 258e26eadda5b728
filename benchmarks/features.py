"""Time each feature through the command line, Python and the web application, on small and large inputs.

usage: python benchmarks/features.py LABELLED_FOLDER [--sizes 200 2000 30000] [--runs 2] [--only TEXT]

The command is a whole process. Python is the call alone, in a process that has already imported the library. The web
application is timed through its JSON API on a running server, from the start of the upload of a zip to the end of the
job; `browser.py` times its pages. The fastest run counts. Ratios are to the usual script, as a whole process.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from serving import serving, wait
from timing import DOCMINING, USUAL, cost, labelled_texts, seconds, write_labelled

import docmining
from docmining import reports


def features(folder, k, scratch, client):
    """Yield each feature's name, command arguments, Python call and web request. None means that there is none."""
    model, into = scratch / "model.dmodel", scratch / "into"
    examples = write_labelled(labelled_texts(folder, 10 * k), scratch / "examples")
    archive = Path(shutil.make_archive(scratch / "upload", "zip", folder))
    made = []

    def upload(path, **fields):
        made.append(client.post(path, files={"files": (archive.name, archive.read_bytes())}, data=fields).json()["url"])
        wait(client, made[-1])

    def job(path, **fields):
        client.post(f"/api{made[0]}/{path}", json=fields).raise_for_status()
        wait(client, made[0])

    def export(suffix):
        if not made:
            upload("/api/collections", k=k)
        client.get(f"/api{made[0]}/export.{suffix}").raise_for_status()

    def cluster(k=k, **options):
        return docmining.cluster(docmining.read(folder), k, **options)

    def organise():
        reports.organise(cluster(), into)

    given = "cluster", folder, "-k", k
    yield "cluster, k given", given, cluster, lambda: upload("/api/collections", k=k)
    yield "cluster, k chosen", given[:2], lambda: cluster(None), lambda: upload("/api/collections")
    yield (
        "cluster --examples",
        (*given, "--examples", examples),
        lambda: cluster(examples=docmining.read_labelled(examples)),
        None,
    )
    for suffix in "json", "csv", "xlsx", "docx", "html":
        out = scratch / f"report.{suffix}"
        yield f"cluster to .{suffix}", (*given, "--out", out), lambda out=out: reports.write(cluster(), out), None
        yield f"export .{suffix}", None, None, lambda suffix=suffix: export(suffix)
    yield "organise", ("organise", *given[1:], "--into", into), organise, lambda: export("zip")
    yield "cluster --save", (*given, "--save", model), lambda: cluster(save=model), lambda: export("dmodel")
    yield "train", ("train", folder, "--save", model), lambda: docmining.train(docmining.read_labelled(folder)), None
    yield (
        "categorise, own model",
        ("categorise", folder, "--model", model),
        lambda: docmining.categorise(docmining.read(folder), model),
        lambda: upload("/api/categorise", categories=made[0].rpartition("/")[2]),
    )
    yield (
        "categorise, built in",
        ("categorise", folder),
        lambda: docmining.categorise(docmining.read(folder)),
        lambda: upload("/api/categorise"),
    )
    yield (
        "compare",
        ("compare", *given[1:]),
        lambda: docmining.compare(docmining.read(folder), k),
        lambda: job("compare", k=k),
    )
    yield "text", ("text", folder), lambda: list(docmining.read(folder)), None


def fastest(action, runs, scratch):
    def once():
        shutil.rmtree(scratch / "into", ignore_errors=True)  # or else `organise` would find its work done
        return seconds(action)

    return min(once() for _ in range(runs))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2_000, 30_000])
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--only", default="", help="time only the features with this in their name")
    arguments = parser.parse_args()
    print(f"--help: {min(cost(*DOCMINING, '--help') for _ in range(5)).seconds:.2f} s")
    for size in arguments.sizes:
        pairs = labelled_texts(arguments.folder, size)
        k = len({label for label, _ in pairs})
        with tempfile.TemporaryDirectory() as name, serving(name) as server:
            scratch = Path(name)
            folder = write_labelled(pairs, scratch / "documents")
            docmining.cluster(docmining.read(write_labelled(pairs[:20], scratch / "warm")))
            usual = cost(*USUAL, folder, k).seconds
            print(f"\n{len(pairs):,} documents: the usual script takes {usual:.1f} s")
            print(f"{'seconds (times as fast)':24}{'command':>16}{'Python':>16}{'web':>16}")
            for feature, command, call, request in features(folder, k, scratch, server.client):
                if arguments.only in feature:
                    actions = command and (lambda command=command: cost(*DOCMINING, *command)), call, request
                    times = [action and fastest(action, arguments.runs, scratch) for action in actions]
                    cells = (f"{time:.2f} ({usual / time:.1f})" if time else "" for time in times)
                    print(f"{feature:24}{''.join(cell.rjust(16) for cell in cells)}", flush=True)


if __name__ == "__main__":
    main()

"""The time that each report on comments takes.

Usage: comment_reports.py CSV [COUNT...]    the rows are repeated, with another last word, up to each count
"""

import csv
import io
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import docmining
from docmining import reports


def grown(source, count, folder):
    """The first column holds the comments."""
    with open(source, encoding="utf-8-sig", newline="") as stream:
        header, *rows = csv.reader(stream)
    with open(path := Path(folder, "comments.csv"), "w", encoding="utf-8", newline="") as stream:
        more = ([f"{text} {n // len(rows)}", *rest] for n, (text, *rest) in enumerate(islice(cycle(rows), count)))
        csv.writer(stream).writerows([header, *more])
    return path


def timed(name, work, *arguments):
    start = time.process_time()
    value = work(*arguments)
    print(f"  {name:10} {time.process_time() - start:6.2f} s of CPU", flush=True)
    return value


if __name__ == "__main__":
    for count in map(int, sys.argv[2:] or (2000, 200_000)):
        with tempfile.TemporaryDirectory() as folder:
            print(count, "comments")
            result = docmining.cluster(docmining.read(grown(sys.argv[1], count, folder)))
            timed("findings", result.findings)
            timed("documents", getattr, result, "documents")
            timed("summary", reports.summary, result)
            for suffix in ".docx", ".html", ".json", ".csv", ".xlsx":
                timed(suffix, reports.render, result, suffix, io.BytesIO())

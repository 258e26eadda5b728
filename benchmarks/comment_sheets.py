"""How long comments take: finding their topics, and editing a topic's words.

usage: comment_sheets.py SHEET [COUNT]...

SHEET is a table of comments. Larger ones are made from it, by joining the clauses of its comments at random.
The targets are 2,000 comments in 2 s, 200,000 in 60 s and 2 GB, and an edit in 300 ms at 20,000.
"""

import csv
import random
import re
import statistics
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from serving import serving, wait
from timing import DOCMINING, cost, processor_seconds

import docmining

EDITED = 20_000


def write_sheet(texts, count, path):
    chance, split = random.Random(0), [re.split(r"(?<=[,.!?])\s", text) for text in texts]
    clauses = [clause for text in split for clause in text]
    made = (" ".join(chance.choices(clauses, k=len(chance.choice(split)))) for _ in range(count))
    with path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([["STT", "Nội dung"], *enumerate(made, 1)])


def time_command(sheet, count):
    before = processor_seconds()
    taken = cost(*DOCMINING, "cluster", sheet, "--out", sheet.with_suffix(".json"))
    busy = processor_seconds() - before
    print(f"{count:7,} comments: {taken.seconds:.1f} s ({busy:.1f} s of processor), {taken.megabytes:.0f} MB")


def time_edits(sheet):
    """Through the pages: the edit, and then the topic's page with its new counts."""
    with serving(sheet.parent) as server:
        client, times = server.client, []
        url = client.post("/api/collections", files={"files": (sheet.name, sheet.read_bytes())}).json()["url"]
        wait(client, url)
        topic = next(group for group in client.get(f"/api{url}").json()["groups"] if group["words"])
        page = f"{url}/groups/{topic['id']}"
        client.get(page).raise_for_status()
        for word in topic["words"][:5]:
            for change in "strike", "add":
                start = perf_counter()
                client.post(f"/api{page}/words", json={change: word}).raise_for_status()
                client.get(page).raise_for_status()
                times.append(1000 * (perf_counter() - start))
    print(f"an edit of words and its page: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms")


if __name__ == "__main__":
    source = [one.text for one in docmining.read(sys.argv[1]) if isinstance(one, docmining.Document)]
    for count in map(int, sys.argv[2:] or (2000, EDITED, 200_000)):
        with tempfile.TemporaryDirectory() as folder:
            write_sheet(source, count, sheet := Path(folder) / "comments.csv")
            time_command(sheet, count)
            if count == EDITED:
                time_edits(sheet)

"""Time the web application on a running server: python benchmarks/browser.py LABELLED_FOLDER

1. From choosing 200 files in Chromium to seeing their groups. The target is 3 s.
2. Each kind of page, search and edit on a collection of 30,000 documents, or of as many as the folder has. The target
   is 200 ms at the 95th percentile. Beside the time on the clock stands the server's processor time, which other work
   on the machine disturbs less. Pages are asked for between the edits, so they cannot live off what was remembered.
   Pages and edits right after a removal have lines of their own, since the databases are being rewritten then.
3. 20 clients browsing without pause while that collection is grouped again. The target is no error.

It needs Playwright, and Chromium on PATH.
"""

import argparse
import random
import re
import shutil
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from threading import Event

import numpy as np
from playwright.sync_api import sync_playwright
from serving import serving, wait
from timing import labelled_texts, write_labelled

from docmining.language.normalise import fold

DROP_TARGET, PAGE_TARGET = 3, 0.2  # seconds
CLIENTS = 20


def drop_to_groups(link, files):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        times = []
        for _ in range(5):
            page.goto(link)
            start = time.perf_counter()
            page.locator("[name=files]").first.set_input_files(files)
            page.click(".upload .primary")
            page.wait_for_selector(".groups .group")
            times.append(time.perf_counter() - start)
    print(f"{len(files)} files from drop to groups: first {times[0]:.2f} s, median {median(times):.2f} s,", end=" ")
    print(f"worst {max(times) / DROP_TARGET:.2f} of the target")


def upload(client, pairs):
    """Send the first half as a new collection and add the second, since one upload has a limit. Then group them all."""
    start, url = time.perf_counter(), None
    for at in range(0, len(pairs), 15_000):
        files = [
            ("files", (f"{label}/{n}.txt", text.encode())) for n, (label, text) in enumerate(pairs[at:][:15_000], at)
        ]
        url = client.post(f"/api{url}/documents" if url else "/api/collections", files=files).json()["url"]
        wait(client, url)
    client.post(f"/api{url}/regroup", json={"method": "agnes"})  # so that there is a tree to draw
    wait(client, url)
    print(f"{len(pairs)} documents uploaded and grouped in {time.perf_counter() - start:.0f} s")
    return url


def pages(url, groups, pairs, chance):
    """One address of each kind."""
    words = re.findall(r"\w+", chance.choice(pairs)[1]) or ["a"]
    at = chance.randrange(len(words))
    phrase, group = " ".join(words[at : at + 2]), f"{url}/groups/{chance.choice(groups)}"
    return {
        "home": "/",
        "groups": url,
        "group": f"{group}?page={chance.randint(1, 20)}",
        "group, by title": f"{group}?order=title",
        "document": f"{url}/documents/{chance.randint(1, len(pairs) // 2)}",
        "map": f"{url}/map",
        "tree": f"{url}/tree",
        "search, a syllable": f"{url}/search?q={words[at]}",
        "search, a phrase": f"{url}/search?q={phrase}",
        "search, no accents": f"{url}/search?q={fold(phrase)}",
        "review": f"{url}/review",
        "followers": f"{url}/followers",
        "versions": f"{url}/versions",
        "history": f"{url}/history",
        "methods": f"{url}/compare",
    }


def group_ids(client, url):
    return [group["id"] for group in client.get(f"/api{url}").json()["groups"]]


def pages_and_edits(client, server, url, pairs, rounds):
    costs, chance = defaultdict(list), random.Random(0)

    def timed(name, method, address, **body):
        used, start = sum(server.cpu_times()[:2]), time.perf_counter()
        client.request(method, address, json=body or None).raise_for_status()
        costs[name].append((time.perf_counter() - start, sum(server.cpu_times()[:2]) - used))

    groups = group_ids(client, url)
    for number in range(rounds):
        one, other = chance.sample(groups, 2)
        documents = chance.sample(range(1, len(pairs) + 1), 20)
        edits = {
            "rename a group": (f"groups/{one}/rename", {"title": f"Nhóm {number}"}),
            "rename a document": (f"documents/{documents[0]}/rename", {"title": f"Tài liệu {number}"}),
            "move 20": ("move", {"documents": documents, "group": other}),
            "split": (f"groups/{one}/split", {}),
            "merge": ("merge", {"groups": [one, other]}),
        }
        for name, (path, body) in edits.items():
            timed(name, "POST", f"/api{url}/{path}", **body)
        timed("undo", "POST", f"/api{url}/undo")
        for name, address in pages(url, groups, pairs, chance).items():
            timed(name, "GET", address)
        timed("undo", "POST", f"/api{url}/undo")
        timed("answer", "POST", f"/api{url}/review/answer", document=documents[1], group=one)
        timed("review, after an answer", "GET", f"{url}/review")
    for document in range(len(pairs), len(pairs) - 3, -1):
        timed("remove", "POST", f"/api{url}/remove", documents=[document])
        while (jobs := client.get(f"/api{url}/jobs").json()["jobs"]) and not jobs[0]["error"]:
            timed("groups, while erasing", "GET", url)
            timed("edit, while erasing", "POST", f"/api{url}/documents/1/rename", title=str(document))
        wait(client, url)

    print(f"\n{'':24}{'median ms':>10}{'p95 ms':>8}{'processor p95 ms':>18}{'p95 / target':>14}")
    for name, measured in costs.items():
        middle, (clock, processor) = np.median(measured, axis=0)[0], np.percentile(measured, 95, axis=0)
        print(f"{name:24}{middle * 1e3:10.0f}{clock * 1e3:8.0f}{processor * 1e3:18.0f}{clock / PAGE_TARGET:14.2f}")


def crowd(client, url, pairs):
    groups, is_over = group_ids(client, url), Event()
    for group in groups:  # a named group outlasts the new grouping, so its page does too
        client.post(f"/api{url}/groups/{group}/rename", json={"title": f"Giữ {group}"}).raise_for_status()

    def browse(seed):
        chance, outcomes = random.Random(seed), []
        while not is_over.is_set():
            address = chance.choice(list(pages(url, groups, pairs, chance).values()))
            response = client.get(address, follow_redirects=True)
            outcomes.append((response.is_error, response.elapsed.total_seconds()))
        return outcomes

    client.post(f"/api{url}/regroup", json={"method": "agnes", "stop_words": "benchmark"})
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(browse, range(CLIENTS))
        try:
            wait(client, url)
        finally:
            is_over.set()
        errors, times = zip(*(outcome for outcomes in clients for outcome in outcomes), strict=True)
    print(
        f"\n{CLIENTS} clients during a job: {len(times)} requests, {sum(errors)} errors, median {median(times):.2f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--documents", type=int, default=30_000)
    parser.add_argument("--rounds", type=int, default=40)
    arguments = parser.parse_args()
    pairs = labelled_texts(arguments.folder, arguments.documents)
    with tempfile.TemporaryDirectory() as scratch, serving(scratch) as (process, link, client):
        drop_to_groups(link, sorted(write_labelled(pairs[:200], Path(scratch, "few")).glob("*/*")))
        url = upload(client, pairs)
        pages_and_edits(client, process, url, pairs, arguments.rounds)
        crowd(client, url, pairs)


if __name__ == "__main__":
    main()

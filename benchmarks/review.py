"""Learning from answers.

usage: review.py speed FOLDER          the time to the next question, and the memory, on a tenth of it and on all
       review.py corrections DIR       what moves by hand teach, on a folder with one subfolder a true group
       review.py rounds DIR [ANSWERS]  a round of Review in the server, as the answers about such a folder add up
"""

import sys
import tracemalloc
from pathlib import Path
from shutil import make_archive
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import numpy as np
from serving import serving, wait

import docmining

_TIMED = 20  # rounds


def speed(folder):
    documents = [one for one in docmining.read(folder) if isinstance(one, docmining.Document)]
    for some in documents[::10], documents:
        result, times = docmining.cluster(some), []
        tracemalloc.start()
        start = perf_counter()
        [asked] = result.questions()
        first, peak = perf_counter() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        for _ in range(min(50, len(some) // 4)):
            group = result.guesses(asked)[0]
            start = perf_counter()
            result = result.moved(asked, group, as_answer=True)
            [asked] = result.questions()
            result.guesses(asked)
            times.append(perf_counter() - start)
        start = perf_counter()
        result.followers()
        print(
            f"{len(some)} documents: first question {first:.2f} s and {peak / 2**20:.0f} MB,"
            f" next {np.percentile(times, 95) * 1000:.0f} ms at p95, followers {perf_counter() - start:.2f} s"
        )


def corrections(folder):
    """The user names each true group after the found one that is mostly it, and moves four misplaced documents each."""
    documents = [one for one in docmining.read_labelled(folder) if isinstance(one, docmining.Document)]
    result, truth = docmining.cluster(documents), np.array([one.label for one in documents])

    def titles(result):
        named = {group.id: group.title for group in result.groups}
        return np.array([named.get(label, "") for label in result.labels])

    found, wanted = titles(result), {}
    for label in set(truth):
        best = max(sorted(set(found)), key=lambda title: np.sum(found[truth == label] == title))
        wanted[label] = best if best and np.mean(truth[found == best] == label) > 0.5 else f"new {label}"
    right = np.array([wanted[label] for label in truth])
    for at in np.random.default_rng(0).permutation(np.flatnonzero(found != right))[: 4 * len(wanted)].tolist():
        result = result.moved(at, str(right[at]))
    shares = (np.mean(each == right) for each in (found, titles(result), titles(result.followed())))
    print("right as found {:.3f}, after the moves {:.3f}, after the others follow {:.3f}".format(*shares))


def rounds(folder, answers="2000"):
    """A round is an answer and the next page, through a real server. The followers' card is loaded beside it."""
    with TemporaryDirectory() as scratch, serving(scratch) as (process, _, client):
        with open(make_archive(str(Path(scratch, "all")), "zip", folder), "rb") as stream:
            url = client.post("/api/collections", files={"files": stream}).json()["url"]
        wait(client, url)
        while client.get(f"/api{url}/jobs").json()["background"]:
            sleep(1)

        def ask(count):
            asked = client.get(f"/api{url}/review", params={"count": count}).json()["questions"]
            return [one["document"] for one in asked]

        def answer(document, label):
            reply = {"document": document, "group": "new", "title": label}
            client.post(f"/api{url}/review/answer", json=reply).raise_for_status()

        def label_of(document):
            return client.get(f"/api{url}/documents/{document}").json()["name"].split("/")[-2]

        def spent():
            return np.array([perf_counter(), sum(process.cpu_times()[:2])])

        given = 0
        for wanted in _TIMED, int(answers) // 4, int(answers):
            while given < wanted:
                for document in ask(min(wanted - given, 50)):
                    answer(document, label_of(document))
                    given += 1
            pages, cards = [], []
            for _ in range(_TIMED):
                [document] = ask(1)
                label, start = label_of(document), spent()
                answer(document, label)
                client.get(f"{url}/review").raise_for_status()
                pages.append((shown := spent()) - start)
                client.get(f"{url}/review/followers").raise_for_status()
                cards.append(spent() - shown)
            given += _TIMED
            print(
                "after {} answers: a round takes {:.0f} ms ({:.0f} of CPU), the card {:.0f} ({:.0f});".format(
                    wanted, *np.mean(pages, axis=0) * 1000, *np.mean(cards, axis=0) * 1000
                ),
                f"the server holds {process.memory_info().rss / 2**20:.0f} MB",
            )


if __name__ == "__main__":
    {"speed": speed, "corrections": corrections, "rounds": rounds}[sys.argv[1]](*sys.argv[2:])

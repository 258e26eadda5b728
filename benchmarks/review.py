"""Learning from answers.

usage: review.py speed FOLDER       the time to the next question, and the memory, on a tenth of the folder and on all
       review.py corrections DIR    what moves by hand teach, on a folder with one subfolder a true group
"""

import sys
import tracemalloc
from time import perf_counter

import numpy as np

import docmining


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


if __name__ == "__main__":
    {"speed": speed, "corrections": corrections}[sys.argv[1]](sys.argv[2])

"""Whether time and memory grow in step with the input: each case at a tenth of its size, and at its full size.

usage: python benchmarks/scale.py LABELLED_FOLDER [--only documents|file|rows|groups] [--share 0.3] [--scratch DIR]

The inputs are made by mixing the folder's paragraphs or sentences within a label. They take 2 GB of disk. Each time is
one whole process that writes JSON, and memory is the peak of that process and its workers together.
"""

import argparse
import csv
import random
import re
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from timing import DOCMINING, cost, labelled_texts, write_labelled

DOCUMENT_BYTES = 3_000


def pieces_by_label(pairs, pattern):
    found = defaultdict(list)
    for label, text in pairs:
        found[label] += [piece.strip() for piece in re.split(pattern, text) if 40 < len(piece) < 1_500]
    return found


def mixed(paragraphs, count, size):
    chance = random.Random(0)
    for label in chance.choices(sorted(paragraphs), k=count):
        parts, left = [], size
        while left > 100:
            parts.append(chance.choice(paragraphs[label]))
            left -= len(parts[-1].encode())
        yield label, "\n".join(parts)


def many_documents(paragraphs, count, path):
    return write_labelled(mixed(paragraphs, count, DOCUMENT_BYTES), path), "-k", len(paragraphs)


def one_large_file(paragraphs, megabytes, path):
    pairs = [*mixed(paragraphs, 1, megabytes * 10**6), *mixed(paragraphs, 50, DOCUMENT_BYTES)]
    return write_labelled(pairs, path), "-k", len(paragraphs)


def many_rows(sentences, count, path):
    """A row is the start of one sentence and the end of another, so that nearly all rows differ."""
    chance = random.Random(0)
    with path.with_suffix(".csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["number", "text"])
        for number, label in enumerate(chance.choices(sorted(sentences), k=count)):
            one, other = (sentence.split() for sentence in chance.choices(sentences[label], k=2))
            writer.writerow([number, " ".join(one[:10] + other[-10:])])
    return path.with_suffix(".csv"), "-k", len(sentences)


def many_groups(paragraphs, k, path):
    return write_labelled(mixed(paragraphs, 34_000, DOCUMENT_BYTES), path), "-k", k


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--only", choices=["documents", "file", "rows", "groups"])
    parser.add_argument("--share", type=float, default=1, help="of the full sizes, for a shorter run")
    parser.add_argument("--scratch")
    arguments = parser.parse_args()
    pairs = labelled_texts(arguments.folder)
    paragraphs, sentences = pieces_by_label(pairs, r"\n"), pieces_by_label(pairs, r"\n|(?<=[.!?]) ")
    cases = {
        "documents": (partial(many_documents, paragraphs), 340_000, "documents"),
        "file": (partial(one_large_file, paragraphs), 100, "MB in one file"),
        "rows": (partial(many_rows, sentences), 1_000_000, "rows"),
        "groups": (partial(many_groups, paragraphs), 500, "groups"),
    }
    for name in [arguments.only] if arguments.only else cases:
        make, full, unit = cases[name]
        times = []
        for size in round(arguments.share * full / 10), round(arguments.share * full):
            with tempfile.TemporaryDirectory(dir=arguments.scratch) as scratch:
                inputs = make(size, Path(scratch, "input"))
                seconds, megabytes = cost(*DOCMINING, "cluster", *inputs, "--out", Path(scratch, "result.json"))
            times.append(seconds)
            print(f"{size:9,} {unit:15}{seconds:7.1f} s{megabytes:7,.0f} MB{seconds / times[0]:6.1f} times", flush=True)


if __name__ == "__main__":
    main()

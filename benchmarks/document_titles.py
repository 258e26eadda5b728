"""Print the titles of documents drawn at random, each with its name and opening, for a reader to judge.

usage: document_titles.py INPUT... [--count 60] [--seed 0]

An INPUT is a folder, a zip, or a .jsonl.xz file with a `name` and a `text` on each line. Each INPUT is titled as one
collection, since a title depends on what the other documents share.
"""

import argparse
import json
import lzma
import random
from collections.abc import Iterator

import docmining
from docmining.titles.documents import title_documents
from docmining.values.documents import Document, Origin
from docmining.vectors.corpus import gather


def read(source: str) -> Iterator[Document]:
    if not source.endswith(".jsonl.xz"):
        yield from (item for item in docmining.read(source) if isinstance(item, Document))
        return
    with lzma.open(source) as lines:
        for number, row in enumerate(map(json.loads, lines)):
            name = f"{number}/{row['name']}.txt"
            yield Document(name, row["text"], origin=Origin(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="+")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--opening", type=int, default=500, help="characters to print")
    options = parser.parse_args()
    titled = []
    for source in options.inputs:
        documents = list(read(source))
        titled += zip(documents, title_documents(gather(documents)), strict=True)
    drawn = random.Random(options.seed).sample(titled, min(options.count, len(titled)))
    for number, (document, title) in enumerate(drawn, 1):
        opening = " ¶ ".join(filter(None, (" ".join(line.split()) for line in document.text[:5000].splitlines())))
        print(f"{number}. {title}\n   file: {document.name}\n   text: {opening[: options.opening]}\n")


if __name__ == "__main__":
    main()

"""Cluster a folder of .docx files, beside the usual script with python-docx as its reader.

usage: python benchmarks/word_files.py LABELLED_FOLDER [COUNT]

LABELLED_FOLDER has one subfolder of .txt files a label. COUNT of them (2,000 by default) are saved as Word files,
and both programs are timed as whole processes, told the number of labels. The best of three runs counts.
"""

import re
import sys
import tempfile
from pathlib import Path

import docx
from timing import DOCMINING, USUAL, cost, labelled_texts

RUNS = 3


def write_word_files(texts, folder):
    document = docx.Document()
    for number, text in enumerate(texts):
        paragraphs = [document.add_paragraph(line) for line in re.split("[\0-\x08\n-\x1f]+", text)]
        document.save(Path(folder, f"{number:06d}.docx"))
        for paragraph in paragraphs:  # loading the template anew would take most of the time
            document.element.body.remove(paragraph._element)


def main(source, count=2000):
    labels, texts = zip(*labelled_texts(source, int(count)), strict=True)
    k = len(set(labels))
    with tempfile.TemporaryDirectory() as folder:
        write_word_files(texts, folder)
        runs = [(cost(*DOCMINING, "cluster", folder, "-k", k), cost(*USUAL, folder, k)) for _ in range(RUNS)]
    ours, usual = map(min, zip(*runs, strict=True))
    print(f"{len(texts):,} .docx files: docmining {ours.seconds:.1f} s, the usual script {usual.seconds:.1f} s")
    print(f"{usual.seconds / ours.seconds:.1f} times as fast")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])

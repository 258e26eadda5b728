"""Cluster a folder of real Word files or PDFs, beside the usual script with python-docx and PDFium as its readers.

usage: python benchmarks/office_files.py FOLDER [K]

Both programs are timed as whole processes, and asked for K groups (10 by default). The best of three runs counts.
The usual script recognises no scans.
"""

import sys

from timing import DOCMINING, USUAL, cost

RUNS = 3


def main(folder, k=10):
    runs = [(cost(*DOCMINING, "cluster", folder, "-k", k), cost(*USUAL, folder, k)) for _ in range(RUNS)]
    ours, usual = map(min, zip(*runs, strict=True))
    print(f"docmining {ours.seconds:.1f} s, the usual script {usual.seconds:.1f} s")
    print(f"{usual.seconds / ours.seconds:.1f} times as fast")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])

"""Average-link AGNES against fastcluster and scipy: speed, memory, and whether the trees are the same.

usage: python benchmarks/agnes.py FOLDER [--rows 20000] [--runs 3]

The rows are those that `--method agnes` would get, for a sample of the folder's documents. Each library gets a fresh
process, in which only the call is timed, distances included; memory is that process's peak. The fastest run counts.
It needs `pip install fastcluster`, Linux or macOS, and for scipy 3.5 GB of memory at 20,000 rows.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np


def vectors_of(folder, count):
    import docmining
    from docmining.pipeline import encode
    from docmining.vectors.arrays import sample

    rows = encode(docmining.read(folder)).distinct_points.neighbours.averaged()
    return rows[sample(len(rows), count)].astype(np.float64)


def build_tree(library, rows):
    """Return the merge heights, the seconds taken and the process's peak memory in MB."""
    if library == "docmining":
        from docmining.clustering import Agnes

        def linkage(rows, method, metric):
            return Agnes(linkage=method, metric=metric).fit(rows).merges_
    elif library == "fastcluster":
        from fastcluster import linkage
    else:
        from scipy.cluster.hierarchy import linkage

    start = time.perf_counter()
    heights = linkage(rows, "average", "cosine")[:, 2]
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return heights, seconds, peak / (1024**2 if sys.platform == "darwin" else 1024)


def in_fresh_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    rows = in_fresh_process(vectors_of, args.folder, args.rows)  # a child starts from its parent's peak memory
    print(f"{rows.shape[0]:,} rows of {rows.shape[1]} numbers")
    print("library      seconds  times ours  peak MB  largest difference from our heights")
    ours = None
    for library in "docmining", "fastcluster", "scipy":
        runs = [in_fresh_process(build_tree, library, rows) for _ in range(args.runs)]
        heights, seconds, peak = min(runs, key=lambda run: run[1])
        ours = ours or (heights, seconds)
        difference = abs(heights - ours[0]).max()
        print(f"{library:12} {seconds:7.2f} {seconds / ours[1]:11.1f} {peak:8,.0f}  {difference:.0e}", flush=True)


if __name__ == "__main__":
    main()

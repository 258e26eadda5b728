"""Every method on one collection: whole-process time against k-means's, memory, and agreement with the labels.

usage: python benchmarks/methods.py FOLDER [--runs 3] [OPTION FOR docmining cluster]...

FOLDER has one subfolder a label. Each method but dbscan is asked for as many groups as there are labels. The methods
take turns, so that a busy spell on the machine falls on all of them, and each one's fastest run counts.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path

from sklearn.metrics import normalized_mutual_info_score
from timing import DOCMINING, cost

from docmining.values.options import METHODS


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    args, options = parser.parse_known_args()
    k = sum(path.is_dir() and not path.name.startswith(".") for path in args.folder.iterdir())

    costs, results = defaultdict(list), {}
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "result.json")
        for method in METHODS * args.runs:
            wanted = [] if method == "dbscan" else ["-k", k]
            costs[method].append(
                cost(*DOCMINING, "cluster", args.folder, "--method", method, "--out", out, *wanted, *options)
            )
            results[method] = json.loads(out.read_bytes())

    print("method      seconds  times kmeans  peak MB    NMI  groups  largest  ungrouped")
    for method, result in results.items():
        seconds, peak = min(costs[method]).seconds, max(run.megabytes for run in costs[method])
        labels = [document["name"].split("/")[0] for document in result["documents"]]
        groups = [document["group"] or 0 for document in result["documents"]]
        print(
            f"{method:11} {seconds:7.2f} {seconds / min(costs['kmeans']).seconds:13.2f} {peak:8,.0f} "
            f"{normalized_mutual_info_score(labels, groups):6.3f} {len(result['groups']):7} "
            f"{result['groups'][0]['size'] / len(groups):8.0%} {groups.count(0) / len(groups):10.0%}"
        )


if __name__ == "__main__":
    main()

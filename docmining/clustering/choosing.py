"""Choosing the number of groups."""

import numpy as np

from docmining.clustering.agnes import agnes
from docmining.clustering.trees import cut
from docmining.records import Choice
from docmining.vectors.neighbours import Neighbours


def choose_k(neighbours: Neighbours) -> Choice:
    points, graph = neighbours.averaged_landmarks(), neighbours.graph().tocoo()
    if len(points) < 3 or not graph.sum():
        return Choice(1, {1: 0.0}, ())
    merges, degrees = agnes(points, "ward"), graph.sum(axis=1) / graph.sum()
    scores = {}
    for k in range(1, min(60, len(points) // 2) + 1):
        labels = cut(merges, k)
        inside = graph.data[labels[graph.row] == labels[graph.col]].sum() / graph.sum()
        scores[k] = float(inside - (np.bincount(labels, degrees) ** 2).sum())
    best, *others = sorted(scores, key=lambda k: -scores[k])
    return Choice(best, scores, tuple(others[:3]))

"""Fit the weights of the ranker of titles to a judge's verdicts, and check each feature on unseen collections.

usage: fit_titles.py group WORK INPUT...     group each INPUT, as one collection, and keep it in the folder WORK
       fit_titles.py sheet WORK [COUNT]      print COUNT groups of each collection, with titles that have no verdict
       fit_titles.py fit WORK                print the weights, and what each feature gains

A sheet shows sample members, and titles in alphabetical order without their scores. The judge adds a line for each
title to WORK/verdicts.tsv: the group's key, the title, and 2 for the best folder name, 1 for any other that a clerk
would accept, or 0. Judge and fit in turns, until the ranker's first choices all have verdicts.

Each figure of `fit` is of collections that the weights were not fitted to, one left out at a time. The loss is what the
fit lowers. A feature earns its place if the loss is higher without it.
"""

import random
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import docmining
from docmining.pipeline import encode
from docmining.stages.arranging import arrange
from docmining.stages.naming import as_levels
from docmining.titles.groups import sample_levels
from docmining.titles.ranking import WEIGHTS, Ranker
from docmining.values.arrangement import Arrangement
from docmining.values.options import GroupingOptions

MEMBERS, CHARACTERS, TITLES = 7, 200, 14  # shown of each group
SHRINKAGE = 6  # towards the present weights, which hold what earlier verdicts taught
NEW_SHRINKAGE = 0.5  # for a new feature, whose present weight is 0
CHOOSING = 3  # the weight of picking a good title among a group's own, beside telling each title's verdict


class Group(NamedTuple):
    key: str  # collection/group or collection/group.subgroup
    members: list[str]
    candidates: list


class Judged(NamedTuple):
    """A row for each title that has a verdict. A group's rows stand together."""

    features: np.ndarray
    grades: np.ndarray
    groups: np.ndarray
    collections: np.ndarray

    def where(self, rows, columns=slice(None)):
        groups = np.unique(self.groups[rows], return_inverse=True)[1]
        return Judged(self.features[rows][:, columns], self.grades[rows], groups, self.collections[rows])


def keep(documents, path):
    """Save the groups as they are found, before any subgroup is given up for want of a name."""
    encoded = encode(documents)
    docmining.Result(encoded, arrange(encoded, Arrangement.blank(len(encoded)), GroupingOptions())).save(path)


def groups_of(path):
    result = docmining.load(path)
    _, _, corpus, labels, sublabels, fits = as_levels(result.encoded, result.arrangement)
    sample, members, parents = sample_levels(corpus, labels, sublabels, fits)
    for at, candidates in enumerate(Ranker(sample, ()).rank(members, parents)):
        number = at if parents[at] < 0 else f"{parents[at]}.{parents[:at].count(parents[at])}"
        rows = sample.rows[members[at]].tolist()
        shown = random.Random(0).sample(rows, min(MEMBERS, len(rows)))
        yield Group(f"{path.stem}/{number}", [opening(corpus, row) for row in shown], candidates)


def opening(corpus, row):
    entry, words = corpus.entries[row], corpus.flatten(slice(row, row + 1), CHARACTERS // 3)[0]
    text = "".join(corpus.vocabulary.forms[word] for word in words)
    return " ".join(f"{entry.name[-50:]} | {entry.record.subject or entry.heading or ''} | {text}".split())[:CHARACTERS]


def verdicts(work):
    path = work / "verdicts.tsv"
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return {(key, title): int(grade) for key, title, grade in (line.split("\t") for line in lines)}


def sheet(work, count):
    known = verdicts(work)
    for path in sorted(work.glob("*.dresult")):
        groups = list(groups_of(path))
        for group in random.Random(0).sample(groups, len(groups))[:count]:
            titles = {one.text.lower() for one in group.candidates[:TITLES]}
            if titles := sorted(title for title in titles if (group.key, title) not in known):
                print(group.key, *(f"  - {member}" for member in group.members), f"  {' | '.join(titles)}", sep="\n")


def judged(groups, known):
    rows = [
        (one.features, known[group.key, one.text.lower()], number, group.key.partition("/")[0])
        for number, group in enumerate(groups)
        for one in group.candidates
        if (group.key, one.text.lower()) in known
    ]
    return Judged(*map(np.array, zip(*rows, strict=True))).where(slice(None))


def loss(weights, data):
    """Return the loss and its gradient: a logistic one for each title, and one for each group's first choice."""
    scores, is_good = data.features @ weights, data.grades > 0
    chosen = np.exp(scores) / np.bincount(data.groups, np.exp(scores))[data.groups]
    earned = chosen * data.grades / 2
    totals = np.bincount(data.groups, earned)
    value = np.logaddexp(0, scores).sum() - scores @ is_good - CHOOSING * np.log(totals[totals > 0]).sum()
    wanted = earned / np.where(totals > 0, totals, 1)[data.groups]
    slope = expit(scores) - is_good + CHOOSING * (chosen * (totals > 0)[data.groups] - wanted)
    return value, slope @ data.features


def fit(data, present):
    def penalised(weights):
        value, slope = loss(weights, data)
        pull = np.where(present, SHRINKAGE, NEW_SHRINKAGE) * (weights - present)
        return value + pull @ (weights - present), slope + 2 * pull

    return minimize(penalised, present, jac=True, method="L-BFGS-B", tol=1e-6).x


def left_out(data, present):
    """Return the loss a group, and the share of first choices that were accepted."""
    losses, accepted = 0, []
    for collection in np.unique(data.collections):
        weights, unseen = (
            fit(data.where(data.collections != collection), present),
            data.where(data.collections == collection),
        )
        order = np.lexsort((-unseen.features @ weights, unseen.groups))
        accepted += list(unseen.grades[order][np.unique(unseen.groups[order], return_index=True)[1]] > 0)
        losses += loss(weights, unseen)[0]
    return losses / len(accepted), np.mean(accepted)


def report(data):
    present = np.array(list(WEIGHTS.values()))
    base, accepted = left_out(data, present)
    print(f"{len(data.grades)} verdicts on {data.groups.max() + 1} groups: loss {base:.3f}, {accepted:.1%} accepted")
    for at, (name, weight) in enumerate(zip(WEIGHTS, fit(data, present), strict=True)):
        others = np.arange(len(WEIGHTS)) != at
        without, accepted = left_out(data.where(slice(None), others), present[others])
        print(f"{name:16} {weight:6.2f}   without it: loss {without - base:+.3f}, {accepted:.1%} accepted")


if __name__ == "__main__":
    match sys.argv[1:]:
        case "group", work, *inputs:
            for source in inputs:
                keep(docmining.read(source), Path(work, f"{Path(source).stem}.dresult"))
        case "sheet", work, *count:
            sheet(Path(work), int(*count or [15]))
        case "fit", work:
            groups = (group for path in sorted(Path(work).glob("*.dresult")) for group in groups_of(path))
            report(judged(groups, verdicts(Path(work))))
        case _:
            sys.exit(__doc__)

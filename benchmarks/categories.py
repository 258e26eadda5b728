"""How well categories are learnt from a few examples, beside pyvi with TF-IDF and a linear SVM.

usage: python benchmarks/categories.py LABELLED [--examples 2 5 40]

LABELLED has one subfolder a label, with .txt files. Each line is the mean of three draws of the examples, tested on all
the other documents. "Strays" are documents of categories left out of a second model, which knows every other category;
they should come out unsure.
"""

import argparse

import numpy as np
from pyvi.ViTokenizer import tokenize
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from timing import labelled_texts

import docmining

DRAWS = 3
MOST_DOCUMENTS = 3_000


def answers(texts, labels, taught, asked):
    model = docmining.train(texts[taught].tolist(), labels[taught])
    found = docmining.categorise(texts[asked].tolist(), model).documents
    return np.array([one.category for one in found]), np.array([not one.unsure for one in found])


def score(texts, segmented, labels, examples, seed):
    chance = np.random.default_rng(seed)
    names, taught = chance.permutation(np.unique(labels)), np.zeros(len(labels), bool)
    for name in names:
        members = chance.permutation(np.flatnonzero(labels == name))
        taught[members[: min(examples, len(members) // 2)]] = True
    guesses, sure = answers(texts, labels, taught, ~taught)
    right = guesses == labels[~taught]
    usual = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC()).fit(segmented[taught], labels[taught])
    known = np.isin(labels, names[::2])
    _, sure_of_strays = answers(texts, labels, taught & known, ~known)
    baseline = usual.score(segmented[~taught], labels[~taught])
    return right.mean(), baseline, sure.mean(), right[sure].mean(), 1 - sure_of_strays.mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled")
    parser.add_argument("--examples", type=int, nargs="+", default=(2, 5, 40), help="for each category")
    args = parser.parse_args()
    labels, texts = np.array(labelled_texts(args.labelled, MOST_DOCUMENTS), object).T
    segmented = np.array(list(map(tokenize, texts)), object)
    for examples in args.examples:
        draws = [score(texts, segmented, labels, examples, seed) for seed in range(DRAWS)]
        ours, usual, sure, sure_right, strays = np.mean(draws, axis=0)
        print(
            f"{examples} examples: {ours:.1%} right, usual {usual:.1%} ({ours / usual:.2f} times); "
            f"sure of {sure:.0%}, right on {sure_right:.1%} of those; unsure of {strays:.0%} of strays"
        )


if __name__ == "__main__":
    main()

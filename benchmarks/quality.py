"""How well the groups agree with a folder's labels, beside the usual script and the same script with LSA.

usage: python benchmarks/quality.py LABELLED_FOLDER [COUNT]
"""

import sys

from pyvi.ViTokenizer import tokenize
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from timing import labelled_texts
from usual import group

import docmining


def with_lsa(segmented, k):
    words = TfidfVectorizer(min_df=2, max_df=0.5, sublinear_tf=True)
    steps = words, TruncatedSVD(100, random_state=0), Normalizer(), KMeans(k, n_init=5, random_state=0)
    return make_pipeline(*steps).fit_predict(segmented)


def ours(texts, k):
    groups = {document.name: document.group for document in docmining.cluster(texts, k).documents}
    return [groups.get(text.name) or 0 for text in texts]


def main(folder, count=None):
    labels, texts = zip(*labelled_texts(folder, count and int(count)), strict=True)
    k, segmented = len(set(labels)), list(map(tokenize, texts))
    documents = [docmining.Document(str(number), text) for number, text in enumerate(texts)]
    print(f"{len(texts):,} documents, {k} labels\n{'':22}groups    NMI    ARI")
    for name, groups in {
        "docmining, k given": ours(documents, k),
        "docmining, k chosen": ours(documents, None),
        "usual script": group(segmented, k),
        "usual script with LSA": with_lsa(segmented, k),
    }.items():
        nmi, ari = normalized_mutual_info_score(labels, groups), adjusted_rand_score(labels, groups)
        print(f"{name:22}{len(set(groups)):6}{nmi:7.3f}{ari:7.3f}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])

"""The segmenter against pyvi on one core: whether every document gets the same words, and how fast.

usage: python benchmarks/segmenter.py LABELLED_FOLDER [COUNT]

Both get the same normalised text. Loading the model is not timed. The last lines show whether time is linear in the
length of one text.
"""

import sys
from functools import partial
from itertools import pairwise

import numpy as np
from pyvi.ViTokenizer import tokenize
from timing import labelled_texts, seconds

from docmining.language.normalise import normalise
from docmining.language.segmenter import BOUNDARY, Segmenter

BATCH = 300  # about what a worker segments at once


def in_pyvi_style(segmenter, ids, continues):
    spellings = [spelling.lstrip(" ") for spelling in segmenter.syllables.spellings]
    for start, end in pairwise(np.flatnonzero(ids == BOUNDARY)):
        syllables = zip(ids[start + 1 : end].tolist(), continues[start + 1 : end].tolist(), strict=True)
        yield "".join(("_" if joins else " ") + spellings[number] for number, joins in syllables)[1:]


def main(folder, count=None):
    texts = [text for _, raw in labelled_texts(folder, count and int(count)) if (text := normalise(raw)).strip()]
    Segmenter().segment(["Việt Nam"])
    segmenter, found, expected = Segmenter(), [], []
    batches = [texts[start : start + BATCH] for start in range(0, len(texts), BATCH)]
    ours = seconds(lambda: found.extend(map(segmenter.segment, batches)))
    theirs = seconds(lambda: expected.extend(map(tokenize, texts)))
    written = [text for batch in found for text in in_pyvi_style(segmenter, *batch)]
    differing = sum(one != other for one, other in zip(written, expected, strict=True))
    print(f"{len(texts):,} documents, {differing} differ")
    print(f"{ours:.2f} s against pyvi's {theirs:.1f} s: {theirs / ours:.0f} times as fast")
    whole = " ".join(texts)
    for length in 10**5, 10**6, 10**7:
        text = (whole * (length // len(whole) + 1))[:length]
        print(f"one text of {length:,} characters: {seconds(partial(segmenter.segment, [text])):.3f} s")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])

"""Groups made by merging many small pieces.

k-means likes even groups: it cuts a dominant topic in two, and lumps small ones together to make up the number.
Merging has no such leaning, and one pass gives every number of groups.
"""

from dataclasses import dataclass

import numpy as np

from docmining.vectors.arrays import Matrix, group_sums, squared_lengths

# A group's worth is the summed likeness of its pairs of rows / size**power. A power of 1 is the objective of k-means,
# and a much lower one lets a single group take everything.
_SIZE_POWER = 0.75
_CONTRAST_POWER = 0.4  # 0.5 would make the contrast a correlation, which favours many small groups
_LEAST_GAIN = 1e-6  # above rounding, so that moves come to an end


@dataclass(frozen=True, eq=False)
class Pieces:
    """All that merging needs to know of the rows. Below, `groups` holds each piece's group."""

    sizes: np.ndarray
    likeness: np.ndarray  # for each two pieces: over their pairs of different rows, the dot products above the usual

    @classmethod
    def of(cls, rows: Matrix, piece_of: np.ndarray, is_foreign: np.ndarray | None = None) -> "Pieces":
        """Likeness is measured above each language's own average, or documents would group by language."""
        sizes, products = np.bincount(piece_of).astype(np.float64), pair_sums(rows, piece_of)
        usual = products.sum() / max(pair_counts(sizes).sum(), 1) * pair_counts(sizes)
        if is_foreign is not None and is_foreign.any():
            levels = (pair_sums(rows, is_foreign.astype(np.intp)) / pair_counts(np.bincount(is_foreign))).diagonal()
            usual = levels.mean() * pair_counts(sizes)
            for level, members in zip(levels, (~is_foreign, is_foreign), strict=True):
                usual += (level - levels.mean()) * pair_counts(np.bincount(piece_of, members))
        return cls(sizes, products - usual)

    def merged(self, fewest: int) -> dict[int, np.ndarray]:
        """Return the groups for each number of them, down to `fewest`, joining first the two that gain most."""
        likeness, sizes, count = self.likeness.copy(), self.sizes.copy(), len(self.sizes)
        groups = np.arange(count)
        found = {count: groups}
        for k in range(count - 1, fewest - 1, -1):
            within = likeness.diagonal()
            alone = _worth(within, sizes)
            gains = _worth(within[:, None] + within + 2 * likeness, sizes[:, None] + sizes) - alone[:, None] - alone
            np.fill_diagonal(gains, -np.inf)
            kept, gone = sorted(divmod(int(gains.argmax()), k + 1))
            likeness[kept] += likeness[gone]
            likeness[:, kept] += likeness[:, gone]
            sizes[kept] += sizes[gone]
            stays = np.arange(k + 1) != gone
            likeness, sizes = likeness[stays][:, stays], sizes[stays]
            found[k] = groups = np.where(groups == gone, kept, groups - (groups > gone))
        return found

    def improved(self, groups: np.ndarray) -> np.ndarray:
        """Move one piece at a time while that gains, which mends the merges that were made too early."""
        groups, every, k = groups.copy(), np.arange(len(groups)), groups.max() + 1
        own = self.likeness.diagonal()
        while True:
            member = groups[:, None] == np.arange(k)
            with_group = self.likeness @ member
            within, sizes = (with_group * member).sum(axis=0), self.sizes @ member
            now, left = _worth(within, sizes), sizes[groups] - self.sizes
            joining = _worth(within + 2 * with_group + own[:, None], sizes + self.sizes[:, None]) - now
            leaving = _worth(within[groups] - 2 * with_group[every, groups] + own, np.maximum(left, 1)) - now[groups]
            gains = np.where(member | (left == 0)[:, None], 0, joining + leaving[:, None])
            piece, group = divmod(int(gains.argmax()), k)
            if gains[piece, group] < _LEAST_GAIN:
                return groups
            groups[piece] = group

    def worth(self, groups: np.ndarray) -> float:
        within = np.bincount(groups, (self.likeness * (groups[:, None] == groups)).sum(axis=1))
        return float(_worth(within, np.bincount(groups, self.sizes)).sum())

    def contrast(self, groups: np.ndarray) -> float:
        """Tell how closely being in one group goes with being alike, over all pairs of rows."""
        sizes, count = np.bincount(groups, self.sizes), self.sizes.sum()
        pairs = count * (count - 1)
        together = sizes @ (sizes - 1) / pairs
        likeness = self.likeness[groups[:, None] == groups].sum() / pairs
        return float(likeness / (together * (1 - together)) ** _CONTRAST_POWER) if 0 < together < 1 else 0.0


def pair_sums(rows: Matrix, labels: np.ndarray) -> np.ndarray:
    """Return, for each two groups, the sum of the dot products over their pairs of different rows."""
    sums = group_sums(rows, labels, labels.max() + 1)
    return sums @ sums.T - np.diag(np.bincount(labels, squared_lengths(rows)))


def pair_counts(sizes: np.ndarray) -> np.ndarray:
    return np.outer(sizes, sizes) - np.diag(sizes)


def _worth(likeness: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return likeness / sizes**_SIZE_POWER


def overlaps_of(words: Matrix, parts: np.ndarray) -> np.ndarray:
    """Return how alike the rows of each two parts are, against how alike they are within those parts."""
    likeness = pair_sums(words, parts) / np.maximum(pair_counts(np.bincount(parts)), 1)
    within = np.sqrt(np.maximum(likeness.diagonal(), np.finfo(np.float32).eps))
    overlaps = likeness / np.outer(within, within)
    np.fill_diagonal(overlaps, -np.inf)
    return overlaps

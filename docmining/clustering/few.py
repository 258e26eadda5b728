"""Groups of a few documents, whose neighbours are too often of another topic to average with."""

import numpy as np

from docmining.clustering.merging import Pieces, pair_sums
from docmining.vectors.arrays import is_filled
from docmining.vectors.points import Points

FEW_ROWS = 19  # from twenty, averaging does as well
_MOST_IN_ONE_GROUP = 15  # rows; whoever brings more wants them divided
_RANDOM_STARTS = 6  # besides the merged groups, as early merges are often wrong
_SUBJECT_WEIGHT = 0.5  # of what the thesaurus alone says, which links texts too few to link each other
_CHANCE = 1.5  # over the number of rows: the share of the worth that one odd row can make
_RELATED = 0.5  # the likeness, out of 2, from which two texts that the thesaurus knows are on one topic
_ROWS_WITH_STRAYS = 10  # in a smaller collection, one document may well be a topic
_PRICE = 0.2  # of each nat of entropy: twice the groups must make mates about 15% more alike
_DOUBT = 1.0  # imagined mates of average likeness, as a tiny group can look tight by chance
_LEAST_LIKENESS = 1e-3  # keeps the logarithm finite for texts that share nothing


def group_few(points: Points, k: int | None) -> tuple[np.ndarray, dict[int, float]]:
    """Return the labels, and the score of each number of groups that was tried. So few may all be on one topic."""
    count, subjects = len(points), points.space.by_subject(points.words)
    plain = Pieces.of(np.hstack([points.vectors, _SUBJECT_WEIGHT * subjects]), np.arange(count))
    centred = Pieces.of(points.centred, np.arange(count))
    merged = plain.merged(1)

    def best(k: int) -> np.ndarray:
        """Centred vectors give even groups. Plain ones keep a large topic whole, but also set odd rows apart."""
        random = np.random.default_rng(0)
        starts = [merged[k], *(random.permutation(count) % k for _ in range(_RANDOM_STARTS))]
        even, uneven = max(map(centred.improved, starts), key=centred.worth), plain.improved(merged[k])
        return uneven if plain.worth(uneven) - plain.worth(even) > _CHANCE / count * abs(plain.worth(even)) else even

    if k is not None:
        return best(k), {}
    rows, has_strays = np.hstack([points.vectors, subjects]), count >= _ROWS_WITH_STRAYS
    mean = pair_sums(rows, merged[1]).item() / max(count * (count - 1), 1)
    # A handful of rows cannot show what likeness is usual.
    usual = max(mean, 0 if has_strays else _RELATED * np.mean(is_filled(subjects)), _LEAST_LIKENESS)
    fewest, most = 1 if count <= _MOST_IN_ONE_GROUP else 2, count // 2 if has_strays else count
    found = {each: best(each) for each in range(fewest, most + 1)}
    scores = {each: _score(rows, labels, usual) for each, labels in found.items()}
    return found[max(scores, key=scores.__getitem__)], scores


def _score(rows: np.ndarray, labels: np.ndarray, usual: float) -> float:
    """More groups are worth having while they make rows much more like their group mates."""
    sizes = np.bincount(labels)
    shares = sizes / len(labels)
    within = pair_sums(rows, labels).diagonal()
    likeness = ((within + _DOUBT * usual * sizes) / (sizes - 1 + _DOUBT)).sum() / len(labels)
    return float(np.log(max(likeness, _LEAST_LIKENESS) / usual) + _PRICE * shares @ np.log(shares))

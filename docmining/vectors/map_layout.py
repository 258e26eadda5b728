"""A 2-D map of a grouping, in time linear in the number of documents.

Each group is a disc whose area shows its size, near the groups whose centres are like its own. Inside a disc, like
documents lie together, and each leans towards the other groups that it resembles. Points are complex numbers here.
"""

import numpy as np

from docmining.vectors.arrays import group_sums, nearest, sample, unit_rows

_MOST_DISCS = 150  # placing discs is quadratic, so smaller groups share the disc of the nearest large one
_MARGIN = 1.14  # discs keep this many times their radii apart, which leaves room for ungrouped documents
_FILL = 0.55  # the share of the map that the discs should cover
_GOLDEN_ANGLE = 2.399963  # steps of it never repeat a direction
_PADDING = 0.002  # of the documents, added to each disc's area so that the smallest stays visible
_LEAST_DISTANCE = 0.02  # wanted between two discs, as its inverse square is a weight
_SCALING_STEPS, _PARTING_STEPS, _AXIS_STEPS = 80, 120, 6  # past these, the eye sees no change
_TOLERATED_OVERLAP = 0.02  # of two discs' room; shrinking them all by that much removes it
_TURNS = 36  # of the whole map, tried five degrees apart
_AXIS_SAMPLE = 400  # documents that show a group's two main directions
_JITTER = 0.7  # over the root of a disc's documents: about the gap between two of them
_RING = 1.03, 1.11  # in radii: where ungrouped documents lie, clear of the disc and within its margin
_CROWDING = 0.6  # 0.5 would fill a disc evenly; this gives it a denser middle


def layout(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return (documents, 2) points within the unit square, both axes on one scale.

    `groups` holds each document's group as any integer from 0 up, or -1 if it has none.
    """
    vectors, groups = np.asarray(vectors, np.float32), np.asarray(groups, np.intp)
    if not len(groups):
        return np.zeros((0, 2), np.float32)
    if not vectors.shape[1]:
        vectors = np.zeros((len(groups), 1), np.float32)
    loose = (groups < 0) & (groups >= 0).any()
    discs, centres = _discs(vectors, groups, loose)
    sizes = np.bincount(discs[~loose])
    radii = np.sqrt((sizes + _PADDING * len(groups)) / sizes.sum())
    places, radii = _place_discs(centres, radii)
    points = np.zeros(len(groups), complex)
    for disc, rows in enumerate(np.split(np.argsort(discs, kind="stable"), np.cumsum(np.bincount(discs))[:-1])):
        offsets = _offsets(vectors[rows], centres - centres[disc], places - places[disc])
        points[rows] = places[disc] + radii[disc] * _spread(offsets, loose[rows])
    plane = np.column_stack([points.real, points.imag])
    plane -= plane.min(axis=0)
    return (plane / (plane.max() or 1)).astype(np.float32)


def _discs(vectors: np.ndarray, groups: np.ndarray, loose: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each document's disc, and each disc's unit centre."""
    labels = np.full(len(groups), -1)
    _, labels[~loose], sizes = np.unique(groups[~loose], return_inverse=True, return_counts=True)
    centres = unit_rows(group_sums(vectors, labels, len(sizes)))
    largest = np.argsort(-sizes, kind="stable")[:_MOST_DISCS]
    disc_of_group = nearest(centres, centres[largest])
    disc_of_group[largest] = np.arange(len(largest))
    discs = disc_of_group[labels]
    discs[loose] = nearest(vectors[loose], centres[largest])
    return discs, centres[largest]


def _place_discs(centres: np.ndarray, radii: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return places and radii with which no discs overlap."""
    if len(centres) == 1:
        return np.zeros(1, complex), radii
    # Squaring the cosine distance sets the few near groups apart from the many that are almost equally far.
    places = _scale_down((1 - centres @ centres.T).astype(float) ** 2 + _LEAST_DISTANCE)
    # Points spread evenly over a round area of radius R have a root mean square distance of R / sqrt(2).
    places *= np.sqrt((radii**2).sum() / _FILL / 2) / _size(places)
    room = _MARGIN * (radii[:, None] + radii)
    share = radii**2 / (radii[:, None] ** 2 + radii**2)  # the smaller disc gives way
    for _ in range(_PARTING_STEPS):
        apart, distances = _differences(places)
        overlap = np.maximum(room - distances, 0)
        if (overlap < _TOLERATED_OVERLAP * room).all():
            break
        places += (apart / distances * overlap * share).sum(axis=1)
    turned = np.exp(1j * np.linspace(0, np.pi, _TURNS, endpoint=False))[:, None] * places
    heights = (turned.imag + radii).max(axis=1) - (turned.imag - radii).min(axis=1)
    places = turned[heights.argmin()]  # the long way of the map lies across the page
    return places, radii * min(1, (_differences(places)[1] / room).min())


def _scale_down(wanted: np.ndarray) -> np.ndarray:
    """Find points with about the wanted distances: classical scaling, then stress majorisation (SMACOF)."""
    count = len(wanted)
    centring = np.eye(count) - 1 / count
    values, axes = np.linalg.eigh(-0.5 * centring @ wanted**2 @ centring)
    places = _as_points(axes[:, :-3:-1]) * np.sqrt(abs(values[-1]))
    places += 1e-3 * np.exp(1j * _GOLDEN_ANGLE * np.arange(count))  # equal centres must start apart
    weights = wanted**-2.0  # near groups matter most
    np.fill_diagonal(weights, 0)
    solve = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True, rtol=1e-10)
    for _ in range(_SCALING_STEPS):
        apart, distances = _differences(places)
        places = solve @ (weights * wanted / distances * apart).sum(axis=1)
    return places


def _differences(places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    apart = places[:, None] - places
    distances = np.maximum(abs(apart), 1e-9)
    np.fill_diagonal(distances, np.inf)
    return apart, distances


def _offsets(vectors: np.ndarray, other_centres: np.ndarray, other_places: np.ndarray) -> np.ndarray:
    """Return where one disc's documents lie from its middle, on no particular scale."""
    residuals = vectors - vectors.mean(axis=0)
    # A document is pulled towards each other disc that it resembles more than its group does, most by the near discs.
    towards = other_centres.T @ (other_places / np.maximum(abs(other_places), 1e-9) ** 2)
    lean = residuals @ towards.real.astype(np.float32) + 1j * (residuals @ towards.imag.astype(np.float32))
    some = residuals[sample(len(residuals), _AXIS_SAMPLE)]
    axes = np.random.default_rng(0).standard_normal((some.shape[1], 2), np.float32)
    for _ in range(_AXIS_STEPS):  # the two main directions of the group itself, by subspace iteration
        axes = np.linalg.qr(some.T @ (some @ axes))[0]
    own = _as_points(residuals @ axes)
    # Turn, and if need be mirror, the group's own picture to agree with the leaning.
    own = max(own, own.conj(), key=lambda picture: abs(np.vdot(picture, lean)))
    own = own * np.exp(1j * np.angle(np.vdot(own, lean)))
    return own / _size(own) + lean / _size(lean)


def _spread(offsets: np.ndarray, loose: np.ndarray) -> np.ndarray:
    """Fill the unit disc, keeping each point's direction and its rank in distance. Loose points ring the disc."""
    # A small step of its own for each point, a larger one in a small group, keeps copies from hiding each other.
    offsets = offsets + _JITTER / np.sqrt(len(offsets)) * np.exp(1j * _GOLDEN_ANGLE * np.arange(len(offsets)))
    reach = np.empty(len(offsets))
    for rows, inner, outer in (~loose, 0, 1), (loose, *_RING):
        ranks = abs(offsets[rows]).argsort(kind="stable").argsort()
        reach[rows] = inner + (outer - inner) * ((ranks + 0.5) / max(len(ranks), 1)) ** _CROWDING
    reach *= len(offsets) / (len(offsets) + 2)  # a handful of points must huddle to look like a group
    return reach * np.exp(1j * np.angle(offsets))


def _as_points(columns: np.ndarray) -> np.ndarray:
    return columns @ np.array([1, 1j])[: columns.shape[1]]


def _size(points: np.ndarray) -> float:
    return max(float(np.sqrt(np.mean(abs(points) ** 2))), 1e-6)

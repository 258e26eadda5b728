import numpy as np
import pytest


@pytest.fixture(scope="session")
def blobs():
    """Make float32 unit rows around some directions, and say which each row came from."""

    def make(count=120, k=4, columns=12, spread=0.08, seed=0):
        random = np.random.default_rng(seed)
        truth = random.permutation(np.arange(count) % k)
        rows = np.eye(columns)[truth] + random.normal(scale=spread, size=(count, columns))
        return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32), truth

    return make


@pytest.fixture(scope="session")
def members():
    """Turn labels into a set of groups, each a set of row numbers, so that numbering does not matter."""
    return lambda labels: {frozenset(np.flatnonzero(np.equal(labels, label)).tolist()) for label in set(labels)}

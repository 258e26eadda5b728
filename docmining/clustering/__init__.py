"""Clustering methods: arrays in, labels out."""

from importlib import import_module
from typing import Any

__all__ = ["Agnes", "Birch", "Cure", "Dbscan", "Diana", "Em", "KMeans", "KMedoids", "Sequential", "Som"]


def __getattr__(name: str) -> Any:
    """Import the estimators on first use: they need scikit-learn, and the command line does not."""
    if name not in __all__:
        raise AttributeError(f"module 'docmining.clustering' has no attribute {name!r}")
    return getattr(import_module("docmining.clustering.classical.estimators"), name)


def __dir__() -> list[str]:
    return __all__

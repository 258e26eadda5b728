"""Wordings about the clustering methods."""

WORDINGS: dict[str, str] = {}

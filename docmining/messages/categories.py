"""Wordings about category models and examples."""

WORDINGS: dict[str, str] = {}

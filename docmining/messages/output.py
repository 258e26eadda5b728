"""Wordings about reports and sorted folders."""

WORDINGS: dict[str, str] = {}

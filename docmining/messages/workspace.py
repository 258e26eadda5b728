"""Wordings about the workspace and the web application."""

WORDINGS: dict[str, str] = {}

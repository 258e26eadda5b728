"""Titles for groups and documents."""

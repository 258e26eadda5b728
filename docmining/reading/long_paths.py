"""Windows opens a path of over 259 characters only in its extended form, unless an administrator has said otherwise."""

import ntpath
import os

LONGEST_PLAIN = 240  # under Windows' limit for a folder, which leaves room for a short name inside it
_EXTENDED = "\\\\?\\"


def reachable(path: str) -> str:
    """The form of an absolute path to give to the system. Names and origins keep the plain form."""
    return extended(path) if os.name == "nt" and len(path) > LONGEST_PLAIN else path


def extended(path: str) -> str:
    if path.startswith(_EXTENDED):
        return path
    path = ntpath.normpath(path)
    return f"{_EXTENDED}UNC{path[1:]}" if path.startswith("\\\\") else _EXTENDED + path

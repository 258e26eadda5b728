"""Files on disk: writing one whole or not at all, reaching a long path on Windows, and names that do not clash."""

import errno
import ntpath
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from docmining.errors import DocminingError

PathLike = str | os.PathLike[str]

LONGEST_PLAIN = 240  # under Windows' limit for a folder, which leaves room for a short name inside it
_EXTENDED = "\\\\?\\"


@contextmanager
def writing(path: PathLike) -> Iterator[BinaryIO]:
    """Give a file that takes the place of `path` once the block has ended well. Until then `path` is untouched."""
    target = os.path.realpath(path) if os.path.islink(path) else path  # through a link, not over it
    draft = _draft_in(os.path.dirname(target))
    with explaining(path):
        try:
            with open(draft, "xb") as stream:
                with suppress(OSError):  # a private file stays private, where the disk knows of permissions
                    os.chmod(draft, os.stat(target).st_mode)
                yield stream
            os.replace(draft, target)
        except BaseException:
            with suppress(OSError):
                os.unlink(draft)
            raise


def check_folder(folder: Path, output: PathLike) -> None:
    """Refuse a folder that takes no new file. On Windows and on network drives, only trying tells."""
    trial = _draft_in(folder)  # not tempfile, which on Windows answers a refusal by trying other names for ever
    with explaining(output):
        try:
            open(trial, "xb").close()
        except OSError as error:
            if isinstance(error, PermissionError) or error.errno == errno.EROFS:
                raise DocminingError("output_folder_read_only", name=str(output), folder=str(folder)) from error
            raise
        finally:
            with suppress(OSError):
                os.unlink(trial)


@contextmanager
def explaining(path: PathLike) -> Iterator[None]:
    """Turn a failure to write `path` into an error that names the remedy."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise DocminingError("disk_full", name=str(path)) from error
        if isinstance(error, PermissionError) and os.path.isfile(path):
            raise DocminingError("output_locked", name=str(path)) from error
        raise DocminingError("cannot_write", name=str(path), cause=error.strerror or str(error)) from error


def _draft_in(folder: PathLike) -> str:
    return os.path.join(folder, f".docmining-{os.urandom(6).hex()}.part")


def reachable(path: str) -> str:
    """The form of an absolute path to give to the system. Names and origins keep the plain form.

    Windows opens a path of over 259 characters only in its extended form, unless an administrator has said otherwise.
    """
    return extended(path) if os.name == "nt" and len(path) > LONGEST_PLAIN else path


def extended(path: str) -> str:
    if path.startswith(_EXTENDED):
        return path
    path = ntpath.normpath(path)
    return f"{_EXTENDED}UNC{path[1:]}" if path.startswith("\\\\") else _EXTENDED + path


class Names:
    """Hands out each name once, so that the second a.txt is "a (2).txt".

    Names with the same `key` clash. By default that ignores letter case, as Windows and Excel do.
    """

    def __init__(self, *taken: str, key: Callable[[str], str] = str.casefold) -> None:
        self._key = key
        self._uses = dict.fromkeys(map(key, taken), 1)

    def claim(self, stem: str, suffix: str = "") -> str:
        name = stem + suffix
        wanted = self._key(name)
        while self._key(name) in self._uses:
            self._uses[wanted] += 1
            name = f"{stem} ({self._uses[wanted]}){suffix}"
        self._uses[self._key(name)] = 1
        return name

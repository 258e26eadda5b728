"""Writing a file whole or not at all."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from docmining.errors import DocminingError

PathLike = str | os.PathLike[str]


@contextmanager
def writing(path: PathLike) -> Iterator[BinaryIO]:
    """Give a file that takes the place of `path` once the block has ended well. Until then `path` is untouched."""
    target = Path(os.path.realpath(path))  # through a link, not over it
    draft = target.with_name(f".docmining-{os.urandom(6).hex()}.part")
    with explaining(path):
        try:
            with draft.open("xb") as stream:
                with suppress(OSError):  # a private file stays private, where the disk knows of permissions
                    draft.chmod(target.stat().st_mode)
                yield stream
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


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

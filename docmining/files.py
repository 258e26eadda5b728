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

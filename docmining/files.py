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
    draft = _draft_in(target.parent)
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


def check_folder(folder: Path, output: PathLike) -> None:
    """Refuse a folder that takes no new file. On Windows and on network drives, only trying tells."""
    trial = _draft_in(folder)  # not tempfile, which on Windows answers a refusal by trying other names for ever
    with explaining(output):
        try:
            trial.open("xb").close()
        except OSError as error:
            if isinstance(error, PermissionError) or error.errno == errno.EROFS:
                raise DocminingError("output_folder_read_only", name=str(output), folder=str(folder)) from error
            raise
        finally:
            with suppress(OSError):
                trial.unlink()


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


def _draft_in(folder: Path) -> Path:
    return folder / f".docmining-{os.urandom(6).hex()}.part"

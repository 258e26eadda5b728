"""What an output may replace. Every report, model and saved result is written through here."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from docmining.errors import DocminingError
from docmining.files import PathLike, check_folder, explaining, writing
from docmining.reading.own_outputs import OFFICE_SUFFIXES, is_marked, is_replaceable, keep_receipt
from docmining.values.documents import AboutDocument, Skipped


@contextmanager
def writing_output(path: PathLike, inputs: Iterable[PathLike] = (), force: bool = False) -> Iterator[BinaryIO]:
    """Give a file that takes the place of `path` once the block has ended well, if `check_output` allows that."""
    check_output(path, inputs, force)
    with writing(path) as stream:
        yield stream
    if Path(path).suffix.lower() == ".csv":
        with suppress(OSError):  # without a cache to write to, the file counts as the user's
            keep_receipt(Path(path))


def check_output(path: PathLike, inputs: Iterable[PathLike] = (), force: bool = False) -> None:
    """Refuse a file that could not or must not be written. Call it before the work, so that none is wasted.

    An output replaces only an empty file or an untouched output of ours. With `force` it replaces any file but an
    input: one of `inputs`, or a document inside a folder among them.
    """
    target, name = Path(os.path.realpath(path)), str(path)
    with explaining(path):
        if target.is_dir():
            raise DocminingError("output_is_folder", name=name)
        if not target.parent.is_dir():
            raise DocminingError("output_folder_missing", name=name, folder=str(Path(path).parent))
        if target.exists():
            _check_replacing(Path(path), inputs, force)
            target.open("r+b").close()  # fails while Excel or Word has it open
    check_folder(target.parent, path)


def originals(*listed: Iterable[AboutDocument | Skipped]) -> Iterator[str]:
    """Yield the files that a result's documents and skipped files were read from, as `inputs` for the above."""
    for some in listed:
        yield from (origin.path for one in some if (origin := getattr(one, "origin", None)))


def _check_replacing(path: Path, inputs: Iterable[PathLike], force: bool) -> None:
    if not path.is_file():  # a device or a pipe
        raise DocminingError("output_is_special", name=str(path))
    present = [source for source in set(inputs) if os.path.exists(source)]  # the others are links, or mistakes
    if any(map(path.samefile, present)):
        raise DocminingError("output_is_input", name=str(path))
    if is_replaceable(path):
        return
    suffix = path.resolve().suffix.lower()
    is_edited = suffix in (".csv", *OFFICE_SUFFIXES) and is_marked(suffix, path.read_bytes())
    if not is_edited and any(_is_inside(path, source) for source in present if os.path.isdir(source)):
        raise DocminingError("output_is_input", name=str(path))
    if not force:
        raise DocminingError("output_was_edited" if is_edited else "output_not_ours", name=str(path))


def _is_inside(path: Path, folder: PathLike) -> bool:
    """Whether reading the folder would reach the file, also through a link that the folder holds."""
    if any(above.samefile(folder) for above in {*path.resolve().parents, *Path(os.path.abspath(path)).parents}):
        return True
    from docmining.reading.items import File
    from docmining.reading.listing import list_folder

    return any(isinstance(item, File) and item.path and path.samefile(item.path) for item in list_folder(str(folder)))

"""Choosing a format by its suffix, and checking where it goes."""

import os
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from docmining.errors import DocminingError, UsageError
from docmining.files import PathLike, explaining, writing
from docmining.reading.formats import KNOWN
from docmining.reading.own_outputs import MODEL_SUFFIX, is_marked, is_model
from docmining.reports.common import Reportable, Translate

# Each suffix has a module named after it, such as xlsx_file, which is imported only when it is needed.
MEDIA_TYPES = {
    ".json": "application/json",
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".html": "text/html",
}


def write(result: Reportable, path: PathLike, translate: Translate = str) -> None:
    """Write a result in the format that the path's suffix names, whole or not at all."""
    suffix = _suffix(path)
    with writing(path) as stream:
        render(result, suffix, stream, translate)


def render(result: Reportable, suffix: str, stream: BinaryIO, translate: Translate = str) -> None:
    """Write a result to an open binary stream. `suffix` is a key of MEDIA_TYPES."""
    import_module(f"docmining.reports.{suffix[1:]}_file").render(result, stream, translate)


def check_outputs(paths: Iterable[PathLike], inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any work is done, the reports that could not or must not be written."""
    paths, inputs = [path for path in paths if path != "-"], list(inputs)
    for path in paths:
        _suffix(path)
    for path in paths:
        _check_writable(path, inputs)


def check_model_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """The same for a model, which must neither pass for a report nor replace anything but a model."""
    target = Path(path)
    if target.suffix.lower() in {*KNOWN, *MEDIA_TYPES}:
        raise UsageError("model_named_as_document", name=str(path))
    _check_writable(path, inputs)
    if target.suffix.lower() != MODEL_SUFFIX and target.is_file():
        with target.open("rb") as stream:
            if (start := stream.read(64)) and not is_model(start):
                raise DocminingError("output_is_input", name=str(path))


def _check_writable(path: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse a file of any format that could not be written, or that would replace an input."""
    target = Path(os.path.realpath(path))
    with explaining(path):
        if target.is_dir():
            raise DocminingError("output_is_folder", name=str(path))
        if not target.parent.is_dir():
            raise DocminingError("output_folder_missing", name=str(path), folder=str(Path(path).parent))
        if target.exists():
            if _is_input(Path(path), inputs):
                raise DocminingError("output_is_input", name=str(path))
            target.open("r+b").close()  # fails while Excel or Word has it open
    check_folder(target.parent, path)


def check_folder(folder: Path, output: PathLike) -> None:
    if not os.access(folder, os.W_OK):
        raise DocminingError("output_folder_read_only", name=str(output), folder=str(folder))
    with explaining(output):
        TemporaryFile(dir=folder).close()  # on Windows and on network drives, only trying tells


def _suffix(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in MEDIA_TYPES:
        raise UsageError("unknown_output_format", name=str(path), suffixes=", ".join(MEDIA_TYPES))
    return suffix


def _is_input(path: Path, inputs: Iterable[PathLike]) -> bool:
    present = [source for source in inputs if os.path.exists(source)]  # the others are links, or mistakes
    if any(path.samefile(source) for source in present):
        return True
    folders = {*path.resolve().parents, *Path(os.path.abspath(path)).parents}
    inside = any(folder.samefile(source) for folder in folders for source in present)
    suffix = path.suffix.lower()
    return inside and suffix != MODEL_SUFFIX and not is_marked(suffix, path.read_bytes())

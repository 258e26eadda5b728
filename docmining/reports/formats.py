"""Choosing a format by its suffix, and checking where it goes."""

import io
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

from docmining.errors import UsageError
from docmining.files import PathLike
from docmining.outputs import check_output, originals, writing_output
from docmining.reading.formats import KNOWN
from docmining.reading.own_outputs import OFFICE_SUFFIXES, seal
from docmining.reports.common import Reportable, Sorted, Translate

# Each suffix has a module named after it, such as xlsx_file, which is imported only when it is needed.
MEDIA_TYPES = {
    ".json": "application/json",
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".html": "text/html",
    ".svg": "image/svg+xml",
}


def write(
    result: Reportable, path: PathLike, translate: Translate = str, *, force: bool = False, **choices: Any
) -> None:
    """Write a result in the format that the path's suffix names, whole or not at all.

    It replaces only an empty file or an untouched output of ours. With `force` it replaces any file but an original.
    """
    suffix = _suffix(path)
    inputs = originals(result.documents if isinstance(result, Sorted) else (), result.skipped)
    with writing_output(path, inputs, force) as stream:
        render(result, suffix, stream, translate, **choices)


def render(result: Reportable, suffix: str, stream: BinaryIO, translate: Translate = str, **choices: Any) -> None:
    """Write a result to an open binary stream. `suffix` is a key of MEDIA_TYPES, and `choices` go to its writer."""
    render_format = import_module(f"docmining.reports.{suffix[1:]}_file").render
    if suffix in OFFICE_SUFFIXES:
        render_format(result, packed := io.BytesIO(), translate, **choices)
        seal(packed)
        stream.write(packed.getbuffer())
    else:
        render_format(result, stream, translate, **choices)


def check_outputs(
    paths: Iterable[PathLike], inputs: Iterable[PathLike] = (), force: bool = False, has_map: bool = True
) -> None:
    """Refuse, before any work is done, the reports that could not or must not be written."""
    paths, inputs = [path for path in paths if path != "-"], list(inputs)
    for path in paths:
        if _suffix(path) == ".svg" and not has_map:
            raise UsageError("map_needs_groups")
    for path in paths:
        check_output(path, inputs, force)


def check_model_output(path: PathLike, inputs: Iterable[PathLike] = (), force: bool = False) -> None:
    """The same for a model or a saved result, which must not pass for a report."""
    if Path(path).suffix.lower() in {*KNOWN, *MEDIA_TYPES}:
        raise UsageError("model_named_as_document", name=str(path))
    check_output(path, inputs, force)


def _suffix(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in MEDIA_TYPES:
        raise UsageError("unknown_output_format", name=str(path), suffixes=", ".join(MEDIA_TYPES))
    return suffix

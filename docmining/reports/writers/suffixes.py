"""Choosing a format by its suffix, and checking where it goes."""

import io
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

from docmining.errors import UsageError
from docmining.files import PathLike
from docmining.overwriting import check_output, originals, writing_output
from docmining.reading.formats import KNOWN
from docmining.reading.own_outputs import OFFICE_SUFFIXES, seal
from docmining.reports.content.register import Register, make_register
from docmining.reports.content.user_columns import are_papers
from docmining.reports.formatting import Reportable, Sorted, Translate
from docmining.values.records import is_archive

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


def render(
    result: Reportable,
    suffix: str,
    stream: BinaryIO,
    translate: Translate = str,
    *,
    register: Register | bool | None = None,
    office: str = "",
    **choices: Any,
) -> None:
    """Write a result to an open binary stream. `suffix` is a key of MEDIA_TYPES, and `choices` go to its writer.

    A Word file is either the register or a report. Unless `register` says which, an archive gets its register.
    `office` is the name that heads it.
    """
    if suffix in OFFICE_SUFFIXES and isinstance(result, Sorted):
        if register is None:
            is_printed = is_archive(one.record for one in result.documents) and not choices.get("by")
            register = are_papers(result.documents) and (suffix == ".xlsx" or is_printed)
        if register:
            choices["register"] = make_register(result, translate, office) if register is True else register
    render_format = import_module(f"docmining.reports.writers.{suffix[1:]}_file").render
    if suffix not in OFFICE_SUFFIXES:
        render_format(result, stream, translate, **choices)
        return
    packed = io.BytesIO()
    if suffix == ".docx" and "register" in choices:
        from docmining.reports.writers.register_form import write_form

        write_form(choices["register"], packed)
    else:
        render_format(result, packed, translate, **choices)
    seal(packed)
    stream.write(packed.getbuffer())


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

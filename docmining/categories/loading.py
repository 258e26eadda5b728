"""Reading a model file or a keyword file."""

import os
from pathlib import Path

from docmining import limits
from docmining.categories.keywords import keyword_model
from docmining.categories.model import Model
from docmining.errors import DocminingError, UnreadableError
from docmining.language.legacy_fonts import repair
from docmining.reading.formats import ZIP_SIGNATURE, has_native_format
from docmining.reading.items import suffix_of
from docmining.reading.own_outputs import MODEL_SUFFIX, is_marked
from docmining.reading.plain_text import decode


def load_model(source: str | os.PathLike[str] | bytes, name: str = "The model") -> Model:
    """Load a saved model or a keyword list, from a path or from an upload's bytes. Messages call the bytes `name`."""
    if isinstance(source, bytes):
        data = source
    else:
        name = os.fspath(source)
        data = _read(name)
    if data.startswith(ZIP_SIGNATURE) or name.lower().endswith(MODEL_SUFFIX):
        return Model.from_bytes(data, name)
    if has_native_format(data) or is_marked(suffix_of(name), data):
        raise DocminingError("not_a_model", name=name)
    try:
        text = decode(data) if data else ""
    except UnreadableError as error:
        raise DocminingError("not_a_model", name=name) from error
    if len(data) > limits.KEYWORD_FILE_BYTES:
        raise DocminingError("model_too_large", name=name, limit=limits.KEYWORD_FILE_BYTES // limits.MB)
    return keyword_model(repair(text), name)


def _read(name: str) -> bytes:
    path = Path(os.path.expanduser(name))
    if not path.is_file():
        raise DocminingError("not_a_model" if path.exists() else "model_missing", name=name)
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise DocminingError("model_too_large", name=name, limit=limits.FILE_BYTES // limits.MB)
        return path.read_bytes()
    except OSError as error:
        raise DocminingError("model_unreadable", name=name, cause=error.strerror or str(error)) from error

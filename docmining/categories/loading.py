"""Reading a model file or a keyword file."""

import os
from pathlib import Path

from docmining.categories.keywords import keyword_model
from docmining.categories.model import Model
from docmining.reading.decoding import decode


def load_model(source: str | os.PathLike[str] | bytes, name: str = "The model") -> Model:
    """Load a saved model or a keyword list, from a path or from an upload's bytes. Messages call the bytes `name`."""
    data = source if isinstance(source, bytes) else Path(source).read_bytes()
    return Model.from_bytes(data, name) if data.startswith(b"PK") else keyword_model(decode(data), name)

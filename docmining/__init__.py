"""Sort Vietnamese documents into titled groups."""

from importlib import import_module
from pathlib import Path
from typing import Any

# Installing puts corpora/, static/ and templates/ inside this package. In a checkout they stand beside it.
if not Path(__file__).with_name("corpora").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

# Names are imported on first use, so that `docmining --help` does not wait for numpy.
_HOMES = {
    "read": "reading",
    "read_labelled": "reading",
    "cluster": "pipeline",
    "load": "result",
    "compare": "comparing",
    "tokenize": "language.segmenter",
    "Assistant": "assistant.chat",
    "categorise": "categories",
    "train": "categories",
    "load_model": "categories",
    "Document": "values.documents",
    "Result": "result",
    "TextClusterer": "text_clusterer",
    "Sites": "reading",
    "DocminingError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'docmining' has no attribute {name!r}")
    return getattr(import_module(f"docmining.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

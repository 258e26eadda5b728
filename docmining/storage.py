"""The stored form of values, shared by .dresult files, .dmodel files and collections. None of it is pickled.

A value is stored as JSON, under the names that FIELDS gives. A file is a zip of one JSON member and the arrays.
"""

import json
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, is_dataclass
from functools import cache
from types import UnionType
from typing import IO, Any, TypeVar, Union, get_args, get_origin, get_type_hints

import msgspec
import numpy as np
from scipy import sparse

from docmining.errors import DocminingError

Value = TypeVar("Value")
Translation = Callable[[Any], Any]

# The stored names of each class's fields. Users' files hold them, so they never change: a field that is renamed in
# the code is written here as attribute=stored. A new field needs a default, since earlier files lack it.
FIELDS = {
    "Document": "name text heading label fields origin warnings checksum pages prominent row record suggested "
    "later_papers cites",
    "Skipped": "name message origin",
    "Origin": "path members",
    "Message": "code params because",
    "Row": "table number numbers",
    "SourceTable": "name column position sheet header hidden_rows hidden_columns path members checksum",
    "Record": "kind number date year issuer subject pages draft",
    "Paper": "record suggested first_page",
    # A result.
    "SavedResult": "encoded arrangement inputs",
    "Encoded": "texts titles accents encoder stop_words semantic body_starts body_ends vectors counts families "
    "is_current",
    "Texts": "ids corpus keys lengths embeddings",
    "Corpus": "entries vocabulary words starts ends skipped skipped_at",
    "Vocabulary": "forms terms term_of",
    "Accents": "terms counts",
    "Encoder": "boilerplate space projection",
    "TopicSpace": "terms term_vectors=table topicality breadth",
    "Projection": "mean axes",
    "Arrangement": "places found decided leaves nodes last_id run",
    "Node": "title terms weights alternatives own_title parent is_shaped is_listed is_advised description topic",
    "Topic": "words takes added struck answered complaints advised_complaints is_found",
    "Run": "options notes choice merges title",
    "GroupingOptions": "k method linkage space",
    "Choice": "k scores next_best",
    # A category model.
    "Calibration": "sharpness usual_density length_power",
    "Validation": "examples accuracy confusions folds sizes",
    "Confusion": "category taken_for count",
    "Correction": "category words",
    # A collection.
    "Options": "k method linkage space stop_words semantic text_column earlier_table document labels names "
    "from_folders follow most_articles since source mends",
    "Sites": "follow articles since",
    "RowPast": "places decided",
    "Trial": "method sizes ungrouped seconds scores assignment titles notes",
    "Scores": "sse silhouette davies_bouldin agreement",
    "Agreement": "purity entropy nmi ari confusion",
}


@dataclass(frozen=True)
class FileFormat:
    kind: str
    version: int  # raise it when an earlier release would misread the new files
    member: str  # the name of the JSON


RESULT_FILE = FileFormat("docmining result", 2, "result.json")
MODEL_FILE = FileFormat("docmining model", 1, "model.json")


class TooNewError(Exception):
    """A later release wrote the file. The argument is its version."""


def to_json(value: Any, kind: Any = None) -> str:
    """`kind` is needed unless the value is itself of a stored class, or holds none."""
    kind = kind or type(value)
    if _translation(kind, True):
        value = to_stored(value, kind)
    return msgspec.json.encode(value, enc_hook=_as_list).decode()


def from_json(text: str, kind: Any) -> Any:
    if _translation(kind, False):
        return from_stored(msgspec.json.decode(text), kind)
    return msgspec.json.decode(text, type=kind)


def to_stored(value: Any, kind: Any = None, on_array: Translation | None = None) -> Any:
    kind = kind or type(value)
    plain = msgspec.to_builtins(value, enc_hook=on_array or _as_list, str_keys=True)
    return (_translation(kind, True) or _unchanged)(plain)


def from_stored(plain: Any, kind: Any, on_array: Callable[[type, Any], Any] | None = None) -> Any:
    plain = (_translation(kind, False) or _unchanged)(plain)
    return msgspec.convert(plain, kind, dec_hook=on_array, str_keys=True)


def write_archive(stream: IO[bytes], format: FileFormat, facts: dict[str, Any], members: dict[str, Any]) -> None:
    """A member is bytes or an array. None is dated, so that equal contents give equal files."""
    facts = {"kind": format.kind, "version": format.version, **facts}
    try:
        text = msgspec.json.encode(facts)
    except UnicodeEncodeError:  # a path that is not valid Unicode, which only the slower standard library takes
        text = json.dumps(facts).encode()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in {format.member: text, **members}.items():
            if isinstance(content, bytes):
                archive.writestr(zipfile.ZipInfo(name), content)
            else:
                with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                    np.save(member, content, allow_pickle=False)


def read_facts(archive: zipfile.ZipFile, format: FileFormat) -> dict[str, Any]:
    """Raises ValueError for another kind of file, and TooNewError for a later version."""
    with open_member(archive, format.member) as member:
        text = member.read()
    try:
        facts = msgspec.json.decode(text)
    except msgspec.DecodeError:
        facts = json.loads(text)
    if facts["kind"] != format.kind or type(facts["version"]) is not int or facts["version"] < 1:
        raise ValueError("another kind of file")
    if facts["version"] > format.version:
        raise TooNewError(facts["version"])
    return facts


def open_member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    if archive.getinfo(name).compress_type != zipfile.ZIP_STORED:
        raise ValueError("a compressed member could be far larger than the file")
    return archive.open(name)


def dump(value: object, stream: IO[bytes]) -> None:
    """Write a result, or its fitted half. The JSON names a .npy member for each array."""
    arrays: dict[str, np.ndarray] = {}

    def set_aside(array: Any) -> Any:
        if sparse.issparse(array):
            return [list(array.shape), *map(set_aside, (array.data, array.indices, array.indptr))]
        if isinstance(array, np.generic):
            return array.item()
        arrays[name := f"{len(arrays) + 1}.npy"] = array
        return name

    write_archive(stream, RESULT_FILE, {"content": to_stored(value, on_array=set_aside)}, arrays)


def parse(kind: type[Value], stream: IO[bytes], name: str = "") -> Value:
    def fetch(wanted: type, stored: Any) -> Any:
        if wanted is sparse.csr_array:
            matrix = sparse.csr_array(tuple(fetch(np.ndarray, part) for part in stored[1:]), tuple(stored[0]))
            matrix.check_format()
            return matrix
        with open_member(archive, stored) as member:
            return np.load(member, allow_pickle=False)

    try:
        with zipfile.ZipFile(stream) as archive:
            return from_stored(read_facts(archive, RESULT_FILE)["content"], kind, fetch)
    except TooNewError as error:
        raise DocminingError("result_too_new", name=name) from error
    except (zipfile.BadZipFile, msgspec.ValidationError, KeyError, TypeError, ValueError, EOFError) as error:
        raise DocminingError("not_a_result", name=name) from error


@cache
def _translation(kind: Any, to_file: bool, around: frozenset[Any] = frozenset()) -> Translation | None:
    """What renames the keys in a plain value of this type, or None if no field inside it has been renamed."""
    if kind in around:  # a message's cause is a message
        is_renamed = "=" in FIELDS[kind.__name__]
        return (lambda plain: (_translation(kind, to_file) or _unchanged)(plain)) if is_renamed else None
    if is_dataclass(kind):
        return _class_translation(kind, to_file, around | {kind})
    parts = [_translation(part, to_file, around) for part in get_args(kind) if part not in (Ellipsis, type(None))]
    if not any(parts):
        return None
    *others, inner = (part or _unchanged for part in parts)
    if get_origin(kind) in (Union, UnionType):
        return lambda plain: plain and inner(plain)
    if get_origin(kind) in (dict, Mapping):
        return lambda plain: {key: inner(one) for key, one in plain.items()}
    if others:  # a tuple of a fixed length
        return lambda plain: [part(one) for part, one in zip([*others, inner], plain, strict=True)]
    return lambda plain: list(map(inner, plain))


def _class_translation(kind: Any, to_file: bool, around: frozenset[Any]) -> Translation | None:
    hints, steps = get_type_hints(kind), {}
    for entry in FIELDS[kind.__name__].split():
        attribute, _, stored = entry.partition("=")
        inner = _translation(hints[attribute], to_file, around)
        if stored or inner:
            old, new = (attribute, stored or attribute) if to_file else (stored or attribute, attribute)
            steps[old] = new, inner

    def translate(plain: dict[str, Any]) -> dict[str, Any]:
        moved = {new: inner(plain[old]) if inner else plain[old] for old, (new, inner) in steps.items() if old in plain}
        return {key: one for key, one in plain.items() if key not in steps} | moved

    return translate if steps else None


def _unchanged(plain: Any) -> Any:
    return plain


def _as_list(value: np.ndarray | np.generic) -> Any:
    return value.tolist()

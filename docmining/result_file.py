"""Frozen values in a file, without pickle: a zip of one JSON member, which names a .npy member for each array."""

import json
import zipfile
from typing import IO, Any, TypeVar

import msgspec
import numpy as np
from scipy import sparse

from docmining.errors import DocminingError

Value = TypeVar("Value")

VERSION = 1
_KIND, _MEMBER = "docmining result", "result.json"


def dump(value: object, stream: IO[bytes]) -> None:
    arrays: list[np.ndarray] = []

    def set_aside(array: Any) -> Any:
        if sparse.issparse(array):
            return [list(array.shape), *map(set_aside, (array.data, array.indices, array.indptr))]
        if isinstance(array, np.generic):
            return array.item()
        arrays.append(array)
        return f"{len(arrays)}.npy"

    content = msgspec.to_builtins(value, enc_hook=set_aside, str_keys=True)
    with zipfile.ZipFile(stream, "w") as archive:
        # The standard library's JSON, since a file's name may hold half a surrogate pair.
        archive.writestr(_MEMBER, json.dumps({"kind": _KIND, "version": VERSION, "content": content}))
        for number, array in enumerate(arrays, 1):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def parse(kind: type[Value], stream: IO[bytes], name: str = "") -> Value:
    def fetch(wanted: type, stored: Any) -> Any:
        if wanted is sparse.csr_array:
            matrix = sparse.csr_array(tuple(fetch(np.ndarray, part) for part in stored[1:]), tuple(stored[0]))
            matrix.check_format()
            return matrix
        with archive.open(stored) as member:
            return np.load(member, allow_pickle=False)

    try:
        with zipfile.ZipFile(stream) as archive:
            stored = json.loads(archive.read(_MEMBER))
            if stored["version"] > VERSION:
                raise DocminingError("result_too_new", name=name)
            return msgspec.convert(stored["content"], kind, dec_hook=fetch, str_keys=True)
    except (zipfile.BadZipFile, msgspec.ValidationError, KeyError, TypeError, ValueError, EOFError) as error:
        raise DocminingError("not_a_result", name=name) from error

"""Frozen values in a file, without pickle: a zip of one JSON member, which names a .npy member for each array."""

import json
import zipfile
from contextlib import suppress
from typing import IO, Any, Generic, TypeVar

import msgspec
import numpy as np
from scipy import sparse

from docmining.errors import DocminingError

Value = TypeVar("Value")

VERSION = 2
_KIND, _MEMBER = "docmining result", "result.json"


class _Stored(msgspec.Struct, Generic[Value]):
    kind: str
    version: int
    content: Value


def dump(value: object, stream: IO[bytes]) -> None:
    arrays: list[np.ndarray] = []

    def set_aside(array: Any) -> Any:
        if sparse.issparse(array):
            return [list(array.shape), *map(set_aside, (array.data, array.indices, array.indptr))]
        if isinstance(array, np.generic):
            return array.item()
        arrays.append(array)
        return f"{len(arrays)}.npy"

    stored = _Stored(_KIND, VERSION, value)
    try:
        text = msgspec.json.encode(stored, enc_hook=set_aside)
    except UnicodeEncodeError:  # a path that is not valid Unicode, which only the slower standard library takes
        arrays.clear()
        text = json.dumps(msgspec.to_builtins(stored, enc_hook=set_aside, str_keys=True)).encode()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_MEMBER, text)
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
            text = archive.read(_MEMBER)
            with suppress(msgspec.DecodeError):  # a later version, or such a path
                stored = msgspec.json.decode(text, type=_Stored[kind], dec_hook=fetch)  # type: ignore[valid-type]
                if stored.version <= VERSION:
                    return stored.content
            plain = json.loads(text)
            if plain["version"] > VERSION:
                raise DocminingError("result_too_new", name=name)
            return msgspec.convert(plain["content"], kind, dec_hook=fetch, str_keys=True)
    except (zipfile.BadZipFile, msgspec.ValidationError, KeyError, TypeError, ValueError, EOFError) as error:
        raise DocminingError("not_a_result", name=name) from error

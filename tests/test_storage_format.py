"""The stored form, which does not follow the names in the code."""

import dataclasses
import io
import json
import typing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import docmining
from docmining import storage
from docmining.categories.corrected_examples import Correction
from docmining.categories.model_file import Calibration, Validation
from docmining.reading import Sites
from docmining.result import SavedResult
from docmining.values.comparisons import Trial
from docmining.workspace.adding.row_matching import RowPast
from docmining.workspace.database.jobs import Options


@dataclass(frozen=True)
class Leaf:
    path: str
    cause: "Leaf | None" = None


@dataclass(frozen=True)
class Branch:
    numbers: np.ndarray
    leaves: dict[int, tuple[Leaf, ...]]
    pair: tuple[int, Leaf]


@pytest.fixture(autouse=True)
def renamed_fields(monkeypatch):
    monkeypatch.setitem(storage.FIELDS, "Leaf", "path=file cause")
    monkeypatch.setitem(storage.FIELDS, "Branch", "numbers leaves=twigs pair")


def test_every_field_of_a_stored_class_has_a_stored_name():
    found, waiting = {}, [SavedResult, Calibration, Validation, Correction, Options, Sites, RowPast, Trial, Branch]
    while waiting:
        kind = waiting.pop()
        waiting += typing.get_args(kind)
        if dataclasses.is_dataclass(kind) and kind.__name__ not in found:
            found[kind.__name__] = {field.name for field in dataclasses.fields(kind)}
            waiting += typing.get_type_hints(kind).values()
    assert found == {name: {one.split("=")[0] for one in names.split()} for name, names in storage.FIELDS.items()}


def test_a_renamed_field_keeps_its_stored_name_at_any_depth():
    leaves = [Leaf("a", Leaf("b"))]
    stored = storage.to_json(leaves, list[Leaf])
    assert json.loads(stored) == [{"file": "a", "cause": {"file": "b", "cause": None}}]
    assert storage.from_json(stored, list[Leaf]) == leaves


@pytest.mark.parametrize("path", ["báo cáo.txt", "b\udce1o.txt"])
def test_a_file_keeps_arrays_and_any_path(path):
    leaves, pair = {7: (Leaf(path), Leaf("b"))}, (1, Leaf("c"))
    storage.dump(Branch(np.arange(2), leaves, pair), stream := io.BytesIO())
    loaded = storage.parse(Branch, stream)
    assert (loaded.numbers.tolist(), loaded.leaves, loaded.pair) == ([0, 1], leaves, pair)
    assert b'"twigs"' in stream.getvalue()


def test_a_result_saved_in_version_1_opens_and_takes_new_documents():
    result = docmining.load(Path(__file__).with_name("version-1.dresult"))
    titles = {group.id: group.title for group in result.groups}
    assert [titles[label] for label in result.labels] == ["Vàng"] * 3 + ["Bóng đá"] * 3
    later = result.place(["Đội tuyển ghi bàn và thắng trận chung kết.", "Giá vàng miếng tăng trên thị trường."])
    assert [titles[label] for label in later.labels] == ["Bóng đá", "Vàng"]

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import docmining
from docmining import result_file


@dataclass(frozen=True)
class Saved:
    before: np.ndarray
    path: str
    after: np.ndarray


@pytest.mark.parametrize("path", ["báo cáo.txt", "b\udce1o.txt"])
def test_any_path_is_kept(path):
    result_file.dump(Saved(np.arange(2), path, np.arange(3)), stream := io.BytesIO())
    loaded = result_file.parse(Saved, stream)
    assert (loaded.before.tolist(), loaded.path, loaded.after.tolist()) == ([0, 1], path, [0, 1, 2])


def test_a_result_saved_in_version_1_opens_and_takes_new_documents():
    """Collections hold the same form, so a change to a stored value needs a new version and a way up from this one."""
    result = docmining.load(Path(__file__).with_name("version-1.dresult"))
    titles = {group.id: group.title for group in result.groups}
    assert [titles[label] for label in result.labels] == ["Vàng"] * 3 + ["Bóng đá"] * 3
    later = result.place(["Đội tuyển ghi bàn và thắng trận chung kết.", "Giá vàng miếng tăng trên thị trường."])
    assert [titles[label] for label in later.labels] == ["Bóng đá", "Vàng"]

import io
from dataclasses import dataclass

import numpy as np
import pytest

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

"""What `partition` promises of every method."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from docmining import parallel
from docmining.clustering.classical import dbscan, kmedoids, methods
from docmining.clustering.classical.methods import partition
from docmining.clustering.partitions import cut
from docmining.values.options import LINKAGES, METHODS
from docmining.vectors.arrays import unit_rows

pytestmark = pytest.mark.filterwarnings("error")
VARIANTS = [(method, None) for method in METHODS] + [("agnes", linkage) for linkage in LINKAGES[1:]]


def check_promises(rows, k, method, linkage):
    found = partition(rows, k, method, linkage)
    assert found.labels.shape == rows.shape[:1]
    if method == "dbscan":
        assert set(found.labels) - {-1} == set(range(max(found.labels.max() + 1, 1)))
    else:
        assert set(found.labels) == set(range(k))
    if method in ("agnes", "diana"):
        assert cut(found.merges, k)[found.leaves].tolist() == found.labels.tolist()
    return found


@pytest.mark.parametrize(("method", "linkage"), VARIANTS)
@settings(max_examples=30)
@given(arrays(np.float32, st.tuples(st.integers(1, 14), st.integers(1, 4)), elements=st.integers(-1, 1)), st.data())
def test_exactly_k_groups_from_tied_coinciding_and_zero_rows(method, linkage, rows, data):
    form = data.draw(st.sampled_from([np.array, sparse.csr_array]))
    check_promises(unit_rows(form(rows)), data.draw(st.integers(1, len(rows))), method, linkage)


@pytest.mark.parametrize(("method", "linkage"), VARIANTS)
@pytest.mark.parametrize("k", [3, 70])
def test_exactly_k_groups_from_rows_with_no_structure(method, linkage, k, blobs):
    for rows in blobs(70, 1, spread=0)[0], blobs(70, 1, spread=1e-7)[0], sparse.eye_array(70, 600, dtype="f").tocsr():
        check_promises(rows, k, method, linkage)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(("method", "linkage"), VARIANTS)
def test_clear_groups_are_found(method, linkage, form, blobs, members):
    rows, truth = blobs()
    found = check_promises(form(rows), 4, method, linkage)
    assert members(found.labels) == members(truth)
    assert not found.notes


@pytest.mark.parametrize("method", METHODS)
def test_runs_and_threads_do_not_matter(method, blobs, monkeypatch):
    rows, _ = blobs(300, 6, spread=0.4)
    monkeypatch.setattr("docmining.clustering.distances.BLOCK_CELLS", 10_000)
    found = []
    for cores in 1, 4:
        monkeypatch.setattr(parallel, "cores", lambda cores=cores: cores)
        found.append(partition(rows, 6, method).labels.tolist())
    assert found[0] == found[1]


@pytest.mark.parametrize("method", ["agnes", "diana", "kmedoids", "cure", "dbscan"])
def test_a_quadratic_method_takes_a_sample_and_says_so(method, blobs, members, monkeypatch):
    for module, names in (methods, "AGNES DIANA CURE"), (kmedoids, "PAM CLARA"), (dbscan, "DBSCAN"):
        for name in names.split():
            monkeypatch.setattr(module, f"{name}_ROWS", 100)
    rows, truth = blobs(400)
    found = check_promises(rows, 4, method, None)
    grouped = found.labels >= 0
    assert grouped.mean() > 0.95
    assert members(found.labels[grouped]) == members(truth[grouped])
    assert "sample of 100 documents" in found.notes[0].text()


@pytest.mark.parametrize("method", ["birch", "cure", "em"])
def test_a_method_that_needs_dense_rows_reduces_sparse_ones_and_says_so(method, blobs, members):
    rows, truth = blobs(150, 3, columns=600, spread=0.01)
    found = partition(sparse.csr_array(rows), 3, method)
    assert members(found.labels) == members(truth)
    assert "100 dimensions" in found.notes[0].text()


def test_the_usual_methods_do_not_import_scikit_learn():
    script = """if True:
        import sys, numpy
        from docmining.clustering.classical.methods import partition
        for choice in ("kmeans",), ("agnes", "average"), ("agnes", "ward"):
            partition(numpy.eye(5, dtype="f"), 2, *choice)
        sys.exit("sklearn" in sys.modules)
    """
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

"""Row operations that work alike on dense and sparse matrices."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from docmining.parallel import blocks, thread_map

Matrix = Any  # a numpy array or a scipy CSR array; they share no useful type
_THREADED_CELLS = 200_000  # on fewer, starting threads costs more than they save
_BLOCKS, _LEAST_BLOCK = 24, 256  # enough blocks to keep every core busy, each of enough rows to be worth a call
CENTRING = 0.95  # a little of the mean stays, so that a lone document keeps a direction


def one_blas_thread() -> AbstractContextManager:
    """BLAS rounds differently with each number of threads, so we share out fixed blocks of rows ourselves."""
    return _controller().limit(limits=1, user_api="blas")


_controller = cache(ThreadpoolController)


def dense(rows: Matrix) -> np.ndarray:
    return rows.toarray() if sparse.issparse(rows) else rows


def squared_lengths(rows: Matrix) -> np.ndarray:
    if sparse.issparse(rows):
        squares = sparse.csr_array((rows.data * rows.data, rows.indices, rows.indptr), shape=rows.shape)
        return squares @ np.ones(rows.shape[1], rows.dtype)
    return np.einsum("ij,ij->i", rows, rows)


def is_filled(rows: Matrix) -> np.ndarray:
    return np.diff(rows.indptr) > 0 if sparse.issparse(rows) else rows.any(axis=1)


def unit_rows(rows: Matrix) -> Matrix:
    """Scale each row to length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(squared_lengths(rows))
    lengths[lengths == 0] = 1
    if sparse.issparse(rows):
        data = rows.data / np.repeat(lengths, np.diff(rows.indptr))
        return sparse.csr_array((data, rows.indices, rows.indptr), shape=rows.shape)
    return rows / lengths[:, None]


def centred(vectors: np.ndarray) -> np.ndarray:
    """Take away what all the rows share, which leaves their topics. A row of zeros stays as it is."""
    filled = np.any(vectors, axis=1, keepdims=True)
    return unit_rows(vectors - filled * (CENTRING * vectors.mean(axis=0, dtype=np.float64)).astype(np.float32))


def group_sums(rows: Matrix, labels: np.ndarray, k: int) -> np.ndarray:
    """Return the (k, columns) sums of each group's rows. Rows labelled -1 count nowhere."""
    count = len(labels)
    members = sparse.csc_array(
        ((labels >= 0).astype(rows.dtype), np.maximum(labels, 0), np.arange(count + 1)), (k, count)
    )
    return dense(members.tocsr() @ rows) if sparse.issparse(rows) else members @ rows


def times(rows: Matrix, other: np.ndarray) -> np.ndarray:
    """Return rows @ other, on all cores."""
    if rows.size < _THREADED_CELLS:
        return rows @ other
    product = np.empty((rows.shape[0], other.shape[1]), np.result_type(rows.dtype, other.dtype))
    other = np.ascontiguousarray(other)

    def multiply(block: slice) -> None:
        product[block] = row_block(rows, block) @ other

    thread_map(multiply, blocks(len(product), max(_LEAST_BLOCK, len(product) // _BLOCKS)))
    return product


def row_block(rows: Matrix, block: slice) -> Matrix:
    """Return rows[block] without the copy that scipy makes."""
    if not sparse.issparse(rows):
        return rows[block]
    start, stop, _ = block.indices(rows.shape[0])
    ends = rows.indptr[start : stop + 1]
    view = sparse.csr_array((stop - start, rows.shape[1]), dtype=rows.dtype)
    view.data, view.indices, view.indptr = (
        rows.data[ends[0] : ends[-1]],
        rows.indices[ends[0] : ends[-1]],
        ends - ends[0],
    )
    return view


def nearest(rows: Matrix, centres: np.ndarray) -> np.ndarray:
    """Return the centre with the highest dot product for each row, without holding all the products."""
    found = thread_map(lambda block: (row_block(rows, block) @ centres.T).argmax(axis=1), blocks(rows.shape[0], 4096))
    return np.concatenate(found) if found else np.zeros(0, np.intp)


def sample(count: int, most: int) -> np.ndarray:
    """Return the same sorted random choice of at most `most` row numbers on every run."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))

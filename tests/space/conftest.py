import numpy as np
import pytest
from scipy import sparse

from firth._base._arrays import Strings
from firth.space._rows import Block, Rows
from firth.space._sparse import Sparse


def sparse_of(dense):
    """Return a NumPy matrix as a `Sparse`."""
    rows, columns = np.nonzero(dense)
    return Sparse.stacking([(np.bincount(rows, minlength=len(dense)), columns, dense[rows, columns])], dense.shape[1])


def rows_of(*matrices, labels=None):
    """Return rows r0, r1, … of equal frequency, with a block of contexts c0, c1, … for each NumPy matrix."""
    blocks = []
    for matrix in matrices:
        cells = sparse.csr_array(np.asarray(matrix, float))
        blocks.append(Block.of(cells, Strings.of(f"c{n}" for n in range(cells.shape[1]))))
    names = Strings.of(labels or (f"r{n}" for n in range(len(matrices[0]))))
    return Rows(names, names, np.full(len(names), 20), blocks)


@pytest.fixture(name="sparse_of", scope="session")
def sparse_of_fixture():
    return sparse_of


@pytest.fixture(name="rows_of", scope="session")
def rows_of_fixture():
    return rows_of

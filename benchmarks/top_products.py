"""One side of the exact search, in a process of its own: top_products.py firth|peer STORE OUTPUT.npz.

Prints the search's time alone. Both sides save two arrays of shape (items, 20): `rows` has each item's neighbours,
padded with -1, and `scores` has their cosines.
"""

import os
import sys

import numpy as np
from common import stopwatch

import firth

K = 20


def with_firth(space):
    """Return the neighbours and their cosines, from firth's thesaurus."""
    row_of = {item: row for row, item in enumerate(space.items)}
    neighbours = np.full((len(space), K), -1)
    cosines = np.zeros((len(space), K))
    for entry in space.thesaurus(K):
        cell = (row_of[entry.item], entry.rank - 1)
        neighbours[cell] = row_of[entry.neighbour]
        cosines[cell] = entry.similarity
    return neighbours, cosines


def with_peer(space):
    """Return the seconds of sparse_dot_topn's product alone, and then the neighbours and their cosines."""
    # These are imported here so that they do not count towards firth's memory.
    from scipy.sparse import csr_matrix
    from sklearn.preprocessing import normalize
    from sparse_dot_topn import sp_matmul_topn

    units = normalize(csr_matrix(space.vectors))
    seconds, top = stopwatch(sp_matmul_topn, units, units.T.tocsr(), top_n=K + 1, sort=True, n_threads=os.cpu_count())
    neighbours = np.full((len(space), K), -1)
    cosines = np.zeros((len(space), K))
    for row in range(len(space)):
        cells = np.arange(top.indptr[row], top.indptr[row + 1])
        cells = cells[top.indices[cells] != row][:K]  # An item is not its own neighbour.
        neighbours[row, : len(cells)] = top.indices[cells]
        cosines[row, : len(cells)] = top.data[cells]
    return seconds, (neighbours, cosines)


def main(side, store, output):
    """Search by one side, save what it finds, and print its time."""
    space = firth.Corpus.open(store).space("sparse")
    seconds, (neighbours, cosines) = stopwatch(with_firth, space) if side == "firth" else with_peer(space)
    np.savez(output, rows=neighbours, scores=cosines)
    print(seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])

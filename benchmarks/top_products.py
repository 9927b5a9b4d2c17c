"""One side of the exact search, in a process of its own: top_products.py firth|peer STORE OUTPUT.npz.

Prints the search's time alone. Both give each row's 20 neighbours and their cosines.
"""

import os
import sys

import numpy as np
from common import stopwatch

import firth

K = 20


def ours(space):
    place = {item: row for row, item in enumerate(space.items)}
    rows = np.full((len(space), K), -1)
    scores = np.zeros((len(space), K))
    for entry in space.thesaurus(K):
        at = place[entry.item], entry.rank - 1
        rows[at] = place[entry.neighbour]
        scores[at] = entry.similarity
    return rows, scores


def peer(space):
    from scipy.sparse import csr_matrix
    from sklearn.preprocessing import normalize
    from sparse_dot_topn import sp_matmul_topn

    units = normalize(csr_matrix(space.vectors))
    seconds, top = stopwatch(sp_matmul_topn, units, units.T.tocsr(), top_n=K + 1, sort=True, n_threads=os.cpu_count())
    rows = np.full((len(space), K), -1)
    scores = np.zeros((len(space), K))
    for row in range(len(space)):
        cells = np.arange(*top.indptr[row : row + 2])
        cells = cells[top.indices[cells] != row][:K]
        rows[row, : len(cells)], scores[row, : len(cells)] = top.indices[cells], top.data[cells]
    return seconds, (rows, scores)


space = firth.Corpus.open(sys.argv[2]).space("sparse")
seconds, (rows, scores) = stopwatch(ours, space) if sys.argv[1] == "firth" else peer(space)
np.savez(sys.argv[3], rows=rows, scores=scores)
print(seconds)

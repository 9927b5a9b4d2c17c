"""Steps that smooth weighted counts into short, dense vectors.

Give one to `Counts.fit` or to a `Recipe`, after any weightings. Only `Spelling` may follow it.

>>> import firth, numpy
>>> counts = firth.read_counts(numpy.array([[4, 2, 0, 0], [3, 2, 1, 0], [0, 0, 5, 2]]))
>>> counts.fit(firth.weight.PPMI(), firth.reduce.SVD(2))
<Space: 3 items × 2 dimensions>

To add a reduction to firth, follow the steps at the top of `firth/space/_reduction.py`.
"""

from firth.space._hebbian import HebbianSVD
from firth.space._incremental import IncrementalSVD
from firth.space._kernel_pca import KernelPCA
from firth.space._nmf import NMF
from firth.space._random import RandomIndexing, RandomProjection
from firth.space._scaling import IterativeScaling
from firth.space._spelling import Spelling
from firth.space._svd import SVD
from firth.space._tensors import PARAFAC, Tucker
from firth.space._topics import DCA, LDA, PLSI

__all__ = [
    "DCA",
    "LDA",
    "NMF",
    "PARAFAC",
    "PLSI",
    "SVD",
    "HebbianSVD",
    "IncrementalSVD",
    "IterativeScaling",
    "KernelPCA",
    "RandomIndexing",
    "RandomProjection",
    "Spelling",
    "Tucker",
]

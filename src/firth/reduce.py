"""Steps that smooth weighted counts into short, dense vectors."""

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

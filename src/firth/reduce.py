"""Steps that smooth weighted counts into short, dense vectors."""

from firth.space._spelling import Spelling
from firth.space._svd import SVD

__all__ = ["SVD", "Spelling"]

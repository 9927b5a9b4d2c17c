"""Steps that weight counts."""

from firth.space._weight import PPMI, Balance

__all__ = ["PPMI", "Balance"]

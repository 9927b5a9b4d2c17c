"""Scoring spaces against gold files, and choosing among them."""

from firth.evaluate._score import score
from firth.evaluate._tune import tune

__all__ = ["score", "tune"]

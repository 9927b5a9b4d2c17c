"""Scoring spaces and searches against gold files, choosing among spaces, and comparing the pairs in a table."""

from firth.evaluate._compare import compare_pairs
from firth.evaluate._retrieval import retrieval
from firth.evaluate._score import score
from firth.evaluate._tune import tune

__all__ = ["compare_pairs", "retrieval", "score", "tune"]

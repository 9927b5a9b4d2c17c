"""Scoring spaces and searches against gold files, and choosing among spaces."""

from firth.evaluate._retrieval import retrieval
from firth.evaluate._score import score
from firth.evaluate._tune import tune

__all__ = ["retrieval", "score", "tune"]

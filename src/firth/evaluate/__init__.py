"""Scoring a space against gold files."""

from firth.evaluate._score import score

__all__ = ["score"]

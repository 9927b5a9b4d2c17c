"""Counts, weights, reductions, neighbours and explanations, for rows of any kind.

The public names are `firth.Counts`, `firth.Space`, and the steps in `firth.weight` and `firth.reduce`.
"""

"""Pairs of terms, and the patterns that join them in the text."""

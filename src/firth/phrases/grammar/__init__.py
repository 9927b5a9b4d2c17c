"""Pregroup grammar."""

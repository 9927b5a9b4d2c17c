"""What is counted."""

from firth.contexts._window import Window

__all__ = ["Window"]

"""What is counted."""

from firth.contexts._syntax import Dependencies, Paths, Triples
from firth.contexts._units import Documents, Paragraphs, Sentences
from firth.contexts._window import Window
from firth.contexts._word_patterns import WordPatterns
from firth.contexts.pairs._patterns import Patterns

__all__ = [
    "Dependencies",
    "Documents",
    "Paragraphs",
    "Paths",
    "Patterns",
    "Sentences",
    "Triples",
    "Window",
    "WordPatterns",
]

"""What is counted: the kinds of context that a word, or a pair of words, can have.

Give one or more to `Corpus.count`, or to a `Recipe`. Each makes a block of columns.
"""

# To add a kind of context, follow the steps in `_context.py`, then import it here and list it in `__all__`.
#
# The kinds:
#   _context           the base class, and the events that a kind gives
#   _window, _units, _syntax, _word_patterns     the contexts of words
#   pairs/             the contexts of pairs
#   _term_text         the corpus as a kind sees it: terms, with their breaks, documents, layers and parses
#   _parse, _parse_scheme                        parses as a graph, with one scheme of labels
# Counting:
#   _recipe, _recipe_specs, _recipe_variants     what to count, and how the command line says so
#   _count             from a recipe to its matrix, by way of the next two
#   _count_windows     plain windows, with the compiled loop in _kernels
#   _count_events      every other kind
# From a count back to its lines:
#   _corpus_source     what a space asks of its corpus, answered by way of the next three
#   _window_meetings   finds the places for plain windows
#   _event_meetings    finds them for every other kind
#   _quotations        quotes a place
# For the applications that stand on a word space:
#   _word_vectors      vectors for typed words
#   _space_text        the corpus as rows of the space
#   _segment_search    steps that those and pairs/ share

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

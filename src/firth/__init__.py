"""Fast, repeatable, explainable vector spaces from your own texts."""

from importlib import import_module
from typing import TYPE_CHECKING

from firth._base._errors import FirthError, InputError, MissingExtraError, StoreError, UnknownItemError
from firth._base._version import VERSION

if TYPE_CHECKING:
    from firth import contexts, documents, evaluate, phrases, plot, read, reduce, relations, web, weight, words
    from firth._api._corpus import Corpus
    from firth._api._outside import read_counts, read_vectors
    from firth._runtime._resources import resources
    from firth.contexts._recipe import Recipe
    from firth.search._searcher import Searcher
    from firth.space._counts import Counts
    from firth.space._space import Space
    from firth.text._terms import Terms

__version__ = VERSION
__all__ = [
    "Corpus",
    "Counts",
    "FirthError",
    "InputError",
    "MissingExtraError",
    "Recipe",
    "Searcher",
    "Space",
    "StoreError",
    "Terms",
    "UnknownItemError",
    "contexts",
    "documents",
    "evaluate",
    "phrases",
    "plot",
    "read",
    "read_counts",
    "read_vectors",
    "reduce",
    "relations",
    "resources",
    "web",
    "weight",
    "words",
]

# Imported on first use, so that the command line starts quickly.
_HOMES = {
    "Corpus": "_api._corpus",
    "Counts": "space._counts",
    "Recipe": "contexts._recipe",
    "Searcher": "search._searcher",
    "Space": "space._space",
    "Terms": "text._terms",
    "read_counts": "_api._outside",
    "read_vectors": "_api._outside",
    "resources": "_runtime._resources",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(import_module(f"firth.{_HOMES[name]}"), name)
        if name in __all__:
            return import_module(f"firth.{name}")
        raise AttributeError(f"module 'firth' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

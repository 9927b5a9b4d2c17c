"""Uses of term–document matrices: clustering, classifying, routing, grading, segmenting, answering, deduplicating."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firth.documents._answers import answer
    from firth.documents._classes import classify, train
    from firth.documents._clusters import cluster
    from firth.documents._duplicates import duplicates
    from firth.documents._grades import calibrate, grade
    from firth.documents._routing import route
    from firth.documents._segments import segment
    from firth.documents._transformer import Transformer

__all__ = [
    "Transformer",
    "answer",
    "calibrate",
    "classify",
    "cluster",
    "duplicates",
    "grade",
    "route",
    "segment",
    "train",
]

# Imported on first use, as scikit-learn is slow to load.
_HOMES = {
    "Transformer": "_transformer",
    "answer": "_answers",
    "calibrate": "_grades",
    "classify": "_classes",
    "cluster": "_clusters",
    "duplicates": "_duplicates",
    "grade": "_grades",
    "route": "_routing",
    "segment": "_segments",
    "train": "_classes",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

"""Models that are saved as their labelled examples, and so outlast a change of space."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from firth._api._arguments import commit_of
from firth._api._corpus import Corpus
from firth._api._models import SavedModel, open_model, save_model
from firth._base._arrays import Array, Strings, prefixed, under
from firth._base._errors import InputError
from firth._runtime._blas import repeatably


def save(
    corpus: Corpus, name: str, texts: Sequence[str], labels: Sequence[str], *, kind: str, space: str, **details: Any
) -> None:
    """Save the examples and their labels as a model of this `kind`, with any other `details`."""
    names, classes = np.unique(labels, return_inverse=True)
    arrays = {"classes": classes, **prefixed("examples", Strings.of(t.replace("\0", " ") for t in texts).arrays)}
    save_model(corpus.store, name, SavedModel(kind, space, names.tolist(), arrays, details))


def opened(corpus: Corpus, name: str, kind: str) -> tuple[list[str], list[str], dict[str, Any]]:
    """The examples, their labels, and the details."""
    saved = open_model(commit_of(corpus), name, kind)
    labels = [saved.labels[number] for number in saved.arrays["classes"][:].tolist()]
    return list(Strings(under("examples", saved.arrays))), labels, {"space": saved.space, **saved.details}


def fitted(vectors: Array, labels: Sequence[str], strength: float, *, balanced: bool) -> Any:
    """Logistic regression on the examples that have a vector."""
    from sklearn.linear_model import LogisticRegression

    known = vectors.any(axis=1)
    if lacking := sorted(set(labels) - set(np.array(labels)[known].tolist())):
        raise InputError(f"No example of {lacking[0]!r} has a vector in this space.")
    with repeatably():
        model = LogisticRegression(C=strength, class_weight="balanced" if balanced else None, max_iter=1000)
        return model.fit(vectors[known].astype(np.float64), np.array(labels)[known])

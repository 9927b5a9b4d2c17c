"""Models that are saved as their labelled examples, and so outlast a change of space."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from firth._api._corpus import Corpus
from firth._api._state import check_name
from firth._arrays import Array, Strings, prefixed, under
from firth._blas import repeatably
from firth._errors import InputError
from firth.documents._texts import index_of


def save(corpus: Corpus, name: str, texts: Sequence[str], labels: Sequence[str], **details: Any) -> None:
    """`details` include the `kind` and the `space`."""
    check_name(name)
    names, classes = np.unique(labels, return_inverse=True)
    arrays = {"classes": classes, **prefixed("examples", Strings.of(t.replace("\0", " ") for t in texts).arrays)}
    with corpus._changing() as (state, change):
        state.saving_model(name, arrays, details | {"labels": names.tolist()}, change).commit(change)


def opened(corpus: Corpus, name: str, kind: str) -> tuple[list[str], list[str], dict[str, Any]]:
    """The examples, their labels, and the details."""
    index_of(corpus)
    pack = corpus._state().model(name, kind)
    labels = [pack.details["labels"][number] for number in pack.arrays["classes"][:].tolist()]
    return list(Strings(under("examples", pack.arrays))), labels, dict(pack.details)


def fitted(vectors: Array, labels: Sequence[str], strength: float, *, balanced: bool) -> Any:
    """Logistic regression on the examples that have a vector."""
    from sklearn.linear_model import LogisticRegression

    known = vectors.any(axis=1)
    if lacking := sorted(set(labels) - set(np.array(labels)[known].tolist())):
        raise InputError(f"No example of {lacking[0]!r} has a vector in this space.")
    with repeatably():
        model = LogisticRegression(C=strength, class_weight="balanced" if balanced else None, max_iter=1000)
        return model.fit(vectors[known].astype(np.float64), np.array(labels)[known])

"""Classifiers that are saved as their labelled examples and fitted when used, so they outlast a change of space."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from firth._api._arguments import commit_of
from firth._api._corpus import Corpus
from firth._api._models import SavedModel, open_model, save_model
from firth._base._arrays import Array, Strings, prefixed, under
from firth._base._errors import InputError
from firth._runtime._blas import repeatably


@dataclass(frozen=True)
class TrainingSet:
    """Texts with a label each, the name of the `space` that gives them vectors, and any `details` for JSON."""

    texts: list[str]
    labels: list[str]
    space: str
    details: Mapping[str, Any] = field(default_factory=dict)

    def save(self, corpus: Corpus, name: str, kind: str) -> None:
        """Keep the examples in the store, as a model of this name and kind."""
        label_names, classes = np.unique(self.labels, return_inverse=True)
        texts = Strings.of(text.replace("\0", " ") for text in self.texts)
        arrays = {"classes": classes, **prefixed("examples", texts.arrays)}
        model = SavedModel(kind, self.space, labels=label_names.tolist(), arrays=arrays, details=self.details)
        save_model(corpus.store, name, model)

    @classmethod
    def open(cls, corpus: Corpus, name: str, kind: str) -> "TrainingSet":
        """Return the examples of the named model, which must be of this kind."""
        model = open_model(commit_of(corpus), name, kind)
        assert model.space is not None  # `save` always names one.
        texts = list(Strings(under("examples", model.arrays)))
        labels = [model.labels[number] for number in model.arrays["classes"][:].tolist()]
        return cls(texts, labels, model.space, model.details)


def fit_classifier(vectors: Array, labels: Sequence[str], *, strength: float, balanced: bool = False) -> Any:
    """Return scikit-learn's logistic regression, fitted on the examples whose vectors are not all zeros.

    Every label must have such an example. `strength` is C, the weight of the examples against the penalty on large
    coefficients. If `balanced`, the labels weigh alike, however many examples each has.
    """
    from sklearn.linear_model import LogisticRegression

    has_vector = vectors.any(axis=1)
    usable_labels = np.array(labels)[has_vector]
    lacking = sorted(set(labels) - set(usable_labels.tolist()))
    if lacking:
        raise InputError(f"No example of {lacking[0]!r} has a vector in this space.")
    with repeatably():
        classifier = LogisticRegression(C=strength, class_weight="balanced" if balanced else None, max_iter=1000)
        return classifier.fit(vectors[has_vector].astype(np.float64), usable_labels)


def examples_by_label(vectors: Array, labels: Sequence[str]) -> dict[str, Array]:
    """Return, for each label, the numbers of its examples that have a vector."""
    has_vector = vectors.any(axis=1)
    label_array = np.array(labels)
    return {label: np.flatnonzero((label_array == label) & has_vector) for label in np.unique(label_array).tolist()}

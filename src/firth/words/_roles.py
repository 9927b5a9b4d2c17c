"""The likely role of a verb's argument, from labelled examples."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from firth._api._arguments import word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._api._word_space import WordSpace
from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._table import Table
from firth.contexts._word_vectors import is_filled
from firth.words import _examples
from firth.words._vectors import labelled, vectors_of

KIND = "role labeller"
_STRENGTH = 3

# Each is a verb, an argument and its role.
Examples = Iterable[tuple[str, str, str]]


@dataclass(frozen=True)
class Role:
    """`nearest` are the role's examples with the likest verb and argument."""

    verb: str
    argument: str
    role: str | None
    probability: float | None
    nearest: list[str]
    status: str


def _tuples(given: Iterable[Sequence[str]], size: int, what: str) -> list[Sequence[str]]:
    entries = list(given)
    for entry in entries:
        if not isinstance(entry, tuple | list) or len(entry) != size or not all(isinstance(w, str) for w in entry[:2]):
            raise InputError(f"Give {what}, not {repr(entry)[:80]}.")
    return entries


def _features(word_space: WordSpace, pairs: Sequence[Sequence[str]]) -> Array:
    """Both vectors, or zeros if either is lacking."""
    verbs, arguments = (vectors_of(word_space, [pair[side] for pair in pairs]) for side in (0, 1))
    return np.where((is_filled(verbs) & is_filled(arguments))[:, None], np.hstack([verbs, arguments]), 0)


def _joined(examples: Examples) -> tuple[list[str], list[str]]:
    given = _tuples(examples, 3, "a verb, an argument and its role")
    return labelled((("\t".join(" ".join(word.split()) for word in own[:2]), own[2]) for own in given), "a pair")


def train_roles(corpus: Corpus, name: str, examples: Examples, *, space: str = DEFAULT_SPACE) -> None:
    """Save labelled arguments in the store under `name`, for `roles`."""
    texts, labels = _joined(examples)
    features = _features(word_space_of(corpus, space), [text.split("\t") for text in texts])
    _examples.fitted(features, labels, _STRENGTH, balanced=False)
    _examples.save(corpus, name, texts, labels, kind=KIND, space=space)


def roles(
    corpus: Corpus, examples: Examples | str, pairs: Iterable[tuple[str, str]], *, space: str = DEFAULT_SPACE
) -> Table[Role]:
    """Label each verb and argument by logistic regression on the `examples`, or on a saved model's."""
    texts, labels, details = (
        _examples.opened(corpus, examples, KIND) if isinstance(examples, str) else (*_joined(examples), {})
    )
    word_space, rows = word_space_of(corpus, details.get("space", space)), Table[Role](Role)
    known, asked = (
        _features(word_space, [text.split("\t") for text in texts]),
        _tuples(pairs, 2, "a verb and an argument"),
    )
    model, features = _examples.fitted(known, labels, _STRENGTH, balanced=False), _features(word_space, asked)
    members = [np.flatnonzero((np.array(labels) == name) & known.any(axis=1)) for name in model.classes_]
    for (verb, argument), own, chances in zip(
        asked, features, model.predict_proba(features.astype(float)) if asked else (), strict=True
    ):
        if not own.any():
            faults = (
                f"{word}: {word_space.space.status(word)}" for word in (verb, argument) if word_space.row(word) < 0
            )
            rows.append(Role(verb, argument, None, None, [], "; ".join(faults)))
            continue
        best = int(chances.argmax())
        nearest = members[best][np.argsort(-(known @ own)[members[best]], kind="stable")[:20]]
        shown = list(dict.fromkeys(texts[at].replace("\t", " + ") for at in nearest))[:3]
        rows.append(Role(verb, argument, str(model.classes_[best]), round(float(chances[best]), 6), shown, "ok"))
    return rows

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
from firth.words._arguments import texts_and_labels
from firth.words._examples import TrainingSet, examples_by_label, fit_classifier
from firth.words._vectors import vectors_of, why_lacking

_KIND = "role labeller"
_STRENGTH = 3
# Parts the verb from its argument in a saved example.
_SEPARATOR = "\t"
_NEAREST_SHOWN = 3
# Examples repeat, so those shown are the distinct ones among this many.
_NEAREST_SEARCHED = 20

# Each is a verb, an argument and its role.
RoleExamples = Iterable[tuple[str, str, str]]


@dataclass(frozen=True)
class Role:
    """An argument with its likeliest role. `nearest` are the role's examples with the likest verb and argument."""

    verb: str
    argument: str
    role: str | None
    probability: float | None
    nearest: list[str]
    status: str


def train_roles(corpus: Corpus, name: str, examples: RoleExamples, *, space: str = DEFAULT_SPACE) -> None:
    """Save `examples`, each a verb, an argument and its role, in the store under `name`, for `roles`."""
    training = _training_set(examples, space)
    # Fitting refuses examples that cannot teach, before they are saved.
    fit_classifier(_example_features(word_space_of(corpus, space), training), training.labels, strength=_STRENGTH)
    training.save(corpus, name, _KIND)


def roles(
    corpus: Corpus, examples: RoleExamples | str, pairs: Iterable[tuple[str, str]], *, space: str = DEFAULT_SPACE
) -> Table[Role]:
    """Give the role of each argument, by logistic regression on its vector and its verb's.

    - `examples`: each a verb, an argument and its role. Or the name that `train_roles` saved them under, which brings
      its own `space`.
    - `pairs`: each a verb and an argument.

    Each row has the `verb`, the `argument`, its `role`, that role's `probability`, and the role's `nearest` examples.
    If either word has no vector, `status` says why. For the likely frames of a verb alone, use `place`.

    >>> import firth
    >>> texts = ["Ann eats the soup", "Bob eats the stew", "Ann cooks the stew", "Bob cooks the soup"]
    >>> corpus = firth.Corpus.build("tiny.firth", texts=texts * 5)
    >>> examples = [("eats", "Ann", "agent"), ("eats", "soup", "patient")]
    >>> [row.role for row in firth.words.roles(corpus, examples, [("cooks", "Bob"), ("cooks", "stew")])]
    ['agent', 'patient']
    """
    training = (
        TrainingSet.open(corpus, examples, _KIND) if isinstance(examples, str) else _training_set(examples, space)
    )
    word_space = word_space_of(corpus, training.space)
    questions = _checked_tuples(pairs, 2, "a verb and an argument")
    example_features = _example_features(word_space, training)
    classifier = fit_classifier(example_features, training.labels, strength=_STRENGTH)
    examples_of = examples_by_label(example_features, training.labels)
    rows = Table[Role](Role)
    if not questions:
        return rows

    features = _features(word_space, questions)
    probabilities = classifier.predict_proba(features.astype(float))
    for (verb, argument), vector, chances in zip(questions, features, probabilities, strict=True):
        if not vector.any():
            lacking = [word for word in (verb, argument) if word_space.row(word) < 0]
            rows.append(Role(verb, argument, None, None, [], why_lacking(word_space.space, lacking)))
            continue
        best = int(chances.argmax())
        role = str(classifier.classes_[best])
        members = examples_of[role]
        by_likeness = members[np.argsort(-(example_features @ vector)[members], kind="stable")]
        likest = (training.texts[example].replace(_SEPARATOR, " + ") for example in by_likeness[:_NEAREST_SEARCHED])
        nearest = list(dict.fromkeys(likest))[:_NEAREST_SHOWN]
        rows.append(Role(verb, argument, role, round(float(chances[best]), 6), nearest, "ok"))
    return rows


def _checked_tuples(entries: Iterable[Sequence[str]], size: int, what: str) -> list[Sequence[str]]:
    """Return the entries, if each has this size and starts with two strings. An error asks for `what`."""
    entries = list(entries)
    for entry in entries:
        has_size = isinstance(entry, tuple | list) and len(entry) == size
        if not has_size or not all(isinstance(word, str) for word in entry[:2]):
            raise InputError(f"Give {what}, not {repr(entry)[:80]}.")
    return entries


def _training_set(examples: RoleExamples, space: str) -> TrainingSet:
    labelled = []
    for verb, argument, role in _checked_tuples(examples, 3, "a verb, an argument and its role"):
        text = _SEPARATOR.join(" ".join(word.split()) for word in (verb, argument))
        labelled.append((text, role))
    texts, labels = texts_and_labels(labelled, "a pair")
    return TrainingSet(texts, labels, space)


def _example_features(word_space: WordSpace, training: TrainingSet) -> Array:
    return _features(word_space, [text.split(_SEPARATOR) for text in training.texts])


def _features(word_space: WordSpace, pairs: Sequence[Sequence[str]]) -> Array:
    """Return a row for each pair: the verb's vector and then the argument's, or zeros if either is lacking."""
    verbs = vectors_of(word_space, [verb for verb, _ in pairs])
    arguments = vectors_of(word_space, [argument for _, argument in pairs])
    has_both = is_filled(verbs) & is_filled(arguments)
    return np.where(has_both[:, None], np.hstack([verbs, arguments]), 0)

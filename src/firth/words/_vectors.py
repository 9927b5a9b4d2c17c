"""A store's word space, as unit vectors."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from firth._api._arguments import is_blank
from firth._api._word_space import WordSpace
from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, plural
from firth._base._settings import checked_words

# Words or texts by their label, or pairs of one and its label.
Examples = Mapping[str, str | Iterable[str]] | Iterable[tuple[str, str]]


def listed(words: str | Iterable[str], what: str = "The words") -> list[str]:
    given = [words] if isinstance(words, str) else list(words) if isinstance(words, Iterable) else words
    return [" ".join(word.split()) for word in checked_words(what, given) or ()]


def is_a_word(label: str) -> bool:
    """Neither a number nor an initial."""
    return any(map(str.isalpha, label)) and (len(label) > 1 or label.upper() == label.lower())


def commonest(word_space: WordSpace, count: int) -> list[str]:
    """Of the content words."""
    labels, found = word_space.space.model.rows.labels, list[str]()
    for row in np.argsort(-word_space.text.shares, kind="stable").tolist():
        word = labels[row]
        found += [word] * bool(
            word[:1].isalpha() and word_space.is_content(word) and word_space.space.model.lengths[row]
        )
        if len(found) == count:
            break
    return found


def vectors_of(word_space: WordSpace, words: list[str]) -> Array:
    """Zeros for a word that the space lacks."""
    return word_space.words.units(word_space.words.rows(words))


def labelled(examples: Examples, what: str, fewest_labels: int = 2) -> tuple[list[str], list[str]]:
    if isinstance(examples, Mapping):
        if len(singles := [own for own in examples.values() if isinstance(own, str)]) > len(set(singles)):
            raise InputError("A mapping goes from each label to its examples. For the reverse, give its .items().")
        examples = [
            (text, label) for label, own in examples.items() for text in listed(own, f"The examples of {label}")
        ]
    given = [examples] if isinstance(examples, str) else list(examples)
    for example in given:
        is_pair = isinstance(example, tuple | list) and len(example) == 2 and isinstance(example[0], str)
        if not is_pair or is_blank(example[1]) or not str(example[1]).strip():
            raise InputError(f"An example is {what} and its label, not {repr(example)[:80]}.")
    texts, labels = [example[0] for example in given], [str(example[1]).strip() for example in given]
    if len(set(labels)) < fewest_labels:
        raise InputError(f"The examples must have at least {plural(fewest_labels, 'label')}.")
    if len(set(labels)) > len({label.casefold() for label in labels}):
        note("Some labels differ only in case. They are kept apart.")
    return texts, labels


def split_list(typed: str) -> list[str]:
    """Words that were typed with commas between them."""
    return [word.strip() for word in re.split("[,，、،]", typed) if word.strip()]

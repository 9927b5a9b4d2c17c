"""Checking the words and the labelled examples that the functions of this package are given."""

from collections.abc import Iterable, Mapping

from firth._api._arguments import is_blank
from firth._base._errors import InputError
from firth._base._report import note, plural
from firth._base._settings import checked_words

# A mapping from each label to its words or texts; or pairs of a word or text and its label.
Examples = Mapping[str, str | Iterable[str]] | Iterable[tuple[str, str]]


def words_of(words: str | Iterable[str], what: str = "The words") -> list[str]:
    """Return one word or several as a list, with their spacing tidied. An error calls them `what`."""
    if isinstance(words, str):
        words = [words]
    elif isinstance(words, Iterable):
        words = list(words)
    return [" ".join(word.split()) for word in checked_words(what, words) or ()]


def texts_and_labels(examples: Examples, what: str, *, fewest_labels: int = 2) -> tuple[list[str], list[str]]:
    """Return the examples' texts and their labels, as two lists of one length. An error calls a text `what`."""
    if isinstance(examples, Mapping):
        examples = _as_pairs(examples)
    pairs = [examples] if isinstance(examples, str) else list(examples)
    for pair in pairs:
        is_pair = isinstance(pair, tuple | list) and len(pair) == 2 and isinstance(pair[0], str)
        if not is_pair or is_blank(pair[1]) or not str(pair[1]).strip():
            raise InputError(f"An example is {what} and its label, not {repr(pair)[:80]}.")
    texts = [pair[0] for pair in pairs]
    labels = [str(pair[1]).strip() for pair in pairs]
    if len(set(labels)) < fewest_labels:
        raise InputError(f"The examples must have at least {plural(fewest_labels, 'label')}.")
    if len(set(labels)) > len({label.casefold() for label in labels}):
        note("Some labels differ only in case. They are kept apart.")
    return texts, labels


def _as_pairs(examples: Mapping[str, str | Iterable[str]]) -> list[tuple[str, str]]:
    # A string that is the value of several keys is surely a label, so the mapping is the wrong way round.
    strings = [value for value in examples.values() if isinstance(value, str)]
    if len(strings) > len(set(strings)):
        raise InputError("A mapping goes from each label to its examples. For the reverse, give its .items().")
    return [(text, label) for label, texts in examples.items() for text in words_of(texts, f"The examples of {label}")]

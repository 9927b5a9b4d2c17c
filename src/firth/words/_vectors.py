"""A store's word space, as unit vectors."""

from collections.abc import Iterable

import numpy as np

from firth._api._corpus import Corpus
from firth._arrays import Array
from firth._errors import InputError
from firth._settings import checked_words
from firth.documents._texts import index_of, is_blank
from firth.phrases._evidence import Evidence
from firth.phrases._phrases import Phrases


def evidence_of(corpus: Corpus, space: str) -> Evidence:
    index_of(corpus)
    return Phrases(corpus, space=space)._evidence()


def listed(words: str | Iterable[str], what: str = "The words") -> list[str]:
    given = [words] if isinstance(words, str) else list(words) if isinstance(words, Iterable) else words
    return [" ".join(word.split()) for word in checked_words(what, given) or ()]


def commonest(evidence: Evidence, count: int) -> list[str]:
    """Of the content words."""
    labels, found = evidence.space._model.rows.labels, list[str]()
    for row in np.argsort(-evidence.text.shares, kind="stable").tolist():
        word = labels[row]
        found += [word] * bool(word[:1].isalpha() and evidence.is_content(word) and evidence.space._model.lengths[row])
        if len(found) == count:
            break
    return found


def vectors_of(evidence: Evidence, words: list[str]) -> Array:
    """Zeros for a word that the space lacks."""
    return evidence.words.units(evidence.words.rows(words))


def labelled(examples: Iterable[tuple[str, str]], what: str) -> tuple[list[str], list[str]]:
    given = list(examples)
    for example in given:
        is_pair = isinstance(example, tuple | list) and len(example) == 2 and isinstance(example[0], str)
        if not is_pair or is_blank(example[1]) or not str(example[1]).strip():
            raise InputError(f"An example is {what} and its label, not {repr(example)[:80]}.")
    if len({str(label).strip() for _, label in given}) < 2:
        raise InputError("The examples must have at least two labels.")
    return [text for text, _ in given], [str(label).strip() for _, label in given]

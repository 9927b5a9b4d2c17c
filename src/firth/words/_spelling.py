"""Choosing among words that are easily confused, by what the corpus has around each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import regex

from firth._api._arguments import index_of, strings_of
from firth._api._corpus import Corpus
from firth._base._arrays import Array, top_labels
from firth._base._errors import InputError
from firth._base._report import stage
from firth._base._table import Table
from firth._runtime._blas import repeatably
from firth.corpus._index import Index
from firth.words._uses import Use, stored_uses, typed_uses
from firth.words._vectors import listed, split_list

_MOST_USES, _WIDTH = 15_000, 60
_COLUMNS = 1 << 18
_TOKEN = regex.compile(r"\p{Han}|[\w--\p{Han}]+(?:'\w+)?|\S", regex.VERSION1)


@dataclass(frozen=True)
class Checked:
    """`text` counts from 1, and `start` from 0, in characters. In `evidence`, `_` is the word's place."""

    text: int
    start: int
    found: str
    suggestion: str
    probability: float
    is_change: bool
    evidence: list[str]
    line: str


def _clues(use: Use) -> list[str]:
    """The words next to it, alone and together; their endings; and any words nearby."""
    left, right = (_TOKEN.findall(side.lower().replace("’", "'")) for side in (use.left, use.right))
    (b, a), (c, d) = ["^", "^", *left][-2:], [*right, "$", "$"][:2]
    near = [f"… {word} …" for word in dict.fromkeys(left[-6:-1] + right[1:6]) if word.isalpha()]
    endings = [clue for size in (1, 2, 3) for clue in (f"-{a[-size:]} _", f"_ -{c[-size:]}")]
    pairs = [f"{b} {a} _", f"{a} _ {c}", f"_ {c} {d}", f"{b} * _", f"_ * {d}"]
    return [f"{a} _", f"_ {c}", *pairs, *endings, *near]


def _matrix(clues: Iterable[list[str]]) -> Any:
    from sklearn.feature_extraction import FeatureHasher

    return FeatureHasher(_COLUMNS, input_type="string", alternate_sign=False).transform(clues)


def _learn(index: Index, words: Sequence[str]) -> dict[str, Array]:
    """Common words are sampled, so each one's odds are raised by as much as it was thinned."""
    from sklearn.linear_model import LogisticRegression

    with stage("Learning"), repeatably():
        found = [stored_uses(index, word, _MOST_USES, _WIDTH) for word in words]
        if lacking := [word for word, (uses, _) in zip(words, found, strict=True) if not uses]:
            raise InputError(f"The store never has {lacking[0]!r}, so there is nothing to learn it from.")
        matrix, sizes = _matrix(_clues(use) for uses, _ in found for use in uses), [len(uses) for uses, _ in found]
        columns = np.unique(matrix.indices)
        model = LogisticRegression(max_iter=1000).fit(matrix[:, columns], np.repeat(np.arange(len(words)), sizes))
    signs = np.array([-0.5, 0.5] if len(words) == 2 else [1])
    weights = np.zeros((_COLUMNS, len(words)), np.float32)
    weights[columns] = model.coef_.T * signs
    return {"weights": weights, "biases": model.intercept_ * signs + np.log([n for _, n in found]) - np.log(sizes)}


def spell(corpus: Corpus, words: Iterable[str], texts: str | Iterable[str]) -> Table[Checked]:
    """For each use of one of the `words` in the texts, the one that suits its context best.

    What was typed has no say. The model is learned on first use, and kept as a cache.
    """
    from scipy.special import softmax

    index, rows = index_of(corpus), Table[Checked](Checked)
    choices = sorted({word.lower().replace("’", "'") for own in listed(words) for word in split_list(own)})
    if not 2 <= len(choices) <= 20:
        raise InputError("Give from 2 to 20 words that are confused, such as their, there and they're.")
    model = index.cached(("confusion", tuple(choices)), partial(_learn, index, choices))
    for number, text in enumerate(strings_of(texts), 1):
        for start, use in typed_uses(text, choices, _WIDTH):
            shares = _matrix([clue] for clue in _clues(use)) @ model["weights"]
            best, second = np.argsort(-(chances := softmax(shares.sum(axis=0) + model["biases"])), kind="stable")[:2]
            gains = shares[:, best] - shares[:, second]
            evidence = list(dict.fromkeys(top_labels(gains, _clues(use), len(gains))))[:3]
            word = choices[best].upper() if use.word[1:].isupper() else choices[best]
            word = word[0].upper() + word[1:] if use.word[0].isupper() else word
            is_change = " ".join(use.word.lower().replace("’", "'").split()) != choices[best]
            chance = round(float(chances[best]), 6)
            rows.append(
                Checked(
                    number, start, use.word, word if is_change else use.word, chance, is_change, evidence, use.line(30)
                )
            )
    return rows

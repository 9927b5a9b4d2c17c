"""Choosing among words that are easily confused, by what the corpus has around each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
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
from firth.text._typed_lists import split_list
from firth.words._arguments import words_of
from firth.words._uses import Use, stored_uses, typed_uses

_MOST_CHOICES = 20
_MOST_USES = 15_000
# The characters on each side of a use that are read, and that are shown.
_CONTEXT_WIDTH = 60
_SHOWN_WIDTH = 30
# Tokens up to this far from a use are clues.
_REACH = 6
_HASHED_COLUMNS = 1 << 18
_EVIDENCE_SHOWN = 3
_TOKEN = regex.compile(r"\p{Han}|[\w--\p{Han}]+(?:'\w+)?|\S", regex.VERSION1)


@dataclass(frozen=True)
class Checked:
    """A use of a confused word, with the one that suits its context best."""

    text: int
    start: int
    found: str
    suggestion: str
    probability: float
    is_change: bool
    evidence: list[str]
    line: str


def spell(corpus: Corpus, words: Iterable[str], texts: str | Iterable[str]) -> Table[Checked]:
    """For each use in the `texts` of one of some confused `words`, pick the one that suits its context best.

    Give from 2 to 20 words, as a list or with commas between them. Which was typed has no say. The model is logistic
    regression on the store's uses of the words; it is learned on first use, and kept as a cache.

    Each row has the number of the `text`, from 1; the use's `start` in it, in characters from 0; the word that was
    `found`; the `suggestion`, its `probability` and whether it `is_change`; the `evidence`; and the `line`. In the
    evidence, `_` is the word's place, `*` any word, `-ed` an ending, and `… x …` a word nearby.

    >>> import firth
    >>> corpus = firth.Corpus.build("tiny.firth", texts=["They sold their car.", "Now there is a bus."] * 5)
    >>> rows = firth.words.spell(corpus, ["their", "there"], "We sold there boat.")
    >>> [(row.start, row.found, row.suggestion) for row in rows]
    [(8, 'there', 'their')]
    """
    index = index_of(corpus)
    choices = sorted({_plain(word) for typed in words_of(words) for word in split_list(typed)})
    if not 2 <= len(choices) <= _MOST_CHOICES:
        raise InputError(f"Give from 2 to {_MOST_CHOICES} words that are confused, such as their, there and they're.")
    model = index.cached(("confusion", tuple(choices)), lambda: _learn(index, choices))
    rows = Table[Checked](Checked)
    for number, text in enumerate(strings_of(texts), 1):
        for start, use in typed_uses(text, choices, width=_CONTEXT_WIDTH):
            rows.append(_checked(model, choices, use, text_number=number, start=start))
    return rows


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")


def _clues(use: Use) -> list[str]:
    """Return the features of a use: the words next to it, alone and together; their endings; and any words nearby."""
    left = _TOKEN.findall(_plain(use.left))
    right = _TOKEN.findall(_plain(use.right))
    two_before, before = ["^", "^", *left][-2:]
    after, two_after = [*right, "$", "$"][:2]
    singles = [f"{before} _", f"_ {after}"]
    pairs = [f"{two_before} {before} _", f"{before} _ {after}", f"_ {after} {two_after}"]
    skips = [f"{two_before} * _", f"_ * {two_after}"]
    endings = [clue for size in (1, 2, 3) for clue in (f"-{before[-size:]} _", f"_ -{after[-size:]}")]
    nearby = [f"… {word} …" for word in dict.fromkeys(left[-_REACH:-1] + right[1:_REACH]) if word.isalpha()]
    return [*singles, *pairs, *skips, *endings, *nearby]


def _hashed(clue_lists: Iterable[list[str]]) -> Any:
    """Return a sparse matrix of counts, with a row for each list of clues."""
    from sklearn.feature_extraction import FeatureHasher

    return FeatureHasher(_HASHED_COLUMNS, input_type="string", alternate_sign=False).transform(clue_lists)


def _learn(index: Index, words: Sequence[str]) -> dict[str, Array]:
    """Return a model that tells the words apart: its `weights`, as hashed clues × words, and the words' `biases`."""
    from sklearn.linear_model import LogisticRegression

    uses = []
    sample_sizes = []
    frequencies = []
    with stage("Learning"), repeatably():
        for word in words:
            sample, frequency = stored_uses(index, word, most=_MOST_USES, width=_CONTEXT_WIDTH)
            if not sample:
                raise InputError(f"The store never has {word!r}, so there is nothing to learn it from.")
            uses += sample
            sample_sizes.append(len(sample))
            frequencies.append(frequency)
        features = _hashed(map(_clues, uses))
        columns = np.unique(features.indices)
        answers = np.repeat(np.arange(len(words)), sample_sizes)
        classifier = LogisticRegression(max_iter=1000).fit(features[:, columns], answers)
    # For two words, scikit-learn keeps only the log odds of the second. They are split between the two.
    factors = np.array([-0.5, 0.5] if len(words) == 2 else [1])
    weights = np.zeros((_HASHED_COLUMNS, len(words)), np.float32)
    weights[columns] = classifier.coef_.T * factors
    # Common words are sampled, so each one's odds are raised by as much as it was thinned.
    biases = classifier.intercept_ * factors + np.log(frequencies) - np.log(sample_sizes)
    return {"weights": weights, "biases": biases}


def _checked(model: Mapping[str, Array], choices: list[str], use: Use, *, text_number: int, start: int) -> Checked:
    from scipy.special import softmax

    clues = _clues(use)
    votes = _hashed([clue] for clue in clues) @ model["weights"]  # Clues × choices.
    probabilities = softmax(votes.sum(axis=0) + model["biases"])
    best, runner_up = np.argsort(-probabilities, kind="stable")[:2]
    favouring = top_labels(votes[:, best] - votes[:, runner_up], clues, len(clues))
    is_change = " ".join(_plain(use.word).split()) != choices[best]
    return Checked(
        text=text_number,
        start=start,
        found=use.word,
        suggestion=_cased_like(choices[best], use.word) if is_change else use.word,
        probability=round(float(probabilities[best]), 6),
        is_change=is_change,
        evidence=list(dict.fromkeys(favouring))[:_EVIDENCE_SHOWN],
        line=use.line(_SHOWN_WIDTH),
    )


def _cased_like(word: str, typed: str) -> str:
    """Return the word in capitals, or with a first capital, if what was `typed` is so."""
    if typed[1:].isupper():
        return word.upper()
    if typed[0].isupper():
        return word[0].upper() + word[1:]
    return word

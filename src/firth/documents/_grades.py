"""Scoring short answers against reference answers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from firth._api._arguments import commit_of, index_of, is_blank, strings_of, word_space_of
from firth._api._commit import DEFAULT_SPACE, check_name
from firth._api._corpus import Corpus
from firth._api._models import SavedModel, open_model, save_model
from firth._base._arrays import Array, unit
from firth._base._errors import InputError
from firth._base._report import note
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._blas import repeatably
from firth.documents._texts import Texts

KIND = "grader"
FEWEST_GRADED = 10
# A word that the question gives away counts for this much of one that it does not.
_GIVEN_AWAY = 0.1
# Words are no match below this cosine, and a whole one only if they share a stem.
_UNRELATED = 0.2
_COVERED = 0.4


@dataclass(frozen=True)
class Graded:
    """`predicted` is the `similarity` on the graders' scale. The reference's words are `covered` or `missing`."""

    similarity: float | None
    predicted: float | None
    covered: list[str]
    missing: list[str]
    status: str


@dataclass(frozen=True)
class Calibration:
    """The figures are for answers that were left out of the fit, a fifth of the references at a time."""

    answers: int
    pearson: float | None
    error: float
    lowest: float
    highest: float


@dataclass(frozen=True)
class _Match:
    """The features are the share of the reference that is covered, loosely and exactly; the share of the answer that
    is to the point; the cosine between the two; and the log of the answer's length.
    """

    features: Array
    covered: list[str]
    missing: list[str]

    @property
    def similarity(self) -> float:
        return round(float(self.features[0] + self.features[3]) / 2, 6)


def _matches(corpus: Corpus, space: str | None, columns: Sequence[str | Iterable[str] | None]) -> list[_Match | None]:
    """`columns` are the answers, the references and the questions. One string serves for every answer."""
    index, answers = index_of(corpus), strings_of(columns[0] or [])
    others = [[own or ""] * len(answers) if isinstance(own, str | None) else strings_of(own) for own in columns[1:]]
    if any(len(own) != len(answers) for own in others):
        raise InputError("Give one reference for all the answers, or one for each; and the same for questions.")
    texts = Texts.typed(index, [*answers, *others[0], *others[1]])
    vectors = np.zeros((len(texts.terms), 1), np.float32)
    if space:
        word_space = word_space_of(corpus, space)
        if not word_space.is_reduced:
            raise InputError(f"Grading needs a space of words with a reduction, and {space} is not one.")
        words = word_space.words
        vectors = words.units(words.rows(texts.labels))
        vectors[[any(map(str.isdigit, label)) for label in texts.labels]] = 0  # 1067 is not nearly 1066.

    def terms(text: int, *, all_words: bool = False) -> Array:
        own = np.array(list(dict.fromkeys(texts.tokens[texts.offsets[text] : texts.offsets[text + 1]].tolist())), int)
        return own if all_words or texts.is_function_word[own].all() else own[~texts.is_function_word[own]]

    def match(at: int) -> _Match | None:
        if (key := others[0][at].strip()) and not any(map(str.isalpha, key)):
            return _literal(answers[at], key)
        if not len(wanted := terms(len(answers) + at)):
            return None
        said, asked = terms(at, all_words=bool(texts.is_function_word[wanted].all())), terms(2 * len(answers) + at)
        own, worth = (np.where(np.isin(side, asked), _GIVEN_AWAY, 1) for side in (said, wanted))
        is_same = wanted[:, None] == said
        nearness = np.maximum(is_same, ((vectors[wanted] @ vectors[said].T - _UNRELATED) / (1 - _UNRELATED)).clip(0, 1))
        best = nearness.max(axis=1, initial=0)
        sums = unit(np.array([worth @ vectors[wanted], own @ vectors[said]]))
        exact = worth @ is_same @ own / (np.linalg.norm(worth) * np.linalg.norm(own) or 1)
        features = [
            np.average(best, weights=worth),
            np.average(is_same.any(axis=1), weights=worth),
            own @ nearness.max(axis=0) / (own.sum() or 1),
            max(0, sums[0] @ sums[1]) if sums.any(axis=1).all() else exact,
            np.log1p(len(said)),
        ]
        covered = [
            texts.labels[term] + f" ≈ {texts.labels[said[row.argmax()]]}" * bool(row.max() < 1)
            for term, row in zip(wanted[best >= _COVERED], nearness[best >= _COVERED], strict=True)
        ]
        return _Match(np.array(features), covered, [texts.labels[term] for term in wanted[best < _COVERED]])

    with repeatably():
        return list(map(match, range(len(answers))))


def _literal(answer: str, key: str) -> _Match:
    """A reference of numbers or symbols must stand in the answer as it is, signs and all."""
    said, wanted = (re.sub(r"(?<=\d),(?=\d)", ".", text).replace("−", "-") for text in (answer, key))
    is_right = bool(re.search(rf"(?<![\w+.-]){re.escape(wanted)}(?![\w+]|\.\d)", said))
    features = np.array([*[float(is_right)] * 4, np.log1p(len(answer.split()))])
    return _Match(features, [key] * is_right, [key] * (not is_right))


def _chosen(corpus: Corpus, space: str | None) -> str | None:
    index_of(corpus)
    if space is None and DEFAULT_SPACE not in corpus.store.commit().spaces:
        note("The store has no word space, so only words with the same stem match.")
        return None
    return space or DEFAULT_SPACE


def _expanded(features: Array) -> Array:
    """Graders give most of the marks for the first signs of understanding."""
    return np.hstack([features, np.sqrt(features)])


def grade(
    corpus: Corpus,
    answers: str | Iterable[str],
    references: str | Iterable[str],
    questions: str | Iterable[str] | None = None,
    *,
    model: str | None = None,
    space: str | None = None,
) -> Table[Graded]:
    """How much of its reference each answer says, from 0 to 1. With a `model` from `calibrate`, also its score.

    A word is matched by its stem, or in part by a neighbour in the `space`. Words of the question count little.
    """
    saved, rows = open_model(commit_of(corpus), model, KIND) if model else None, Table[Graded](Graded)
    if saved and space not in (None, saved.space):
        raise InputError(f"The model {model} was calibrated with another space than {space}.")
    if saved and saved.details["asked"] != (questions is not None):
        note(f"The model {model} was calibrated {'with' if saved.details['asked'] else 'without'} the questions.")
    chosen = saved.space if saved else _chosen(corpus, space)
    for own in _matches(corpus, chosen, (strings_of(answers), references, questions)):
        score = None
        if own and saved:
            low, high = saved.details["scale"]
            raw = _expanded(own.features) @ saved.arrays["weights"][:] + saved.details["bias"]
            score = round(float(np.clip(raw, low, high)), 6) if own.features[-1] else low
        rows.append(
            Graded(own.similarity, score, own.covered, own.missing, "ok")
            if own
            else Graded(None, None, [], [], "no reference")
        )
    return rows


def calibrate(
    corpus: Corpus,
    name: str,
    answers: Iterable[str],
    references: str | Iterable[str],
    scores: Iterable[float],
    questions: str | Iterable[str] | None = None,
    *,
    space: str | None = None,
) -> Table[Calibration]:
    """Fit graded answers by ridge regression, and save the model in the store under `name`, for `grade`."""
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import GroupKFold, cross_val_predict

    check_name(name)
    given, chosen = references if isinstance(references, str) else strings_of(references), _chosen(corpus, space)
    matches = _matches(corpus, chosen, (strings_of(answers), given, questions))
    marks = np.array([np.nan if is_blank(score) else checked_number("A score", score, -1e9, 1e9) for score in scores])
    kept = np.flatnonzero([bool(own) and not np.isnan(mark) for own, mark in zip(matches, marks, strict=False)])
    if len(marks) != len(matches) or len(kept) < FEWEST_GRADED or not marks[kept].std():
        raise InputError(f"At least {FEWEST_GRADED} answers need a reference and a score, and not all the same score.")
    features, marks = _expanded(np.array([own.features for at in kept if (own := matches[at])])), marks[kept]
    if len(levels := np.unique(marks)) > 2 and np.diff(levels).max() > 0.8 * np.ptp(levels):
        note(f"The scores run from {levels[0]:g} to {levels[-1]:g} with a wide gap. Is one mistyped?")
    groups = kept if isinstance(given, str) or len({given[at] for at in kept}) < 5 else [given[at] for at in kept]
    with repeatably():
        scale, fitted = [float(marks.min()), float(marks.max())], Ridge().fit(features, marks)
        predicted = cross_val_predict(Ridge(), features, marks, groups=groups, cv=GroupKFold(5)).clip(*scale)
    details = {"scale": scale, "asked": questions is not None, "bias": float(fitted.intercept_)}
    save_model(corpus.store, name, SavedModel(KIND, chosen, [], {"weights": fitted.coef_}, details))
    pearson = float(np.corrcoef(predicted, marks)[0, 1]) if predicted.std() and marks.std() else None
    return Table(
        Calibration, [Calibration(len(marks), pearson, float(np.sqrt(np.mean((predicted - marks) ** 2))), *scale)]
    )

"""Scoring short answers against reference answers, and learning the scale that people mark them on."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from firth._api._arguments import commit_of, is_blank, strings_of
from firth._api._commit import DEFAULT_SPACE, Commit, check_name
from firth._api._corpus import Corpus
from firth._api._models import SavedModel, open_model, save_model
from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._blas import repeatably
from firth.documents._coverage import AnswerMeasures, compare_answers

FEWEST_GRADED = 10
_KIND = "grader"
_FOLDS = 5
# A gap between two scores that is this share of their whole range suggests a slip, such as 45 for 4.5.
_SUSPICIOUS_GAP = 0.8


@dataclass(frozen=True)
class Graded:
    """How well an answer meets its reference: a row of `grade`."""

    similarity: float | None
    predicted: float | None
    covered: list[str]
    missing: list[str]
    status: str


@dataclass(frozen=True)
class Calibration:
    """How well a grader predicts scores that it did not see: the row of `calibrate`."""

    answers: int
    pearson: float | None
    error: float
    lowest: float
    highest: float


@dataclass(frozen=True)
class _Grader:
    """A linear model from an answer's measures to a score between `lowest` and `highest`.

    It was calibrated with the word `space` of this name, if any.
    """

    weights: Array
    bias: float
    lowest: float
    highest: float
    space: str | None
    saw_questions: bool

    def score(self, measures: AnswerMeasures) -> float:
        """Return the predicted score, which for an empty answer is the lowest."""
        if not measures.log_length:
            return self.lowest
        score = _with_roots(np.array(measures)) @ self.weights + self.bias
        return round(float(np.clip(score, self.lowest, self.highest)), 6)

    def packed(self) -> SavedModel:
        """Return the grader as the store keeps it."""
        details = {"scale": [self.lowest, self.highest], "asked": self.saw_questions, "bias": self.bias}
        return SavedModel(kind=_KIND, space=self.space, labels=[], arrays={"weights": self.weights}, details=details)

    @classmethod
    def open(cls, commit: Commit, name: str) -> "_Grader":
        """Return the grader that is saved under this name."""
        saved = open_model(commit, name, _KIND)
        lowest, highest = saved.details["scale"]
        return cls(
            weights=saved.arrays["weights"][:],
            bias=saved.details["bias"],
            lowest=lowest,
            highest=highest,
            space=saved.space,
            saw_questions=saved.details["asked"],
        )


def _with_roots(measures: Array) -> Array:
    """Add the measures' square roots, since people give most of the marks for the first signs of understanding."""
    return np.hstack([measures, np.sqrt(measures)])


def _space_or_default(commit: Commit, space: str | None) -> str | None:
    """Return the name of the word space to use, or None if none is named and the store lacks the usual one."""
    if space is None and DEFAULT_SPACE not in commit.spaces:
        note("The store has no word space, so only words with the same stem match.")
        return None
    return space or DEFAULT_SPACE


def grade(
    corpus: Corpus,
    answers: str | Iterable[str],
    references: str | Iterable[str],
    questions: str | Iterable[str] | None = None,
    *,
    model: str | None = None,
    space: str | None = None,
) -> Table[Graded]:
    """Measure how much of its reference each answer says.

    - `references`, `questions`: one for all the answers, or one for each. Words of the question count a tenth.
    - `model`: the name of a model from `calibrate`.
    - `space`: the word space in which a near word matches in part. With none in the store, only stems match.

    There is a row for each answer. Its `similarity` is from 0 to 1, and with a model, `predicted` is its score on the
    graders' scale. The reference's words are `covered` or `missing`. The `status` is `ok` or `no reference`.

    >>> import firth
    >>> corpus = firth.Corpus.build("course.firth", texts=["Notes on plants."], space=False)
    >>> (row,) = firth.documents.grade(corpus, "A plant needs water.", "Plants need light and water.")
    >>> round(row.similarity, 2), row.missing
    (0.81, ['light'])
    """
    commit = commit_of(corpus)
    grader = _Grader.open(commit, model) if model else None
    if grader:
        if space not in (None, grader.space):
            raise InputError(f"The model {model} was calibrated with another space than {space}.")
        if grader.saw_questions != (questions is not None):
            note(f"The model {model} was calibrated {'with' if grader.saw_questions else 'without'} the questions.")
        space = grader.space
    else:
        space = _space_or_default(commit, space)

    rows = Table[Graded](Graded)
    for comparison in compare_answers(corpus, strings_of(answers), references, questions, space=space):
        if comparison is None:
            rows.append(Graded(None, None, [], [], "no reference"))
        else:
            predicted = grader.score(comparison.measures) if grader else None
            rows.append(Graded(comparison.similarity, predicted, comparison.covered, comparison.missing, "ok"))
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
    """Fit graded answers by ridge regression, and save the model in the store under `name`, for `grade`.

    `scores` has the mark of each answer. Blank ones are left out, and ten must remain. The other arguments are as for
    `grade`.

    The one row has the number of `answers` used, and the `lowest` and `highest` score. `pearson` is the correlation of
    predicted with true scores, and `error` their root mean square difference. Both are for answers that were left out
    of the fit, a fifth of the references at a time.

    >>> import firth
    >>> corpus = firth.Corpus.build("course.firth", texts=["Notes on plants."], space=False)
    >>> answers = ["light and water", "only water", "music"] * 4
    >>> (fit,) = firth.documents.calibrate(corpus, "quiz", answers, "light and water", [2, 1, 0] * 4)
    >>> fit.answers, fit.lowest, fit.highest
    (12, 0.0, 2.0)
    >>> (row,) = firth.documents.grade(corpus, "some light", "light and water", model="quiz")
    >>> round(row.predicted)
    1
    """
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import GroupKFold, cross_val_predict

    check_name(name)
    if not isinstance(references, str):
        references = strings_of(references)
    space = _space_or_default(commit_of(corpus), space)
    comparisons = compare_answers(corpus, strings_of(answers), references, questions, space=space)
    marks = np.array([np.nan if is_blank(score) else checked_number("A score", score, -1e9, 1e9) for score in scores])
    measures_by_answer = {
        number: comparison.measures
        for number, (comparison, mark) in enumerate(zip(comparisons, marks, strict=False))
        if comparison is not None and not np.isnan(mark)
    }
    graded = list(measures_by_answer)
    if len(marks) != len(comparisons) or len(graded) < FEWEST_GRADED or not marks[graded].std():
        raise InputError(f"At least {FEWEST_GRADED} answers need a reference and a score, and not all the same score.")
    marks = marks[graded]
    _note_any_wide_gap(marks)

    features = _with_roots(np.array(list(measures_by_answer.values())))
    lowest = float(marks.min())
    highest = float(marks.max())
    with repeatably():
        ridge = Ridge().fit(features, marks)
        groups = _held_out_together(graded, references)
        predicted = cross_val_predict(Ridge(), features, marks, groups=groups, cv=GroupKFold(_FOLDS))
    grader = _Grader(ridge.coef_, float(ridge.intercept_), lowest, highest, space, saw_questions=questions is not None)
    save_model(corpus.store, name, grader.packed())

    predicted = predicted.clip(lowest, highest)
    pearson = float(np.corrcoef(predicted, marks)[0, 1]) if predicted.std() else None
    error = float(np.sqrt(np.mean((predicted - marks) ** 2)))
    return Table(Calibration, [Calibration(len(marks), pearson, error, lowest, highest)])


def _note_any_wide_gap(marks: Array) -> None:
    levels = np.unique(marks)
    if len(levels) > 2 and np.diff(levels).max() > _SUSPICIOUS_GAP * np.ptp(levels):
        note(f"The scores run from {levels[0]:g} to {levels[-1]:g} with a wide gap. Is one mistyped?")


def _held_out_together(graded: list[int], references: str | list[str]) -> list[int] | list[str]:
    """Return each graded answer's group for the trial: its reference, or itself if there are too few references."""
    if isinstance(references, str):
        return graded
    groups = [references[number] for number in graded]
    return groups if len(set(groups)) >= _FOLDS else graded

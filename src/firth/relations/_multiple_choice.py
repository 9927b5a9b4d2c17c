"""Multiple-choice analogies: the choices of one in order, and a table of them answered and marked."""

from collections.abc import Sequence
from functools import partial
from math import inf
from typing import NamedTuple

from firth._base._table import Table
from firth.read._pair_sheets import PairQuestion, pair_questions
from firth.read._sheet import Sheet, with_answers
from firth.relations._arguments import Typed
from firth.relations._relations import Relations
from firth.relations._rows import ComparedPairs


class ChoiceAccuracy(NamedTuple):
    """The `share` that were right of the `questions` whose answers are known, of which so many were `answered`.

    A question that was not answered earns what a guess would on average: 1 over its number of choices.
    """

    share: float
    answered: int
    questions: int


def ranked_choices(relations: Relations, stem: Typed, choices: Sequence[Typed], *, method: str) -> Table[ComparedPairs]:
    """Return the stem's comparison with each choice, the most similar first. Those with no similarity come last."""
    table = relations.compare([(stem, choice) for choice in choices], method=method)
    table.sort(key=lambda row: inf if row.similarity is None else -row.similarity)
    return table


def answer_sheet(relations: Relations, sheet: Sheet, *, method: str) -> tuple[Sheet, ChoiceAccuracy | None]:
    """Return a table of questions with the columns of `Relations.choose` added, and the accuracy of those choices.

    The accuracy is None unless the table gives some right answers.
    """
    questions, right_choices = pair_questions(sheet)
    answered_sheet = with_answers(sheet, questions, partial(relations.choose, method=method), echoed_columns=1)
    choice_column = len(sheet.columns)
    choices = [row[choice_column] for row in answered_sheet.rows]
    return answered_sheet, choice_accuracy(questions, choices, right_choices)


def choice_accuracy(
    questions: Sequence[PairQuestion | None], choices: Sequence[str | None], right_choices: Sequence[str | None]
) -> ChoiceAccuracy | None:
    """Mark the `choices`. A faulty question, or one with no right choice, is left out. Return None if all are."""
    marks = []
    answered = 0
    for question, choice, right_choice in zip(questions, choices, right_choices, strict=True):
        if not question or not right_choice:
            continue
        if choice:
            answered += 1
            marks.append(float(choice == right_choice))
        else:
            marks.append(1 / len(question.choices))
    return ChoiceAccuracy(sum(marks) / len(marks), answered, len(marks)) if marks else None

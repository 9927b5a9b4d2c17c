"""Users' tables of students' answers."""

from typing import NamedTuple

from firth.read import _roles as roles
from firth.read._sheet import Sheet, numbers_by_row, required_texts, texts_in_role, texts_named


class StudentAnswers(NamedTuple):
    """Each row's answer, the reference that it is judged against, and its question if the table has those."""

    answers: list[str]
    references: list[str]
    questions: list[str] | None

    def in_rows(self, rows: list[int]) -> "StudentAnswers":
        """Return only those at these positions."""
        return StudentAnswers(
            answers=[self.answers[row] for row in rows],
            references=[self.references[row] for row in rows],
            questions=[self.questions[row] for row in rows] if self.questions else None,
        )


def student_answers(
    sheet: Sheet, *, answer_column: str | None, reference_column: str | None, question_column: str | None
) -> StudentAnswers:
    """Return the texts of the columns that the user named, or else of those with the usual headers."""
    return StudentAnswers(
        answers=required_texts(sheet, roles.STUDENT_ANSWER, answer_column, "--answer-column"),
        references=required_texts(sheet, roles.REFERENCE_ANSWER, reference_column, "--reference-column"),
        questions=texts_named(sheet, question_column) if question_column else texts_in_role(sheet, roles.QUESTION),
    )


def marked_answers(
    sheet: Sheet, answers: StudentAnswers, score_column: str | None
) -> tuple[StudentAnswers, list[float]]:
    """Return those of the sheet's `answers` that a grader has scored, and their scores."""
    score_texts = required_texts(sheet, roles.MARK, score_column, "--score-column")
    scores_by_row = numbers_by_row(sheet, score_texts, "score")
    return answers.in_rows(list(scores_by_row)), list(scores_by_row.values())

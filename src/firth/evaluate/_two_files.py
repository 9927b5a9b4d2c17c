"""Sets that are published as a file of questions with a file of answers beside it."""

import re
from contextlib import ExitStack
from pathlib import Path

from firth.evaluate._gold import Gold, GoldLayout, gold_of
from firth.read._cells import Row
from firth.read._decode import text_lines
from firth.read._source import InputFile, file_source

# The suffix of the answers, by that of the questions: TOEFL's synonyms, and MSR's analogies.
ANSWER_SUFFIXES = {".qst": ".ans", ".questions": ".answers"}
# A numbered stem or a lettered choice.
_MARKED_LINE = re.compile(r"\(?(?:(?P<number>\d+)|[a-z])[.)]\s+(?P<text>.+)")


def read_with_answers(path: Path, source: InputFile) -> Gold:
    """Read the questions in `source`, which is at `path`, with the answers beside them.

    Each line of the answers ends with one: TOEFL's letter, or the fourth word of one of MSR's analogies.
    """
    answers_path = path.with_suffix(ANSWER_SUFFIXES[source.suffix])
    if not answers_path.is_file():
        raise source.error(f"needs its answers beside it, in {answers_path.name}.")
    with ExitStack() as cleanup:
        answers_source = file_source(answers_path, cleanup, source.encoding, source.language)
        answers = [text.split()[-1] for _, text in _filled_lines(answers_source)]

    has_choices = source.suffix == ".qst"
    questions = _lettered_questions(source) if has_choices else _analogy_questions(source)
    if len(questions) != len(answers):
        raise source.error(f"has {len(questions):,} questions, but {answers_path.name} has {len(answers):,} answers.")

    width = max((len(cells) for _, cells in questions), default=0)
    for (_, cells), answer in zip(questions, answers, strict=True):
        cells += [""] * (width - len(cells))
        cells.append(answer)
    layout = (
        GoldLayout("choices", [0], range(1, width), key=width) if has_choices else GoldLayout("analogies", range(4))
    )
    return gold_of(layout, questions, source.name)


def _filled_lines(source: InputFile) -> list[tuple[int, str]]:
    return [(line, text.strip()) for line, text in enumerate(text_lines(source), 1) if text.strip()]


def _lettered_questions(source: InputFile) -> list[Row]:
    """Return a row for each question, with its stem and then its choices."""
    questions: list[Row] = []
    for line, text in _filled_lines(source):
        marked = _MARKED_LINE.fullmatch(text)
        if marked and marked["number"]:
            questions.append((line, [marked["text"]]))
        elif marked and questions:
            _, cells = questions[-1]
            cells.append(marked["text"])
        else:
            raise source.error("is neither a question, like '1. large', nor one of its choices, like 'a. big'.", line)
    return questions


def _analogy_questions(source: InputFile) -> list[Row]:
    questions: list[Row] = [(line, [*text.split()]) for line, text in _filled_lines(source)]
    for line, words in questions:
        if len(words) != 3:
            raise source.error("a question is three words, like 'good better rough'.", line)
    return questions

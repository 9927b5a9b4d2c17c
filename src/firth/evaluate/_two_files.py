"""Sets that are published as a file of questions with a file of answers beside it."""

import re
from contextlib import ExitStack
from pathlib import Path

from firth.evaluate._gold import Gold, GoldLayout, gold_of
from firth.read._decode import text_lines
from firth.read._source import InputFile, file_source
from firth.read._table import Row

ANSWER_SUFFIXES = {".qst": ".ans", ".questions": ".answers"}
_MARKED = re.compile(r"\(?(?:(\d+)|[a-z])[.)]\s+(.+)")


def read_with_answers(path: Path, source: InputFile) -> Gold:
    """Each line of the answers ends with one: TOEFL's letter, or the fourth word of one of MSR's analogies."""
    beside = path.with_suffix(ANSWER_SUFFIXES[source.suffix])
    if not beside.is_file():
        raise source.error(f"needs its answers beside it, in {beside.name}.")
    with ExitStack() as cleanup:
        answers = [
            line.split()[-1] for _, line in _lines(file_source(beside, cleanup, source.encoding, source.language))
        ]
    questions = _lettered(source) if source.suffix == ".qst" else _three_words(source)
    if len(questions) != len(answers):
        raise source.error(f"has {len(questions):,} questions, but {beside.name} has {len(answers):,} answers.")
    width = max((len(cells) for _, cells in questions), default=0)
    for (_, cells), answer in zip(questions, answers, strict=True):
        cells.extend([""] * (width - len(cells)) + [answer])
    choices = GoldLayout("choices", [0], range(1, width), key=width)
    return gold_of(choices if source.suffix == ".qst" else GoldLayout("analogies", range(4)), questions, source.name)


def _lines(source: InputFile) -> list[tuple[int, str]]:
    return [(number, line.strip()) for number, line in enumerate(text_lines(source), 1) if line.strip()]


def _lettered(source: InputFile) -> list[Row]:
    questions: list[Row] = []
    for number, line in _lines(source):
        if not (marked := _MARKED.fullmatch(line)) or not (marked[1] or questions):
            raise source.error("is neither a question, like '1. large', nor one of its choices, like 'a. big'.", number)
        if marked[1]:
            questions.append((number, []))
        questions[-1][1].append(marked[2])
    return questions


def _three_words(source: InputFile) -> list[Row]:
    questions: list[Row] = [(number, [*line.split()]) for number, line in _lines(source)]
    for number, words in questions:
        if len(words) != 3:
            raise source.error("a question is three words, like 'good better rough'.", number)
    return questions

"""Users' tables of related pairs, such as `mason:stone`, and of the patterns that join them, such as `X cuts Y`."""

import re
from typing import NamedTuple

from firth._base._errors import InputError
from firth._base._report import note, plural
from firth.read import _roles as roles
from firth.read._cells import cell_text
from firth.read._choices import choice_marks, in_marked_order
from firth.read._roles import find_column
from firth.read._sheet import NO_HEADER_ADVICE, Sheet, SheetFile, column_texts
from firth.read._source import StrPath
from firth.text._typed_lists import Members, clean_members, split_members


class PairQuestion(NamedTuple):
    """A multiple-choice analogy: which of the distinct `choices` is related as the `stem` is?"""

    stem: Members
    choices: list[Members]


def read_pairs(
    path: StrPath, *, header: bool = True, sheet: str | None = None, encoding: str | None = None, language: str = "en"
) -> list[tuple[str, ...]]:
    """Read a table of related words as `firth relations` does, and return each row's pair.

    The pairs are in a column of the form `mason:stone`, or else in two columns of words: those with usual names, such
    as `word1` and `word2`, or the first that hold neither ids nor labels. The arguments are as in `read_sheet`.

    >>> from pathlib import Path
    >>> from firth.read import read_pairs
    >>> _ = Path("pairs.csv").write_text("id,word1,word2\\n1,mason,stone\\n2,potter,clay\\n")
    >>> read_pairs("pairs.csv")
    [('mason', 'stone'), ('potter', 'clay')]
    """
    return whole_pairs(read_pair_sheet(SheetFile(path, header, sheet, encoding, language)))


def read_pair_sheet(file: SheetFile) -> Sheet:
    """Read a table of pairs or patterns, and refuse to take one of them as a header."""
    sheet = file.read(roles.ANY_OF_PAIRS.names)
    for column in sheet.columns:
        if file.header and (_is_pair(column) or _is_pattern(column)):
            raise InputError(f"{sheet.name} starts with {column!r}, which is no header. Add one, or --no-header.")
    return sheet


def row_pairs(sheet: Sheet) -> list[Members | None]:
    """Return each row's pair, or None if it has no two terms."""
    return _pairs_in(sheet, _pair_columns(sheet, 1)[0])


def whole_pairs(sheet: Sheet) -> list[Members]:
    """Return each row's pair. A row with none is an error."""
    return _without_gaps(sheet, row_pairs(sheet))


def compared_pairs(sheet: Sheet) -> list[tuple[Members, Members] | None]:
    """Return each row's two pairs, or two longer tuples of one size. A faulty row has None."""
    left_columns, right_columns = _pair_columns(sheet, 2)
    sides = zip(_members_in(sheet, left_columns), _members_in(sheet, right_columns), strict=True)
    return [(left, right) if left and right and len(left) == len(right) else None for left, right in sides]


def labelled_pairs(sheet: Sheet, label_name: str | None) -> list[tuple[Members, str]]:
    """Return each row's pair and its label: from the named column, one with a usual name, or the one after the pair."""
    (columns,) = _pair_columns(sheet, 1)
    pairs = _without_gaps(sheet, _pairs_in(sheet, columns))
    label_column = find_column(sheet.columns, label_name) if label_name else roles.RELATION.find(sheet.columns)
    if label_column is None:
        label_column = max(columns) + 1
        if label_name or label_column == len(sheet.columns):
            raise InputError(f"{sheet.name} has no column of labels. Its columns are {', '.join(sheet.columns)}.")
    labels = column_texts(sheet, label_column)
    if "" in labels:
        raise InputError(f"{sheet.name}, line {sheet.lines[labels.index('')]}: has no label.")
    return list(zip(pairs, labels, strict=True))


def compared_patterns(sheet: Sheet) -> list[tuple[str, str] | None]:
    """Return the patterns in each row's first two cells, or None unless both are patterns."""
    if len(sheet.columns) < 2:
        raise InputError(f"{sheet.name} needs two columns of patterns.")
    sides = zip(column_texts(sheet, 0), column_texts(sheet, 1), strict=True)
    return [(left, right) if _is_pattern(left) and _is_pattern(right) else None for left, right in sides]


def _pair_columns(sheet: Sheet, count: int) -> list[list[int]]:
    """Return where each of a row's `count` pairs is: in one column such as `mason:stone`, or else in two of words."""
    written = _written_pair_columns(sheet)
    if len(written) >= count:
        return [[column] for column in written[:count]]
    word_columns = [] if written else _word_columns(sheet, 2 * count)
    if len(word_columns) < 2 * count:
        raise InputError(f"{sheet.name} needs {plural(count, 'column')} of pairs (a:b), or {2 * count} of words.")
    return [word_columns[start : start + 2] for start in range(0, 2 * count, 2)]


def _written_pair_columns(sheet: Sheet) -> list[int]:
    """Return the columns in which most filled cells have the form `mason:stone`."""

    def holds_pairs(column: int) -> bool:
        filled = [text for text in column_texts(sheet, column) if text]
        return 2 * sum(map(_is_pair, filled)) > len(filled)

    return [column for column in range(len(sheet.columns)) if holds_pairs(column)]


def _word_columns(sheet: Sheet, count: int) -> list[int]:
    """Return `count` columns with the usual names; or else, with a note, the first that hold neither ids nor labels."""
    for names in roles.MEMBER_SETS:
        matches = [find_column(sheet.columns, name) for name in names[:count]]
        named = [column for column in matches if column is not None]
        if len(named) == count:
            return named

    def holds_words(column: int) -> bool:
        header = sheet.columns[column]
        if roles.ID.matches(header) or roles.RELATION.matches(header):
            return False
        return not all(map(str.isdecimal, column_texts(sheet, column)))

    columns = [column for column in range(len(sheet.columns)) if holds_words(column)][:count]
    if len(columns) == count and sheet.columns[0] != "column1":
        headers = ", ".join(sheet.columns[column] for column in columns)
        note(f"{sheet.name}: took the words from the columns headed {headers}. {NO_HEADER_ADVICE}")
    return columns


def _members_in(sheet: Sheet, columns: list[int]) -> list[Members | None]:
    if len(columns) == 1:
        return [split_members(text) for text in column_texts(sheet, columns[0])]
    return [clean_members(cell_text(row[column]) for column in columns) for row in sheet.rows]


def _pairs_in(sheet: Sheet, columns: list[int]) -> list[Members | None]:
    return [members if members and len(members) == 2 else None for members in _members_in(sheet, columns)]


def _without_gaps(sheet: Sheet, pairs: list[Members | None]) -> list[Members]:
    if None in pairs:
        raise InputError(f"{sheet.name}, line {sheet.lines[pairs.index(None)]}: needs a pair of terms.")
    return [pair for pair in pairs if pair]


class _QuestionColumns(NamedTuple):
    """`answer` is the column that gives the right choice, if any does: as a pair, or else by its letter or number."""

    stem: int
    choices: list[int]
    answer: int | None
    answer_is_pair: bool


def pair_questions(sheet: Sheet) -> tuple[list[PairQuestion | None], list[str | None]]:
    """Return each row's question, or None if it is faulty; and each row's right choice, where the file gives it."""
    columns = _question_columns(sheet)
    questions: list[PairQuestion | None] = []
    answers: list[str | None] = []
    for line, row in zip(sheet.lines, sheet.rows, strict=True):
        choice_texts = [cell_text(row[column]) for column in columns.choices]
        # Of a choice that is repeated, the first spelling is kept, in the last one's place.
        choices = {_choice_key(text): split_members(text) for text in reversed(choice_texts) if text}
        question = _question(split_members(cell_text(row[columns.stem])), list(reversed(choices.values())))

        typed = "" if columns.answer is None else _choice_key(cell_text(row[columns.answer])).strip("().")
        right_choice = choices.get(typed if columns.answer_is_pair else _marked_choice(typed, choice_texts))
        if typed and question and not right_choice:
            raise InputError(f"{sheet.name}, line {line}: the answer {typed!r} is none of the choices (from 1 or a).")
        questions.append(question)
        answers.append(":".join(right_choice) if right_choice else None)
    return questions, answers


def _question_columns(sheet: Sheet) -> _QuestionColumns:
    written = _written_pair_columns(sheet)
    answer = roles.ANSWER.find(sheet.columns)
    stem = roles.STEM.find(sheet.columns)
    if stem not in written:
        stem = next((column for column in written if column != answer), None)
    choices = in_marked_order([column for column in written if column not in (stem, answer)], sheet.columns)
    # Beside distractors, the answer is one more choice. Beside a, b and c, it repeats one of them.
    if answer in written and not any(roles.CHOICE.matches(sheet.columns[column]) for column in choices):
        choices.append(answer)
    if stem is None or len(choices) < 2:
        raise InputError(f"{sheet.name} needs a column of stems and two or more of choices, as in mason:stone.")
    return _QuestionColumns(stem, choices, answer, answer_is_pair=answer in written)


def _question(stem: Members | None, choices: list[Members | None]) -> PairQuestion | None:
    """Return None unless there are choices, and each has as many terms as the stem."""
    if not stem or not choices:
        return None
    sound_choices = [choice for choice in choices if choice and len(choice) == len(stem)]
    return PairQuestion(stem, sound_choices) if len(sound_choices) == len(choices) else None


def _marked_choice(mark: str, choice_texts: list[str]) -> str:
    """Return the key of the choice with this letter or number, or an empty string."""
    marked = (text for position, text in enumerate(choice_texts) if mark in choice_marks(position))
    return _choice_key(next(marked, ""))


def _choice_key(text: str) -> str:
    return re.sub(r"\s*[:：]\s*", ":", text.casefold())


def _is_pair(text: str) -> bool:
    """Web addresses and times of day have colons too."""
    return split_members(text) is not None and "://" not in text and any(map(str.isalpha, text))


def _is_pattern(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)X .+ Y|Y .+ X", " ".join(text.split())))

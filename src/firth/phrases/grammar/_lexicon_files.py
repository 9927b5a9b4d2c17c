"""Lexicons in files: tables of words and types, or lines such as `man, dog: n`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import NamedTuple

from firth._base._errors import InputError
from firth._base._output import StrPath
from firth.phrases.grammar._types import parse_type

# A header is looked for among this many rows.
_HEADER_ROWS = 5


class _LexiconRow(NamedTuple):
    """A line's number and its cells. An empty cell is added, so that a word alone has an empty type."""

    line: int
    cells: list[str]


def read_types(path: StrPath, *, encoding: str | None, sheet: str | None) -> dict[str, list[str]]:
    """Return each word's types, as they are written in the file. An error names the faulty line."""
    rows, is_table = _read_rows(path, encoding, sheet)
    word_column, type_column, header_rows = _find_columns(rows)
    if is_table and not header_rows and any(any(row.cells[2:]) for row in rows):
        raise InputError(f"{path} has over two columns. Head one of them word, and another type.")

    types_by_word: dict[str, list[str]] = {}
    for line, cells in rows[header_rows:]:
        # Outside a table, a line may list several words.
        words = [cells[word_column]] if is_table else re.split(r"(?<=\S),\s+", cells[word_column].strip())
        types = [text for text in cells[type_column].split("|") if text.strip()]
        try:
            _check_entry(words, types)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        for word in words:
            types_by_word.setdefault(word, []).extend(types)
    if not types_by_word:
        raise InputError(f"{path} lists no words.")
    return types_by_word


def _check_entry(words: list[str], types: list[str]) -> None:
    if not all(words) or not types:
        raise InputError("Give a word and its type, as in bites: n^r s n^l")
    for text in types:
        parse_type(text)


def _read_rows(path: StrPath, encoding: str | None, sheet: str | None) -> tuple[list[_LexiconRow], bool]:
    """Return the file's rows, and whether it is a table rather than lines of text."""
    from firth.read._cells import cell_text
    from firth.read._decode import text_lines
    from firth.read._source import file_source
    from firth.read._table import source_table
    from firth.read._workbook import WORKBOOK_SUFFIXES

    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, "en")
        is_workbook = source.suffix in WORKBOOK_SUFFIXES
        if is_workbook or source.suffix in (".csv", ".tsv"):
            table = source_table(source, workbook=is_workbook, header=False, sheet=sheet)
            return [_LexiconRow(line, [*map(cell_text, cells), ""]) for line, cells in table.rows], True
        return list(_rows_of_text(text_lines(source))), False


def _rows_of_text(lines: Iterable[str]) -> Iterator[_LexiconRow]:
    """Yield each line but for comments, split at its first tab or colon or, failing those, equals sign or space."""
    for number, line in enumerate(lines, 1):
        entry = re.sub(r"(^|\s)#.*", "", line).strip()
        if entry:
            separator = r"\t|:=|:" if "\t" in entry or ":" in entry else r"\s*=\s*|\s"
            yield _LexiconRow(number, [*re.split(separator, entry, maxsplit=1), ""])


def _find_columns(rows: list[_LexiconRow]) -> tuple[int, int, int]:
    """Return the column of words, that of types, and the number of rows up to the end of any header."""
    from firth.read import _roles as roles

    for row_count, row in enumerate(rows[:_HEADER_ROWS], 1):
        word_column = roles.LEXICON_WORD.find(row.cells)
        type_column = roles.LEXICON_TYPE.find(row.cells)
        # A first cell that says *type* may be an entry for that word, unless another says *word*.
        if type_column is not None and (type_column > 0 or word_column is not None):
            return word_column or 0, type_column, row_count
    return 0, 1, 0

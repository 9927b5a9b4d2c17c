"""Reading gold files, whatever they test and however they were published."""

import os
import re
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import get_args

from firth._base._errors import InputError
from firth._base._output import StrPath
from firth._base._report import some
from firth.evaluate._gold import Gold, GoldLayout, Kind, NamedGold, gold_of
from firth.evaluate._headers import USUAL_HEADERS, named_layouts
from firth.evaluate._shapes import shaped_layout
from firth.evaluate._two_files import ANSWER_SUFFIXES, read_with_answers
from firth.evaluate._wordnet import wordnet_golds
from firth.read._cells import Cell, Row, cell_number, cell_text
from firth.read._decode import text_lines
from firth.read._header import HEADER_ROWS, filled_count
from firth.read._source import InputFile, file_source, printable, without_compression
from firth.read._table import source_table
from firth.read._workbook import WORKBOOK_SUFFIXES

GoldFiles = StrPath | Iterable[StrPath]

_COMMENT = re.compile(r"(#+|//)(\s|$)")
# Google's analogies come in sections, each under a line such as `: family`.
_SECTION = re.compile(r": ?\S+")
# The ESL and Reader's Digest questions: `stem | answer | wrong | wrong | wrong`.
_QUESTION_LINE = re.compile(r"[^|\t]+( \| [^|\t]+){4,}")


def read_golds(
    files: GoldFiles, kind: Kind | None, language: str, encoding: str | None, sheet: str | None
) -> list[NamedGold]:
    """Return each set with its name. A folder is a WordNet, and so is the name `wordnet` unless a file has it.

    `kind` is what the user says that the files test, if anything.
    """
    if kind not in (None, *get_args(Kind)):
        raise InputError(f"The kind is one of {', '.join(get_args(Kind))}, not {kind!r}.")
    golds = []
    for file in [files] if isinstance(files, str | os.PathLike) else files:
        if not isinstance(file, str | os.PathLike):
            raise InputError(f"Gold sets are given as files, not as {file!r}.")
        path = Path(file).expanduser()
        # Unlike Path.is_dir, this does not raise for a name that the system refuses.
        if os.path.isdir(path):  # noqa: PTH112
            golds += wordnet_golds(path, kind, encoding)
        elif str(file).lower() == "wordnet" and not path.exists():
            golds += wordnet_golds(None, kind, encoding)
        else:
            with ExitStack() as cleanup:
                source = file_source("-" if str(file) == "-" else path, cleanup, encoding, language)
                golds.append(_read_file(path, source, kind, sheet))
    if not golds:
        raise InputError("Name at least one gold file.")
    return golds


def _read_file(path: Path, source: InputFile, kind: Kind | None, sheet: str | None) -> NamedGold:
    gold = read_with_answers(path, source) if source.suffix in ANSWER_SUFFIXES else _read_table(source, kind, sheet)
    if kind not in (None, gold.kind):
        raise source.error(f"holds {gold.kind}, not {kind}. Leave out --task.")
    return NamedGold(Path(without_compression(printable(source.name))).stem, gold)


def _read_table(source: InputFile, kind: Kind | None, sheet: str | None) -> Gold:
    """Read an ordinary table with a header that firth knows, or else try the looser forms that sets come in."""
    rows = source_table(source, header=False, sheet=sheet).rows
    opening = list(islice(rows, HEADER_ROWS))
    for _, cells in opening:
        if _layout_by_name(source, cells, kind):
            table = source_table(source, sheet=sheet, expected=[cell_text(cell) for cell in cells if cell != ""])
            layout = _layout_by_name(source, table.columns, kind)
            if layout:
                return gold_of(layout, list(table.rows), source.name)
    return _read_loosely(source, [*opening, *rows], kind)


def _read_loosely(source: InputFile, rows: list[Row], kind: Kind | None) -> Gold:
    """Read rows that may have comments, sections, spaces between their columns, or no header."""
    uncommented = [row for row in rows if not _COMMENT.match(_row_text(row))]
    rows = [row for row in uncommented if not _SECTION.fullmatch(_row_text(row))]
    if not rows:
        raise source.error("is empty.")
    if not kind and len(rows) < len(uncommented):
        kind = "analogies"
    elif not kind and _has_question_lines(source):
        kind = "choices"

    rows = _in_columns(source, rows)
    _, first_cells = rows[0]
    layout = _layout_by_name(source, first_cells, kind)
    if layout:
        return gold_of(layout, rows[1:], source.name)
    shaped = shaped_layout(source, rows, kind)
    if shaped:
        return gold_of(shaped.layout, rows[1:] if shaped.has_header else rows, source.name)
    raise _unknown_layout(source, first_cells, kind)


def _layout_by_name(source: InputFile, cells: Iterable[Cell], kind: Kind | None) -> GoldLayout | None:
    """Return the layout that these cells name as a header, or None if they name none."""
    headers = list(map(cell_text, cells))
    layouts = [layout for layout in named_layouts(headers) if kind in (None, layout.kind)]
    if any(cell_number(header) is not None for header in headers):
        # Two names beside a number are too little to go on: `word synonym 7.5` is a rated pair.
        layouts = [layout for layout in layouts if len(layout.columns) > 2]
    if len(layouts) > 1:
        raise source.error(f"its columns suit {' and '.join(layout.kind for layout in layouts)}. Choose with --task.")
    return layouts[0] if layouts else None


def _unknown_layout(source: InputFile, cells: list[Cell], kind: Kind | None) -> InputError:
    columns = some([cell_text(cell)[:30] for cell in cells if cell != ""], 6)
    if kind:
        return source.error(f"cannot be read as {kind} from its columns ({columns}). Name them {USUAL_HEADERS[kind]}.")
    headers = "; ".join(f"{names} for {task}" for task, names in USUAL_HEADERS.items())
    return InputError(
        f"Cannot tell what {source.name} tests from its columns ({columns}). Give --task, or a header: {headers}."
    )


def _row_text(row: Row) -> str:
    _, cells = row
    return " ".join(map(cell_text, cells)).strip()


def _has_question_lines(source: InputFile) -> bool:
    if source.suffix in WORKBOOK_SUFFIXES:
        return False
    lines = (line for line in map(str.strip, text_lines(source)) if line and not _COMMENT.match(line))
    return all(map(_QUESTION_LINE.fullmatch, lines))


def _in_columns(source: InputFile, rows: list[Row]) -> list[Row]:
    """Return the rows below any titles; or if most are a single cell, the rows cut at their spaces."""
    titles = next((position for position, (_, cells) in enumerate(rows) if filled_count(cells) > 1), len(rows))
    if 2 * titles <= len(rows):
        if titles:
            source.note(f"left out what is above row {rows[titles][0]}.")
        return rows[titles:]

    word_rows: list[Row] = [(row[0], [*_row_text(row).split()]) for row in rows]
    _, middle_words = word_rows[len(word_rows) // 2]
    width = len(middle_words)
    for line, words in word_rows:
        if len(words) != width:
            raise source.error(f"has {len(words)} words where others have {width}. Put tabs between columns.", line)
    return word_rows

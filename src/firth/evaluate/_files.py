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
from firth.evaluate._gold import Gold, GoldLayout, Kind, gold_of
from firth.evaluate._headers import NEEDS, named_layouts
from firth.evaluate._shapes import shaped_layout
from firth.evaluate._two_files import ANSWER_SUFFIXES, read_with_answers
from firth.evaluate._wordnet import wordnet_golds
from firth.read._cells import Cell, cell_number, cell_text
from firth.read._decode import text_lines
from firth.read._source import InputFile, file_source, printable, without_compression
from firth.read._table import Row, source_table
from firth.read._workbook import WORKBOOK_SUFFIXES

Files = StrPath | Iterable[StrPath]

_HEADER_ROWS = 20
_COMMENT = re.compile(r"(#+|//)(\s|$)")
_SECTION = re.compile(r": ?\S+")
# The ESL and Reader's Digest questions: `stem | answer | wrong | wrong | wrong`.
_QUESTION_LINE = re.compile(r"[^|\t]+( \| [^|\t]+){4,}")


def read_golds(
    files: Files, kind: Kind | None, language: str, encoding: str | None, sheet: str | None
) -> list[tuple[str, Gold]]:
    """Each set with its name. A folder is a WordNet, and so is the name `wordnet` unless a file has it."""
    if kind not in (None, *get_args(Kind)):
        raise InputError(f"The kind is one of {', '.join(get_args(Kind))}, not {kind!r}.")
    golds = []
    for file in [files] if isinstance(files, str | os.PathLike) else files:
        if not isinstance(file, str | os.PathLike):
            raise InputError(f"Gold sets are given as files, not as {file!r}.")
        path = Path(file).expanduser()
        if os.path.isdir(path) or (str(file).lower() == "wordnet" and not path.exists()):  # noqa: PTH112
            golds += wordnet_golds(path if path.exists() else None, kind, encoding)
            continue
        with ExitStack() as cleanup:
            source = file_source("-" if str(file) == "-" else path, cleanup, encoding, language)
            gold = read_with_answers(path, source) if source.suffix in ANSWER_SUFFIXES else _read(source, kind, sheet)
        if kind not in (None, gold.kind):
            raise source.error(f"holds {gold.kind}, not {kind}. Leave out --task.")
        golds.append((Path(without_compression(printable(source.name))).stem, gold))
    if not golds:
        raise InputError("Name at least one gold file.")
    return golds


def _read(source: InputFile, kind: Kind | None, sheet: str | None) -> Gold:
    workbook = source.suffix in WORKBOOK_SUFFIXES
    bare = source_table(source, workbook=workbook, header=False, sheet=sheet).rows
    opening = list(islice(bare, _HEADER_ROWS))
    for _, cells in opening:
        if _by_name(cells, kind, source):
            names = [cell_text(cell) for cell in cells if cell != ""]
            table = source_table(source, workbook=workbook, sheet=sheet, expected=names)
            if layout := _by_name(table.columns, kind, source):
                return gold_of(layout, list(table.rows), source.name)
    rows = [row for row in (*opening, *bare) if not _COMMENT.match(_text(row[1]))]
    items = [row for row in rows if not _SECTION.fullmatch(_text(row[1]))]
    if not items:
        raise source.error("is empty.")
    if not kind and len(items) < len(rows):
        kind = "analogies"
    elif not kind and not workbook and _has_question_lines(source):
        kind = "choices"
    items = _table_in(items, source)
    if layout := _by_name(items[0][1], kind, source):
        return gold_of(layout, items[1:], source.name)
    if shaped := shaped_layout(items, kind, source):
        return gold_of(*shaped, source.name)
    found = some([cell_text(cell)[:30] for cell in items[0][1] if cell != ""], 6)
    if kind:
        raise source.error(f"cannot be read as {kind} from its columns ({found}). Name them {NEEDS[kind]}.")
    raise InputError(
        f"Cannot tell what {source.name} tests from its columns ({found}). Give --task, or a header: "
        f"{'; '.join(f'{names} for {kind}' for kind, names in NEEDS.items())}."
    )


def _by_name(cells: Iterable[Cell], kind: Kind | None, source: InputFile) -> GoldLayout | None:
    names = list(map(cell_text, cells))
    layouts = [layout for layout in named_layouts(names) if kind in (None, layout.kind)]
    if any(cell_number(name) is not None for name in names):  # `word synonym 7.5` is a rated pair.
        layouts = [layout for layout in layouts if len(layout.columns) > 2]
    if len(layouts) > 1:
        raise source.error(f"its columns suit {' and '.join(layout.kind for layout in layouts)}. Choose with --task.")
    return layouts[0] if layouts else None


def _text(cells: list[Cell]) -> str:
    return " ".join(map(cell_text, cells)).strip()


def _has_question_lines(source: InputFile) -> bool:
    lines = (line for line in map(str.strip, text_lines(source)) if line and not _COMMENT.match(line))
    return all(map(_QUESTION_LINE.fullmatch, lines))


def _table_in(rows: list[Row], source: InputFile) -> list[Row]:
    """The rows below any titles; or, if each is a single cell, their words."""
    start = next((at for at, (_, cells) in enumerate(rows) if len(cells) - cells.count("") > 1), None)
    if start is not None and 2 * start <= len(rows):
        if start:
            source.note(f"left out what is above row {rows[start][0]}.")
        return rows[start:]
    split: list[Row] = [(line, [*_text(cells).split()]) for line, cells in rows]
    width = len(split[len(split) // 2][1])
    for line, words in split:
        if len(words) != width:
            raise source.error(f"has {len(words)} words where others have {width}. Put tabs between columns.", line)
    return split

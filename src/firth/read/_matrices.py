"""Matrix Market files, lists of their labels, and tables of counts."""

import re
import unicodedata
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import chain, islice
from typing import Any

import numpy as np

from firth._base._arrays import Array, Numbering
from firth._base._report import plural
from firth.read import _roles as roles
from firth.read._cells import Cell, Row, cell_number, cell_text
from firth.read._column_type import ColumnType
from firth.read._decode import text_blocks, text_lines
from firth.read._header import HEADER_ROWS
from firth.read._source import InputFile
from firth.read._table import source_table
from firth.read._workbook import WORKBOOK_SUFFIXES

MAX_SIDE = 20_000_000

_BANNER = "%%matrixmarket"
_SAMPLE_ROWS = 100
_NUMBER = re.compile(r"[-+]?[\d.,]*\d([eE][-+]?\d+)?")
_MODES = (roles.COUNTED_ROW, roles.COUNTED_CONTEXT, roles.COUNTED_SLOT)


def is_matrix_market(source: InputFile) -> bool:
    """Return whether the file opens with Matrix Market's banner."""
    if source.suffix in WORKBOOK_SUFFIXES:
        return False
    opening = next(text_blocks(source)).lstrip()
    return opening[: len(_BANNER)].lower() == _BANNER


def read_matrix_market(source: InputFile) -> Any:
    """Return the file's matrix, as a NumPy array if it is dense and a SciPy one if it is sparse."""
    from scipy.io import mminfo, mmread

    content = b"".join(block.encode() for block in text_blocks(source)).strip() + b"\n"
    with source.failing_as("is not a whole Matrix Market file"):
        height, width, cell_count, _, field, _ = mminfo(BytesIO(content))
        if max(height, width) > MAX_SIDE or field == "complex":
            raise source.error(f"must hold real numbers, in at most {MAX_SIDE:,} rows and columns.")
        if cell_count > len(content):
            raise source.error(f"says that it has {cell_count:,} cells, but is too short for that.")
        _check_plain_values(source, content, field)
        return mmread(BytesIO(content))


def _check_plain_values(source: InputFile, content: bytes, field: str) -> None:
    """Refuse 1,5, and 1.5 among integers. SciPy would read each as far as it could, and drop the rest."""
    if field != "integer" and b"," not in content:
        return
    stray_marks = rb",.eE" if field == "integer" else rb","
    wrong = re.search(rb"(?m)^[^%\n]*?(\S*[" + stray_marks + rb"]\S*)", content)
    if wrong:
        line = content.count(b"\n", 0, wrong.start()) + 1
        raise source.error(f"has {wrong[1][:40].decode(errors='replace')}, which is no plain {field} value.", line)


def read_labels(source: InputFile, count: int, *, at_least: bool = False) -> list[str]:
    """Return `count` labels, one from each line. More lines are an error, unless `at_least` is set.

    As in TensorBoard's metadata, several columns have a header, and the first is the label.
    """
    lines = [line for line in text_lines(source) if line.strip(" \t")]
    if lines and "\t" in lines[0].strip() and len(lines) != count:
        del lines[0]
    if len(lines) < count or (len(lines) > count and not at_least):
        raise source.error(f"has {plural(len(lines), 'label')}, but the numbers need {count:,}, one to a line.")
    return [line.partition("\t")[0].strip(" ") for line in lines[:count]]


@dataclass
class Tally:
    """A table of counts, as the cells of a sparse matrix or tensor. Its *modes* are rows, contexts and perhaps slots.

    `labels[m]` lists the distinct labels of mode m, and `numbers[m][i]` is the position there of `counts[i]`'s label.
    """

    labels: list[list[str]]
    numbers: list[Array]
    counts: Array


def read_tally(source: InputFile) -> Tally:
    """Read a table of row, context and count, or of row, context, slot and count."""
    count_column, label_columns = _tally_columns(source)
    count_type = ColumnType("count")
    for line, cells in _count_rows(source):
        count_type.observe(cells[count_column], line)
    warning = count_type.settle(None)
    if warning:
        source.note(warning)

    numberings = [Numbering() for _ in label_columns]
    numbers = [array("q") for _ in label_columns]
    counts = array("d")
    for line, cells in _count_rows(source):
        count = cell_number(count_type.convert(cells[count_column]))
        if count is None or count < 0:
            typed = cell_text(cells[count_column])
            raise source.error(f"has {typed!r} where a count should be: a number from 0 up.", line)
        counts.append(count)
        for column, numbering, mode_numbers in zip(label_columns, numberings, numbers, strict=True):
            label = cell_text(cells[column])
            if not label:
                raise source.error("has a count with an empty label.", line)
            mode_numbers.append(numbering[unicodedata.normalize("NFC", label)])
    return Tally(list(map(list, numberings)), list(map(np.array, numbers)), np.array(counts))


def _split_rows(source: InputFile) -> Iterator[Row]:
    """Yield every row. A single column is cut at its spaces."""
    for line, cells in source_table(source, header=False).rows:
        yield line, list[Cell](cell_text(cells[0]).split()) if len(cells) == 1 else cells


def _header_and_rows(source: InputFile) -> tuple[list[Cell] | None, Iterator[Row]]:
    """Return the header, if there is one, and the rows below it. Only titles may stand above those."""
    rows = _split_rows(source)
    header = None
    for line, cells in islice(rows, HEADER_ROWS):
        texts = [cell_text(cell) for cell in cells if cell != ""]
        if len(texts) < 3:
            header = None
            continue
        if any(map(_NUMBER.fullmatch, texts)):
            return header, chain([(line, cells)], rows)
        if roles.COUNT.find_all(texts):
            first_row = next(rows, None)
            if first_row:
                return cells, chain([first_row], rows)
        if header:
            break
        header = cells
    raise source.error("is neither Matrix Market nor a table whose lines are a row, a context and a count.")


def _count_rows(source: InputFile) -> Iterator[Row]:
    """Yield the rows that hold counts, which must all be as wide."""
    header, rows = _header_and_rows(source)
    width = 0
    for line, cells in rows:
        width = width or len(cells)
        if len(cells) != width:
            raise source.error(f"has {plural(len(cells), 'cell')}, where the first count's line has {width}.", line)
        if cells != header:
            yield line, cells


def _tally_columns(source: InputFile) -> tuple[int, list[int]]:
    """Return the column of counts, and the column of each mode's labels."""
    header, _ = _header_and_rows(source)
    names = [cell_text(cell) for cell in header or ()]
    sample = [cells for _, cells in islice(_count_rows(source), _SAMPLE_ROWS)]
    if not sample:
        raise source.error("has no counts under its header.")
    filled = [column for column in range(len(sample[0])) if any(cells[column] != "" for cells in sample)]
    # A data frame's index has no name.
    unnamed = {column for column, name in enumerate(names) if not name}
    columns = [column for column in filled if column not in unnamed]
    if len(columns) not in (3, 4):
        raise source.error(f"has {len(columns)} columns. Counts need row, context and count, or a slot as well.")

    count_column = roles.COUNT.find(names)
    if count_column is None or count_column not in columns:
        if header:
            _check_is_not_wide(source, sample, columns)
        count_column = _likely_count_column(sample, columns)
    if len(columns) == 4:
        source.note("has four columns, so its labels are read as a tensor's row, context and slot.")

    label_columns = [column for column in columns if column != count_column]
    modes = _MODES[: len(label_columns)]
    by_name = [[column for column in mode.find_all(names) if column in label_columns] for mode in modes]
    if all(by_name):
        return count_column, [column for (column,) in by_name]
    if header and not roles.COUNT.find_all(names):
        source.note(f"took {', '.join(names)} as its header.")
    return count_column, label_columns


def _check_is_not_wide(source: InputFile, sample: list[list[Cell]], columns: list[int]) -> None:
    """Refuse a table that has one line for each label, and then only numbers."""
    label_column, *others = columns
    are_numbers = all(cell_number(cells[column]) is not None for cells in sample for column in others)
    are_distinct = len({cells[label_column] for cells in sample}) == len(sample)
    if are_numbers and are_distinct:
        raise source.error(
            "looks like a matrix with a column for each context. Give a line for each row, context and count; "
            "or if it is that already, head its counts with the word count."
        )


def _likely_count_column(sample: list[list[Cell]], columns: list[int]) -> int:
    """Return the last column, unless it is mostly words and the first is all numbers."""

    def numbers_in(column: int) -> int:
        return sum(cell_number(cells[column]) is not None for cells in sample)

    counts_come_first = numbers_in(columns[0]) == len(sample) and 2 * numbers_in(columns[-1]) < len(sample)
    return columns[0] if counts_come_first else columns[-1]

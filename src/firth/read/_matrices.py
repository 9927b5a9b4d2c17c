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
from firth.read._cells import Cell, ColumnType, cell_number, cell_text
from firth.read._decode import text_blocks, text_lines
from firth.read._source import InputFile
from firth.read._table import Row, column_key, find_column, source_table
from firth.read._workbook import WORKBOOK_SUFFIXES

MAX_SIDE = 20_000_000
_COUNT_HEADERS = ("count", "counts", "frequency", "freq", "n", "weight", "value")
_MODE_HEADERS = {"row": 0, "word": 0, "target": 0, "item": 0, "context": 1, "column": 1, "feature": 1, "slot": 2}


def is_matrix_market(source: InputFile) -> bool:
    return (
        source.suffix not in WORKBOOK_SUFFIXES and next(text_blocks(source)).lstrip()[:14].lower() == "%%matrixmarket"
    )


def read_matrix_market(source: InputFile) -> Any:
    """A NumPy array or a SciPy one."""
    from scipy.io import mminfo, mmread

    data = b"".join(block.encode() for block in text_blocks(source)).strip() + b"\n"
    with source.failing_as("is not a whole Matrix Market file"):
        height, width, entries, _, field, _ = mminfo(BytesIO(data))
        if max(height, width) > MAX_SIDE or field == "complex":
            raise source.error(f"must hold real numbers, in at most {MAX_SIDE:,} rows and columns.")
        if entries > len(data):
            raise source.error(f"says that it has {entries:,} cells, but is too short for that.")
        # SciPy would read each of these as far as it could, and drop the rest of the number.
        stray = rb"(?m)^[^%\n]*?(\S*[" + (rb",.eE" if field == "integer" else rb",") + rb"]\S*)"
        if (b"," in data or field == "integer") and (wrong := re.search(stray, data)):
            line = data.count(b"\n", 0, wrong.start()) + 1
            raise source.error(f"has {wrong[1][:40].decode(errors='replace')}, which is no plain {field} value.", line)
        return mmread(BytesIO(data))


def read_labels(source: InputFile, count: int, *, at_least: bool = False) -> list[str]:
    """One to a line. As in TensorBoard's metadata, several columns have a header, and the first is the label."""
    lines = [line for line in text_lines(source) if line.strip(" \t")]
    if lines and "\t" in lines[0].strip() and len(lines) != count:
        del lines[0]
    if len(lines) < count or (len(lines) > count and not at_least):
        raise source.error(f"has {plural(len(lines), 'label')}, but the numbers need {count:,}, one to a line.")
    return [line.partition("\t")[0].strip(" ") for line in lines[:count]]


@dataclass
class Tally:
    """For each mode (rows, contexts, and perhaps slots), its labels and each count's number among them."""

    labels: list[list[str]]
    numbers: list[Array]
    counts: Array


def read_tally(source: InputFile) -> Tally:
    """A table of row, context and count, or of row, context, slot and count."""
    at, names = _layout(source)
    reading = ColumnType("count")
    for line, cells in _records(source):
        reading.observe(cells[at], line)
    if doubt := reading.settle(None):
        source.note(doubt)
    labels, numbers, counts = [Numbering() for _ in names], [array("q") for _ in names], array("d")
    for line, cells in _records(source):
        count = cell_number(reading.convert(cells[at]))
        if count is None or count < 0:
            raise source.error(f"has {cell_text(cells[at])!r} where a count should be: a number from 0 up.", line)
        counts.append(count)
        for column, known, found in zip(names, labels, numbers, strict=True):
            if not (label := cell_text(cells[column])):
                raise source.error("has a count with an empty label.", line)
            found.append(known[unicodedata.normalize("NFC", label)])
    return Tally(list(map(list, labels)), list(map(np.array, numbers)), np.array(counts))


def _rows(source: InputFile) -> Iterator[Row]:
    table = source_table(source, workbook=source.suffix in WORKBOOK_SUFFIXES, header=False)
    for line, cells in table.rows:
        yield line, list[Cell](cell_text(cells[0]).split()) if len(cells) == 1 else cells


def _start(source: InputFile) -> tuple[list[Cell] | None, Iterator[Row]]:
    """The header, if there is one, and the rows below it. Only titles may stand above the first count."""
    rows, header = _rows(source), None
    for line, cells in islice(rows, 20):
        filled = [cell_text(cell) for cell in cells if cell != ""]
        if len(filled) > 2 and any(re.fullmatch(r"[-+]?[\d.,]*\d([eE][-+]?\d+)?", text) for text in filled):
            return header, chain([(line, cells)], rows)
        if len(filled) > 2 and find_column(filled, *_COUNT_HEADERS) is not None and (first := next(rows, None)):
            return cells, chain([first], rows)
        if header and len(filled) > 2:
            break
        header = cells if len(filled) > 2 else None
    raise source.error("is neither Matrix Market nor a table whose lines are a row, a context and a count.")


def _records(source: InputFile) -> Iterator[Row]:
    header, rows = _start(source)
    width = None
    for line, cells in rows:
        if len(cells) != (width := width or len(cells)):
            raise source.error(f"has {plural(len(cells), 'cell')}, where the first count's line has {width}.", line)
        if cells != header:
            yield line, cells


def _layout(source: InputFile) -> tuple[int, list[int]]:
    """The column of counts, and those of labels."""
    header, sample = _start(source)[0], [cells for _, cells in islice(_records(source), 100)]
    names = [column_key(cell_text(cell)) for cell in header or ()]
    # A data frame's index has no name.
    columns = [n for n in range(len(sample[0])) if any(row[n] != "" for row in sample) and names[n : n + 1] != [""]]
    if len(columns) not in (3, 4):
        raise source.error(f"has {len(columns)} columns. Counts need row, context and count, or a slot as well.")
    at = find_column(names, *_COUNT_HEADERS)
    if at is None or at not in columns:
        is_numbers = all(cell_number(row[n]) is not None for row in sample for n in columns[1:])
        if header and is_numbers and len({row[columns[0]] for row in sample}) == len(sample):
            raise source.error(
                "looks like a matrix with a column for each context. Give a line for each row, context and count; "
                "or if it is that already, head its counts with the word count."
            )
        first, last = (sum(cell_number(row[n]) is not None for row in sample) for n in (columns[0], columns[-1]))
        at = columns[0] if first == len(sample) and 2 * last < first else columns[-1]
    if len(columns) == 4:
        source.note("has four columns, so its labels are read as a tensor's row, context and slot.")
    labels = [n for n in columns if n != at]
    modes = {_MODE_HEADERS.get(names[n]): n for n in labels if n < len(names)}
    if set(modes) == set(range(len(labels))):
        return at, [modes[mode] for mode in range(len(labels))]
    if header and find_column(names, *_COUNT_HEADERS) is None:
        source.note(f"took {', '.join(map(cell_text, header))} as its header.")
    return at, labels

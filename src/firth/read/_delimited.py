"""CSV and TSV, whichever delimiter and quoting they were saved with."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from firth.read._cells import Cell
from firth.read._decode import text_lines
from firth.read._source import InputFile
from firth.text._document import MAX_DOCUMENT_BYTES

_DELIMITERS = "\t,;|"
_SAMPLE_ROWS = 100
_SAMPLE_CHARACTERS = 1 << 20
# Several gold sets are published as `sun sunlight 50.0`.
_SCORED_WORDS = re.compile(r"[^\s,;|]+ +[^\s,;|]+ +-?[\d.]+ *")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)


def _parse(lines: Iterable[str], delimiter: str, strict: bool) -> Any:
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _sample(source: InputFile) -> list[str]:
    lines = []
    size = 0
    for line in text_lines(source):
        lines.append(line)
        size += len(line) + 1
        if size > _SAMPLE_CHARACTERS or len(lines) == 5000:
            break
    return lines


def _fit(sample: list[str], delimiter: str) -> tuple[float, int]:
    """The share of rows that the delimiter cuts into the usual number of cells, and that number."""
    parses = [_parse(sample, delimiter, strict=False)]
    if delimiter == "\t":
        parses.append(line.split("\t") for line in sample)
    fits = [(0.0, 1)]
    for rows in parses:
        widths = [len(row) for row in islice(rows, _SAMPLE_ROWS) if "".join(row).strip()]
        counts = Counter(width for width in widths if width > 1)
        if counts:
            count, width = max((count, width) for width, count in counts.items())
            # Titles may come before the table, but a stray comma in a single column makes no table.
            if widths[0] == width or (count > 1 and 2 * count > len(widths) - widths.index(width)):
                fits.append((count / len(widths), width))
    return max(fits)


def _choose_delimiter(source: InputFile, sample: list[str], expected: frozenset[str]) -> tuple[str, int]:
    usual = "\t" if source.suffix in (".tsv", ".tab") else ","
    filled = [line for line in sample if line.strip()]
    if filled and filled[0].strip('" ').casefold() in expected:
        return usual, 1
    fits = {delimiter: _fit(sample, delimiter) for delimiter in _DELIMITERS}
    # A file named as TSV is taken at its word, unless tabs fit it badly and another delimiter fits better.
    if usual == "\t" and fits["\t"][0] > 0.5:
        return "\t", fits["\t"][1]
    # On a tie, the commas are inside the cells: decimal commas are why semicolons are used.
    best = max(_DELIMITERS, key=lambda delimiter: (fits[delimiter][0], delimiter != ",", fits[delimiter][1]))
    if usual == "\t" and best != "\t" and fits[best][0] and best not in filled[0]:
        return usual, fits[usual][1]
    if len(filled) > 1 and all(_SCORED_WORDS.fullmatch(line) for line in filled[1:]):
        return " ", len(filled[1].split())
    return (best, fits[best][1]) if fits[best][0] else (usual, 1)


def _tabs_are_quoted(source: InputFile, width: int) -> bool:
    """Spreadsheets quote the cells of a TSV file; most other programs mean a `"` as itself."""
    try:
        for row in _parse(text_lines(source), "\t", strict=True):
            joined = "\t".join(row)
            swallowed = joined.count("\t") >= len(row) > 0
            if swallowed and all(line.count("\t") == width - 1 for line in joined.split("\n") if line):
                return False
    except csv.Error:
        return False
    return True


def delimited_rows(source: InputFile, expected: frozenset[str]) -> Iterator[tuple[int, list[Cell]]]:
    """Each row with the line it starts on. `expected` holds likely column names."""
    # The limit belongs to the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))
    sample = _sample(source)
    hint = _EXCEL_HINT.fullmatch(sample[0]) if sample else None
    if hint:
        delimiter, width = hint[1], _fit(sample[1:], hint[1])[1]
    else:
        delimiter, width = _choose_delimiter(source, sample, expected)
    first = 2 if hint else 1
    lines = islice(text_lines(source), first - 1, None)
    if delimiter == "\t" and not _tabs_are_quoted(source, width):
        for number, line in enumerate(lines, first):
            yield number, [cell.strip() for cell in line.split("\t")]
        return
    rows = _parse(lines, delimiter, strict=True)
    number = first
    try:
        for row in rows:
            yield number, [cell.strip() for cell in row]
            number = first + rows.line_num
    except csv.Error as error:
        if "field limit" in str(error):
            source.check_size(MAX_DOCUMENT_BYTES + 1, number)
        raise source.error(
            'a cell that opens with " does not end with one. Put the whole cell in quotes, '
            'and write each " inside it as "".',
            number,
        ) from error

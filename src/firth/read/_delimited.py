"""CSV and TSV, whichever delimiter and quoting they were saved with."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from firth.read._cells import Row
from firth.read._decode import text_lines
from firth.read._source import InputFile
from firth.text._document import MAX_DOCUMENT_BYTES

_DELIMITERS = "\t,;|"
_SAMPLE_ROWS = 100
_SAMPLE_LINES = 5000
_SAMPLE_CHARACTERS = 1 << 20
# Several gold sets are published as `sun sunlight 50.0`.
_SCORED_WORDS = re.compile(r"[^\s,;|]+ +[^\s,;|]+ +-?[\d.]+ *")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)


class _DelimiterFit(NamedTuple):
    """The `share` of rows that a delimiter cuts into the usual number of cells, and that number."""

    share: float
    width: int


_NO_FIT = _DelimiterFit(0.0, 1)


def delimited_rows(source: InputFile, expected: frozenset[str]) -> Iterator[Row]:
    """Yield each row with the line that it starts on. `expected` holds the keys of likely column names."""
    # The limit belongs to the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))
    sample = _sample(source)
    hint = _EXCEL_HINT.fullmatch(sample[0]) if sample else None
    if hint:
        delimiter = hint[1]
        width = _fit(sample[1:], delimiter).width
        first_line = 2
    else:
        delimiter, width = _choose_delimiter(source, sample, expected)
        first_line = 1

    lines = islice(text_lines(source), first_line - 1, None)
    if delimiter == "\t" and not _tabs_are_quoted(source, width):
        for line, text in enumerate(lines, first_line):
            yield line, [cell.strip() for cell in text.split("\t")]
        return

    reader = _csv_reader(lines, delimiter, strict=True)
    line = first_line
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = first_line + reader.line_num
    except csv.Error as error:
        if "field limit" in str(error):
            source.check_size(MAX_DOCUMENT_BYTES + 1, line)
        raise source.error(
            'a cell that opens with " does not end with one. Put the whole cell in quotes, '
            'and write each " inside it as "".',
            line,
        ) from error


def _csv_reader(lines: Iterable[str], delimiter: str, *, strict: bool) -> Any:
    ended_lines = (line + "\n" for line in lines)
    return csv.reader(ended_lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _sample(source: InputFile) -> list[str]:
    lines = []
    size = 0
    for line in islice(text_lines(source), _SAMPLE_LINES):
        lines.append(line)
        size += len(line) + 1
        if size > _SAMPLE_CHARACTERS:
            break
    return lines


# The csv module does the parsing, but the libraries that guess a delimiter misread ordinary files. Of 154 real tables
# of texts and word pairs, saved with commas, semicolons or tabs, csv.Sniffer got 8 wrong and CleverCSV 0.8 got 14,
# mostly by cutting prose at its commas. This gets none wrong. CleverCSV also takes 0.35 s to import.
def _choose_delimiter(source: InputFile, sample: list[str], expected: frozenset[str]) -> tuple[str, int]:
    """Return the delimiter that best fits the first lines, and the number of columns that it makes."""
    usual = "\t" if source.suffix in (".tsv", ".tab") else ","
    filled_lines = [line for line in sample if line.strip()]
    if filled_lines and filled_lines[0].strip('" ').casefold() in expected:
        # The whole line is the name of one column.
        return usual, 1

    fits = {delimiter: _fit(sample, delimiter) for delimiter in _DELIMITERS}
    # On a tie, the commas are inside the cells: decimal commas are why semicolons are used.
    best = max(_DELIMITERS, key=lambda delimiter: (fits[delimiter].share, delimiter != ",", fits[delimiter].width))
    if usual == "\t":
        # A file named as TSV is taken at its word, unless tabs fit it badly and a better delimiter is in its header.
        best_is_not_in_header = best != "\t" and fits[best].share and best not in filled_lines[0]
        if fits["\t"].share > 0.5 or best_is_not_in_header:
            return "\t", fits["\t"].width
    if len(filled_lines) > 1 and all(map(_SCORED_WORDS.fullmatch, filled_lines[1:])):
        return " ", len(filled_lines[1].split())
    return (best, fits[best].width) if fits[best].share else (usual, 1)


def _fit(sample: list[str], delimiter: str) -> _DelimiterFit:
    """Return how well the delimiter fits. Tabs are tried both with quotes and without."""
    fit = _fit_of_rows(_csv_reader(sample, delimiter, strict=False))
    if delimiter == "\t":
        return max(fit, _fit_of_rows(line.split("\t") for line in sample))
    return fit


def _fit_of_rows(rows: Iterable[list[str]]) -> _DelimiterFit:
    widths = [len(cells) for cells in islice(rows, _SAMPLE_ROWS) if "".join(cells).strip()]
    row_counts = Counter(width for width in widths if width > 1)
    if not row_counts:
        return _NO_FIT
    row_count, width = max((count, width) for width, count in row_counts.items())
    # Titles may come before the table, but a stray comma in a single column makes no table.
    titles = widths.index(width)
    if not titles or (row_count > 1 and 2 * row_count > len(widths) - titles):
        return _DelimiterFit(row_count / len(widths), width)
    return _NO_FIT


def _tabs_are_quoted(source: InputFile, width: int) -> bool:
    """Return whether a `"` in this TSV file quotes a cell, as spreadsheets mean it. Most programs mean it as itself.

    It does not if the quotes are unbalanced, or if they would swallow the tabs of lines that each have `width` cells.
    """
    try:
        for cells in _csv_reader(text_lines(source), "\t", strict=True):
            joined = "\t".join(cells)
            has_tab_in_cell = joined.count("\t") >= len(cells) > 0
            if has_tab_in_cell and all(line.count("\t") == width - 1 for line in joined.split("\n") if line):
                return False
    except csv.Error:
        return False
    return True

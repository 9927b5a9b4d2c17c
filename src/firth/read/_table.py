"""The one table reader, for documents, metadata, pair lists, word lists and gold files."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice, pairwise

from firth.read._cells import Cell, cell_number, cell_text
from firth.read._decode import text_lines
from firth.read._delimited import delimited_rows
from firth.read._source import InputFile, StrPath, file_source
from firth.read._values import looks_like_date
from firth.read._workbook import WORKBOOK_SUFFIXES, workbook_rows

__all__ = ["Cell", "SourceTable", "cell_number", "cell_text", "find_column", "read_table", "read_words"]

Row = tuple[int, list[Cell]]

_SAMPLE_ROWS = 60
_WORD_HEADERS = frozenset({"word", "words", "term", "terms", "item", "items", "lemma", "stimulus", "target"})


@dataclass
class SourceTable:
    """`name` is the file's. Each row has its line or row number, and one cell for each column."""

    name: str
    columns: list[str]
    rows: Iterator[Row]


def column_key(name: str) -> str:
    return " ".join(name.split()).lower()


def find_column(columns: Sequence[str], *names: str) -> int | None:
    """The position of the first of `names` that is a column, ignoring case and padding."""
    keys = [column_key(column) for column in columns]
    return next((keys.index(key) for key in map(column_key, names) if key in keys), None)


def _filled(cells: list[Cell]) -> int:
    return len(cells) - cells.count("")


def _extent(cells: list[Cell]) -> int:
    return max((index for index, cell in enumerate(cells, 1) if cell != ""), default=0)


def _all_labels(cells: list[Cell]) -> bool:
    return all(isinstance(c, str) and cell_number(c) is None and not looks_like_date(c) for c in cells)


def _after_preamble(sample: list[Row]) -> int:
    """A single column's title is as full as its header. Only `# ` or a lone empty row sets it apart."""
    comments = next((i for i, (_, cells) in enumerate(sample) if not str(cells[0]).startswith("# ")), 0)
    gaps = [
        index
        for index, ((above, cells), (below, _)) in enumerate(pairwise(sample), 1)
        if below - above > 1 + str(cells[0]).count("\n")
    ]
    titled = len(gaps) == 1 and gaps[0] < 5 and column_key(str(sample[gaps[0]][1][0])) in _WORD_HEADERS
    return gaps[0] if titled else comments


def _header_position(sample: list[Row], expected: frozenset[str]) -> int:
    """The header is the first row as full as most rows. Whatever lies above it is titles and notes."""
    rows = [cells for _, cells in sample]
    counts = Counter(_filled(cells) for cells in rows)
    usual = max(counts, key=lambda filled: (counts[filled] * min(filled, 2), filled))
    position = next(index for index, cells in enumerate(rows) if _filled(cells) >= usual)
    if usual == 1:
        position = _after_preamble(sample)
    named = [
        index for index, cells in enumerate(rows[:20]) if any(column_key(cell_text(cell)) in expected for cell in cells)
    ]
    if position in named:
        return position
    if named and (named[0] < position or _all_labels(rows[named[0]])):
        return named[0]
    # A header may leave a column unnamed, as data frames do with their index.
    if position and not _all_labels(rows[position]):
        above = rows[position - 1]
        if _all_labels(above) and 2 * _filled(above) > usual:
            return position - 1
    return position


def _body(source: InputFile, rows: Iterable[Row], kept: range, header: list[Cell] | None) -> Iterator[Row]:
    for number, cells in rows:
        if _filled(cells[kept.stop :]) or _filled(cells[: kept.start]):
            raise source.error(
                f"has a cell outside the table's {len(kept)} column{'s' * (len(kept) > 1)}. If a cell "
                "holds the delimiter, put it in quotes; if it is another column, name it in the header.",
                number,
                "row" if source.suffix in WORKBOOK_SUFFIXES else "line",
            )
        cells = cells[kept.start : kept.stop]
        cells += [""] * (len(kept) - len(cells))
        # Joining exports repeats their header. In a single column, that could be a word like any other.
        if cells != header or len(kept) == 1:
            yield number, cells


def source_table(
    source: InputFile,
    *,
    workbook: bool,
    header: bool = True,
    sheet: str | None = None,
    expected: Iterable[str] = (),
) -> SourceTable:
    """`expected` are likely column names, which help to tell the header from a title."""
    likely = frozenset(map(column_key, expected))
    every_row = workbook_rows(source, sheet) if workbook else delimited_rows(source, likely)
    rows = (row for row in every_row if _filled(row[1]))
    sample = list(islice(rows, _SAMPLE_ROWS))
    if not sample:
        return SourceTable(source.name, [], iter(()))
    position = _header_position(sample, likely) if header else 0
    if position:
        source.note(f"took row {sample[position][0]} as the header, and left out what is above it.")
    sample = sample[position:]
    start = min(next(i for i, cell in enumerate(cells) if cell != "") for _, cells in sample)
    stop = max(_extent(cells) for _, cells in sample)
    if workbook:
        start, stop = 0, len(sample[0][1])
    elif header:
        # A cell beyond the header's delimiters is most likely the tail of a text with a comma in it.
        stop = min(stop, len(sample[0][1]))
    kept = range(start, stop)
    labels = (sample.pop(0)[1] + [""] * stop)[start:stop] if header else None
    columns = [
        " ".join(cell_text(labels[index] if labels else "").split()) or f"column{index + 1}"
        for index in range(len(kept))
    ]
    return SourceTable(source.name, columns, _body(source, chain(sample, rows), kept, labels))


def _closing(rows: Iterator[Row], cleanup: ExitStack) -> Iterator[Row]:
    with cleanup:
        yield from rows


def read_table(
    path: StrPath,
    *,
    header: bool = True,
    encoding: str | None = None,
    language: str = "en",
    sheet: str | None = None,
    expected: Iterable[str] = (),
) -> SourceTable:
    """Read CSV, TSV or a workbook. Text stays text, less its padding; empty rows are left out."""
    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, language)
        workbook = source.suffix in WORKBOOK_SUFFIXES
        table = source_table(source, workbook=workbook, header=header, sheet=sheet, expected=expected)
        if not table.columns:
            raise source.error("is empty.")
        return SourceTable(table.name, table.columns, _closing(table.rows, cleanup.pop_all()))


def read_words(path: StrPath, *, encoding: str | None = None, language: str = "en") -> list[str]:
    """One entry for each line of a text file, or each cell in the first column of a table."""
    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, language)
        workbook = source.suffix in WORKBOOK_SUFFIXES
        if not workbook and source.suffix not in (".csv", ".tsv", ".tab"):
            entries = (line.strip().partition("\t")[0] for line in text_lines(source))
            return [" ".join(entry.split()) for entry in entries if entry]
        rows = list(source_table(source, workbook=workbook, header=False).rows)
    if rows:
        position = _header_position(rows[:_SAMPLE_ROWS], frozenset())
        number, first = rows[position]
        labels_over_values = _all_labels(first) and all(
            not _all_labels(cells) for _, cells in rows[position + 1 :] or [rows[position]]
        )
        if column_key(cell_text(first[0])) in _WORD_HEADERS or labels_over_values:
            source.note(f"took row {number} ({cell_text(first[0])!r}) as the header.")
            rows = rows[position + 1 :]
    return [" ".join(cell_text(cells[0]).split()) for _, cells in rows if cells[0] != ""]

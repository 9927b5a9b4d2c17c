"""Lists of words or phrases, from a text file or the first column of a table."""

from contextlib import ExitStack

from firth.read import _roles as roles
from firth.read._cells import Row, cell_text
from firth.read._decode import text_lines
from firth.read._header import could_be_header, header_position
from firth.read._source import InputFile, StrPath, file_source
from firth.read._table import SAMPLE_ROWS, TABLE_SUFFIXES, source_table


def read_words(path: StrPath, *, encoding: str | None = None, language: str = "en") -> list[str]:
    """Read a list of words or phrases, as `--words` and `--among` do, and return its entries in order.

    A text file has one on each line, up to any tab. CSV, TSV or a workbook has one in each cell of its first column,
    where a header is recognised and left out. `encoding` and `language` are as in `read_sheet`.

    >>> from pathlib import Path
    >>> from firth.read import read_words
    >>> _ = Path("stimuli.csv").write_text("Word;Length\\ncat;3\\nice cream;9\\n")
    >>> read_words("stimuli.csv")
    ['cat', 'ice cream']
    """
    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, language)
        if source.suffix in TABLE_SUFFIXES:
            rows = list(source_table(source, header=False).rows)
            entries = [cell_text(cells[0]) for _, cells in _below_any_header(source, rows)]
        else:
            entries = [line.strip().partition("\t")[0] for line in text_lines(source)]
    return [" ".join(entry.split()) for entry in entries if entry]


def _below_any_header(source: InputFile, rows: list[Row]) -> list[Row]:
    """A header shows itself by its name, or by being the only row with no number or date."""
    if not rows:
        return rows
    position = header_position(rows[:SAMPLE_ROWS], frozenset())
    line, first_cells = rows[position]
    below = rows[position + 1 :]
    heading = cell_text(first_cells[0])
    is_over_values = bool(below) and could_be_header(first_cells) and not any(could_be_header(row[1]) for row in below)
    if not (roles.LIST_ENTRY.matches(heading) or is_over_values):
        return rows
    source.note(f"took row {line} ({heading!r}) as the header.")
    return below

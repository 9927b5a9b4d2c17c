"""A spreadsheet of metadata, joined to documents by file name."""

import posixpath
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from firth._base._errors import InputError
from firth._base._report import note, plural
from firth.read import _roles as roles
from firth.read._cells import cell_text
from firth.read._kinds import KIND_OF_SUFFIX
from firth.read._rows import MetadataTypes, NamedRow, named_rows
from firth.read._source import without_compression
from firth.read._table import SourceTable
from firth.text._document import Document, Value

_MOST_NAMES_LISTED = 3


class _MetadataRow(NamedTuple):
    typed_name: str
    metadata: dict[str, Value]


class MetadataJoin:
    """Gives each document its row of a table. Call `apply` with every document, and then `report`.

    The files' names are in the column that matches most of `paths`, or else in one called `file` or such.
    """

    def __init__(self, table: SourceTable, paths: Iterable[str]) -> None:
        columns, row_stream = named_rows(table)
        rows = list(row_stream)
        self._table_name = table.name
        self._name_column = _name_column(columns, rows, paths)
        self._rows = self._rows_by_key(columns, rows)
        # The first file that took each row.
        self._takers: dict[str, str] = {}
        # These two are sets that keep their order.
        self._shared_keys: dict[str, None] = {}
        self._unmatched_paths: dict[str, None] = {}

    def _rows_by_key(self, columns: list[str], rows: list[NamedRow]) -> dict[str, _MetadataRow]:
        rows = [(line, row) for line, row in rows if row[self._name_column] != ""]
        types = MetadataTypes(self._table_name, [name for name in columns if name != self._name_column], rows)
        rows_by_key: dict[str, _MetadataRow] = {}
        for line, row in rows:
            name = cell_text(row[self._name_column])
            metadata = types.convert(row)
            first_row = rows_by_key.setdefault(_name_key(name), _MetadataRow(name, metadata))
            if first_row.metadata != metadata:
                raise InputError(
                    f"{self._table_name}, row {line}: {name!r} has a different row already. "
                    "--metadata needs one row for each file; add the folder if two files share a name."
                )
        return rows_by_key

    def apply(self, document: Document, path: str) -> None:
        """Add the row for the document's id, or else for its file. Values that the document has already are kept."""
        key: str | None = _name_key(document.id or "")
        # An id that is only the end of the path may be less exact than another spelling of the path.
        if key not in self._rows or _name_key(path).endswith(f"/{key}"):
            key = next((spelling for spelling in _spellings(path) if spelling in self._rows), None)
        if key is None:
            self._unmatched_paths[path] = None
            return
        if self._takers.setdefault(key, path) != path:
            self._shared_keys[key] = None
        document.metadata = {**self._rows[key].metadata, **document.metadata}

    def report(self) -> None:
        """Note the files with no row, the rows with no file and the rows that were shared. No match is an error."""
        name = self._table_name
        if not self._takers:
            raise InputError(
                f"{name}: nothing in the column {self._name_column!r} names an input file or id. "
                "--metadata needs a column of file names, headed `file`."
            )
        unmatched = self._unmatched_paths
        if unmatched:
            note(f"{name}: no row for {plural(len(unmatched), 'file')}: {_first_few(unmatched)}")
        unused = [row.typed_name for key, row in self._rows.items() if key not in self._takers]
        if unused:
            note(f"{name}: no file for {plural(len(unused), 'row')}: {_first_few(unused)}")
        if self._shared_keys:
            note(f"{name}: more than one file took the row for {_first_few(self._shared_keys)}. Add the folder.")


def _name_column(columns: list[str], rows: list[NamedRow], paths: Iterable[str]) -> str:
    """Return the column that names most of the files. On a tie, the usual headers come first."""
    spellings = {spelling for path in paths for spelling in _spellings(path)}

    def match_count(column: str) -> int:
        return len(spellings.intersection(_name_key(cell_text(row[column])) for _, row in rows))

    usual = [name for name in roles.FILE_NAME.names if name in columns]
    return max([*usual, *columns], key=match_count)


def _name_key(name: str) -> str:
    """Return the form in which the names of files are compared."""
    name = unicodedata.normalize("NFC", name).replace("\\", "/").casefold()
    return without_compression(name).removeprefix("./")


def _spellings(path: str) -> Iterator[str]:
    """Yield the ways to name a file, the most exact first: with fewer and fewer folders, with a suffix or none."""
    parts = _name_key(path).split("/")
    for start in range(len(parts)):
        name = "/".join(parts[start:])
        yield name
        bare_name, suffix = posixpath.splitext(name)
        if suffix in KIND_OF_SUFFIX or suffix[1:].isalpha():
            yield bare_name


def _first_few(names: Collection[str]) -> str:
    listed = ", ".join(list(names)[:_MOST_NAMES_LISTED])
    return f"{listed}, …" if len(names) > _MOST_NAMES_LISTED else listed

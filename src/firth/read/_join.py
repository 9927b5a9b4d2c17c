"""A spreadsheet of metadata, joined to documents by file name."""

import posixpath
import unicodedata
from collections.abc import Iterable, Iterator

from firth._base._errors import InputError
from firth._base._report import note, plural
from firth.read._cells import cell_text
from firth.read._kinds import KIND_OF_SUFFIX
from firth.read._rows import metadata_typer, named_rows
from firth.read._source import without_compression
from firth.read._table import SourceTable
from firth.text._document import Document

NAME_COLUMNS = ("file", "filename", "file name", "file_name", "path", "id", "_id", "doc_id", "name")


def _key(name: str) -> str:
    name = unicodedata.normalize("NFC", name).replace("\\", "/").casefold()
    return without_compression(name).removeprefix("./")


def _spellings(path: str) -> Iterator[str]:
    """The ways to name a file, the most exact first: with fewer and fewer folders, with a suffix or none."""
    parts = _key(path).split("/")
    for start in range(len(parts)):
        name = "/".join(parts[start:])
        yield name
        bare, suffix = posixpath.splitext(name)
        if suffix in KIND_OF_SUFFIX or suffix[1:].isalpha():
            yield bare


def _some(names: Iterable[str]) -> str:
    first, *rest = list(names)[:4]
    return ", ".join([first, *rest[:2], *["…"] * len(rest[2:])])


class MetadataJoin:
    def __init__(self, table: SourceTable, paths: Iterable[str]) -> None:
        """The names are in the column that matches most of `paths`, or else in one called `file` or such."""
        self._name = table.name
        columns, stream = named_rows(table)
        rows = list(stream)
        known = {spelling for path in paths for spelling in _spellings(path)}
        usual = [name for name in NAME_COLUMNS if name in columns]
        column = max(
            [*usual, *columns],
            key=lambda name: len(known.intersection(_key(cell_text(row[name])) for _, row in rows)),
        )
        rows = [(line, row) for line, row in rows if row[column] != ""]
        typed = metadata_typer(table.name, [name for name in columns if name != column], rows)
        self._rows: dict[str, Document] = {}
        for line, row in rows:
            name = cell_text(row[column])
            entry = Document(name, {}, typed(row))
            if self._rows.setdefault(_key(name), entry).metadata != entry.metadata:
                raise InputError(
                    f"{table.name}, row {line}: {name!r} has a different row already. "
                    "--metadata needs one row for each file; add the folder if two files share a name."
                )
        self._column = column
        self._users: dict[str, str] = {}
        self._shared: dict[str, None] = {}
        self._unmatched: dict[str, None] = {}

    def apply(self, document: Document, path: str) -> None:
        """Add the row for the document's id, or else for its file. The document's own values are kept."""
        key = next((name for name in _spellings(path) if name in self._rows), None)
        own = _key(document.id or "")
        if own in self._rows and not _key(path).endswith(f"/{own}"):
            key = own
        if key is None:
            self._unmatched[path] = None
            return
        if self._users.setdefault(key, path) != path:
            self._shared[key] = None
        document.metadata = {**self._rows[key].metadata, **document.metadata}

    def report(self) -> None:
        if not self._users:
            raise InputError(
                f"{self._name}: nothing in the column {self._column!r} names an input file or id. "
                "--metadata needs a column of file names, headed `file`."
            )
        if self._unmatched:
            note(f"{self._name}: no row for {plural(len(self._unmatched), 'file')}: {_some(self._unmatched)}")
        if unused := [str(row.id) for key, row in self._rows.items() if key not in self._users]:
            note(f"{self._name}: no file for {plural(len(unused), 'row')}: {_some(unused)}")
        if self._shared:
            note(f"{self._name}: more than one file took the row for {_some(self._shared)}. Add the folder.")

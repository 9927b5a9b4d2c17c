"""Users' texts that are not in a store: in a table, on the lines of a file, or as one document."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from firth._base._errors import InputError
from firth._base._report import note
from firth.read._decode import whole_text
from firth.read._files import Files
from firth.read._roles import find_column
from firth.read._sheet import Sheet, SheetFile, column_texts, texts_named
from firth.read._source import StrPath, file_source


def is_plain_text(file: SheetFile) -> bool:
    """Return whether the file's name says that it is not a table."""
    return Path(file.path).suffix.lower() in (".txt", "")


def read_lines(file: SheetFile, column: str) -> Sheet:
    """Read a text file as one `column`, with a row for each line, commas and all. It has no header."""
    with ExitStack() as cleanup:
        text = whole_text(file_source(file.path, cleanup, file.encoding, file.language)).rstrip()
    if not text:
        raise InputError(f"{file.path} is empty.")
    rows = [[line.strip()] for line in text.split("\n")]
    return Sheet(str(file.path), [column], rows, lines=list(range(1, len(rows) + 1)))


def read_texts(file: SheetFile, columns: Sequence[str], fields: Sequence[str]) -> tuple[Sheet, list[str | None]]:
    """Read a table of texts, or a text file with one on each line. Return it, and each row's text or None if empty.

    A text is made of the `columns` that the user named; or else of those named like the store's `fields`; or else it
    is in the column with the most words.
    """
    sheet = read_lines(file, "text") if is_plain_text(file) and not columns else file.read()
    parts = [texts_named(sheet, name) for name in columns or _likely_text_columns(sheet, fields)]
    return sheet, ["\n\n".join(filter(None, row_parts)) or None for row_parts in zip(*parts, strict=True)]


def _likely_text_columns(sheet: Sheet, fields: Sequence[str]) -> list[str]:
    def word_count(column: int) -> int:
        return sum(len(text.split()) for text in column_texts(sheet, column))

    names = [field for field in fields if find_column(sheet.columns, field) is not None]
    if not names:
        names = [sheet.columns[max(range(len(sheet.columns)), key=word_count)]]
    if len(names) < len(sheet.columns):
        note(f"{sheet.name}: took the texts from {' and '.join(names)}. For other columns, give --text-column.")
    return names


def read_one_text(path: StrPath, language: str, encoding: str | None) -> str:
    """Return the text of a file that holds one document, in any format that firth reads."""
    documents = list(Files(path, encoding=encoding, strict=True).documents(language))
    if len(documents) != 1:
        raise InputError(f"{path} holds {len(documents):,} documents. Give a file with one.")
    return "\n\n".join(documents[0].fields.values())

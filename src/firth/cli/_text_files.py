"""Users' tables and files of texts."""

from pathlib import Path
from typing import Any

import click

import firth
from firth._report import note, some
from firth.cli import _options as shared
from firth.cli._relation_files import Sheet, reading
from firth.read._cells import cell_number
from firth.read._table import read_words

texts_options = shared.together(
    click.option("--file", type=shared.PATH, metavar="FILE", help="A table, or a .txt file with a text on each line."),
    click.option("--text-column", metavar="COLUMN", help="The file's column of texts. Default: the longest."),
    reading,
)


def listed_texts(path: Path, corpus: "firth.Corpus", encoding: str | None) -> list[str]:
    if not (listed := read_words(path, encoding=encoding, language=corpus._index().language)):
        raise firth.InputError(f"{path} is empty.")
    return listed


def texts_sheet(path: Path, corpus: "firth.Corpus", column: str | None, holds: str = "texts", **how: Any) -> Sheet:
    """A text file has one on each line, commas and all, and no header."""
    if column or path.suffix.lower() not in (".txt", ""):
        return Sheet.read(path, corpus, **how, holds=holds)
    listed = listed_texts(path, corpus, how["encoding"])
    return Sheet(str(path), [holds[:-1]], list(range(1, len(listed) + 1)), [[text] for text in listed])


def column_of(sheet: Sheet, option: str, given: str | None, *usual: str) -> list[str]:
    """The column that the option names, or else the first with a usual name."""
    for name in [given] if given else usual:
        if (texts := sheet.named(name)) is not None:
            return texts
    advice = "" if given else f" Name one with {option}."
    raise firth.InputError(f"{sheet.name} has no column {given or usual[0]!r}, only {some(sheet.columns, 12)}.{advice}")


def text_column(sheet: Sheet, given: str | None) -> list[str | None]:
    """None for an empty cell."""
    if not given and sheet.named("text") is None:
        given = sheet.columns[max(range(len(sheet.columns)), key=lambda column: sum(map(len, sheet.texts(column))))]
        if len(sheet.columns) > 1:
            note(f"{sheet.name}: took the texts from {given}. For another column, give --text-column.")
    return [text or None for text in column_of(sheet, "--text-column", given, "text")]


def numbers_of(sheet: Sheet, cells: list[str]) -> dict[int, float]:
    """By row, for the cells that are filled."""
    numbers = {}
    for at, cell in enumerate(cells):
        if (number := cell_number(cell)) is not None:
            numbers[at] = float(number)
        elif cell:
            raise firth.InputError(f"{sheet.name}, line {sheet.lines[at]}: the score {cell[:40]!r} is not a number.")
    return numbers


def whole_file(path: Path, corpus: "firth.Corpus", encoding: str | None) -> str:
    documents = list(firth.read.Files(path, encoding=encoding, strict=True).documents(corpus._index().language))
    if len(documents) != 1:
        raise firth.InputError(f"{path} holds {len(documents):,} documents. Give a file with one.")
    return "\n\n".join(documents[0].fields.values())

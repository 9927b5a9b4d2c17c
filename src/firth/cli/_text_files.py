"""Users' tables and files of texts and words."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

import firth
from firth._base._report import note, some
from firth.cli import _options as shared
from firth.cli._recipe_options import word_list
from firth.cli._sheet import Sheet, reading
from firth.read._cells import cell_number
from firth.read._decode import whole_text
from firth.read._source import file_source
from firth.read._table import read_words

texts_options = shared.together(
    click.option("--file", type=shared.PATH, metavar="FILE", help="A table, or a .txt file with a text on each line."),
    click.option("--text-column", multiple=True, metavar="COLUMN", help="A column of texts. May be repeated."),
    reading,
)
words_option = click.option("--words", "listed", type=shared.PATH, metavar="FILE", help="A list of words, one a line.")
save_option = click.option("--save", metavar="NAME", help="Keep what is learned in the store, under this name.")
_LABELS = "label", "class", "sense", "polarity", "category", "column2"
label_option = click.option(
    "--label-column", "label", metavar="COLUMN", help="The examples' labels. Default: label, class or the like."
)


def split_lists(typed: Sequence[str]) -> list[str]:
    from firth.words._vectors import split_list

    return [word for own in typed for word in split_list(own)]


def chosen_words(
    corpus: "firth.Corpus", typed: tuple[str, ...], listed: Path | None, encoding: str | None
) -> list[str]:
    if typed and listed:
        raise click.UsageError("Give either words, or a file with --words.")
    return word_list(listed, corpus.store.index().language, encoding) if listed else split_lists(typed)


def labelled_rows(sheet: Sheet, texts: Sequence[str | None], column: str | None) -> list[tuple[str, str]]:
    both = list(zip(texts, column_of(sheet, "--label-column", column, *_LABELS), strict=True))
    if len(whole := [(text, label) for text, label in both if text and label]) < len(both):
        note(f"Left out {len(both) - len(whole):,} of the {len(both):,} rows, for an empty cell.")
    return whole


def listed_texts(path: Path, corpus: "firth.Corpus", encoding: str | None) -> list[str]:
    if not (listed := read_words(path, encoding=encoding, language=corpus.store.index().language)):
        raise firth.InputError(f"{path} is empty.")
    return listed


def _lines(path: Path, corpus: "firth.Corpus", encoding: str | None) -> list[str]:
    with ExitStack() as cleanup:
        if not (text := whole_text(file_source(path, cleanup, encoding, corpus.store.index().language)).rstrip()):
            raise firth.InputError(f"{path} is empty.")
    return [line.strip() for line in text.split("\n")]


def texts_sheet(path: Path, corpus: "firth.Corpus", column: object, holds: str = "texts", **how: Any) -> Sheet:
    """A text file has one on each line, commas and all, and no header."""
    if column or path.suffix.lower() not in (".txt", ""):
        return Sheet.read(path, corpus, **how, holds=holds)
    listed = _lines(path, corpus, how["encoding"])
    return Sheet(str(path), [holds[:-1]], list(range(1, len(listed) + 1)), [[text] for text in listed])


def column_of(sheet: Sheet, option: str, given: str | None, *usual: str) -> list[str]:
    """The column that the option names, or else the first with a usual name."""
    for name in [given] if given else usual:
        if (texts := sheet.named(name)) is not None:
            return texts
    advice = f" Name one with {option}." * bool(option and not given) + " If that row is data, add --no-header."
    raise firth.InputError(f"{sheet.name} has no column {given or usual[0]!r}, only {some(sheet.columns, 12)}.{advice}")


def text_column(sheet: Sheet, given: Sequence[str], corpus: "firth.Corpus") -> list[str | None]:
    """Each row's text, or None if it is empty. By default it is in the store's own fields, or where most words are."""
    fields = sorted({name for segment in corpus.store.index().segments for name in segment.fields})
    names = given or [name for name in fields if sheet.named(name) is not None]
    if not names:
        counts = [sum(len(text.split()) for text in sheet.texts(column)) for column in range(len(sheet.columns))]
        names = [sheet.columns[counts.index(max(counts))]]
    if not given and len(names) < len(sheet.columns):
        note(f"{sheet.name}: took the texts from {' and '.join(names)}. For other columns, give --text-column.")
    columns = (column_of(sheet, "--text-column", name) for name in names)
    return ["\n\n".join(filter(None, row)) or None for row in zip(*columns, strict=True)]


def numbers_of(sheet: Sheet, cells: list[str], what: str = "score") -> dict[int, float]:
    """By row, for the cells that are filled."""
    numbers = {}
    for at, cell in enumerate(cells):
        if (number := cell_number(cell)) is not None:
            numbers[at] = float(number)
        elif cell:
            raise firth.InputError(f"{sheet.name}, line {sheet.lines[at]}: the {what} {cell[:40]!r} is not a number.")
    return numbers


def whole_file(path: Path, corpus: "firth.Corpus", encoding: str | None) -> str:
    documents = list(firth.read.Files(path, encoding=encoding, strict=True).documents(corpus.store.index().language))
    if len(documents) != 1:
        raise firth.InputError(f"{path} holds {len(documents):,} documents. Give a file with one.")
    return "\n\n".join(documents[0].fields.values())

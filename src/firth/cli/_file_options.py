"""The options that name a user's table or list, and say how to read it."""

from collections.abc import Sequence
from pathlib import Path

import click

import firth
from firth.cli import _options as shared
from firth.cli._options import word_list
from firth.read._sheet import Sheet, SheetFile
from firth.read._text_sheets import read_texts

# The values of these options are the keywords of `sheet_file`, and those of `texts_options` are for `chosen_texts`.
reading = shared.together(
    click.option("--no-header", is_flag=True, help="The file's first row is data."), shared.encoding, shared.sheet
)
texts_options = shared.together(
    click.option("--file", type=shared.PATH, metavar="FILE", help="A table, or a .txt file with a text on each line."),
    click.option("--text-column", multiple=True, metavar="COLUMN", help="A column of texts. May be repeated."),
    reading,
)
words_option = click.option(
    "--words", "words_file", type=shared.PATH, metavar="FILE", help="A list of words, one a line."
)
save_option = click.option("--save", metavar="NAME", help="Keep what is learned in the store, under this name.")
label_option = click.option(
    "--label-column", "label", metavar="COLUMN", help="The examples' labels. Default: label, class or the like."
)


def sheet_file(
    path: Path, corpus: "firth.Corpus | None", *, no_header: bool, encoding: str | None, sheet: str | None
) -> SheetFile:
    """Return the file with the values of the `reading` options, and the store's language."""
    language = corpus.store.index().language if corpus else "en"
    return SheetFile(path, header=not no_header, sheet=sheet, encoding=encoding, language=language)


def chosen_texts(
    path: Path,
    corpus: "firth.Corpus",
    *,
    text_column: Sequence[str],
    no_header: bool,
    encoding: str | None,
    sheet: str | None,
) -> tuple[Sheet, list[str | None]]:
    """Return the table that the `texts_options` name, and each row's text."""
    file = sheet_file(path, corpus, no_header=no_header, encoding=encoding, sheet=sheet)
    fields = sorted({field for segment in corpus.store.index().segments for field in segment.fields})
    return read_texts(file, text_column, fields)


def chosen_words(
    corpus: "firth.Corpus", typed: tuple[str, ...], words_file: Path | None, encoding: str | None
) -> list[str]:
    """Return the words that were typed, or those in the file of `--words`."""
    if typed and words_file:
        raise click.UsageError("Give either words, or a file with --words.")
    if words_file:
        return word_list(words_file, corpus.store.index().language, encoding)
    return split_lists(typed)


def split_lists(typed: Sequence[str]) -> list[str]:
    """Return the words in arguments that may each list several, with commas between them."""
    from firth.text._typed_lists import split_list

    return [word for argument in typed for word in split_list(argument)]

"""Commands that make, change and describe a store."""

import time
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import firth
from firth._report import note, plural, some
from firth.cli import _options as shared
from firth.cli import _recipe_options as recipes
from firth.cli._render import Destination
from firth.cli._terminal import say


class Split(StrEnum):
    FILE = "file"
    PARAGRAPH = "paragraph"
    LINE = "line"


class Method(StrEnum):
    UNICODE = "unicode"
    WHITESPACE = "whitespace"
    SEGMENTER = "segmenter"


Inputs = Annotated[
    list[str],
    Argument(metavar="INPUT...", help="Files, folders, globs, zip archives, or - for standard input."),
]
TextColumns = Annotated[
    list[str] | None, Option("--text-column", metavar="NAME", help="A column of text. May be repeated.")
]
IdColumn = Annotated[str | None, Option("--id-column", metavar="NAME", help="By default id or _id.")]
SplitBy = Annotated[Split, Option("--split", help="What one document is in plain text.")]
Kind = Annotated[str | None, Option("--kind", metavar="FORMAT", help="Read as text, jsonl, csv, conllu and so on.")]
Metadata = Annotated[Path | None, Option("--metadata", metavar="FILE", help="A spreadsheet with a row for each file.")]
Strict = Annotated[bool, Option("--strict", help="Stop at an unreadable file instead of skipping it.")]
Annotate = Annotated[str | None, Option("--annotate", metavar="MODEL", help="Tag and parse with a spaCy model.")]


def build(
    store: shared.Store,
    inputs: Inputs,
    language: Annotated[str, Option(metavar="CODE", help="Such as en, de, tr or zh.")] = "en",
    text_column: TextColumns = None,
    id_column: IdColumn = None,
    split: SplitBy = Split.FILE,
    kind: Kind = None,
    encoding: shared.Encoding = None,
    sheet: shared.Sheet = None,
    metadata: Metadata = None,
    strict: Strict = False,
    tokeniser: Annotated[
        Method,
        Option(help="whitespace for text that is already tokenised; segmenter for ICU's dictionaries."),
    ] = Method.UNICODE,
    rejoin_hyphens: Annotated[
        bool, Option("--rejoin-hyphens", help="Rejoin words that are hyphenated across lines.")
    ] = False,
    annotate: Annotate = None,
    terms: recipes.TermForm = None,
    keep_case: recipes.KeepCase = None,
    min_count: recipes.MinCount = None,
    stop_words: recipes.StopWords = None,
    phrases: recipes.Phrases = None,
    characters: recipes.CharacterTerms = None,
    dimensions: recipes.Dimensions = None,
    no_spelling: recipes.NoSpelling = False,
    no_space: Annotated[bool, Option("--no-space", help="Index only.")] = False,
    force: Annotated[bool, Option("--force", help="Replace a store that is already there.")] = False,
    threads: shared.Threads = None,
) -> None:
    """Index texts, and build the default word space."""
    started = time.monotonic()
    files = _files(inputs, text_column, id_column, split, kind, encoding, sheet, metadata, strict)
    options = {"form": terms, "keep_case": keep_case, "min_count": min_count, "characters": characters}
    recipe = recipes.with_terms(firth.Recipe(), language, encoding, stop_words=stop_words, phrases=phrases, **options)
    method: Any = tokeniser.value
    corpus = firth.Corpus.build(
        store,
        files,
        language=language,
        tokeniser=method,
        rejoin_hyphens=rejoin_hyphens,
        annotate=annotate,
        terms=recipe.terms,
        space=not no_space and recipes.with_steps(recipe, dimensions, no_spelling),
        force=force,
    )
    say(f"Built {store} in {time.monotonic() - started:.1f} s: {_size(corpus)}{_skipped(files)}.")
    for space in corpus.spaces():
        say(f"The space {space.name} has {plural(space.items, 'word')} in {plural(space.dimensions, 'dimension')}.")


def add(
    store: shared.Store,
    inputs: Inputs,
    text_column: TextColumns = None,
    id_column: IdColumn = None,
    split: SplitBy = Split.FILE,
    kind: Kind = None,
    encoding: shared.Encoding = None,
    sheet: shared.Sheet = None,
    metadata: Metadata = None,
    strict: Strict = False,
    annotate: Annotated[
        str | None,
        Option(metavar="MODEL|none", help="By default, the spaCy model that the store was built with."),
    ] = None,
    threads: shared.Threads = None,
) -> None:
    """Add texts. A repeated id replaces the earlier document."""
    corpus = firth.Corpus.open(store)
    files = _files(inputs, text_column, id_column, split, kind, encoding, sheet, metadata, strict)
    corpus.add(files, annotate=annotate != "none" and (annotate or True))
    _report_change(store, corpus, _skipped(files))


def remove(
    store: shared.Store, ids: Annotated[list[str], Argument(metavar="ID...", help="The documents' ids.")]
) -> None:
    """Remove documents."""
    corpus = firth.Corpus.open(store)
    corpus.remove(ids)
    _report_change(store, corpus)


def check(store: shared.Store) -> None:
    """Verify every checksum, and the store's structure."""
    corpus = firth.Corpus.open(store)
    corpus.check()
    say(f"{store} is sound: {_size(corpus)}.")


def info(
    store: shared.Store,
    where: shared.Where = None,
    format: shared.OutputFormat = None,
    output: shared.Output = None,
) -> None:
    """Say what a store holds."""
    destination = Destination(format, output)
    summary = asdict(firth.Corpus.open(store).info(where=where or ()))
    destination.write(list(summary), [list(summary.values())])


def _files(
    inputs: list[str],
    text_columns: list[str] | None,
    id_column: str | None,
    split: Any,
    kind: str | None,
    encoding: str | None,
    sheet: str | None,
    metadata: Path | None,
    strict: bool,
) -> "firth.read.Files":
    return firth.read.Files(
        inputs,
        text_columns=text_columns or (),
        id_column=id_column,
        split=split.value,
        kind=kind,
        encoding=encoding,
        sheet=sheet,
        metadata=metadata,
        strict=strict,
    )


def _size(corpus: "firth.Corpus") -> str:
    index = corpus._index()
    return f"{plural(index.document_count, 'document')}, {plural(index.token_count, 'token')}"


def _skipped(files: "firth.read.Files") -> str:
    names = [name for name, _ in files.skipped]
    return f"; {plural(len(names), 'file')} skipped ({some(names, 3)})" if names else ""


def _report_change(store: Path, corpus: "firth.Corpus", skipped: str = "") -> None:
    say(f"{store} now has {_size(corpus)}{skipped}.")
    if names := [space.name for space in corpus.spaces()]:
        note(f"Spaces are out of date ({some(names)}). Refresh them: firth spaces {store} --refresh")

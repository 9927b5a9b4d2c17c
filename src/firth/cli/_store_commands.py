"""Commands that make, change and describe a store."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import click

import firth
from firth._base._report import plural, some
from firth.cli import _options as shared
from firth.cli._recipe_options import RecipeChanges, recipe_options
from firth.cli._render import Destination
from firth.cli._summaries import report_build, report_change, size_of
from firth.cli._terminal import say

# These are the arguments of `firth.read.Files`.
_input_options = shared.together(
    click.argument("inputs", nargs=-1, required=True, metavar="INPUT..."),
    click.option("--text-column", "text_columns", multiple=True, metavar="COLUMN", help="May be repeated."),
    click.option("--id-column", metavar="COLUMN", help="Default: id or _id."),
    click.option(
        "--split",
        type=click.Choice(["file", "paragraph", "line"]),
        default="file",
        help="What one document is in plain text. Default: file.",
    ),
    click.option("--kind", metavar="FORMAT", help="Read as text, jsonl, csv, conllu and so on, whatever the name."),
    shared.encoding,
    shared.sheet,
    click.option("--metadata", type=shared.PATH, metavar="FILE", help="A spreadsheet with a row for each file."),
    click.option("--strict", is_flag=True, help="Stop at an unreadable file instead of skipping it."),
)


@click.command("build")
@shared.store
@_input_options
@click.option("--language", default="en", metavar="CODE", help="Such as de, tr or zh. Default: en.")
@click.option(
    "--tokeniser",
    type=click.Choice(["unicode", "whitespace", "segmenter"]),
    default="unicode",
    help="whitespace is for text that is already tokenised; segmenter uses ICU's dictionaries.",
)
@click.option("--rejoin-hyphens", is_flag=True, help="Rejoin words that are hyphenated across lines.")
@click.option("--annotate", metavar="MODEL", help="Tag and parse with a spaCy model.")
@recipe_options
@click.option("--no-space", is_flag=True, help="Index only.")
@click.option("--force", is_flag=True, help="Replace a store that is already there.")
@shared.resources
def build_command(
    store: Path,
    language: str,
    tokeniser: Literal["unicode", "whitespace", "segmenter"],
    rejoin_hyphens: bool,
    annotate: str | None,
    changes: RecipeChanges,
    no_space: bool,
    force: bool,
    **input_options: Any,
) -> None:
    """Index texts, and build the default word space.

    An INPUT is a file, a folder, a glob, a zip archive, or - for standard input.
    """
    started = time.monotonic()
    recipe = changes.applied_to(firth.Recipe(), language, input_options["encoding"])
    files = firth.read.Files(**input_options)
    corpus = firth.Corpus.build(
        store,
        files,
        language=language,
        tokeniser=tokeniser,
        rejoin_hyphens=rejoin_hyphens,
        annotate=annotate,
        terms=recipe.terms,
        space=False if no_space else recipe,
        force=force,
    )
    report_build(store, corpus, started, _skipped_clause(files))
    for space in corpus.spaces():
        say(f"The space {space.name} has {plural(space.items, 'word')} in {plural(space.dimensions, 'dimension')}.")


@click.command("add")
@shared.store
@_input_options
@click.option("--annotate", metavar="MODEL|none", help="Default: the spaCy model that the store was built with.")
@shared.resources
def add_command(store: Path, annotate: str | None, **input_options: Any) -> None:
    """Add texts. A repeated id replaces the earlier document."""
    corpus = firth.Corpus.open(store)
    files = firth.read.Files(**input_options)
    if annotate == "none":
        corpus.add(files, annotate=False)
    else:
        corpus.add(files, annotate=annotate or True)  # True is the store's own model, if it has one.
    report_change(store, corpus, _skipped_clause(files))


@click.command("remove")
@shared.store
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
def remove_command(store: Path, ids: tuple[str, ...]) -> None:
    """Remove documents."""
    corpus = firth.Corpus.open(store)
    corpus.remove(ids)
    report_change(store, corpus)


@click.command("check")
@shared.store
def check_command(store: Path) -> None:
    """Verify every checksum, and the store's structure."""
    corpus = firth.Corpus.open(store)
    corpus.check()
    say(f"{store} is sound: {size_of(corpus)}.")


@click.command("info")
@shared.store
@shared.where
@shared.answers
def info_command(store: Path, where: tuple[str, ...], out: Destination) -> None:
    """Say what a store holds."""
    summary = asdict(firth.Corpus.open(store).info(where=where))
    out.write(list(summary), [list(summary.values())])


def _skipped_clause(files: "firth.read.Files") -> str:
    names = [name for name, _ in files.skipped]
    return f"; {plural(len(names), 'file')} skipped ({some(names, 3)})" if names else ""

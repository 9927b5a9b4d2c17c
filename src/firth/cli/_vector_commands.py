"""Commands that compare vectors."""

from pathlib import Path
from typing import Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._draw import drawn_explanation
from firth.cli._options import word_list
from firth.cli._render import Destination


@click.command("similar")
@shared.store
@click.argument("query", nargs=-1, required=True, metavar="ITEM...")
@shared.limit(10)
@click.option("--among", type=shared.PATH, metavar="FILE", help="Only the words that this file lists.")
@click.option("--min-frequency", type=click.IntRange(0), default=0, metavar="N", help="Only words this frequent.")
@click.option("--max-frequency", type=click.IntRange(0), metavar="N", help="Only words this rare.")
@shared.measure
@shared.encoding
@shared.space
@shared.answers
def similar_command(
    store: Path, space: str, among: Path | None, encoding: str | None, out: Destination, **options: Any
) -> None:
    """List the nearest words.

    Several words are added together. Also: suit NOT lawsuit, and violin OR piano.
    """
    vectors = firth.Corpus.open(store).space(space)
    listed = word_list(among, vectors.source.language, encoding) if among else None
    out.show(vectors.similar(among=listed, **options))


@click.command("similarity")
@shared.store
@click.argument("words", nargs=-1, metavar="[A B]")
@click.option("--pairs", type=shared.PATH, metavar="FILE", help="Compare its word1 and word2, or first two columns.")
@click.option("--no-header", is_flag=True, help="The table's first row is a pair too.")
@click.option("--interval", is_flag=True, help="Add a 95% interval, from resampling the documents.")
@shared.measure
@shared.sheet
@shared.encoding
@shared.space
@shared.answers
def similarity_command(
    store: Path,
    words: tuple[str, ...],
    pairs: Path | None,
    space: str,
    measure: str | None,
    interval: bool,
    out: Destination,
    **file_options: Any,
) -> None:
    """Give the similarity of two words, or of each pair in a file."""
    from firth._api._pair_table import scored, scored_file
    from firth.cli._file_options import sheet_file

    if len(words) != (0 if pairs else 2):
        raise click.UsageError("Give two words, or --pairs FILE.")
    corpus = firth.Corpus.open(store)
    intervals = firth.words.intervals if interval else None
    if pairs:
        file = sheet_file(pairs, corpus, **file_options)
        out.write_sheet(scored_file(corpus, file, space=space, measure=measure, intervals=intervals))
    else:
        corpus.space(space).similarity(*words)  # An unknown word is an error here, with close spellings.
        columns, rows = scored(corpus, space, measure, ["a", "b"], [list(words)], intervals=intervals)
        out.write(columns, rows)


@click.command("analogy")
@shared.store
@click.argument("a")
@click.argument("b")
@click.argument("c")
@shared.limit(10)
@shared.space
@shared.answers
def analogy_command(store: Path, space: str, out: Destination, **options: Any) -> None:
    """A is to B as C is to what?"""
    out.show(firth.Corpus.open(store).space(space).analogy(**options))


@click.command("explain")
@shared.store
@click.argument("a")
@click.argument("b")
@shared.limit(10, "contexts")
@shared.measure
@shared.space
@shared.answers
def explain_command(store: Path, space: str, out: Destination, **options: Any) -> None:
    """Split a similarity into shares, with the text behind each."""
    out.show(firth.Corpus.open(store).space(space).explain(**options), drawn_explanation)

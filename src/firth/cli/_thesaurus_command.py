"""The command that lists every item's neighbours."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import firth
from firth._base._report import showing
from firth.cli import _options as shared
from firth.cli._draw import drawn_thesaurus
from firth.cli._recipe_options import word_list
from firth.cli._render import Destination


@click.command("thesaurus")
@shared.store
@click.option("-k", type=shared.COUNT, metavar="N", help="The most neighbours. Default: 10, or all with --threshold.")
@click.option("--threshold", type=float, metavar="SCORE", help="Only neighbours at least this similar.")
@click.option("--items", type=shared.PATH, metavar="FILE", help="Only the items that this file lists get an entry.")
@shared.measure
@click.option(
    "--method",
    default="exact",
    metavar="SPEC",
    help="exact (the default), or one that may miss some and reports its recall: minhash, lsh or ann.",
)
@shared.encoding
@shared.space
@shared.resources
@shared.answers
def thesaurus_command(
    store: Path, space: str, items: Path | None, encoding: str | None, out: Destination, **options: Any
) -> None:
    """List the neighbours of every item."""
    vectors = firth.Corpus.open(store).space(space)
    listed = word_list(items, vectors.source.language, encoding) if items else None
    rows = ((e.item, e.rank, e.neighbour, e.similarity) for e in vectors.thesaurus(items=listed, **options))
    # A progress bar would be drawn over the entries.
    with showing(None) if not out.path and sys.stdout.isatty() else nullcontext():
        out.write(["item", "rank", "neighbour", "similarity"], rows, drawn_thesaurus)

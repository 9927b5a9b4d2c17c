"""The command that lists every item's neighbours."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import click

import firth
from firth._base._formats import Rows
from firth._base._report import showing
from firth.cli import _options as shared
from firth.cli._draw import as_text
from firth.cli._options import word_list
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
    entries = vectors.thesaurus(items=listed, **options)
    rows = ((entry.item, entry.rank, entry.neighbour, entry.similarity) for entry in entries)
    is_on_terminal = not out.path and sys.stdout.isatty()
    # A progress bar would be drawn over the entries.
    with showing(None) if is_on_terminal else nullcontext():
        out.write(["item", "rank", "neighbour", "similarity"], rows, _drawn_entries)


def _drawn_entries(columns: list[str], rows: Rows) -> Iterator[str]:
    """Draw a line for each item, so that nothing need wait for the widths of columns."""
    for item, entries in groupby(rows, key=itemgetter(0)):
        neighbours = (f"{as_text(neighbour)} {as_text(similarity)}" for _, _, neighbour, similarity in entries)
        yield f"{as_text(item)}: {', '.join(neighbours)}"

"""The command that shows what each dimension or topic is about."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click

import firth
from firth._base._formats import Rows
from firth.cli import _options as shared
from firth.cli._draw import drawn
from firth.cli._render import Destination


@click.command("dimensions")
@shared.store
@shared.limit(10, "items and contexts for each dimension")
@shared.space
@shared.answers
def dimensions_command(store: Path, k: int, space: str, out: Destination) -> None:
    """List the top items and contexts of each dimension or topic."""
    out.show(firth.Corpus.open(store).space(space).top_items(k), _drawn_as_lists)


def _drawn_as_lists(columns: list[str], rows: Rows) -> Iterator[str]:
    """A line of items for each dimension, and under it a line of contexts."""
    loadings, lines = (dict(zip(columns, row, strict=True)) for row in rows), []
    for heading, own in groupby(loadings, lambda row: (row["dimension"], row["strength"])):
        for at, (kind, listed) in enumerate(groupby(own, lambda row: row["kind"])):
            lines.append([*((None, None) if at else heading), f"{kind}s", [row["label"] for row in listed]])
    return drawn(["dimension", "strength", "kind", "top"], lines)

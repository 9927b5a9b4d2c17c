"""The command that gathers kinds, parts or causes into a taxonomy."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import firth
from firth._base._formats import Rows
from firth.cli import _options as shared
from firth.cli._draw import drawn_columns
from firth.cli._render import Destination
from firth.cli._terminal import say

_LINKS_ON_SCREEN = 30


@click.command("taxonomy")
@shared.store
@click.argument("relation", default="kinds", type=click.Choice(["kinds", "parts", "causes"]))
@click.option("--under", metavar="TERM", help="Only this term's descendants.")
@click.option(
    "--min-frequency", type=shared.COUNT, metavar="N", help="How often a link must be stated. Default: 1 or 2."
)
@click.option("--pattern", "patterns", multiple=True, metavar="PATTERN", help='Your own, as in "Y such as X".')
@click.option("-k", type=shared.COUNT, metavar="N", help="The most links. Default: 30 on the screen, else all.")
@click.option("--base", default="urn:firth:term:", metavar="IRI", help="What the concepts' IRIs start with, in SKOS.")
@shared.answers_or("skos", "ttl")
def taxonomy_command(store: Path, k: int | None, base: str, out: Destination, **options: Any) -> None:
    """Gather the kinds, parts or causes that the text states."""
    is_skos = out.format in ("skos", "ttl")
    if is_skos and not out.path:
        raise click.UsageError("SKOS must go to a file: add -o FILE.ttl")
    taxonomy = firth.relations.Relations(firth.Corpus.open(store)).taxonomy(**options)
    total = len(taxonomy)
    most_links = k or (_LINKS_ON_SCREEN if out.is_screen else total)
    del taxonomy[most_links:]
    if is_skos and out.path:
        taxonomy.export(out.path, base)
    else:
        out.show(taxonomy, _drawn_without_patterns)
    if len(taxonomy) < total:
        say(f"That is {len(taxonomy):,} of {total:,} links. For more, give -k or -o FILE.")


def _drawn_without_patterns(columns: list[str], rows: Rows) -> Iterator[str]:
    return drawn_columns(columns, rows, [column for column, name in enumerate(columns) if name != "patterns"])

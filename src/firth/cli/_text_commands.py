"""Commands that answer from the index."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import click

import firth
from firth._base._formats import Rows
from firth._base._report import note
from firth.cli import _options as shared
from firth.cli._draw import drawn_concordance
from firth.cli._render import Destination

_PREVIEW_LINES = 20
_space_option = click.option("--space", metavar="NAME", help="Read words as this space does, in its documents.")


@click.command("frequency")
@shared.store
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@shared.where
@_space_option
@shared.answers
def frequency_command(store: Path, out: Destination, **options: Any) -> None:
    """Count words or quoted phrases, and say why any has no vector."""
    out.show(firth.Corpus.open(store).frequency(**options))


@click.command("concordance")
@shared.store
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
@click.option(
    "-k", type=shared.COUNT, metavar="N", help=f"The most lines. Default: {_PREVIEW_LINES} on screen, else all."
)
@click.option("--width", type=click.IntRange(0), default=50, metavar="N", help="Characters each side. Default: 50.")
@click.option("--context", metavar="NAME", help="Only lines with this context, as explain or collocations names it.")
@click.option("--window", type=shared.COUNT, metavar="N", help="The context is this near. Default: as in the space.")
@click.option("--show", multiple=True, metavar="COLUMN", help="Add this metadata, such as date. May be repeated.")
@shared.where
@_space_option
@shared.answers
def concordance_command(
    store: Path, query: tuple[str, ...], k: int | None, show: tuple[str, ...], out: Destination, **options: Any
) -> None:
    """Show a word or phrase in its lines of text.

    viol* and wom?n are wildcards, {run} is a lemma, and run/VERB has a tag.
    """
    is_preview = k is None and out.is_screen
    corpus = firth.Corpus.open(store)
    # One line beyond the preview shows whether there are more.
    lines = corpus.concordance(" ".join(query), _PREVIEW_LINES + 1 if is_preview else k, **options)
    has_more = is_preview and len(lines) > _PREVIEW_LINES
    if has_more:
        lines.pop()
    columns, rows = lines.columns_and_rows()
    if show:
        from firth._api._search_view import Shown

        shown = Shown(corpus, show, columns)
        columns = columns + shown.columns
        values_by_id = cache(shown.of)
        rows = ([*row, *values_by_id(row[0])] for row in rows)
    out.write(columns, rows, _drawn_lines)
    if has_more:
        note(f"These are the first {_PREVIEW_LINES} lines. Use -k for more, or -o FILE for all.")


def _drawn_lines(columns: list[str], rows: Rows) -> Iterable[str]:
    """Draw a concordance, with any metadata in the same cell as the id."""
    metadata_start = columns.index("end") + 1
    lines = []
    for row in rows:
        label = " ".join(str(cell) for cell in (row[0], *row[metadata_start:]) if cell is not None)
        lines.append([label, *row[1:metadata_start]])
    return drawn_concordance(columns[:metadata_start], lines)


@click.command("collocations")
@shared.store
@click.argument("word")
@shared.limit(20)
@click.option("--window", type=shared.COUNT, default=5, metavar="N", help="Words each side. Default: 5.")
@click.option("--by-relation", is_flag=True, help="Give -k for each grammatical relation, in parsed text.")
@shared.where
@_space_option
@shared.answers
def collocations_command(store: Path, out: Destination, **options: Any) -> None:
    """List the words that occur with a word, by logDice."""
    out.show(firth.Corpus.open(store).collocations(**options))


@click.command("preferences")
@shared.store
@click.argument("word")
@click.argument("relation")
@click.argument("fillers", nargs=-1, metavar="[FILLER]...")
@shared.limit(10)
@shared.space
@shared.answers
def preferences_command(store: Path, fillers: tuple[str, ...], out: Destination, **options: Any) -> None:
    """Say how well words fit an argument slot.

    For example: drink obj, or drink obj tea stone. It needs parsed text.
    """
    out.show(firth.Corpus.open(store).preferences(fillers=fillers or None, **options))

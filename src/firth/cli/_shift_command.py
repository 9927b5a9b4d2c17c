"""The command that compares the use of words between periods."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._draw import as_text, drawn
from firth.cli._file_options import chosen_words, words_option
from firth.cli._render import Destination

_MOST_PLOTTED = 6


@click.command("shift")
@shared.store
@click.argument("periods", nargs=-1, metavar="[CONDITION...]")
@click.option("--by", metavar="COLUMN", help="Make the periods from this column of years or dates.")
@click.option("--every", type=shared.COUNT, metavar="N", help="With --by, the years in a period. Default: as suits.")
@click.option("--word", "typed", multiple=True, metavar="WORD", help="Test just this word. May be repeated.")
@words_option
@shared.limit(20, "words, if none are given")
@click.option("--min-frequency", type=click.IntRange(0), default=10, metavar="N", help="On each side. Default: 10.")
@click.option("--timeline", is_flag=True, help="Give a row for each word in each period.")
@click.option("--plot", type=shared.PATH, metavar="FILE", help="Draw the first words' timelines, as PNG or SVG.")
@click.option("--keep-reprints", is_flag=True, help="Count a passage each time that it is printed.")
@shared.where
@shared.space
@shared.encoding
@shared.answers
def shift_command(
    store: Path,
    typed: tuple[str, ...],
    words_file: Path | None,
    k: int,
    min_frequency: int,
    timeline: bool,
    plot: Path | None,
    encoding: str | None,
    out: Destination,
    **options: Any,
) -> None:
    """Find the words whose use differs between periods, such as "year<1900" "year>=1900", or other parts."""
    if plot:
        from firth.plot._canvas import check_destination

        check_destination(plot)
    corpus = firth.Corpus.open(store)
    words = chosen_words(corpus, typed, words_file, encoding)
    if not (timeline and words):
        shifts = firth.words.shift(corpus, k=k, words=words or None, min_frequency=min_frequency, **options)
        words = [row.word for row in shifts if row.period_a]  # The others are not in the text, so have no timeline.
        if not (timeline and words):
            out.show(shifts, _drawn_shifts)
    if plot and not words:
        raise firth.InputError("No word stands out, so nothing was drawn. Name some with --word.")
    if not words or not (timeline or plot):
        return

    plotted = list(dict.fromkeys(words))[:_MOST_PLOTTED]
    moments = firth.words.timeline(corpus, words if timeline else plotted, **options)
    if timeline:
        out.show(moments)
    if plot:
        firth.plot.timeline([moment for moment in moments if moment.word in plotted], plot)


def _drawn_shifts(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """Draw a paragraph for each word: its status, and under that the two periods."""
    for number, cells in enumerate(rows):
        row = dict(zip(columns, cells, strict=True))
        if number:
            yield ""
        figures = "" if row["q"] is None else " (change {change:.3f}, noise {noise:.3f}, q {q:.2g})".format(**row)
        yield f"{as_text(row['word'])}: {row['status']}{figures}"
        if row["period_a"]:
            lines = _lines_of_side(row, "a", contexts="lost") + _lines_of_side(row, "b", contexts="gained")
            _header, _rule, *body = drawn(["", ""], lines)
            yield from ("  " + line for line in body)


def _lines_of_side(row: dict[str, Any], side: str, *, contexts: str) -> list[list[str]]:
    """Return the period, counts, contexts and quotation of side `a` or `b`, as rows of two cells."""
    suffix = f"_{side}"
    cells = {column.removesuffix(suffix): cell for column, cell in row.items() if column.endswith(suffix)}
    counts = "frequency {frequency:,}, documents {documents:,}, per million {per_million:,.1f}".format(**cells)
    lines = [[cells["period"], counts]]
    if row[contexts]:
        lines.append(["", f"{contexts}: {as_text(row[contexts])}"])
    if cells["line"]:
        source = ", ".join(part for part in (cells["id"], cells["date"]) if part)
        lines.append(["", f"“{cells['line']}” ({source})"])
    return lines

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

_PLOTTED = 6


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
    listed: Path | None,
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
    words = chosen_words(corpus, typed, listed, encoding)
    if not (timeline and words):
        found = firth.words.shift(corpus, k=k, words=words or None, min_frequency=min_frequency, **options)
        words = [row.word for row in found if row.period_a]
        if not timeline or not words:
            out.show(found, _drawn_shifts)
    if words and (timeline or plot):
        words = list(dict.fromkeys(words))
        moments = firth.words.timeline(corpus, words if timeline else words[:_PLOTTED], **options)
        if timeline:
            out.show(moments)
        if plot:
            firth.plot.timeline([moment for moment in moments if moment.word in words[:_PLOTTED]], plot)
    elif plot:
        raise firth.InputError("No word stands out, so nothing was drawn. Name some with --word.")


def _drawn_shifts(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """A paragraph for each word."""
    for number, cells in enumerate(rows):
        row = dict(zip(columns, cells, strict=True))
        figures = "" if row["q"] is None else " (change {change:.3f}, noise {noise:.3f}, q {q:.2g})".format(**row)
        yield from [""] * bool(number)
        yield f"{as_text(row['word'])}: {row['status']}{figures}"
        lines = []
        for side, contexts in (("a", "lost"), ("b", "gained")) * bool(row["period_a"]):
            own = {name[:-2]: value for name, value in row.items() if name.endswith(f"_{side}")}
            counts = "frequency {frequency:,}, documents {documents:,}, per million {per_million:,.1f}".format(**own)
            lines += [[own["period"], counts]]
            lines += [["", f"{contexts}: {as_text(row[contexts])}"]] * bool(row[contexts])
            lines += [["", f"“{own['line']}” ({', '.join(filter(None, (own['id'], own['date'])))})"]] * bool(
                own["line"]
            )
        yield from ("  " + line for line in list(drawn(["", ""], lines))[2:])

"""How words' uses and frequencies move along a series of periods."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._output import StrPath
from firth.plot._canvas import canvas, check_destination, fonts_for, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from firth.words._change._shift import Moment

MOST_WORDS = 12


def timeline(moments: Iterable["Moment"], path: StrPath | None = None) -> "Figure":
    """Draw the rows of `firth.words.timeline`, for up to 12 words, and return the figure.

    Each word has a chart of its change over its noise, and beside it one of its frequency. The figure is saved if a
    `path` is given, which ends with `.png` or `.svg`.

    >>> import firth
    >>> uses = {1950: "The mouse ate cheese.", 2000: "Click the mouse button."}
    >>> records = [{"text": f"{text} Note {n}.", "year": year} for year, text in uses.items() for n in range(20)]
    >>> corpus = firth.Corpus.build("notes.firth", texts=records)
    >>> figure = firth.plot.timeline(firth.words.timeline(corpus, "mouse", by="year"), "mouse.svg")
    >>> [axes.get_title() for axes in figure.axes]
    ['Change of use', 'Uses per million words']
    """
    check_destination(path)
    moments_by_word = _by_word(moments)
    words = [printable(word) for word in moments_by_word]
    series = list(moments_by_word.values())
    periods = [printable(moment.period) for moment in series[0]]
    with canvas(path) as figure:
        fonts = fonts_for([*words, *periods])
        figure.set_layout_engine("constrained")
        figure.set_size_inches(max(9, 0.4 * len(periods)), 1.5 + 1.3 * len(words))
        grid = figure.subplots(len(words), 2, sharex=True, squeeze=False)
        places = np.arange(len(periods))
        for word, word_moments, (change_axes, frequency_axes) in zip(words, series, grid, strict=True):
            _draw_change(change_axes, places, word_moments)
            change_axes.set_ylabel(word, family=fonts, size=12, rotation=0, ha="right", va="center")
            frequency_axes.bar(places, [moment.per_million for moment in word_moments], color="#7fa8c9")
            for axes in (change_axes, frequency_axes):
                axes.spines[["top", "right"]].set_visible(False)
                axes.set_xticks(places, periods, family=fonts, rotation=45, ha="right", rotation_mode="anchor")
        grid[0, 0].set_title("Change of use")
        grid[0, 1].set_title("Uses per million words")
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    return figure


def _by_word(moments: Iterable["Moment"]) -> dict[str, list["Moment"]]:
    """Group the rows by their words, and refuse what cannot be drawn."""
    moments_by_word: dict[str, list[Moment]] = {}
    for moment in moments:
        if not hasattr(moment, "period"):
            raise InputError("This draws the rows of firth.words.timeline, which have a period each.")
        moments_by_word.setdefault(moment.word, []).append(moment)
    if not 0 < len(moments_by_word) <= MOST_WORDS:
        raise InputError(f"A plot takes from 1 to {MOST_WORDS} words, not {len(moments_by_word):,}.")
    return moments_by_word


def _draw_change(axes: "Axes", places: Array, moments: list["Moment"]) -> None:
    # None becomes NaN, which leaves a gap.
    noise = np.array([moment.noise for moment in moments], float)
    change = np.array([moment.change for moment in moments], float)
    axes.bar(places, noise, width=1, color="#e0e0e0", label="reached by 1 shuffle in 20")
    axes.plot(places, change, "o-", color="#005a9c", markersize=4, label="change since it first has enough uses")

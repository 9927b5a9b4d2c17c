"""How words' uses and frequencies move along a series of periods."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from firth._base._errors import InputError
from firth._base._output import StrPath
from firth.plot._canvas import canvas, check_destination, fonts_for, shown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from firth.words._change._shift import Moment

MOST_WORDS = 12


def timeline(moments: Iterable["Moment"], path: StrPath | None = None) -> "Figure":
    """Draw the rows of `firth.words.timeline`: each word's change over its noise, and beside it its frequency."""
    check_destination(path)
    words: dict[str, list[Moment]] = {}
    for moment in moments:
        if not hasattr(moment, "period"):
            raise InputError("This draws the rows of firth.words.timeline, which have a period each.")
        words.setdefault(moment.word, []).append(moment)
    if not 0 < len(words) <= MOST_WORDS:
        raise InputError(f"A plot takes from 1 to {MOST_WORDS} words, not {len(words):,}.")
    periods = [shown(moment.period) for moment in next(iter(words.values()))]
    with canvas(path) as figure:
        fonts, places = fonts_for([*map(shown, words), *periods]), np.arange(len(periods))
        figure.set_layout_engine("constrained")
        figure.set_size_inches(max(9, 0.4 * len(periods)), 1.5 + 1.3 * len(words))
        rows = figure.subplots(len(words), 2, sharex=True, squeeze=False)
        for (word, own), (use, frequency) in zip(words.items(), rows, strict=True):
            change, noise = np.array([(moment.change, moment.noise) for moment in own], float).T
            use.bar(places, noise, 1, color="#e0e0e0", label="reached by 1 shuffle in 20")
            use.plot(places, change, "o-", color="#005a9c", markersize=4, label="change since it first has enough uses")
            use.set_ylabel(shown(word), family=fonts, size=12, rotation=0, ha="right", va="center")
            frequency.bar(places, [moment.per_million for moment in own], color="#7fa8c9")
            for axes in (use, frequency):
                axes.spines[["top", "right"]].set_visible(False)
                axes.set_xticks(places, periods, family=fonts, rotation=45, ha="right", rotation_mode="anchor")
        rows[0, 0].set_title("Change of use")
        rows[0, 1].set_title("Uses per million words")
        figure.legend(*rows[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    return figure

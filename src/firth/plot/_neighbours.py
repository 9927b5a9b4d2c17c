"""A map of some items and their neighbours."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._output import StrPath
from firth._base._settings import checked_number, checked_words
from firth._runtime._blas import serial_blas
from firth.evaluate._clusters import similarities
from firth.plot._canvas import canvas, check_destination, fonts_for, shown
from firth.plot._labels import placed
from firth.space._space import Space

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_LABELS = 300
# Dark enough to read as text, and distinct with the common kinds of colour blindness.
_COLOURS = ("#005a9c", "#b34700", "#00755a", "#9c3d7a", "#333333", "#806600")
_MARKERS = "os^Dv"
# In points, of which an inch has 72.
_MARGIN, _CAPTION, _LEAST_HEIGHT = 40.0, 20.0, 330.0


def neighbours(space: Space, items: str | Iterable[str], path: StrPath | None = None, *, k: int = 15) -> "Figure":
    """Map the items and the `k` nearest neighbours of each, so that similar ones lie close together.

    The layout is multidimensional scaling by the space's own measure. It is saved if a `path` is given.
    """
    check_destination(path)
    asked, k = checked_words("items", items) or (), checked_number("k", k, 0, whole=True)
    own = list(dict.fromkeys(map(space.lookup.row, asked)))
    if (most := min(len(own) * (k + 1), len(space))) > MAX_LABELS:
        raise InputError(
            f"That is up to {most:,} labels, and the limit is {MAX_LABELS}. Give fewer items or a lower -k."
        )
    labels = space.items
    rows, groups = {label: row for row, label in enumerate(labels)}, {row: at for at, row in enumerate(own)}
    # A neighbour of several items goes with the nearest.
    for entry in sorted(space.thesaurus(k, items=asked) if k else (), key=lambda entry: -entry.similarity):
        groups.setdefault(rows[entry.neighbour], groups[rows[entry.item]])
    points = layout(similarities(space, np.array(list(groups))))
    caption = f"Nearness shows similarity ({space.model.measure}), as far as two dimensions can."
    with canvas(path) as figure:
        _draw(figure, points, [shown(labels[row]) for row in groups], list(groups.values()), len(own), caption)
    return figure


def layout(table: Array) -> Array:
    """Points whose distances follow the order of the similarities: classical scaling, then stress majorisation.

    Ranks, not values, serve as distances. Any measure has them, and they spread out a crowd of near neighbours.
    """
    from scipy.spatial.distance import squareform
    from scipy.stats import rankdata
    from sklearn.manifold import smacof

    if len(table) < 3:
        return np.eye(len(table), 2) * [1, 0]
    ranks = rankdata(-squareform(table, checks=False))
    distances = squareform(np.sqrt(ranks / len(ranks)))
    centring = np.eye(len(table)) - 1 / len(table)
    with serial_blas():
        values, axes = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
        start = axes[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 1e-6))
        start *= np.sign(start[np.abs(start).argmax(axis=0), [0, 1]])
        points: Array = smacof(distances, init=start, n_init=1, eps=1e-6, random_state=0)[0]
    return points


def _draw(figure: "Figure", points: Array, labels: list[str], groups: list[int], own: int, caption: str) -> None:
    axes, fonts = figure.add_axes((0, 0, 1, 1)), fonts_for(labels)
    axes.set_axis_off()
    colours = [_COLOURS[group % len(_COLOURS)] for group in groups]
    texts = [
        axes.text(0, 0, label, color=colour, family=fonts, ha="center", va="center", size=10)
        for label, colour in zip(labels, colours, strict=True)
    ]
    for text in texts[:own]:
        text.set(size=12, weight="bold")
    sizes = np.array([text.get_window_extent().size for text in texts]) * 72 / figure.dpi + 2
    points = points - points.min(axis=0)
    points /= points.max() or 1
    side = max(_LEAST_HEIGHT, 3 * np.sqrt(sizes.prod(axis=1).sum()))
    while True:
        frame = np.maximum(points.max(axis=0) * side + 2 * _MARGIN, [_LEAST_HEIGHT + 2 * _MARGIN, 0]).round()
        spots = points * side + (frame - points.max(axis=0) * side) / 2
        if (centres := placed(spots, sizes, frame)) is not None:
            break
        side, points = side * 1.25, points if points.any() else np.eye(len(points), 2)
    figure.set_size_inches(frame[0] / 72, (frame[1] + _CAPTION) / 72)
    axes.set(xlim=(0, frame[0]), ylim=(-_CAPTION, frame[1]))
    for at, (text, spot, centre, size) in enumerate(zip(texts, spots, centres, sizes, strict=True)):
        text.set_position(centre)
        edge = np.clip(spot, centre - size / 2, centre + size / 2)
        if np.linalg.norm(edge - spot) > 7:
            axes.plot(*np.transpose([spot, edge]), color="#999999", linewidth=0.5, zorder=1)
        axes.plot(*spot, _MARKERS[groups[at] % len(_MARKERS)], color=colours[at], markersize=7 if at < own else 3.5)
    figure.text(0.5, 8 / (frame[1] + _CAPTION), caption, ha="center", size=8, color="#555555")

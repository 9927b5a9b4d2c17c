"""A map of some items and their neighbours."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._output import StrPath
from firth._base._settings import checked_number, checked_words
from firth._runtime._blas import serial_blas
from firth.evaluate._clusters import similarities
from firth.plot._canvas import canvas, check_destination, fonts_for, printable
from firth.plot._labels import label_centres
from firth.space._space import Space

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_LABELS = 300
# Dark enough to read as text, and distinct with the common kinds of colour blindness.
_COLOURS = ("#005a9c", "#b34700", "#00755a", "#9c3d7a", "#333333", "#806600")
_MARKERS = "os^Dv"
_POINTS_IN_AN_INCH = 72
# These are in points.
_MARGIN = 40.0
_CAPTION_HEIGHT = 20.0
_LEAST_SIDE = 330.0
_LABEL_PADDING = 2
# A label that is further than this from its dot is joined to it by a line.
_FURTHEST_WITHOUT_A_LINE = 7
# The map grows by this factor until every label has room.
_GROWTH = 1.25


def neighbours(space: Space, items: str | Iterable[str], path: StrPath | None = None, *, k: int = 15) -> "Figure":
    """Map the items and the `k` nearest neighbours of each, so that similar ones lie close, and return the figure.

    The layout is multidimensional scaling by the space's measure. A neighbour has the colour of its nearest item. The
    figure is saved if a `path` is given, which ends with `.png` or `.svg`.

    >>> import firth
    >>> import numpy as np
    >>> space = firth.read_counts(np.array([[4, 1, 0], [3, 1, 0], [0, 1, 5], [1, 0, 4]])).fit()
    >>> figure = firth.plot.neighbours(space, ["1", "3"], "map.svg", k=1)
    >>> [label.get_text() for label in figure.axes[0].texts]
    ['1', '3', '2', '4']
    """
    check_destination(path)
    items = checked_words("items", items) or ()
    k = checked_number("k", k, 0, whole=True)
    item_rows = list(dict.fromkeys(space.lookup.row(item) for item in items))
    most_labels = min(len(item_rows) * (k + 1), len(space))
    if most_labels > MAX_LABELS:
        raise InputError(
            f"That is up to {most_labels:,} labels, and the limit is {MAX_LABELS}. Give fewer items or a lower -k."
        )
    labels = space.items
    row_by_label = {label: row for row, label in enumerate(labels)}
    # Each item starts a group. A neighbour of several items goes with the nearest.
    group_by_row = {row: group for group, row in enumerate(item_rows)}
    entries = space.thesaurus(k, items=items) if k else ()
    for entry in sorted(entries, key=lambda entry: -entry.similarity):
        group_by_row.setdefault(row_by_label[entry.neighbour], group_by_row[row_by_label[entry.item]])
    points = layout(similarities(space, np.array(list(group_by_row))))
    with canvas(path) as figure:
        _draw(
            figure,
            points,
            labels=[printable(labels[row]) for row in group_by_row],
            groups=list(group_by_row.values()),
            item_count=len(item_rows),
            caption=f"Nearness shows similarity ({space.model.measure}), as far as two dimensions can.",
        )
    return figure


def layout(table: Array) -> Array:
    """Return an x and a y for each row of a square table of similarities, so that similar ones lie close.

    It is classical scaling, then stress majorisation. Ranks, not values, serve as distances. Any measure has them, and
    they spread out a crowd of near neighbours.
    """
    from scipy.spatial.distance import squareform
    from scipy.stats import rankdata
    from sklearn.manifold import smacof

    if len(table) < 3:
        return np.eye(len(table), 2) * [1, 0]
    ranks = rankdata(-squareform(table, checks=False))
    distances = squareform(np.sqrt(ranks / len(ranks)))
    with serial_blas():
        points: Array = smacof(distances, init=_classical_scaling(distances), n_init=1, eps=1e-6, random_state=0)[0]
    return points


def _classical_scaling(distances: Array) -> Array:
    """Return points along the two main axes of the doubly centred squared distances."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    values, axes = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    two_largest = slice(-1, -3, -1)
    points: Array = axes[:, two_largest] * np.sqrt(np.maximum(values[two_largest], 1e-6))
    # An axis may come out either way round, so each is turned to make its furthest point positive.
    points *= np.sign(points[np.abs(points).argmax(axis=0), [0, 1]])
    return points


class _MapArrangement(NamedTuple):
    """The width and height of a map, and where its dots and their labels are, in points."""

    frame: Array
    dots: Array
    label_centres: Array


def _arranged(points: Array, label_sizes: Array) -> _MapArrangement:
    """Scale the points up until there is room for all their labels."""
    points = points - points.min(axis=0)
    points /= points.max() or 1
    side = max(_LEAST_SIDE, 3 * np.sqrt(label_sizes.prod(axis=1).sum()))
    least_frame = [_LEAST_SIDE + 2 * _MARGIN, 0]
    while True:
        extent = points.max(axis=0) * side
        frame = np.maximum(extent + 2 * _MARGIN, least_frame).round()
        dots = points * side + (frame - extent) / 2
        centres = label_centres(dots, label_sizes, frame)
        if centres is not None:
            return _MapArrangement(frame, dots, centres)
        side *= _GROWTH
        if not points.any():  # Points that all coincide would never make the frame grow.
            points = np.eye(len(points), 2)


def _draw(
    figure: "Figure", points: Array, *, labels: list[str], groups: list[int], item_count: int, caption: str
) -> None:
    """Draw each point with its label, in the style of its group. The first `item_count` stand out."""
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    fonts = fonts_for(labels)
    colours = [_COLOURS[group % len(_COLOURS)] for group in groups]
    # The labels are made first, to be measured, and moved into place later.
    texts = [
        axes.text(0, 0, label, color=colour, family=fonts, ha="center", va="center", size=10)
        for label, colour in zip(labels, colours, strict=True)
    ]
    for text in texts[:item_count]:
        text.set(size=12, weight="bold")
    pixels = np.array([text.get_window_extent().size for text in texts])
    sizes = pixels * _POINTS_IN_AN_INCH / figure.dpi + _LABEL_PADDING

    (width, height), dots, centres = _arranged(points, sizes)
    full_height = height + _CAPTION_HEIGHT
    figure.set_size_inches(width / _POINTS_IN_AN_INCH, full_height / _POINTS_IN_AN_INCH)
    axes.set(xlim=(0, width), ylim=(-_CAPTION_HEIGHT, height))
    for number, (text, dot, centre, size) in enumerate(zip(texts, dots, centres, sizes, strict=True)):
        text.set_position(centre)
        label_edge = np.clip(dot, centre - size / 2, centre + size / 2)
        if np.linalg.norm(label_edge - dot) > _FURTHEST_WITHOUT_A_LINE:
            axes.plot([dot[0], label_edge[0]], [dot[1], label_edge[1]], color="#999999", linewidth=0.5, zorder=1)
        marker = _MARKERS[groups[number] % len(_MARKERS)]
        axes.plot(*dot, marker, color=colours[number], markersize=7 if number < item_count else 3.5)
    figure.text(0.5, 8 / full_height, caption, ha="center", size=8, color="#555555")

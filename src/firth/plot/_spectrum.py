"""A space's singular values."""

from typing import TYPE_CHECKING

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._output import StrPath
from firth._runtime._blas import serial_blas
from firth.plot._canvas import canvas, check_destination
from firth.space._model import Model
from firth.space._space import Space
from firth.space._svd import principal_axes, truncated_svd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SPARSE_DIMENSIONS = 100
# Below this share of the largest, a squared singular value is only rounding error.
_NEGLIGIBLE = 1e-10


def spectrum(space: Space, path: StrPath | None = None) -> "Figure":
    """Draw the singular values, largest first, on a logarithmic scale, and return the figure.

    They are those that an SVD found; or else those of the vectors, the first 100 if they are sparse. The figure is
    saved if a `path` is given, which ends with `.png` or `.svg`.

    >>> import firth
    >>> import numpy as np
    >>> space = firth.read_counts(np.diag([9, 4, 1])).fit(firth.reduce.SVD(2))
    >>> figure = firth.plot.spectrum(space, "spectrum.svg")
    >>> figure.axes[0].lines[0].get_ydata().round(1).tolist()
    [9.0, 4.0]
    """
    check_destination(path)
    if not space.model.lengths.any():
        raise InputError("No item in this space has a vector, so it has no spectrum.")
    values, subject = _singular_values(space.model)
    with canvas(path) as figure:
        from matplotlib import ticker

        figure.set_layout_engine("constrained")
        axes = figure.add_subplot(xlabel="dimension", ylabel="singular value", title=f"Spectrum of {subject}")
        axes.semilogy(np.arange(1, len(values) + 1), values, ".-", color="#005a9c", linewidth=1, markersize=4)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
        is_narrow = values[0] < 1000 * values[-1]
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if is_narrow else (1,)))
        axes.yaxis.set_major_formatter("{x:,.8g}")
        axes.yaxis.set_minor_formatter(ticker.NullFormatter())
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e5e5e5")
    return figure


def _singular_values(model: Model) -> tuple[Array, str]:
    """Return the singular values, and what they are of, in words."""
    for state in model.states:
        if "singular_values" in state:
            return state["singular_values"][:], "the weighted counts"
    with serial_blas():
        if model.rows.vectors is None:
            values, _ = truncated_svd(model.rows.cells, len(model.rows), _SPARSE_DIMENSIONS, passes=5, seed=0)
            return values, "the sparse vectors"
        squares = principal_axes(model.matrix)[0]
    return np.sqrt(squares[squares > squares[0] * _NEGLIGIBLE]), "the vectors"

"""Finding room for labels beside their dots. All lengths are in points, of which an inch has 72."""

import numpy as np

from firth._base._arrays import Array

_DOT_RADIUS = 4.0
_STEP = 5.0
# The ways in which a label may lie from its dot, best first.
_ANGLES = np.radians([0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240])
_DIRECTIONS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
# The same, stretched to reach the edge of a square.
_TO_EDGES = _DIRECTIONS / np.abs(_DIRECTIONS).max(axis=1, keepdims=True)


def label_centres(dots: Array, sizes: Array, frame: Array) -> Array | None:
    """Return where to centre each dot's label, or None if one has no room. Earlier labels choose first.

    `dots` has a row of x and y for each, and `sizes` its label's width and height. `frame` is the picture's size.
    """
    # What must not be covered, as boxes: the dots, and then the labels so far.
    centres = dots.copy()
    half_sizes = np.full(dots.shape, _DOT_RADIUS)
    for dot, half_size in zip(dots, sizes / 2, strict=True):
        centre = _nearest_room(dot, half_size, frame, centres, half_sizes)
        if centre is None:
            return None
        centres = np.vstack([centres, centre])
        half_sizes = np.vstack([half_sizes, half_size])
    return centres[len(dots) :]


def _nearest_room(dot: Array, half_size: Array, frame: Array, centres: Array, half_sizes: Array) -> Array | None:
    """Return the nearest place to a dot where its label is inside the frame and covers none of the boxes."""
    for distance in np.arange(0.01, frame.max() / 3, _STEP):
        options = dot + _TO_EDGES * (half_size + _DOT_RADIUS) + _DIRECTIONS * distance
        is_clear = (np.abs(options[:, None] - centres) >= half_size + half_sizes).any(axis=2).all(axis=1)
        is_inside = ((options >= half_size) & (options <= frame - half_size)).all(axis=1)
        fits = is_clear & is_inside
        if fits.any():
            centre: Array = options[fits.argmax()]
            return centre
    return None

"""Finding room for labels beside their points."""

import numpy as np

from firth._base._arrays import Array

# All lengths are in points.
_DOT = 4.0
_STEP = 5.0
_ANGLES = np.radians([0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240])


def placed(points: Array, sizes: Array, frame: Array) -> Array | None:
    """The centre of each label: the nearest place to its point, inside the frame, that covers no point or label.

    Earlier labels choose first. None if some label has no room.
    """
    centres, halves = points.copy(), np.full(points.shape, _DOT)
    directions = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
    outwards = directions / np.abs(directions).max(axis=1, keepdims=True)
    for point, half in zip(points, sizes / 2, strict=True):
        for distance in np.arange(0.01, frame.max() / 3, _STEP):
            options = point + outwards * (half + _DOT) + directions * distance
            is_clear = (np.abs(options[:, None] - centres) >= half + halves).any(axis=2).all(axis=1)
            if (fits := is_clear & ((options >= half) & (options <= frame - half)).all(axis=1)).any():
                break
        else:
            return None
        centres, halves = np.vstack([centres, options[fits.argmax()]]), np.vstack([halves, half])
    return centres[len(points) :]

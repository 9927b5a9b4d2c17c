"""Pictures of a space, as Matplotlib figures and as PNG or SVG files. Needs the `plot` extra."""

from firth.plot._neighbours import neighbours
from firth.plot._spectrum import spectrum

__all__ = ["neighbours", "spectrum"]

"""Pictures of a space, as Matplotlib figures and as PNG or SVG files. Needs the `plot` extra."""

from firth.plot._neighbours import neighbours
from firth.plot._spectrum import spectrum
from firth.plot._timeline import timeline

__all__ = ["neighbours", "spectrum", "timeline"]

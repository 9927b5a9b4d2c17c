"""Figures that depend on no one's Matplotlib settings, and fonts for users' text."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from firth._base._errors import InputError, import_extra
from firth._base._output import StrPath, replacing
from firth._base._report import note, some

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Matplotlib ships this font, so it is the same everywhere.
_FONT = "DejaVu Sans"
_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "firth", "text.parse_math": False, "text.hinting": "no_hinting"}
# For each kind of file, what to leave out so that the same picture gives the same bytes.
_METADATA = {".png": {"Software": None}, ".svg": {"Date": None, "Creator": None}}
# Control characters, marks that reorder text, and code points that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LONGEST_LABEL = 40
# Matplotlib's settings belong to the whole process.
_drawing = Lock()


def check_destination(path: StrPath | None) -> None:
    """Refuse, before any work, if the path is not that of a PNG or SVG file, or Matplotlib is not installed."""
    if path is not None and Path(path).suffix.lower() not in _METADATA:
        raise InputError(f"Cannot tell how to draw {path}. End its name with .png or .svg.")
    import_extra("matplotlib", "plot", "Plotting")


@contextmanager
def canvas(path: StrPath | None) -> Iterator["Figure"]:
    """Give an empty figure to draw on within the block, and then save it if there is a `path`."""
    from matplotlib import style
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    with _drawing, style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # See `fonts_for`.
        figure = Figure(dpi=144)
        FigureCanvasAgg(figure)
        yield figure
        if path is not None:
            suffix = Path(path).suffix.lower()
            with replacing(path) as file:
                figure.savefig(file, format=suffix[1:], metadata=_METADATA[suffix])


def printable(label: str) -> str:
    """Return a label as it can be drawn: on one short line, with a stand-in for any unprintable character."""
    text = _UNPRINTABLE.sub("\ufffd", " ".join(label.split()))
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def fonts_for(texts: Iterable[str]) -> list[str]:
    """Return the fonts for these texts: the usual one, then any installed ones that have characters it lacks."""
    from matplotlib import font_manager

    missing = {character for text in texts for character in text if character.isprintable()}
    fonts = []
    installed = {font.name for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name}
    sans_first = sorted(installed, key=lambda name: ("Sans" not in name, name))
    for name in [_FONT, *sans_first]:
        if not missing:
            break
        with suppress(OSError, RuntimeError, ValueError):  # A font that is damaged, or has been removed.
            file = font_manager.findfont(font_manager.FontProperties(family=[name]), fallback_to_default=False)
            code_points = font_manager.get_font(file).get_charmap()
            covered = {character for character in missing if ord(character) in code_points}
            if covered:
                fonts.append(name)
                missing -= covered
    if missing:
        note(
            f"No font here has {some(sorted(missing))}, so a PNG shows boxes. "
            "Install one, such as Noto, or draw an SVG, which uses the viewer's fonts."
        )
    return list(dict.fromkeys([_FONT, *fonts, "sans-serif"]))

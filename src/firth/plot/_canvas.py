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
_METADATA = {".png": {"Software": None}, ".svg": {"Date": None, "Creator": None}}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LONGEST_LABEL = 40
# Matplotlib's settings belong to the whole process.
_drawing = Lock()


def check_destination(path: StrPath | None) -> None:
    if path is not None and Path(path).suffix.lower() not in _METADATA:
        raise InputError(f"Cannot tell how to draw {path}. End its name with .png or .svg.")
    import_extra("matplotlib", "plot", "Plotting")


@contextmanager
def canvas(path: StrPath | None) -> Iterator["Figure"]:
    """An empty figure, which is saved once it has been drawn."""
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


def shown(label: str) -> str:
    text = _UNPRINTABLE.sub("\ufffd", " ".join(label.split()))
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def fonts_for(texts: Iterable[str]) -> list[str]:
    """The usual font, then any installed ones that have the characters it lacks."""
    from matplotlib import font_manager

    missing, fonts = {character for text in texts for character in text if character.isprintable()}, []
    installed = {font.name for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name}
    for name in [_FONT, *sorted(installed, key=lambda name: ("Sans" not in name, name))]:
        if not missing:
            break
        with suppress(OSError, RuntimeError, ValueError):  # A font that is damaged, or has been removed.
            file = font_manager.findfont(font_manager.FontProperties(family=[name]), fallback_to_default=False)
            covered = font_manager.get_font(file).get_charmap()
            if found := {character for character in missing if ord(character) in covered}:
                fonts.append(name)
                missing -= found
    if missing:
        note(
            f"No font here has {some(sorted(missing))}, so a PNG shows boxes. "
            "Install one, such as Noto, or draw an SVG, which uses the viewer's fonts."
        )
    return list(dict.fromkeys([_FONT, *fonts, "sans-serif"]))

"""Reduction diagrams, as text or SVG: words over their types, with a cup for each pair that cancels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from rich.cells import cell_len

from firth.phrases.grammar._types import SimpleType, Type, written

# In characters, the space between one word and the next.
_WORD_GAP = 3

# In pixels: a character's width, the step down from one cup to the next, and the radius of a cup's corners.
_CHARACTER_WIDTH = 10
_CUP_STEP = 14
_CORNER = 8
# In pixels, down from the top of a diagram.
_WORD_BASELINE = 26
_BOX_TOP = 34
_TYPE_BASELINE = 52
_BOX_BOTTOM = 60
# In pixels, down from the foot of the wires that are left.
_RESULT_BASELINE = 18
_RESULT_HEIGHT = 32
# In pixels, between a type and each side of its box.
_BOX_PADDING = 6

_BOX_COLOUR = "#eef2f7"
_CUP_COLOUR = "#64748b"
_RESULT_COLOUR = "#2563eb"


class Diagram(NamedTuple):
    """What is drawn of a derivation. A link is two simple types, numbered through the whole string."""

    words: Sequence[str]
    types: Sequence[Type]
    links: Sequence[tuple[int, int]]


class _PlacedType(NamedTuple):
    column: int
    simple: SimpleType


@dataclass(frozen=True)
class _DiagramLayout:
    """Where a diagram's parts go, in columns of characters. A cup's depth is 1 more than that of any inside it."""

    word_columns: list[int]
    simples: list[_PlacedType]
    cup_depths: dict[tuple[int, int], int]
    width: int

    @classmethod
    def of(cls, diagram: Diagram) -> "_DiagramLayout":
        word_columns = []
        simples = []
        left = 0
        for word, word_type in zip(diagram.words, diagram.types, strict=True):
            word_width = cell_len(word)
            type_width = cell_len(written(word_type))
            width = max(word_width, type_width)
            word_columns.append(left + (width - word_width) // 2)
            column = left + (width - type_width) // 2
            for simple in word_type:
                simples.append(_PlacedType(column, simple))
                column += cell_len(str(simple)) + 1
            left += width + _WORD_GAP
        return cls(word_columns, simples, _cup_depths(diagram.links), width=left - _WORD_GAP)

    @property
    def uncancelled(self) -> list[_PlacedType]:
        linked = {end for link in self.cup_depths for end in link}
        return [placed for number, placed in enumerate(self.simples) if number not in linked]

    @property
    def depth(self) -> int:
        return max(self.cup_depths.values(), default=1)


def _cup_depths(links: Sequence[tuple[int, int]]) -> dict[tuple[int, int], int]:
    depths: dict[tuple[int, int], int] = {}
    for left, right in sorted(links, key=lambda link: link[1] - link[0]):
        depths_inside = [depth for (start, _), depth in depths.items() if left < start < right]
        depths[left, right] = 1 + max(depths_inside, default=0)
    return depths


def as_text(diagram: Diagram) -> str:
    """Return the diagram in box-drawing characters."""
    layout = _DiagramLayout.of(diagram)
    grid = [[" "] * layout.width for _ in range(layout.depth)]
    for column, _ in layout.uncancelled:
        for row in grid:
            row[column] = "│"
    for (first, second), depth in layout.cup_depths.items():
        left = layout.simples[first].column
        right = layout.simples[second].column
        grid[depth - 1][left : right + 1] = "└" + "─" * (right - left - 1) + "┘"
        for row in grid[: depth - 1]:
            row[left] = "│"
            row[right] = "│"
    lines = [
        _text_line(zip(layout.word_columns, diagram.words, strict=True)),
        _text_line(layout.simples),
        *("".join(row) for row in grid),
        _text_line(layout.uncancelled),
    ]
    return "\n".join(line.rstrip() for line in lines)


def _text_line(pieces: Iterable[tuple[int, object]]) -> str:
    """Return a line in which each piece starts at its column."""
    line = ""
    for column, piece in pieces:
        line += " " * (column - cell_len(line)) + str(piece)
    return line


def as_svg(diagrams: Sequence[Diagram]) -> str:
    """Return the text of an SVG file that has the diagrams one above another."""
    elements = []
    width = 0
    height = 0
    for diagram in diagrams:
        layout = _DiagramLayout.of(diagram)
        wires_top = height + _BOX_BOTTOM
        wires_foot = wires_top + _CUP_STEP * (layout.depth + 1)
        elements += _word_elements(diagram, layout, top=height)
        elements += _cup_elements(layout, top=wires_top)
        for placed in layout.uncancelled:
            elements.append(_wire(f"M{_type_centre(placed)} {wires_top}V{wires_foot}", _RESULT_COLOUR))
            elements.append(_type_label(placed, wires_foot + _RESULT_BASELINE))
        height = wires_foot + _RESULT_HEIGHT
        width = max(width, _x_of(layout.width) + _CHARACTER_WIDTH)
    title = " ".join(diagrams[0].words) if diagrams else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'role="img" font-family="sans-serif" font-size="16" text-anchor="middle" fill="#0f172a">\n'
        f"<title>{_escaped(title)}</title>\n"
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(elements) + "\n</svg>\n"
    )


def _word_elements(diagram: Diagram, layout: _DiagramLayout, *, top: int) -> list[str]:
    """Return the elements for the words, and for their types in boxes."""
    elements = []
    for column, word, word_type in zip(layout.word_columns, diagram.words, diagram.types, strict=True):
        centre = _centre(column, word)
        half_width = _CHARACTER_WIDTH * cell_len(written(word_type)) // 2 + _BOX_PADDING
        elements.append(
            f'<rect x="{centre - half_width}" y="{top + _BOX_TOP}" width="{2 * half_width}" '
            f'height="{_BOX_BOTTOM - _BOX_TOP}" rx="6" fill="{_BOX_COLOUR}"/>'
        )
        elements.append(f'<text x="{centre}" y="{top + _WORD_BASELINE}" font-weight="600">{_escaped(word)}</text>')
    return elements + [_type_label(placed, top + _TYPE_BASELINE) for placed in layout.simples]


def _cup_elements(layout: _DiagramLayout, *, top: int) -> list[str]:
    first_corner = f"q0 {_CORNER} {_CORNER} {_CORNER}"
    second_corner = f"q{_CORNER} 0 {_CORNER} {-_CORNER}"
    elements = []
    for (first, second), depth in layout.cup_depths.items():
        left = _type_centre(layout.simples[first])
        right = _type_centre(layout.simples[second])
        down = _CUP_STEP * depth - _CORNER
        across = right - left - 2 * _CORNER
        elements.append(_wire(f"M{left} {top}v{down}{first_corner}h{across}{second_corner}v{-down}", _CUP_COLOUR))
    return elements


def _x_of(column: int) -> int:
    """Return a column's place in pixels, after a margin of two characters."""
    return _CHARACTER_WIDTH * (column + 2)


def _centre(column: int, text: str) -> int:
    return _x_of(column) + _CHARACTER_WIDTH * (cell_len(text) - 1) // 2


def _type_centre(placed: _PlacedType) -> int:
    return _centre(placed.column, str(placed.simple))


def _type_label(placed: _PlacedType, baseline: int) -> str:
    label = _escaped(placed.simple.base)
    if placed.simple.order:
        label += f'<tspan dy="-6" font-size="11">{placed.simple.marks}</tspan>'
    return f'<text x="{_type_centre(placed)}" y="{baseline}" font-style="italic">{label}</text>'


def _wire(path: str, colour: str) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.5"/>'


def _escaped(text: str) -> str:
    """Return the text as XML, which has no way to write a control character. Joiners are kept, as scripts need them."""
    joiners = "\u200c\u200d"
    return escape("".join(char if char.isprintable() or char in joiners else "\ufffd" for char in text))

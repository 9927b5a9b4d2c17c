"""Reduction diagrams: words over their types, with a cup for each pair that cancels."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from rich.cells import cell_len

from firth.phrases.grammar._types import Simple, Type, written

Links = Sequence[tuple[int, int]]

_GAP = 3
# In pixels: a character's width, and the step down from one cup to the next.
_CELL, _STEP = 10, 14


@dataclass(frozen=True)
class _Layout:
    """In characters: where each word and each simple type starts. A cup's depth is 1 more than any inside it."""

    words: list[int]
    simples: list[tuple[int, Simple]]
    depths: dict[tuple[int, int], int]
    width: int

    @classmethod
    def of(cls, words: Sequence[str], types: Sequence[Type], links: Links) -> "_Layout":
        starts, simples, at = [], [], 0
        for word, whole in zip(words, types, strict=True):
            width = max(cell_len(word), cell_len(written(whole)))
            starts.append(at + (width - cell_len(word)) // 2)
            place = at + (width - cell_len(written(whole))) // 2
            for simple in whole:
                simples.append((place, simple))
                place += cell_len(str(simple)) + 1
            at += width + _GAP
        depths: dict[tuple[int, int], int] = {}
        for left, right in sorted(links, key=lambda link: link[1] - link[0]):
            depths[left, right] = 1 + max((depth for (a, _), depth in depths.items() if left < a < right), default=0)
        return cls(starts, simples, depths, at - _GAP)

    @property
    def rest(self) -> list[tuple[int, Simple]]:
        linked = {end for link in self.depths for end in link}
        return [own for at, own in enumerate(self.simples) if at not in linked]

    @property
    def depth(self) -> int:
        return max(self.depths.values(), default=1)


def _line(pieces: Sequence[tuple[int, object]]) -> str:
    line = ""
    for start, piece in pieces:
        line += " " * (start - cell_len(line)) + str(piece)
    return line


def as_text(words: Sequence[str], types: Sequence[Type], links: Links) -> str:
    layout = _Layout.of(words, types, links)
    rows = [[" "] * layout.width for _ in range(layout.depth)]
    for column, _ in layout.rest:
        for row in rows:
            row[column] = "│"
    for link, depth in layout.depths.items():
        left, right = (layout.simples[end][0] for end in link)
        rows[depth - 1][left : right + 1] = "└" + "─" * (right - left - 1) + "┘"
        for row in rows[: depth - 1]:
            row[left] = row[right] = "│"
    lines = [_line(list(zip(layout.words, words, strict=True))), _line(layout.simples), *map("".join, rows)]
    return "\n".join(line.rstrip() for line in [*lines, _line(layout.rest)])


def as_svg(derivations: Sequence[tuple[Sequence[str], Sequence[Type], Links]]) -> str:
    """One above another."""
    parts, top, width = [], 0, 0
    for words, types, links in derivations:
        layout = _Layout.of(words, types, links)
        wires, bottom = top + 60, top + 60 + _STEP * (layout.depth + 1)
        for start, word, whole in zip(layout.words, words, types, strict=True):
            middle, half = _x(start) + _CELL * (cell_len(word) - 1) // 2, _CELL * cell_len(written(whole)) // 2 + 6
            parts.append(
                f'<rect x="{middle - half}" y="{top + 34}" width="{2 * half}" height="26" rx="6" fill="#eef2f7"/>'
            )
            parts.append(f'<text x="{middle}" y="{top + 26}" font-weight="600">{_escaped(word)}</text>')
        parts += [_label(start, top + 52, simple) for start, simple in layout.simples]
        for link, depth in layout.depths.items():
            left, right = (_middle(*layout.simples[end]) for end in link)
            down, across = _STEP * depth - 8, right - left - 16
            parts.append(_wire(f"M{left} {wires}v{down}q0 8 8 8h{across}q8 0 8 -8v{-down}", "#64748b"))
        for start, simple in layout.rest:
            parts += [
                _wire(f"M{_middle(start, simple)} {wires}V{bottom}", "#2563eb"),
                _label(start, bottom + 18, simple),
            ]
        top, width = bottom + 32, max(width, _x(layout.width) + _CELL)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top}" viewBox="0 0 {width} {top}" '
        'role="img" font-family="sans-serif" font-size="16" text-anchor="middle" fill="#0f172a">\n'
        f"<title>{_escaped(' '.join(derivations[0][0]) if derivations else '')}</title>\n"
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )


def _x(column: int) -> int:
    return _CELL * (column + 2)


def _middle(start: int, simple: Simple) -> int:
    return _x(start) + _CELL * (cell_len(str(simple)) - 1) // 2


def _label(start: int, y: int, simple: Simple) -> str:
    marks = f'<tspan dy="-6" font-size="11">{simple.marks}</tspan>' * bool(simple.order)
    return f'<text x="{_middle(start, simple)}" y="{y}" font-style="italic">{_escaped(simple.base)}{marks}</text>'


def _wire(path: str, colour: str) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.5"/>'


def _escaped(text: str) -> str:
    """XML has no way to write a control character."""
    return escape("".join(c if c.isprintable() or c in "\u200c\u200d" else "\ufffd" for c in text))

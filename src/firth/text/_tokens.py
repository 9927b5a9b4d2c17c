"""Tokenised passages in memory, as parallel arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from firth._base._arrays import Array, Numbering, Strings, offsets_of

MAX_TOKEN_BYTES = 0xFFFF


@dataclass
class Layer:
    """One string for each token: `values[ids[token]]`."""

    values: list[str]
    ids: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Layer":
        numbering = Numbering()
        ids = numbering.number(strings)
        return cls(list(numbering), ids)

    @classmethod
    def of_spans(cls, text: Array, starts: Array, ends: Array) -> "Layer":
        """Like `of`, for stretches of UTF-8, but compiled."""
        from firth.text import _kernels

        text = text.view()
        text.flags.writeable = False  # One type, so one compilation.
        starts, ends = starts.astype(np.uint32, copy=False), ends.astype(np.uint32, copy=False)
        ids, places = np.empty(len(starts), np.int32), np.empty(len(starts) + 1, np.uint32)
        spellings = np.empty(len(text) + len(starts), np.uint8)
        size, slots = -1, 1 << max(8, (len(starts) // 8).bit_length())
        while size < 0:
            size = _kernels.number_types(text, starts, ends, np.full(slots, -1, np.int32), ids, spellings, places)
            slots *= 4
        return cls(str(spellings[:size].data, "utf-8").split("\0")[:-1], ids)

    @classmethod
    def of_lists(cls, lists: Sequence[Strings]) -> "Layer":
        """Like `of`, for several lists end to end."""
        text = np.concatenate([np.empty(0, np.uint8), *(strings.arrays["bytes"][:] for strings in lists)])
        ends = np.flatnonzero(text == 0)
        return cls.of_spans(text, np.append(0, ends + 1)[:-1], ends)

    @classmethod
    def joining(cls, layers: Sequence["Layer"]) -> "Layer":
        numbering = Numbering()
        ids = np.concatenate([numbering.number(layer.values)[layer.ids] for layer in layers])
        return cls(list(numbering), ids)

    def sorted(self) -> "Layer":
        order = sorted(range(len(self.values)), key=self.values.__getitem__)
        return Layer([self.values[value] for value in order], np.argsort(order).astype(np.int32)[self.ids])

    def keeping(self, kept: Array) -> "Layer":
        used, ids = np.unique(self.ids[kept], return_inverse=True)
        return Layer([self.values[value] for value in used.tolist()], ids.astype(np.int32))


@dataclass
class Tokens:
    """Passage `i` is `text[passage_bytes[i]:passage_bytes[i + 1]]`, and likewise for its tokens.

    A token has a form, a start and length in bytes, and the break before it. A head is the distance to the
    governing token, or 0 for none.
    """

    text: Array
    passage_bytes: Array
    passage_tokens: Array
    forms: Layer
    starts: Array
    lengths: Array
    breaks: Array
    layers: dict[str, Layer] = field(default_factory=dict)
    heads: Array | None = None

    def __len__(self) -> int:
        return len(self.starts)

    def _layer(self, name: str) -> Layer:
        return self.layers.get(name) or Layer([""], np.zeros(len(self), np.int32))

    @classmethod
    def joining(cls, parts: Sequence["Tokens"]) -> "Tokens":
        if len(parts) == 1:
            return parts[0]
        shifts = offsets_of([len(part.text) for part in parts]).tolist()
        names = sorted({name for part in parts for name in part.layers})
        heads = None
        if any(part.heads is not None for part in parts):
            heads = np.concatenate([np.zeros(len(p), np.int32) if p.heads is None else p.heads for p in parts])
        return cls(
            np.concatenate([part.text for part in parts]),
            offsets_of(np.concatenate([np.diff(part.passage_bytes) for part in parts])),
            offsets_of(np.concatenate([np.diff(part.passage_tokens) for part in parts])),
            Layer.joining([part.forms for part in parts]),
            np.concatenate([part.starts + shift for part, shift in zip(parts, shifts, strict=False)]),
            np.concatenate([part.lengths for part in parts]),
            np.concatenate([part.breaks for part in parts]),
            {name: Layer.joining([part._layer(name) for part in parts]) for name in names},
            heads,
        )

    def keeping(self, passages: Array) -> "Tokens":
        """Only the passages that the mask picks."""
        sizes, counts = np.diff(self.passage_bytes), np.diff(self.passage_tokens)
        kept = np.repeat(passages, counts)
        passage_bytes = offsets_of(sizes[passages])
        shifts = np.repeat(self.passage_bytes[:-1][passages] - passage_bytes[:-1], counts[passages])
        return Tokens(
            self.text[np.repeat(passages, sizes)],
            passage_bytes,
            offsets_of(counts[passages]),
            self.forms.keeping(kept),
            (self.starts[kept] - shifts).astype(np.uint32),
            self.lengths[kept],
            self.breaks[kept],
            {name: layer.keeping(kept) for name, layer in self.layers.items()},
            None if self.heads is None else self.heads[kept],
        )


def carry_breaks(breaks: Array, kept: Array) -> Array:
    """The breaks of the tokens at the indices `kept`: each the strongest since the kept token before."""
    if not len(kept):
        return breaks[:0]
    return np.maximum.reduceat(breaks[: kept[-1] + 1], np.concatenate([[0], kept[:-1] + 1]))

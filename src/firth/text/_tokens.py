"""Tokenised passages in memory, as parallel arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from firth._base._arrays import Array, Numbering, Strings, offsets_of

# A token's length is stored in 16 bits.
MAX_TOKEN_BYTES = 0xFFFF


@dataclass
class Layer:
    """One string for each token, such as its form or its tag: `values[ids[token]]`."""

    values: list[str]
    ids: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Layer":
        """Return the layer of these strings. Its values are distinct, in order of first appearance."""
        numbering = Numbering()
        ids = numbering.number(strings)
        return cls(list(numbering), ids)

    @classmethod
    def blank(cls, size: int) -> "Layer":
        """Return a layer in which each of `size` tokens has the empty string."""
        return cls([""], np.zeros(size, np.int32))

    @classmethod
    def of_spans(cls, text: Array, starts: Array, ends: Array) -> "Layer":
        """Return what `of` would for the stretches `text[starts[i]:ends[i]]` of UTF-8, but by a compiled loop."""
        from firth.text import _kernels

        # The arguments always have the same types, so that the kernel is compiled once.
        text = text.view()
        text.flags.writeable = False
        starts = starts.astype(np.uint32, copy=False)
        ends = ends.astype(np.uint32, copy=False)

        ids = np.empty(len(starts), np.int32)
        spelling_starts = np.empty(len(starts) + 1, np.uint32)
        spellings = np.empty(len(text) + len(starts), np.uint8)
        # Start with a hash table of about a slot for eight tokens, and try a larger one whenever it fills up.
        slot_count = 1 << max(8, (len(starts) // 8).bit_length())
        used_bytes = -1
        while used_bytes < 0:
            used_bytes = _kernels.number_types(
                text, starts, ends, np.full(slot_count, -1, np.int32), ids, spellings, spelling_starts
            )
            slot_count *= 4
        values = str(spellings[:used_bytes].data, "utf-8").split("\0")[:-1]
        return cls(values, ids)

    @classmethod
    def of_lists(cls, lists: Sequence[Strings]) -> "Layer":
        """Return what `of` would for several lists of strings end to end."""
        text = np.concatenate([np.empty(0, np.uint8), *(strings.arrays["bytes"][:] for strings in lists)])
        ends = np.flatnonzero(text == 0)
        starts = np.append(0, ends + 1)[:-1]
        return cls.of_spans(text, starts, ends)

    @classmethod
    def joining(cls, layers: Sequence["Layer"]) -> "Layer":
        """Return the layers end to end, with one list of values."""
        numbering = Numbering()
        ids = np.concatenate([numbering.number(layer.values)[layer.ids] for layer in layers])
        return cls(list(numbering), ids)

    def sorted(self) -> "Layer":
        """Return the same strings, renumbered so that `values` is in order."""
        order = sorted(range(len(self.values)), key=self.values.__getitem__)
        new_ids = np.argsort(order).astype(np.int32)
        return Layer([self.values[old_id] for old_id in order], new_ids[self.ids])

    def keeping(self, kept: Array) -> "Layer":
        """Return the layer of the tokens that a mask or indices pick, less any values that they do not use."""
        used_ids, ids = np.unique(self.ids[kept], return_inverse=True)
        return Layer([self.values[old_id] for old_id in used_ids.tolist()], ids.astype(np.int32))


@dataclass
class Tokens:
    """Some passages and their tokens.

    - `text`: the passages end to end, in UTF-8. Passage `i` is `text[passage_bytes[i]:passage_bytes[i + 1]]`, and
      `passage_tokens` bounds its tokens in the same way.
    - `forms`, `layers`: each token's spelling, and any annotations by name.
    - `starts`, `lengths`: where each token is in `text`, in bytes.
    - `breaks`: what stands before each token, as one of the breaks in `_scan`.
    - `heads`: if there are parses, the distance from each token to the one that governs it, or 0 for none.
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

    def _layer_or_blank(self, name: str) -> Layer:
        return self.layers[name] if name in self.layers else Layer.blank(len(self))

    def _heads_or_zeros(self) -> Array:
        return np.zeros(len(self), np.int32) if self.heads is None else self.heads

    @classmethod
    def joining(cls, parts: Sequence["Tokens"]) -> "Tokens":
        """Return the parts end to end. One that lacks a layer or the heads of another is given blanks."""
        if len(parts) == 1:
            return parts[0]
        shifts = offsets_of([len(part.text) for part in parts]).tolist()
        layer_names = sorted({name for part in parts for name in part.layers})
        has_heads = any(part.heads is not None for part in parts)
        return cls(
            text=np.concatenate([part.text for part in parts]),
            passage_bytes=offsets_of(np.concatenate([np.diff(part.passage_bytes) for part in parts])),
            passage_tokens=offsets_of(np.concatenate([np.diff(part.passage_tokens) for part in parts])),
            forms=Layer.joining([part.forms for part in parts]),
            starts=np.concatenate([part.starts + shift for part, shift in zip(parts, shifts, strict=False)]),
            lengths=np.concatenate([part.lengths for part in parts]),
            breaks=np.concatenate([part.breaks for part in parts]),
            layers={name: Layer.joining([part._layer_or_blank(name) for part in parts]) for name in layer_names},
            heads=np.concatenate([part._heads_or_zeros() for part in parts]) if has_heads else None,
        )

    def keeping(self, passages: Array) -> "Tokens":
        """Return only the passages that the mask picks."""
        byte_counts = np.diff(self.passage_bytes)
        token_counts = np.diff(self.passage_tokens)
        is_kept = np.repeat(passages, token_counts)
        passage_bytes = offsets_of(byte_counts[passages])
        # How many bytes each kept token moves towards the start.
        shifts = np.repeat(self.passage_bytes[:-1][passages] - passage_bytes[:-1], token_counts[passages])
        return Tokens(
            text=self.text[np.repeat(passages, byte_counts)],
            passage_bytes=passage_bytes,
            passage_tokens=offsets_of(token_counts[passages]),
            forms=self.forms.keeping(is_kept),
            starts=(self.starts[is_kept] - shifts).astype(np.uint32),
            lengths=self.lengths[is_kept],
            breaks=self.breaks[is_kept],
            layers={name: layer.keeping(is_kept) for name, layer in self.layers.items()},
            heads=None if self.heads is None else self.heads[is_kept],
        )


def carry_breaks(breaks: Array, kept: Array) -> Array:
    """Return the breaks of the tokens at the indices `kept`: for each, the strongest since the kept token before."""
    if not len(kept):
        return breaks[:0]
    run_starts = np.concatenate([[0], kept[:-1] + 1])
    return np.maximum.reduceat(breaks[: kept[-1] + 1], run_starts)

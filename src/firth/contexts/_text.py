"""A stream of terms, with the ways back to its tokens' layers, documents and lines."""

from functools import cached_property

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._errors import InputError
from firth.contexts._parse import Graph, graph_of
from firth.corpus._index import Index
from firth.corpus._postings import invert
from firth.corpus._segment import Segment
from firth.corpus._stream import TermStream
from firth.text._scan import DOCUMENT
from firth.text._tokens import Layer


class TermText:
    """A position is in the stream. A token is one of the index's live tokens, which stop words are among."""

    def __init__(self, index: Index, stream: TermStream) -> None:
        self.index, self.stream = index, stream
        self._graphs: dict[bool, Graph] = {}

    @cached_property
    def postings(self) -> tuple[Array, Array]:
        """Each term's positions, and last those of all the rare ones."""
        return invert(self.stream.ids, len(self.stream.labels) + 1)

    def positions(self, term: int) -> Array:
        offsets, positions = self.postings
        return positions[offsets[term] : offsets[term + 1]].astype(np.int64)

    @cached_property
    def terms(self) -> dict[str, int]:
        return {key: term for term, key in enumerate(self.stream.keys)}

    @cached_property
    def breaks(self) -> Array:
        """Before each position, and after the last."""
        return np.concatenate([[DOCUMENT], self.stream.breaks[1:], [DOCUMENT]], dtype=np.uint8, casting="unsafe")

    @cached_property
    def tokens(self) -> Array:
        """Each position's first token."""
        starts = self.stream.starts
        return np.arange(len(self.stream.ids)) if starts is None else np.flatnonzero(starts)

    @cached_property
    def document_tokens(self) -> Array:
        lengths = [np.diff(segment.document_tokens)[segment.live_mask] for segment in self.index.segments]
        return offsets_of(np.concatenate(lengths))

    @cached_property
    def document_ids(self) -> list[str]:
        return [id_ for id_, _ in self.index.places()]

    def documents_of(self, tokens: Array) -> Array:
        return np.searchsorted(self.document_tokens, tokens, "right") - 1

    def locate(self, position: int) -> tuple[Segment, int]:
        """The segment, and the place in it of the position's first token."""
        token = int(self.tokens[position])
        document = int(self.documents_of(np.array(token)))
        number, own = self._places[document]
        segment = self.index.segments[number]
        return segment, int(segment.document_tokens[own] + token - self.document_tokens[document])

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        return [place for _, place in self.index.places()]

    def per_token(self, name: str) -> Array:
        """One of the segments' arrays, with zeros where a segment lacks it."""
        segments = self.index.segments
        parts = (s.arrays[name][:] if name in s.arrays else np.zeros(len(s.tokens), np.int32) for s in segments)
        return np.concatenate(list(map(Segment.of_live_tokens, segments, parts)))

    def layer(self, name: str) -> Layer:
        """The values are sorted, so that nothing depends on how the index is cut into segments."""
        parts = []
        for segment in self.index.segments:
            blank = Layer([""], np.zeros(len(segment.tokens), np.int32))
            whole = segment.layer(name) if name in segment.layer_names else blank
            parts.append(Layer(whole.values, segment.of_live_tokens(whole.ids)))
        layer = Layer.joining(parts).sorted()
        if not any(layer.values):
            raise InputError(
                f"This context needs the layer {name}, which these documents lack. "
                "Build the store from CoNLL-U, or with --annotate en_core_web_sm."
            )
        return layer

    def graph(self, *, raw: bool) -> Graph:
        if raw not in self._graphs:
            labels, segments = self.layer("dep"), self.index.segments
            words = Layer.joining([Layer(list(s.keys), s.of_live_tokens(s.tokens[:])) for s in segments])
            self._graphs[raw] = graph_of(self.per_token("heads"), labels, words, self._nodes(), raw=raw)
        return self._graphs[raw]

    def _nodes(self) -> Array:
        """Each token's position. Stop words have none, so they are numbered on from the last."""
        stream = self.stream
        nodes = np.arange(len(stream.ids)) if stream.starts is None else np.cumsum(stream.starts) - 1
        nodes[stream.stopped] = len(stream.ids) + np.arange(len(stream.stopped))
        return nodes

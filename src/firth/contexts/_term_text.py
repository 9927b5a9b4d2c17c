"""The corpus as it is counted: a stream of terms, with the ways back to their layers, documents and parses."""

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
    """An index and its stream of terms. Each part is made when it is first needed.

    There are two numberings. *Tokens* are all those of the index's live documents, across its segments. *Positions*
    are places in the stream, where stop words are left out and a phrase takes one place.
    """

    def __init__(self, index: Index, stream: TermStream) -> None:
        self.index = index
        self.stream = stream
        self._graphs: dict[bool, Graph] = {}

    @cached_property
    def postings(self) -> tuple[Array, Array]:
        """Offsets and positions: term `i` is at `positions[offsets[i]:offsets[i + 1]]`. All rare ones come last."""
        return invert(self.stream.ids, len(self.stream.labels) + 1)

    def positions(self, term: int) -> Array:
        """Return the term's positions, in order."""
        offsets, positions = self.postings
        return positions[offsets[term] : offsets[term + 1]].astype(np.int64)

    @cached_property
    def terms(self) -> dict[str, int]:
        """Each term's number, by its key."""
        return {key: term for term, key in enumerate(self.stream.keys)}

    @cached_property
    def breaks(self) -> Array:
        """The break before each position, and one after the last. Those at both ends are a document's."""
        return np.concatenate([[DOCUMENT], self.stream.breaks[1:], [DOCUMENT]], dtype=np.uint8, casting="unsafe")

    @cached_property
    def tokens(self) -> Array:
        """Each position's first token."""
        starts = self.stream.starts
        return np.arange(len(self.stream.ids)) if starts is None else np.flatnonzero(starts)

    @cached_property
    def document_tokens(self) -> Array:
        """Each document's first token, and last the number of tokens."""
        lengths = [np.diff(segment.document_tokens)[segment.live_mask] for segment in self.index.segments]
        return offsets_of(np.concatenate(lengths))

    @cached_property
    def document_ids(self) -> list[str]:
        """The id of each document, in order."""
        return [document_id for document_id, _ in self.index.places()]

    def documents_of(self, tokens: Array) -> Array:
        """Return the number of the document that each token is in."""
        return np.searchsorted(self.document_tokens, tokens, "right") - 1

    def locate(self, position: int) -> tuple[Segment, int]:
        """Return the segment that holds a position, and the place there of its first token."""
        token = int(self.tokens[position])
        document = int(self.documents_of(np.array(token)))
        segment_number, document_in_segment = self._document_places[document]
        segment = self.index.segments[segment_number]
        token_in_document = token - self.document_tokens[document]
        return segment, int(segment.document_tokens[document_in_segment] + token_in_document)

    @cached_property
    def _document_places(self) -> list[tuple[int, int]]:
        return [place for _, place in self.index.places()]

    def per_token(self, name: str) -> Array:
        """Return each token's value in the segments' array of this name, or zero where a segment lacks the array."""
        parts = []
        for segment in self.index.segments:
            values = segment.arrays[name][:] if name in segment.arrays else np.zeros(len(segment.tokens), np.int32)
            parts.append(segment.of_live_tokens(values))
        return np.concatenate(parts)

    def layer(self, name: str) -> Layer:
        """Return each token's annotation in the named layer, which some document must have.

        The values are sorted, so that nothing depends on how the index is cut into segments.
        """
        parts = []
        for segment in self.index.segments:
            whole = segment.layer(name) if name in segment.layer_names else Layer.blank(len(segment.tokens))
            parts.append(Layer(whole.values, segment.of_live_tokens(whole.ids)))
        layer = Layer.joining(parts).sorted()
        if not any(layer.values):
            raise InputError(
                f"This context needs the layer {name}, which these documents lack. "
                "Build the store from CoNLL-U, or with --annotate en_core_web_sm."
            )
        return layer

    def graph(self, *, raw: bool) -> Graph:
        """Return the parses as a graph over positions. If `raw`, they keep the parser's own trees and labels."""
        if raw not in self._graphs:
            labels = self.layer("dep")
            self._graphs[raw] = graph_of(self.per_token("heads"), labels, self._words(), self._nodes(), raw=raw)
        return self._graphs[raw]

    def _words(self) -> Layer:
        """Return each token's folded form."""
        return Layer.joining(
            [Layer(list(segment.keys), segment.of_live_tokens(segment.tokens[:])) for segment in self.index.segments]
        )

    def _nodes(self) -> Array:
        """Return each token's position. Stop words have none, so they are numbered on from the last."""
        stream = self.stream
        nodes = np.arange(len(stream.ids)) if stream.starts is None else np.cumsum(stream.starts) - 1
        nodes[stream.stopped] = len(stream.ids) + np.arange(len(stream.stopped))
        return nodes

"""A text's sentences and words, with their places in it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from firth.corpus._index import Index
from firth.corpus._lines import one_line
from firth.text._scan import PARAGRAPH, SENTENCE
from firth.text._tokeniser import Tokeniser


@dataclass(frozen=True)
class Sentence:
    text: str
    opens_paragraph: bool


def sentences_of(index: Index, text: str) -> list[Sentence]:
    """Each runs up to the next, less any quotation mark or bracket that opens that."""
    data, tokeniser = (
        text.encode(errors="replace"),
        Tokeniser(index.language, rejoin_hyphens=index.tokeniser.rejoin_hyphens),
    )
    tokens = tokeniser.tokenise([data], ["The text"])
    firsts = np.flatnonzero(tokens.breaks >= SENTENCE)
    edges = [0]
    for first in firsts[1:].tolist():
        end, start = int(tokens.starts[first - 1]) + int(tokens.lengths[first - 1]), int(tokens.starts[first])
        space = max(data.rfind(b" ", end, start), data.rfind(b"\n", end, start))
        edges.append(start if space < 0 else space)
    pieces = (one_line(data[start:end].decode(errors="ignore")).strip() for start, end in pairwise([*edges, len(data)]))
    return list(map(Sentence, pieces, (tokens.breaks[firsts] >= PARAGRAPH).tolist()))


def text_of(index: Index, id_: str) -> str:
    """A stored document's fields, each as a paragraph."""
    segment = index.segments[(place := index.place(id_))[0]]
    low, high = segment.arrays["document_passages"][place[1] : place[1] + 2].tolist()
    bounds = segment.arrays["passage_bytes"][low : high + 1].tolist()
    return "\n\n".join(str(segment.text[start:end], "utf-8") for start, end in pairwise(bounds))

"""The text of a stored document, and the sentences of a text."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from firth.corpus._index import Index
from firth.corpus._lines import one_line
from firth.text._scan import PARAGRAPH, SENTENCE
from firth.text._tokeniser import Tokeniser


@dataclass(frozen=True)
class Sentence:
    """A sentence on one line, with its punctuation."""

    text: str
    opens_paragraph: bool


def sentences_of(index: Index, text: str) -> list[Sentence]:
    """Split a text into sentences by the rules of the index's language.

    Each runs up to the next, less any quotation mark or bracket that opens the next.
    """
    data = text.encode(errors="replace")
    tokeniser = Tokeniser(index.language, rejoin_hyphens=index.tokeniser.rejoin_hyphens)
    tokens = tokeniser.tokenise([data], ["The text"])
    first_tokens = np.flatnonzero(tokens.breaks >= SENTENCE)
    if not len(first_tokens):
        return []
    edges = [0]
    for token in first_tokens[1:].tolist():
        gap_start = int(tokens.starts[token - 1]) + int(tokens.lengths[token - 1])
        gap_end = int(tokens.starts[token])
        last_space = max(data.rfind(b" ", gap_start, gap_end), data.rfind(b"\n", gap_start, gap_end))
        edges.append(gap_end if last_space < 0 else last_space)
    edges.append(len(data))
    opens_paragraphs = (tokens.breaks[first_tokens] >= PARAGRAPH).tolist()
    return [
        Sentence(one_line(data[start:end].decode(errors="ignore")).strip(), opens_paragraph)
        for (start, end), opens_paragraph in zip(pairwise(edges), opens_paragraphs, strict=True)
    ]


def text_of(index: Index, id_: str) -> str:
    """Return a stored document's text, with each field as a paragraph."""
    segment_number, document = index.place(id_)
    segment = index.segments[segment_number]
    low, high = segment.arrays["document_passages"][document : document + 2].tolist()
    bounds = segment.arrays["passage_bytes"][low : high + 1].tolist()
    return "\n\n".join(str(segment.text[start:end], "utf-8") for start, end in pairwise(bounds))

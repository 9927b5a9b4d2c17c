"""The rows of answers about relations."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PairPattern:
    """A phrase that joins a pair, with the `id` of a document and a `line` that has it."""

    pattern: str
    frequency: int
    id: str
    line: str


@dataclass(frozen=True)
class ComparedPairs:
    """Two pairs or patterns, and their similarity. `status` says why there is none.

    `evidence` is what the score rests on: `patterns`, `vectors`, `spelling`, or for patterns their `fillers`.
    """

    a: str
    b: str
    similarity: float | None
    evidence: str
    status: str


@dataclass(frozen=True)
class Chosen:
    """The choice that is most analogous to a stem. `status` says why there is none, such as `a tie`."""

    stem: str
    choice: str | None
    similarity: float | None
    evidence: str
    status: str


@dataclass(frozen=True)
class Paraphrase:
    """A pattern that is like another. `x` and `y` are the most telling words that fill each slot in both."""

    pattern: str
    similarity: float
    frequency: int
    x: list[str]
    y: list[str]
    id: str
    line: str


@dataclass(frozen=True)
class ClassifiedPair:
    """A pair's likeliest label. `status` says why there is none."""

    pair: str
    label: str | None
    probability: float | None
    status: str


@dataclass(frozen=True)
class MappedTerm:
    """A source term and its target.

    `similarity` is the mean over the term's relations with the others, and `support` is the best of them.
    """

    source: str
    target: str
    similarity: float
    support: str

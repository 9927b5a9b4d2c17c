"""The rows of answers about relations."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PairPattern:
    pattern: str
    frequency: int
    id: str
    line: str


@dataclass(frozen=True)
class ComparedPairs:
    """`evidence` is what the score rests on: `patterns`, `vectors`, `spelling`. `status` says why there is none."""

    a: str
    b: str
    similarity: float | None
    evidence: str
    status: str


@dataclass(frozen=True)
class Chosen:
    stem: str
    choice: str | None
    similarity: float | None
    evidence: str
    status: str


@dataclass(frozen=True)
class Paraphrase:
    """`x` and `y` are the most telling words that fill the slot in both patterns."""

    pattern: str
    similarity: float
    frequency: int
    x: list[str]
    y: list[str]
    id: str
    line: str


@dataclass(frozen=True)
class ClassifiedPair:
    pair: str
    label: str | None
    probability: float | None
    status: str


@dataclass(frozen=True)
class MappedTerm:
    """`similarity` is the mean over the term's relations with the others, and `support` is the best of them."""

    source: str
    target: str
    similarity: float
    support: str

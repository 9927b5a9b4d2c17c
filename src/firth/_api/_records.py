"""The rows of a corpus's answers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Info:
    """`types` counts distinct words without regard to case."""

    documents: int
    tokens: int
    types: int
    spaces: list[str]
    language: str
    fields: list[str]
    layers: list[str]
    metadata: list[str]


@dataclass(frozen=True)
class Frequency:
    """`status` is `ok`, or says why the word has no vector."""

    word: str
    frequency: int
    documents: int
    per_million: float
    status: str


@dataclass(frozen=True)
class SpaceInfo:
    """`status` is `current`, `out of date` or `imported`."""

    name: str
    items: int
    rows: str | None
    dimensions: int
    measure: str
    status: str
    where: list[str]


@dataclass(frozen=True)
class ModelInfo:
    name: str
    kind: str
    space: str | None
    labels: list[str]

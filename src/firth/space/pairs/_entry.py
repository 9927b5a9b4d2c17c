"""A line of a thesaurus."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    item: str
    rank: int
    neighbour: str
    similarity: float

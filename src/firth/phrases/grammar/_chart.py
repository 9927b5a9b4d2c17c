"""Every way in which a string of words, each with some types, reduces to a given type.

The words' types lie side by side in a lattice whose edges are simple types. A stretch of it reduces to 1 if its first
edge cancels a later one, and both what lies between them and what follows reduce to 1. To reach a type t, the whole
string must reduce to 1 with tʳ after it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from firth._base._errors import InputError
from firth.phrases.grammar._types import Simple, Type, adjoint

MAX_SIMPLE_TYPES = 1000


@dataclass(frozen=True)
class Edge:
    """It is at `place` in reading number `reading` of its word."""

    start: int
    end: int
    simple: Simple
    word: int
    reading: int
    place: int


class Chart:
    def __init__(self, readings: Sequence[Sequence[Type]], target: Type) -> None:
        if sum(len(whole) for own in readings for whole in own) > MAX_SIMPLE_TYPES:
            raise InputError(f"The words' types have over {MAX_SIMPLE_TYPES:,} parts in all. Use a shorter phrase.")
        self.words, self._leaving = len(readings), defaultdict[int, list[Edge]](list)
        self._bounds = [0]
        for word, own in enumerate([*readings, [adjoint(target, 1)]]):
            self._add(word, own)
        # How many ways each stretch reduces to 1, by its start and then its end.
        self._ways: dict[int, Counter[int]] = {}
        for node in range(self._bounds[-1], -1, -1):
            ways = Counter({node: 1})
            for _, closing, inside in self._pairs(node):
                for end, after in self._ways[closing.end].items():
                    ways[end] += inside * after
            self._ways[node] = ways

    def _add(self, word: int, readings: Sequence[Type]) -> None:
        first = free = self._bounds[-1]
        last = first + 1 + sum(len(whole) - 1 for whole in readings)
        for reading, whole in enumerate(readings):
            nodes = [first, *range(free + 1, free := free + len(whole)), last]
            free -= 1
            for place, simple in enumerate(whole):
                self._leaving[nodes[place]].append(Edge(nodes[place], nodes[place + 1], simple, word, reading, place))
        self._bounds.append(last)

    def _pairs(self, node: int) -> Iterator[tuple[Edge, Edge, int]]:
        """Each edge from the node with one that can cancel it, and the number of ways to clear what is between."""
        for opening in self._leaving[node]:
            for middle, inside in self._ways[opening.end].items() if opening.word < self.words else ():
                for closing in self._leaving[middle]:
                    if opening.simple.cancels(closing.simple):
                        yield opening, closing, inside

    @property
    def count(self) -> int:
        return self._ways[0][self._bounds[-1]]

    def reduction(self, number: int) -> list[tuple[Edge, Edge]]:
        """One of `count`, as the pairs that cancel. Those that end in the target belong to its type."""
        links, stretches = [], [(0, self._bounds[-1], number)]
        while stretches:
            start, end, rank = stretches.pop()
            for opening, closing, inside in self._pairs(start) if start < end else ():
                after = self._ways[closing.end][end]
                if rank < inside * after:
                    links.append((opening, closing))
                    stretches += [(opening.end, closing.start, rank // after), (closing.end, end, rank % after)]
                    break
                rank -= inside * after
        return links

    def leftovers(self) -> list[Edge]:
        """The fewest of the words' simple types that any reading leaves uncancelled."""
        last = self._bounds[self.words]
        best: dict[int, list[Edge]] = {last: []}
        for node in range(last - 1, -1, -1):
            options = [best[end] for end in self._ways[node] if node < end <= last]
            best[node] = min(options + [[edge, *best[edge.end]] for edge in self._leaving[node]], key=len)
        return best[0]

"""Every way in which a string of words, each with some types, reduces to a given type.

The words' types lie side by side in a lattice whose edges are simple types. A stretch of it reduces to 1 if its first
edge cancels a later one, and both what lies between them and what follows reduce to 1. To reach a type t, the whole
string must reduce to 1 with tʳ after it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from firth._base._errors import InputError
from firth.phrases.grammar._types import RIGHT, SimpleType, Type, adjoint

MAX_SIMPLE_TYPES = 1000


@dataclass(frozen=True)
class TypeEdge:
    """A simple type between two nodes of the lattice.

    It is number `place` in type number `reading` of word number `word`. The target counts as a word after the last.
    """

    start: int
    end: int
    simple: SimpleType
    word: int
    reading: int
    place: int


class ReductionChart:
    """Counts the reductions of a string to `target`, and gives any of them without listing the rest."""

    def __init__(self, types_by_word: Sequence[Sequence[Type]], target: Type) -> None:
        if sum(len(word_type) for types in types_by_word for word_type in types) > MAX_SIMPLE_TYPES:
            raise InputError(f"The words' types have over {MAX_SIMPLE_TYPES:,} parts in all. Use a shorter phrase.")
        self._word_count = len(types_by_word)
        self._edges_from: defaultdict[int, list[TypeEdge]] = defaultdict(list)
        # The node at which each word starts, and then the lattice's last.
        self._bounds = [0]
        for word, types in enumerate([*types_by_word, [adjoint(target, RIGHT)]]):
            self._add_word(word, types)
        # How many ways each stretch reduces to 1, by its start and then its end.
        self._ways: dict[int, Counter[int]] = {}
        for node in range(self._bounds[-1], -1, -1):
            self._ways[node] = self._ways_from(node)

    def _add_word(self, word: int, types: Sequence[Type]) -> None:
        """Add a path of edges for each of the word's types. The paths share only their first and last nodes."""
        first = self._bounds[-1]
        last = first + 1 + sum(len(word_type) - 1 for word_type in types)
        next_free = first + 1
        for reading, word_type in enumerate(types):
            inner_count = len(word_type) - 1
            nodes = [first, *range(next_free, next_free + inner_count), last]
            next_free += inner_count
            for place, simple in enumerate(word_type):
                edge = TypeEdge(nodes[place], nodes[place + 1], simple, word, reading, place)
                self._edges_from[edge.start].append(edge)
        self._bounds.append(last)

    def _ways_from(self, node: int) -> Counter[int]:
        """Return, by their ends, the ways for stretches from this node. Those of later nodes must be known."""
        ways = Counter({node: 1})
        for _, closing, ways_inside in self._cancelling_pairs(node):
            for end, ways_after in self._ways[closing.end].items():
                ways[end] += ways_inside * ways_after
        return ways

    def _cancelling_pairs(self, node: int) -> Iterator[tuple[TypeEdge, TypeEdge, int]]:
        """Yield each edge from the node with one that can cancel it, and the number of ways to clear those between."""
        for opening in self._edges_from[node]:
            if opening.word == self._word_count:
                # The target may not cancel itself.
                continue
            for middle, ways_inside in self._ways[opening.end].items():
                for closing in self._edges_from[middle]:
                    if opening.simple.cancels(closing.simple):
                        yield opening, closing, ways_inside

    @property
    def count(self) -> int:
        """How many reductions there are."""
        return self._ways[0][self._bounds[-1]]

    def reduction(self, number: int) -> list[tuple[TypeEdge, TypeEdge]]:
        """Return one of the `count` reductions, as the pairs that cancel, including those that end in the target."""
        pairs = []
        # Each is a stretch that is still to be reduced, and the rank of the wanted one among its ways.
        stretches = [(0, self._bounds[-1], number)]
        while stretches:
            start, end, rank = stretches.pop()
            if start >= end:
                continue
            for opening, closing, ways_inside in self._cancelling_pairs(start):
                ways_after = self._ways[closing.end][end]
                if rank < ways_inside * ways_after:
                    rank_inside, rank_after = divmod(rank, ways_after)
                    pairs.append((opening, closing))
                    stretches.append((opening.end, closing.start, rank_inside))
                    stretches.append((closing.end, end, rank_after))
                    break
                rank -= ways_inside * ways_after
        return pairs

    def leftovers(self) -> list[TypeEdge]:
        """Return the fewest of the words' simple types that any choice of types leaves uncancelled."""
        last = self._bounds[self._word_count]
        fewest_from: dict[int, list[TypeEdge]] = {last: []}
        for node in range(last - 1, -1, -1):
            by_cancelling = [fewest_from[end] for end in self._ways[node] if node < end <= last]
            by_leaving = [[edge, *fewest_from[edge.end]] for edge in self._edges_from[node]]
            fewest_from[node] = min(by_cancelling + by_leaving, key=len)
        return fewest_from[0]

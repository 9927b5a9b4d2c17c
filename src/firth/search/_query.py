"""What a query asks for, however it was written."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from firth.text._characters import is_unspaced
from firth.text._document import Scalar

MAX_CHARACTERS = 20_000
MAX_CLAUSES = 1024
MAX_DEPTH = 32
MAX_SLOP = 10_000
MAX_BOOST = 1_000_000


class QueryWord(NamedTuple):
    term: int


@dataclass(frozen=True)
class Wildcard:
    pattern: str


@dataclass(frozen=True)
class Fuzzy:
    word: str
    edits: int


Slot = QueryWord | Wildcard | Fuzzy


@dataclass(frozen=True, slots=True)
class QueryText:
    """One word, or several in a row that may be `slop` moves out of place. `words` are the slots as they were typed."""

    slots: tuple[Slot, ...]
    words: tuple[str, ...] = field(compare=False)
    slop: int = 0
    field: str | None = None

    @property
    def term(self) -> int | None:
        """Its term, if it is a single word."""
        return self.slots[0].term if len(self.slots) == 1 and isinstance(self.slots[0], QueryWord) else None

    @property
    def label(self) -> str:
        label = self.words[0] if len(self.words) == 1 else f'"{" ".join(self.words)}"'
        return f"{self.field}:" * bool(self.field) + label + f"~{self.slop}" * bool(self.slop)


@dataclass(frozen=True)
class Filter:
    """Documents with a value in the column that passes the test. It adds nothing to a score."""

    column: str
    test: Callable[[Scalar], bool]


@dataclass(frozen=True)
class Everything:
    """Every document, or every one with words in a field."""

    field: str | None = None


@dataclass(frozen=True)
class Group:
    """A match has all of `must` or, if there are none, one of `should`; and none of `excluded`."""

    must: tuple["Node", ...] = ()
    should: tuple["Node", ...] = ()
    excluded: tuple["Node", ...] = ()
    boost: float = 1.0

    @property
    def is_optional(self) -> bool:
        return not self.must and not self.excluded


Node = QueryText | Filter | Everything | Group


def leaves(node: Node) -> Iterator[QueryText | Filter | Everything]:
    if isinstance(node, Group):
        for child in (*node.must, *node.should, *node.excluded):
            yield from leaves(child)
    else:
        yield node


def is_bag_of_words(node: Node) -> bool:
    """Whether it sets no condition, so that a document may match through words that were not typed."""
    if isinstance(node, Group):
        return node.is_optional and all(map(is_bag_of_words, node.should))
    return isinstance(node, QueryText) and node.field is None and (node.term is not None or is_character_pair(node))


def open_but_for(query: Node) -> Group | None:
    """What it excludes, if it is otherwise a bag of words."""
    if not isinstance(query, Group) or query.must or not query.should:
        return None
    if query.is_optional and len(query.should) == 1 and isinstance(query.should[0], Group):
        return open_but_for(query.should[0])
    return Group(should=query.excluded) if all(map(is_bag_of_words, query.should)) else None


def is_character_pair(text: QueryText) -> bool:
    return len(text.words) == 2 and all(len(word) == 1 and is_unspaced(word) for word in text.words)

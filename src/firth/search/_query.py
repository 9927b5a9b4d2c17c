"""What a query asks for, however it was written: a tree of `Group`s, whose leaves are texts and filters."""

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
    """A word, by its term as `Analyser` gives it."""

    term: int


@dataclass(frozen=True)
class Wildcard:
    """Any word whose folded spelling fits a pattern with `*` or `?`."""

    pattern: str


@dataclass(frozen=True)
class Fuzzy:
    """Any word whose folded spelling is within so many `edits` of `word`."""

    word: str
    edits: int


# What one token must be.
Slot = QueryWord | Wildcard | Fuzzy


@dataclass(frozen=True, slots=True)
class QueryText:
    """One word, or several in a row that may be `slop` moves out of place, in one `field` or in any.

    `words` are the slots as they were typed. They do not count in comparisons, so *owl* equals *Owls*.
    """

    slots: tuple[Slot, ...]
    words: tuple[str, ...] = field(compare=False)
    slop: int = 0
    field: str | None = None

    @property
    def term(self) -> int | None:
        """Its term, if it is a single word with no wildcard or edits."""
        return self.slots[0].term if len(self.slots) == 1 and isinstance(self.slots[0], QueryWord) else None

    @property
    def label(self) -> str:
        """The text in Lucene's syntax, for notes and explanations."""
        label = self.words[0] if len(self.words) == 1 else f'"{" ".join(self.words)}"'
        if self.field:
            label = f"{self.field}:{label}"
        if self.slop:
            label += f"~{self.slop}"
        return label

    def followed_by(self, other: "QueryText", slop: int = 0) -> "QueryText":
        """Return the phrase of this text and then the other, in any field."""
        return QueryText(self.slots + other.slots, self.words + other.words, slop)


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
        """Whether it neither requires nor excludes anything."""
        return not self.must and not self.excluded


Node = QueryText | Filter | Everything | Group

# What a query with no words is read as. It matches nothing.
EMPTY_QUERY = Group()


def leaves(node: Node) -> Iterator[QueryText | Filter | Everything]:
    """Yield all that is not a group, at any depth, including what is excluded."""
    if isinstance(node, Group):
        for child in (*node.must, *node.should, *node.excluded):
            yield from leaves(child)
    else:
        yield node


def exclusions_if_open(query: Node) -> Group | None:
    """Return a group of what an open query excludes, which may be empty, or None if the query is not open.

    An open query is optional plain words, with perhaps some exclusions. It sets no other condition, so a document may
    match it through words that were not typed.
    """
    if not isinstance(query, Group) or query.must or not query.should:
        return None
    if query.is_optional and len(query.should) == 1 and isinstance(query.should[0], Group):
        return exclusions_if_open(query.should[0])
    return Group(should=query.excluded) if all(map(_is_plain_words, query.should)) else None


def is_character(word: str) -> bool:
    """Return whether this is one character of a script without spaces."""
    return len(word) == 1 and is_unspaced(word)


def _is_plain_words(node: Node) -> bool:
    if isinstance(node, Group):
        return node.is_optional and all(map(_is_plain_words, node.should))
    if not isinstance(node, QueryText) or node.field is not None:
        return False
    return node.term is not None or _is_character_pair(node)


def _is_character_pair(text: QueryText) -> bool:
    return len(text.words) == 2 and all(map(is_character, text.words))

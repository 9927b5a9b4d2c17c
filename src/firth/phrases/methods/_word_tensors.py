"""A tensor for a word of any type, in any noun and sentence spaces.

Both spaces have a vector that stands for nothing said, and a covector that reads 1 from every meaning. With those, a
weighted mean of several meanings is linear in each, so it is a tensor. Every word but a verb is such a mean: of what it
modifies, of its other arguments, and of its own vector. What a modifier only hands on passes along a wire.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from firth._base._arrays import Array
from firth.phrases.grammar._derivation import Derivation, Reading
from firth.phrases.grammar._network import Indices, Tensor
from firth.phrases.grammar._types import Simple, Type, adjoint
from firth.phrases.syntax._tree import FUNCTION_TAGS
from firth.text._english import CLOSED, key_of


@dataclass(frozen=True, eq=False)
class Axis:
    """One factor of a space."""

    unsaid: Array
    total: Array


class Semantics(ABC):
    """`noun` is the space of every basic type but s. A noun enters a sentence only if it is its first axis too."""

    noun: Axis
    sentence: Sequence[Axis]
    # Of a modifier, beside 1 for its head.
    modifier_weight: float

    @abstractmethod
    def word(self, word: str) -> Array: ...

    @abstractmethod
    def verb(self, word: str, roles: Sequence[str]) -> Tensor | None:
        """With a port for each of the `roles`, which are `agent` or `patient`, and then one for the sentence."""

    def axes(self, simple: Simple) -> Sequence[Axis]:
        return self.sentence if simple.is_sentence else [self.noun]

    def meaning(self, derivation: Derivation) -> Tensor:
        return Tensor.joined((self.tensor(reading) for reading in derivation._readings), derivation.links)

    def tensor(self, reading: Reading) -> Tensor:
        shape, roles = _Shape.of(reading.type), _verb_roles(reading)
        verb = self.verb(reading.word, list(roles.values())) if roles and not shape.copies else None
        if not verb:
            return self._mean(reading, reading.type, shape, is_verb=False)
        # The verb's own tensor feeds a mean, which takes in any other arguments.
        rest = [at for at in range(len(reading.type)) if at not in roles]
        whole = (*(reading.type[at] for at in rest), Simple("s", -1))
        main = rest.index(shape.main)
        mean = self._mean(reading, whole, _Shape(main, [main], [[len(rest)]]), is_verb=True)
        both = Tensor.joined([verb, mean], [(len(roles), len(roles) + len(whole))])
        return Tensor(both.factors, [both.ports[[*roles, *rest].index(at)] for at in range(len(reading.type))])

    def _mean(self, reading: Reading, whole: Type, shape: "_Shape", *, is_verb: bool) -> Tensor:
        copied = {at for copy in (shape.result, *shape.copies) for at in copy}
        others = [at for at, simple in enumerate(whole) if at not in copied and simple.order % 2]
        feeds = [at for at, simple in enumerate(whole) if at not in copied and not simple.order % 2]
        copies = shape.copies[:: -1 if key_of(reading.word) in ("'s", "'") else 1]
        terms = [_Term(list(zip(shape.result, copy, strict=True))) for copy in copies]
        spare = [copy[shape.result.index(shape.main)] for copy in copies]
        for at in others:
            # A relative pronoun hands its noun to the clause.
            fed = [(a, b) for a, b in zip(feeds, spare, strict=False) if whole[a].family == whole[b].family]
            terms.append(_Term([(shape.main, at), *fed]))
        if not is_verb and (_is_content(reading) or not terms):
            terms.insert(len(terms) if copies or not _is_content(reading) else 0, _Term([], self.word(reading.word)))
        is_even = reading.tag == "CCONJ" or (not reading.tag and "CCONJ" in CLOSED.get(key_of(reading.word), ()))
        weights = [1 if not at or (is_even and at < len(copies)) else self.modifier_weight for at in range(len(terms))]
        kept = [(term, weight) for term, weight in zip(terms, weights, strict=True) if weight]
        return _sum_of(kept, [self.axes(simple) for simple in whole], whole, shape.main, self.noun)


@dataclass(frozen=True)
class _Shape:
    """A type's `main` output lies in its `result`. Each of the `copies` lists the inputs that mirror the result."""

    main: int
    result: list[int]
    copies: list[list[int]]

    @classmethod
    def of(cls, whole: Type) -> "_Shape":
        """The widest Y such that the type holds Yʳ·Y or Y·Yˡ."""
        plain = sorted((at for at, s in enumerate(whole) if not s.order), key=lambda at: not whole[at].is_sentence)
        if not plain:
            return cls(-1, [], [])
        for size in range(len(whole) // 2, 0, -1):
            for main in plain:
                for start in range(max(0, main - size + 1), min(main, len(whole) - size) + 1):
                    end, bare = start + size, [Simple(simple.family, simple.order) for simple in whole]
                    sides = [(range(start - 1, start - size - 1, -1), 1), (range(end + size - 1, end - 1, -1), -1)]
                    copies = [
                        list(side)
                        for side, by in sides
                        if min(side) >= 0 and tuple(bare[min(side) : max(side) + 1]) == adjoint(bare[start:end], by)
                    ]
                    if copies and (whole[main].is_sentence or not whole[plain[0]].is_sentence or main < plain[0]):
                        return cls(main, list(range(start, end)), copies)
        return cls(plain[0], [plain[0]], [])


def _is_content(reading: Reading) -> bool:
    return reading.tag not in FUNCTION_TAGS if reading.tag else key_of(reading.word) not in CLOSED


def _verb_roles(reading: Reading) -> dict[int, str]:
    """By their places in the type."""
    whole, places = reading.type, [at for at, s in enumerate(reading.type) if s.is_sentence and not s.order]
    if len(places) != 1 or not (reading.tag == "VERB" if reading.tag else _is_content(reading)):
        return {}
    if reading.tag:
        by_role = {role: at for at, role in enumerate(reading.roles) if role and not whole[at].is_sentence}
        return {at: role for role, at in by_role.items() if whole[at].order % 2}
    nouns = [at for at, simple in enumerate(whole) if not simple.is_sentence]
    left = [at for at in reversed(nouns) if at < places[0] and whole[at].order == 1]
    right = [at for at in nouns if at > places[0] and whole[at].order == -1]
    # The subject comes first in the sentence, and the object last.
    ordered = left + right[::-1]
    if len(ordered) < 2:
        return dict.fromkeys(ordered, "agent" if left else "patient")
    return {ordered[0]: "agent", ordered[-1]: "patient"}


@dataclass(frozen=True)
class _Term:
    """Wires between places in a type, and perhaps a vector for the main output."""

    wires: list[tuple[int, int]]
    vector: Array | None = field(default=None, compare=False)


def _sum_of(
    terms: list[tuple[_Term, float]], spaces: list[Sequence[Axis]], whole: Type, main: int, noun: Axis
) -> Tensor:
    """A weighted mean of terms as one product, in which an index of its own runs over the terms.

    An end that a term leaves unwired is closed: an input by `total`, and an output by `unsaid`.
    """
    fresh = count(1)
    ends = {(at, n): axis for at, space in enumerate(spaces) for n, axis in enumerate(space)}
    wired = [
        {((a, n), (b, n)) for a, b in term.wires for n in range(2) if (a, n) in ends and ends[a, n] is ends.get((b, n))}
        for term, _ in terms
    ]
    weights = np.array([weight for _, weight in terms], np.float32)
    factors: list[tuple[Array, Indices]] = [(weights / weights.sum(), (0,))]
    indices: dict[tuple[int, int], int] = {}

    def cap(end: tuple[int, int], term: _Term) -> Array:
        if end == (main, 0) and term.vector is not None and ends[end] is noun:
            return term.vector
        return ends[end].total if whole[end[0]].order % 2 else ends[end].unsaid

    for wire in sorted(set().union(*wired)):
        if all(wire in own for own in wired):
            indices[wire[0]] = indices[wire[1]] = next(fresh)
            continue
        # An end may be on several such wires, so each leaves it free in the terms that are not its own.
        size = len(ends[wire[0]].total)
        joins = [np.eye(size, dtype=np.float32) if wire in own else np.ones((size, size), np.float32) for own in wired]
        factors.append((np.array(joins), (0, *(indices.setdefault(end, next(fresh)) for end in wire))))
    for end, axis in ends.items():
        is_wired = [any(end in wire for wire in own) for own in wired]
        caps = [
            np.ones_like(axis.total) if on else cap(end, term) for on, (term, _) in zip(is_wired, terms, strict=True)
        ]
        factors.append((np.array(caps), (0, indices.setdefault(end, next(fresh)))))
    return Tensor(factors, [tuple(indices[at, n] for n in range(len(space))) for at, space in enumerate(spaces)])

"""A tensor for a word of any type, in any noun and sentence spaces.

Both spaces have a vector that stands for nothing said, and a covector that reads 1 from every meaning. With those, a
weighted mean of several meanings is linear in each, so it is a tensor. Every word but a verb is such a mean: of what it
modifies, of its other arguments, and of the word's vector. What a modifier only hands on passes along a wire.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from firth._base._arrays import Array
from firth.phrases.grammar._derivation import Derivation, Reading
from firth.phrases.grammar._network import Factor, FactoredTensor
from firth.phrases.grammar._types import LEFT, SimpleType, Type
from firth.phrases.methods._type_shapes import TypeShape, is_conjunction, is_content, verb_roles
from firth.text._english import key_of

# One axis of a word's tensor: a place in its type, and the number of an axis of that place's space.
_Leg = tuple[int, int]
_Wire = tuple[_Leg, _Leg]
# The index that runs over the terms of a mean.
_TERM_INDEX = 0
# The largest space is N ⊗ N.
_MOST_AXES = 2


@dataclass(frozen=True, eq=False)
class Axis:
    """One factor of a space, with its vector for nothing said, and the covector that reads 1 from every meaning."""

    unsaid: Array
    total: Array


@dataclass(frozen=True, eq=False)
class _MeanTerm:
    """One term of a mean. Its `wires` join places in the type, and it may have a `vector` for the main output."""

    wires: list[tuple[int, int]]
    vector: Array | None = None


class Semantics(ABC):
    """A choice of spaces, and of the meanings of nouns and verbs, from which every other word's tensor follows.

    - `noun`: the space of every basic type but s.
    - `sentence`: the axes of the space of s. A noun enters a sentence only if `noun` is the first of them.
    - `modifier_weight`: the weight of a modifier, beside 1 for its head.
    """

    noun: Axis
    sentence: Sequence[Axis]
    modifier_weight: float

    @abstractmethod
    def word(self, word: str) -> Array:
        """Return the word's vector in the noun space."""

    @abstractmethod
    def verb(self, word: str, roles: Sequence[str]) -> FactoredTensor:
        """Return a tensor with a port for each of the `roles`, `agent` or `patient`, and then one for the sentence."""

    def meaning(self, derivation: Derivation) -> FactoredTensor:
        """Return the words' tensors, tied along the derivation's links."""
        return FactoredTensor.joined(map(self.tensor, derivation._readings), derivation.links)

    def tensor(self, reading: Reading) -> FactoredTensor:
        """Return the word's tensor, which has a port for each simple type."""
        shape = TypeShape.of(reading.type)
        roles = verb_roles(reading)
        if roles and not shape.modified:
            return self._verb_tensor(reading, shape.main, roles)
        return self._word_tensor(reading, shape)

    def _word_tensor(self, reading: Reading, shape: TypeShape) -> FactoredTensor:
        # In *the man's dog*, the head is the noun that comes second.
        modified = shape.modified[::-1] if key_of(reading.word) in ("'s", "'") else shape.modified
        terms = _wire_terms(reading.type, shape, modified)
        if is_content(reading) or not terms:
            # The first term is the head: what the word modifies or, failing that, the word itself.
            terms.insert(len(terms) if modified else 0, _MeanTerm([], self.word(reading.word)))
        head_count = max(len(modified), 1) if is_conjunction(reading) else 1
        return self._mean(terms, head_count, reading.type, shape.main)

    def _verb_tensor(self, reading: Reading, main: int, roles: dict[int, str]) -> FactoredTensor:
        """Return the verb's tensor for its `roles`, feeding a mean that takes in any other arguments."""
        verb = self.verb(reading.word, list(roles.values()))
        # The mean has the verb's other places, and one more at the end for the sentence that the verb gives it.
        other_places = [place for place in range(len(reading.type)) if place not in roles]
        mean_type = (*(reading.type[place] for place in other_places), SimpleType("s", LEFT))
        output = other_places.index(main)
        last = len(mean_type) - 1
        shape = TypeShape(main=output, result=[output], modified=[[last]])
        mean = self._mean(_wire_terms(mean_type, shape, shape.modified), 1, mean_type, output)

        sentence_port = len(roles)
        both = FactoredTensor.joined([verb, mean], [(sentence_port, len(verb.ports) + last)])
        ports = dict(zip([*roles, *other_places], both.ports, strict=True))
        return FactoredTensor(both.factors, [ports[place] for place in range(len(reading.type))])

    def _mean(self, terms: list[_MeanTerm], head_count: int, word_type: Type, main: int) -> FactoredTensor:
        """Return the mean of the terms, in which the first `head_count` weigh 1 and the rest are modifiers.

        It is one product, in which `_TERM_INDEX` runs over the terms, with a factor for the weights, for each wire
        that only some terms have, and for each leg.
        """
        if not self.modifier_weight:
            terms = terms[:head_count]
        weights = np.full(len(terms), self.modifier_weight, np.float32)
        weights[:head_count] = 1
        spaces = [self.sentence if simple.is_sentence else [self.noun] for simple in word_type]
        axes = {(place, number): axis for place, space in enumerate(spaces) for number, axis in enumerate(space)}
        wires_by_term = [_wires_between_legs(term, axes) for term in terms]

        factors: list[Factor] = [(weights / weights.sum(), (_TERM_INDEX,))]
        new_indices = count(_TERM_INDEX + 1)
        index_of: dict[_Leg, int] = {}
        for wire in sorted(set().union(*wires_by_term)):
            is_in_term = [wire in wires for wires in wires_by_term]
            if all(is_in_term):
                index_of |= dict.fromkeys(wire, next(new_indices))
            else:
                indices = [index_of.setdefault(leg, next(new_indices)) for leg in wire]
                factors.append((_partial_wire(len(axes[wire[0]].total), is_in_term), (_TERM_INDEX, *indices)))

        for leg, axis in axes.items():
            caps = []
            for term, wires in zip(terms, wires_by_term, strict=True):
                # A leg that the term wires is left free. Any other is closed.
                if any(leg in wire for wire in wires):
                    caps.append(np.ones_like(axis.total))
                elif term.vector is not None and leg == (main, 0) and axis is self.noun:
                    caps.append(term.vector)
                else:
                    caps.append(axis.total if word_type[leg[0]].is_input else axis.unsaid)
            factors.append((np.array(caps), (_TERM_INDEX, index_of.setdefault(leg, next(new_indices)))))

        ports = [tuple(index_of[place, number] for number in range(len(space))) for place, space in enumerate(spaces)]
        return FactoredTensor(factors, ports)


def _wire_terms(word_type: Type, shape: TypeShape, modified: list[list[int]]) -> list[_MeanTerm]:
    """Return a term that hands on each thing `modified`, in that order, and then one for each other argument."""
    terms = [_MeanTerm(list(zip(shape.result, places, strict=True))) for places in modified]
    taken = set(shape.result).union(*modified)
    others = [place for place in range(len(word_type)) if place not in taken]
    # A relative pronoun has a further output, through which it hands the noun that it modifies to its clause.
    outputs = [place for place in others if not word_type[place].is_input]
    heads = [places[shape.result.index(shape.main)] for places in modified]
    handed_on = [
        (output, head)
        for output, head in zip(outputs, heads, strict=False)
        if word_type[output].family == word_type[head].family
    ]
    return terms + [_MeanTerm([(shape.main, place), *handed_on]) for place in others if word_type[place].is_input]


def _wires_between_legs(term: _MeanTerm, axes: dict[_Leg, Axis]) -> set[_Wire]:
    """Return a wire for each axis that the two ends of one of the term's wires have in common."""
    wires = set()
    for first_place, second_place in term.wires:
        for number in range(_MOST_AXES):
            first = first_place, number
            second = second_place, number
            if first in axes and axes[first] is axes.get(second):
                wires.add((first, second))
    return wires


def _partial_wire(size: int, is_in_term: list[bool]) -> Array:
    """Return a matrix for each term: the identity where it has the wire, and ones elsewhere.

    Ones leave both legs free, since either may be on another wire in that term.
    """
    identity = np.eye(size, dtype=np.float32)
    ones = np.ones((size, size), np.float32)
    return np.array([identity if is_wired else ones for is_wired in is_in_term])

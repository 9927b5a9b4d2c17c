"""A string of words with their types, and the reduction that makes them one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.phrases.grammar import _drawing
from firth.phrases.grammar._network import Tensor
from firth.phrases.grammar._types import Simple, Type, written


class NoDerivationError(InputError):
    """The words' types do not reduce. The message says what is left over."""


@dataclass(frozen=True)
class Reading:
    """A word as it is used. A parse also gives its tag, and the `roles` of its simple types: `agent`, `patient`."""

    word: str
    type: Type
    tag: str = ""
    roles: tuple[str, ...] = ()


@dataclass(frozen=True)
class Derivation:
    """Each of the `links` is two simple types that cancel, numbered from 0 through the whole string.

    `source` says where the types came from: a `lexicon`, or a tree that was `parsed` or `guessed`. Printing draws it.
    """

    _readings: tuple[Reading, ...] = field(repr=False)
    links: tuple[tuple[int, int], ...]
    source: str

    @property
    def words(self) -> list[str]:
        return [reading.word for reading in self._readings]

    @property
    def types(self) -> list[str]:
        return [written(reading.type) for reading in self._readings]

    @property
    def result(self) -> str:
        """The type that is left."""
        return written(self._rest)

    @property
    def _simples(self) -> list[Simple]:
        return [simple for reading in self._readings for simple in reading.type]

    @property
    def _rest(self) -> Type:
        linked = {end for link in self.links for end in link}
        return tuple(simple for at, simple in enumerate(self._simples) if at not in linked)

    @property
    def diagram(self) -> tuple[list[str], list[Type], _drawing.Links]:
        return self.words, [reading.type for reading in self._readings], self.links

    def __str__(self) -> str:
        return _drawing.as_text(*self.diagram)

    def svg(self) -> str:
        return _drawing.as_svg([self.diagram])

    def _repr_svg_(self) -> str:
        return self.svg()

    def contract(self, tensors: Mapping[str, Any] | Sequence[Any]) -> Array:
        """The meaning: the words' tensors, contracted along each link.

        They are given in order or by word, each with one axis for each simple type. Any space will do for any type.
        """
        if isinstance(tensors, Mapping):
            if lacking := [word for word in self.words if word not in tensors and word.lower() not in tensors]:
                raise InputError(f"There is no tensor for {lacking[0]!r}.")
            tensors = [tensors[word if word in tensors else word.lower()] for word in self.words]
        if len(tensors) != len(self.words):
            raise InputError(f"Give a tensor for each of the {len(self.words)} words, not {len(tensors)}.")
        arrays, sizes = list(map(_numbers, tensors)), dict[str, int]()
        for reading, array in zip(self._readings, arrays, strict=True):
            if array.ndim != len(reading.type):
                raise InputError(
                    f"{reading.word!r} is {written(reading.type)}, so its tensor has the order {len(reading.type)}, "
                    f"not {array.ndim}."
                )
            for simple, size in zip(reading.type, array.shape, strict=True):
                if sizes.setdefault(simple.family, size) != size:
                    raise InputError(
                        f"The space of {simple.family} has {size} dimensions in {reading.word!r}, "
                        f"but {sizes[simple.family]} before it."
                    )
        return Tensor.joined(map(Tensor.of, arrays), self.links).dense()


def _numbers(tensor: Any) -> Array:
    try:
        return np.asarray(tensor, np.complex128 if np.iscomplexobj(tensor) else np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"A tensor is an array of numbers, not {repr(tensor)[:60]}.") from error

"""A string of words with their types, and the reduction that makes them one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.phrases.grammar._drawing import Diagram, as_svg, as_text
from firth.phrases.grammar._network import FactoredTensor
from firth.phrases.grammar._types import Type, written


class NoDerivationError(InputError):
    """The words' types do not reduce. The message says what is left over."""


@dataclass(frozen=True)
class Reading:
    """A word with the type that it has in one derivation.

    A parse also gives the word's `tag`, and for each simple type one of the `roles`: `agent`, `patient` or another.
    """

    word: str
    type: Type
    tag: str = ""
    roles: tuple[str, ...] = ()


@dataclass(frozen=True)
class Derivation:
    """One way in which a phrase's pregroup types reduce. Get one from `Phrases.derive` or `Lexicon.derive`.

    - `links`: each is two simple types that cancel, numbered from 0 through the whole string.
    - `source`: where the types came from: a `lexicon`, or a tree that was `parsed` or `guessed`.

    Printing draws it.

    >>> from firth.phrases import Lexicon
    >>> (derivation,) = Lexicon({"man": "n", "dog": "n", "bites": "n^r s n^l"}).derive("man bites dog")
    >>> derivation.links
    ((0, 1), (3, 4))
    >>> print(derivation)
    man     bites     dog
     n    n^r s n^l    n
     └────┘   │ └──────┘
              s
    """

    _readings: tuple[Reading, ...] = field(repr=False)
    links: tuple[tuple[int, int], ...]
    source: str

    @property
    def words(self) -> list[str]:
        """The words, in order and without punctuation."""
        return [reading.word for reading in self._readings]

    @property
    def types(self) -> list[str]:
        """Each word's type, such as `n^r s n^l`."""
        return [written(reading.type) for reading in self._readings]

    @property
    def result(self) -> str:
        """The type that is left, such as `s` for a sentence."""
        return written(self._result_type)

    @property
    def _result_type(self) -> Type:
        simples = [simple for reading in self._readings for simple in reading.type]
        linked = {end for link in self.links for end in link}
        return tuple(simple for number, simple in enumerate(simples) if number not in linked)

    @property
    def diagram(self) -> Diagram:
        """Internal: what there is to draw, so that the command line can put several derivations in one picture."""
        return Diagram(self.words, [reading.type for reading in self._readings], self.links)

    def __str__(self) -> str:
        return as_text(self.diagram)

    def svg(self) -> str:
        """Return the drawing as the text of an SVG file. A notebook shows it without being asked."""
        return as_svg([self.diagram])

    def _repr_svg_(self) -> str:
        return self.svg()

    def contract(self, tensors: Mapping[str, Any] | Sequence[Any]) -> Array:
        """Return the meaning: the words' tensors contracted along each link, with an axis for each part of `result`.

        The `tensors` are given in order or by word, each with one axis for each simple type. Any space will do for
        any basic type, so long as every word agrees on its size.

        >>> from firth.phrases import Lexicon
        >>> (derivation,) = Lexicon({"dogs": "n", "bark": "n^r s"}).derive("dogs bark")
        >>> derivation.contract({"dogs": [1, 0], "bark": [[0.9, 0.1], [0.2, 0.8]]}).tolist()
        [0.9, 0.1]
        """
        if isinstance(tensors, Mapping):
            tensors = [_tensor_for(word, tensors) for word in self.words]
        if len(tensors) != len(self.words):
            raise InputError(f"Give a tensor for each of the {len(self.words)} words, not {len(tensors)}.")
        arrays = [_as_array(tensor) for tensor in tensors]
        _check_shapes(self._readings, arrays)
        return FactoredTensor.joined(map(FactoredTensor.of, arrays), self.links).dense()


def _tensor_for(word: str, tensors: Mapping[str, Any]) -> Any:
    for spelling in (word, word.lower()):
        if spelling in tensors:
            return tensors[spelling]
    raise InputError(f"There is no tensor for {word!r}.")


def _as_array(tensor: Any) -> Array:
    try:
        return np.asarray(tensor, np.complex128 if np.iscomplexobj(tensor) else np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"A tensor is an array of numbers, not {repr(tensor)[:60]}.") from error


def _check_shapes(readings: Sequence[Reading], arrays: Sequence[Array]) -> None:
    """Refuse arrays that lack an axis for each simple type, or that disagree on the size of a basic type's space."""
    sizes: dict[str, int] = {}
    for reading, array in zip(readings, arrays, strict=True):
        if array.ndim != len(reading.type):
            raise InputError(
                f"{reading.word!r} is {written(reading.type)}, so its tensor has the order {len(reading.type)}, "
                f"not {array.ndim}."
            )
        for simple, size in zip(reading.type, array.shape, strict=True):
            earlier_size = sizes.setdefault(simple.family, size)
            if size != earlier_size:
                raise InputError(
                    f"The space of {simple.family} has {size} dimensions in {reading.word!r}, "
                    f"but {earlier_size} before it."
                )

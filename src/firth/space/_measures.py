"""Ways to compare two rows."""

from dataclasses import dataclass
from typing import ClassVar

from firth._settings import Settings
from firth._specs import parse_spec
from firth.space._step import Values


@dataclass(frozen=True)
class Measure(Settings):
    _needs: ClassVar[Values] = Values.ANY


@dataclass(frozen=True)
class Cosine(Measure):
    """The cosine of the angle between the vectors."""

    _spec = "cosine"


def measure_of(spec: str, values: Values) -> Measure:
    """The measure that a spec names, if it suits such values."""
    measure = parse_spec(spec, Measure._kinds(), "measure")
    values.require(measure._needs, f"The measure {measure._spec}")
    return measure

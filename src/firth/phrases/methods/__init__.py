"""The ways to compose a phrase's meaning from its words'.

To add one, subclass `_method.CompositionMethod` and list it in `METHODS`, in the order that `--help` is to show.
"""

from firth.phrases.methods._categorical import CopyObject, CopySubject, Kronecker, Plausibility, Relational
from firth.phrases.methods._learned import FullAdditive, Lexical
from firth.phrases.methods._method import CompositionMethod
from firth.phrases.methods._mixtures import (
    Additive,
    Binding,
    ByFrequency,
    Convolution,
    Dilation,
    Multiplicative,
    TensorProduct,
    Weighted,
)
from firth.phrases.methods._roles import Roles, Sensible

METHODS: list[type[CompositionMethod]] = [
    Roles,
    Sensible,
    Additive,
    Weighted,
    ByFrequency,
    Multiplicative,
    Dilation,
    TensorProduct,
    Binding,
    Convolution,
    FullAdditive,
    Lexical,
    Relational,
    Kronecker,
    CopySubject,
    CopyObject,
    Plausibility,
]

"""Pregroup types, as Lambek writes them or as the categories of CCG."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from firth._base._errors import InputError

MAX_TYPE_CHARACTERS = 200
# What each kind of adjoint adds to a simple type's order.
RIGHT = 1
LEFT = -1

# A basic type is a name, perhaps with a feature in brackets: n, NP, S[dcl].
_BASE = r"[^\W\dʳˡ](?:[^\Wʳˡ]|')*(?:\[[\w=,]+\])?"
_ADJOINT_MARKS = r"(?:\^[lr]+|\^\{[lr]+\}|\.[lr]+\b|[ʳˡ])*"
_SIMPLE_TYPE = re.compile(rf"(?P<base>{_BASE})(?P<marks>{_ADJOINT_MARKS})(?P<separator>[\s·⋅•@*⊗.]*)")


@dataclass(frozen=True)
class SimpleType:
    """A basic type with adjoints: `order` is 0 for n, 1 for nʳ, and -2 for nˡˡ."""

    base: str
    order: int = 0

    def __str__(self) -> str:
        return f"{self.base}^{self.marks}" if self.order else self.base

    @property
    def marks(self) -> str:
        """The adjoints as letters, such as `r` or `ll`."""
        letter = "r" if self.order > 0 else "l"
        return letter * abs(self.order)

    @property
    def family(self) -> str:
        """The base without its feature: `S` for `S[dcl]`."""
        return self.base.partition("[")[0]

    @property
    def is_sentence(self) -> bool:
        """Whether the base is the type of a sentence."""
        return self.family in ("s", "S")

    @property
    def is_input(self) -> bool:
        """Whether it takes a value from another word, as nʳ and nˡ do. Both n and nˡˡ give one."""
        return self.order % 2 == 1

    def adjoint(self, side: int) -> "SimpleType":
        """Return its adjoint on the `RIGHT` or the `LEFT`."""
        return SimpleType(self.base, self.order + side)

    def cancels(self, following: "SimpleType") -> bool:
        """Return whether the two reduce to 1, as X·Xʳ and Xˡ·X do. An `S[dcl]` will do where any `S` is wanted."""
        if following.order != self.order + 1:
            return False
        if self.is_input:
            return self.base in (following.base, following.family)
        return following.base in (self.base, self.family)


# A word's type is a product of simple types.
Type = tuple[SimpleType, ...]


def adjoint(simples: Iterable[SimpleType], side: int) -> Type:
    """Return a product's adjoint on the `RIGHT` or the `LEFT`: (X·Y)ʳ = Yʳ·Xʳ."""
    return tuple(simple.adjoint(side) for simple in simples)[::-1]


def written(simples: Iterable[SimpleType]) -> str:
    """Return a type as text, such as `n^r s n^l`."""
    return " ".join(map(str, simples))


def parse_type(text: str) -> Type:
    """Return the type that is written as `n^r s n^l`, `nʳ·s·nˡ`, `n.r @ s @ n.l` or `(S\\NP)/NP`."""
    if not isinstance(text, str) or not 0 < len(text.strip()) <= MAX_TYPE_CHARACTERS:
        raise InputError(f"A type is up to {MAX_TYPE_CHARACTERS} characters, as in n^r s n^l, not {repr(text)[:60]}.")
    if "/" in text or "\\" in text:
        return _parse_category(text.strip())
    return _parse_product(text.strip())


def _parse_product(text: str) -> Type:
    simples = []
    position = 0
    while position < len(text):
        match = _SIMPLE_TYPE.match(text, position)
        if not match:
            raise InputError(f"Cannot read {text[position:]!r} in the type {text!r}. Write n^r s n^l, or (S\\NP)/NP.")
        marks = match["marks"].replace("ʳ", "r").replace("ˡ", "l")
        simples.append(SimpleType(match["base"], marks.count("r") - marks.count("l")))
        position = match.end()
        if not match["separator"] and text[position : position + 1].isalpha():
            raise InputError(f"A basic type may have several letters, so part those of {text} with spaces or dots.")
    return tuple(simples)


def _parse_category(text: str) -> Type:
    """Return the type of a CCG category: X/Y is X·Yˡ, and X\\Y is Yʳ·X. Slashes group to the left."""
    # The next token is the last, so that it can be popped.
    tokens = re.findall(rf"{_BASE}|\S", text)[::-1]
    fault = InputError(f"Cannot read the category {text}. Check its brackets and slashes.")

    def next_token() -> str:
        return tokens.pop() if tokens else ""

    def read_operand() -> Type:
        token = next_token()
        if re.fullmatch(_BASE, token):
            return (SimpleType(token),)
        if token == "(":
            bracketed = read_category()
            if next_token() == ")":
                return bracketed
        raise fault

    def read_category() -> Type:
        result = read_operand()
        while tokens and tokens[-1] in ("/", "\\"):
            if next_token() == "/":
                result = result + adjoint(read_operand(), LEFT)
            else:
                result = adjoint(read_operand(), RIGHT) + result
        return result

    category = read_category()
    if tokens:
        raise fault
    return category

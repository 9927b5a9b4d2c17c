"""Pregroup types, as Lambek writes them or as the categories of CCG."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from firth._base._errors import InputError

MAX_TYPE_CHARACTERS = 200
_BASE = r"[^\W\dʳˡ](?:[^\Wʳˡ]|')*(?:\[[\w=,]+\])?"
_SIMPLE = re.compile(rf"({_BASE})((?:\^[lr]+|\^\{{[lr]+\}}|\.[lr]+\b|[ʳˡ])*)")
_BETWEEN = re.compile(r"[\s·⋅•@*⊗.]*")


@dataclass(frozen=True)
class Simple:
    """A basic type with adjoints: `order` is 1 for nʳ, and -2 for nˡˡ."""

    base: str
    order: int = 0

    def __str__(self) -> str:
        return self.base + "^" * bool(self.order) + self.marks

    @property
    def marks(self) -> str:
        return "r" * self.order + "l" * -self.order

    @property
    def family(self) -> str:
        """The base without its feature."""
        return self.base.partition("[")[0]

    @property
    def is_sentence(self) -> bool:
        return self.family in ("s", "S")

    def shifted(self, by: int) -> "Simple":
        return Simple(self.base, self.order + by)

    def cancels(self, following: "Simple") -> bool:
        """X·Xʳ → 1 and Xˡ·X → 1. An `S[dcl]` will do where any `S` is wanted."""
        given, wanted = (following, self) if self.order % 2 else (self, following)
        return following.order == self.order + 1 and wanted.base in (given.base, given.family)


Type = tuple[Simple, ...]


def adjoint(whole: Iterable[Simple], by: int) -> Type:
    """The right adjoint if `by` is 1, and the left if it is -1."""
    return tuple(simple.shifted(by) for simple in whole)[::-1]


def written(whole: Iterable[Simple]) -> str:
    return " ".join(map(str, whole))


def parse_type(text: str) -> Type:
    """From `n^r s n^l`, `nʳ·s·nˡ`, `n.r @ s @ n.l` or `(S\\NP)/NP`."""
    if not isinstance(text, str) or not 0 < len(text.strip()) <= MAX_TYPE_CHARACTERS:
        raise InputError(f"A type is up to {MAX_TYPE_CHARACTERS} characters, as in n^r s n^l, not {repr(text)[:60]}.")
    if re.search(r"[\\/]", text):
        return _category(text)
    simples, at, text = [], 0, text.strip()
    while at < len(text):
        match = _SIMPLE.match(text, at)
        if not match:
            raise InputError(f"Cannot read {text[at:]!r} in the type {text!r}. Write n^r s n^l, or (S\\NP)/NP.")
        marks = match[2].replace("ʳ", "r").replace("ˡ", "l")
        simples.append(Simple(match[1], marks.count("r") - marks.count("l")))
        at = _BETWEEN.match(text, match.end()).end()  # type: ignore[union-attr]
        if at == match.end() and text[at : at + 1].isalpha():
            raise InputError(f"A basic type may have several letters, so part those of {text} with spaces or dots.")
    return tuple(simples)


def _category(text: str) -> Type:
    """X/Y is X·Yˡ, and X\\Y is Yʳ·X. Slashes group to the left."""
    tokens = re.findall(rf"{_BASE}|\S", text)[::-1]
    fault = InputError(f"Cannot read the category {text.strip()}. Check its brackets and slashes.")

    def atom() -> Type:
        token = tokens.pop() if tokens else ""
        if re.fullmatch(_BASE, token):
            return (Simple(token),)
        if token == "(" and (inner := chain()) and tokens and tokens.pop() == ")":
            return inner
        raise fault

    def chain() -> Type:
        result = atom()
        while tokens and tokens[-1] in ("/", "\\"):
            result = result + adjoint(atom(), -1) if tokens.pop() == "/" else adjoint(atom(), 1) + result
        return result

    whole = chain()
    if tokens:
        raise fault
    return whole

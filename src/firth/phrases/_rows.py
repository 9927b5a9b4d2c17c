"""The rows of answers about phrases."""

from dataclasses import dataclass

from firth.phrases.grammar._derivation import Derivation


@dataclass(frozen=True)
class ComparedPhrases:
    """`method` is the one that was used, with the reason if that is not the one asked for.

    `syntax` is where its structure came from: `parsed`, `guessed`, `lexicon`, or only the words' `order`.
    """

    a: str
    b: str
    similarity: float | None
    method: str
    syntax: str
    status: str


@dataclass(frozen=True)
class PhraseShare:
    """`kind` is `words`, `observed` for the text around a phrase, which has a line, or `remainder`."""

    context: str
    share: float
    kind: str
    line_a: str = ""
    line_b: str = ""
    id_a: str = ""
    id_b: str = ""


@dataclass(frozen=True)
class Compositionality:
    phrase: str
    compositionality: float | None
    frequency: int
    id: str
    line: str
    status: str


@dataclass(frozen=True)
class Plausible:
    """`plausibility` is the sentence's True. The fits are those of its first verb's subject and object."""

    sentence: str
    plausibility: float | None
    clause: str
    subject_fit: float | None
    object_fit: float | None
    status: str


@dataclass(frozen=True)
class Preferred:
    """The line has the verb with this filler or, if it was never seen there, with the `nearest` that was."""

    item: str
    fit: float | None
    frequency: int
    nearest: str
    id: str
    line: str
    status: str


@dataclass(frozen=True)
class DerivedRow:
    phrase: str
    words: list[str] | None = None
    types: list[str] | None = None
    links: list[list[int]] | None = None
    result: str | None = None
    syntax: str | None = None
    status: str = "ok"

    @classmethod
    def of(cls, phrase: str, found: Derivation | str) -> "DerivedRow":
        """From a derivation, or the reason why there is none."""
        if isinstance(found, str):
            return cls(phrase, status=found)
        return cls(phrase, found.words, found.types, list(map(list, found.links)), found.result, found.source)

"""The rows of answers about phrases. A `status` is `ok`, or says why a score is partial or missing."""

from dataclasses import dataclass

from firth.phrases.grammar._derivation import Derivation


@dataclass(frozen=True)
class ComparedPhrases:
    """The similarity of the phrases `a` and `b`.

    `method` is the one that was used, with the reason if that is not the one asked for. `syntax` is where its
    structure came from: `parsed`, `guessed`, `lexicon`, or only the words' `order`.
    """

    a: str
    b: str
    similarity: float | None
    method: str
    syntax: str
    status: str


@dataclass(frozen=True)
class PhraseShare:
    """What one part of each phrase adds to their similarity. `context` names the two parts.

    `kind` is `words`; `observed`, if a part is the text around a phrase, which has a line; or `remainder`.
    """

    context: str
    share: float
    kind: str
    line_a: str = ""
    line_b: str = ""
    id_a: str = ""
    id_b: str = ""


@dataclass(frozen=True)
class Compositionality:
    """The cosine between a phrase's observed and composed vectors, with its first `line` and that document's `id`."""

    phrase: str
    compositionality: float | None
    frequency: int
    id: str
    line: str
    status: str


@dataclass(frozen=True)
class Plausible:
    """How far a sentence makes sense, from 0 to 1. The fits are those of its first `clause`'s subject and object."""

    sentence: str
    plausibility: float | None
    clause: str
    subject_fit: float | None
    object_fit: float | None
    status: str


@dataclass(frozen=True)
class Preferred:
    """How well a noun fits as a verb's subject or object, and its `frequency` there.

    The `line` has the verb with this noun or, if it was never seen there, with the `nearest` that was.
    """

    item: str
    fit: float | None
    frequency: int
    nearest: str
    id: str
    line: str
    status: str


@dataclass(frozen=True)
class DerivedRow:
    """A `Derivation` as a row of a table, with its source as `syntax`."""

    phrase: str
    words: list[str] | None = None
    types: list[str] | None = None
    links: list[list[int]] | None = None
    result: str | None = None
    syntax: str | None = None
    status: str = "ok"

    @classmethod
    def of(cls, phrase: str, derivation: Derivation | str) -> "DerivedRow":
        """Return the row for a derivation, or for a string that says why there is none."""
        if isinstance(derivation, str):
            return cls(phrase, status=derivation)
        links = [list(link) for link in derivation.links]
        return cls(phrase, derivation.words, derivation.types, links, derivation.result, derivation.source)

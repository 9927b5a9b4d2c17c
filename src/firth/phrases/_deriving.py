"""Pregroup derivations of a typed phrase or of a whole treebank. Neither needs a space."""

from collections.abc import Iterator
from typing import NamedTuple

from firth._base._output import StrPath
from firth._base._table import Table
from firth.phrases._reader import Phrase, PhraseReader
from firth.phrases._rows import DerivedRow
from firth.phrases.grammar._derivation import Derivation, NoDerivationError
from firth.phrases.grammar._typing import derivation_of
from firth.phrases.syntax._annotations import treebank


class DerivationAttempt(NamedTuple):
    """A phrase with its `outcome`: a derivation, or a sentence that says why it has none."""

    phrase: str
    outcome: Derivation | str


def derive_phrase(text: str, reader: PhraseReader, k: int, result: str | None) -> list[DerivationAttempt]:
    """Return a phrase's derivation, or up to `k` by the reader's lexicon that reduce to `result`. None is an error."""
    return [DerivationAttempt(text, derivation) for derivation in Phrase(text, reader).derivations(k, result)]


def derive_treebank(path: StrPath, encoding: str | None) -> Iterator[DerivationAttempt]:
    """Yield an attempt for each sentence of a CoNLL-U file."""
    for text, tree in treebank(path, encoding):
        try:
            outcome = derivation_of(tree) if tree else "The sentence is too long."
        except NoDerivationError as error:
            outcome = str(error)
        yield DerivationAttempt(text, outcome)


def derivations_in(attempts: list[DerivationAttempt]) -> list[Derivation]:
    """Return the derivations of the attempts that succeeded."""
    return [attempt.outcome for attempt in attempts if isinstance(attempt.outcome, Derivation)]


def attempts_table(attempts: list[DerivationAttempt]) -> Table[DerivedRow]:
    """Return a row for each attempt. The `status` of one that failed says why."""
    return Table(DerivedRow, (DerivedRow.of(attempt.phrase, attempt.outcome) for attempt in attempts))

"""Phrases and sentences: from sums of vectors to the tensors of a pregroup grammar."""

from firth.phrases._phrases import Phrases
from firth.phrases.grammar._derivation import Derivation, NoDerivationError
from firth.phrases.grammar._lexicon import Lexicon

__all__ = ["Derivation", "Lexicon", "NoDerivationError", "Phrases"]

"""Phrases and sentences: from sums of vectors to the tensors of a pregroup grammar."""

# How a question is answered: `_reader` turns text into words, a tree (`syntax`) and a derivation (`grammar`). One of
# the `methods` composes those with the corpus's `_evidence`, and `_composer` compares the results. `_neighbours`,
# `_explanation`, `_collocations` and `_plausibility` each answer one kind of question, in `_rows`.

from firth.phrases._phrases import Phrases
from firth.phrases.grammar._derivation import Derivation, NoDerivationError
from firth.phrases.grammar._lexicon import Lexicon

__all__ = ["Derivation", "Lexicon", "NoDerivationError", "Phrases"]

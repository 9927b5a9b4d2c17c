"""The questions that can be asked about phrases."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import numpy as np

from firth._api._arguments import checked_corpus
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._api._word_space import WordSpace
from firth._base._arrays import Array
from firth._base._errors import InputError, UnknownItemError
from firth._base._report import note, stage
from firth._base._settings import checked_count, checked_words
from firth._base._specs import parse_spec
from firth._base._table import Table
from firth._runtime._blas import serial_blas
from firth.phrases import _collocations, _neighbours, _selection
from firth.phrases._composer import Composer
from firth.phrases._evidence import PhraseEvidence
from firth.phrases._reader import Phrase, PhraseReader
from firth.phrases._rows import ComparedPhrases, Compositionality, PhraseShare, Plausible, Preferred
from firth.phrases.grammar._derivation import Derivation
from firth.phrases.grammar._lexicon import Lexicon
from firth.phrases.methods import METHODS
from firth.phrases.methods._categorical import Categorical
from firth.space._neighbours import Neighbour


class Phrases:
    """Phrases and sentences in a corpus's word space. It always answers from the store's latest commit.

    A `method` is a name with any settings, such as `additive` or `dilation:4`.

    - `triples`: another corpus, whose verbs' subjects and objects are used in place of this one's.
    - `parser`: a spaCy model for the phrases. By default it is the one that annotated either corpus, if any.
    - `lexicon`: the types for derivations and tensor methods, in place of a parse.
    """

    def __init__(
        self,
        corpus: Corpus,
        *,
        space: str = DEFAULT_SPACE,
        triples: Corpus | None = None,
        parser: str | None = None,
        lexicon: Lexicon | None = None,
    ) -> None:
        self.corpus = checked_corpus(corpus)
        self._corpora = [corpus] if triples is None else [corpus, checked_corpus(triples)]
        if lexicon is not None and not isinstance(lexicon, Lexicon):
            raise InputError(f"Give a firth.phrases.Lexicon, not {repr(lexicon)[:60]}.")
        self._space, self._parser, self._lexicon = space, parser, lexicon

    def _reader(self) -> PhraseReader:
        indexes = {index.basis: index for index in (corpus.store.index() for corpus in self._corpora)}
        return PhraseReader(tuple(indexes.values()), self._parser, self._lexicon)

    def _evidence(self) -> PhraseEvidence:
        word_space = WordSpace.of(self.corpus.store.commit(), self._space)
        triples = self._corpora[-1].store.index()
        if triples.basis == word_space.index.basis:
            triples = word_space.index
        key = PhraseEvidence, self._space, triples.basis
        return word_space.index.memo.get(key, lambda: PhraseEvidence(word_space, triples))

    @contextmanager
    def _composing(self, method: str) -> Iterator[Composer]:
        chosen = parse_spec(method, METHODS, "method")
        if self._lexicon and not isinstance(chosen, Categorical):
            name = chosen.spec_name()
            note(f"The lexicon is for tensor methods, such as copy-object. The method {name} does not use it.")
        with serial_blas():
            yield Composer(self._evidence(), self._reader(), chosen)

    def vector(self, phrase: str, *, method: str = "roles") -> Array:
        """A unit vector, whose product with another by the same method is their `similarity`. It never falls back."""
        with self._composing(method) as composer:
            return composer.noted(phrase).vector()

    def similarity(self, a: str, b: str, *, method: str = "roles") -> float:
        """The cosine between the two phrases."""
        (row,) = self.compare([(a, b)], method=method)
        if row.similarity is None:
            raise UnknownItemError(f"There is no similarity. {row.status}.", row.status.partition(": ")[0], row.status)
        if row.status != "ok":
            note(f"The similarity is {row.status}.")
        return row.similarity

    def compare(self, pairs: Iterable[Sequence[str]], *, method: str = "roles") -> Table[ComparedPhrases]:
        """`similarity` for many pairs. Where a method cannot take a pair, the default does, and the row says so."""
        given, rows = [pairs] if isinstance(pairs, str) else list(pairs), Table[ComparedPhrases](ComparedPhrases)
        if wrong := [pair for pair in given if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2]:
            raise InputError(f'A pair is two phrases, as in ("old dog", "young cat"), not {repr(wrong[0])[:80]}.')
        with self._composing(method) as composer, stage("Composing", len(given)) as advance:
            compared = cache(composer.compared)
            for a, b in given:
                rows.append(compared(composer.phrase(a), composer.phrase(b)))
                advance(1)
        composer.report(rows)
        return rows

    def explain(self, a: str, b: str, k: int = 10, *, method: str = "roles") -> Table[PhraseShare]:
        """The `k` pairs of parts that move the similarity most, and the remainder. The shares sum to it."""
        with self._composing(method) as composer:
            return Table(PhraseShare, composer.explained(a, b, checked_count(k)))

    def similar(
        self, phrase: str, k: int = 10, *, among: str | Iterable[str] = "words", method: str = "roles"
    ) -> Table[Neighbour]:
        """The nearest `words`, common two-word `phrases` of the corpus, or phrases from a list."""
        if isinstance(among, str) and among not in ("words", "phrases"):
            raise InputError(f"among is 'words', 'phrases' or a list of phrases, not {among!r}.")
        with self._composing(method) as composer:
            if not isinstance(among, str):
                return Table(
                    Neighbour, _neighbours.listed(composer, phrase, dict.fromkeys(_listed(among)), checked_count(k))
                )
            find = _neighbours.words if among == "words" else _neighbours.common_phrases
            return Table(Neighbour, find(composer, phrase, checked_count(k)))

    def compositionality(
        self, phrases: str | Iterable[str] | int = 200, *, method: str = "additive"
    ) -> Table[Compositionality]:
        """The cosine between each phrase's vector in the corpus and its composed one. It is low for an idiom.

        Given a number, that many of the corpus's collocations, from the least compositional up.
        """
        with self._composing(method) as composer:
            composer.evidence = composer.evidence.reduced
            if isinstance(phrases, Iterable):
                return Table(Compositionality, [_collocations.scored(composer, own) for own in _listed(phrases)])
            return Table(Compositionality, _collocations.ranked(composer, checked_count(phrases)))

    def plausibility(self, sentences: str | Iterable[str | Sequence[str | None]]) -> Table[Plausible]:
        """How far each makes sense, from 0 to 1. One may be given as (subject, verb, object), with None for either."""
        with self._composing("plausibility") as composer:
            given = [sentences] if isinstance(sentences, str) else sentences
            return Table(Plausible, [_selection.plausible(composer, sentence) for sentence in given])

    def preferences(
        self, verb: str, role: str = "object", k: int = 10, *, fillers: Iterable[str] | None = None
    ) -> Table[Preferred]:
        """The `k` nouns that fit best as the verb's `subject` or `object`, or else the fit of each of `fillers`."""
        nouns = None if fillers is None else _listed(fillers)
        with serial_blas():
            return Table(Preferred, _selection.preferred(self._evidence(), verb, role, checked_count(k), nouns))

    def derive(self, phrase: str, k: int = 10, *, result: str | None = None) -> list[Derivation]:
        """One derivation from a parse, or up to `k` from the lexicon, as `Lexicon.derive` gives them."""
        return Phrase(phrase, self._reader()).derivations(checked_count(k), result)


def _listed(phrases: str | Iterable[str]) -> Sequence[str]:
    given = [phrases] if isinstance(phrases, str) else list(phrases)
    return checked_words("The phrases", given or None) or ()

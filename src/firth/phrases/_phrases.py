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
from firth.phrases._collocations import compositionality_of, ranked_collocations
from firth.phrases._composer import Composer
from firth.phrases._evidence import PhraseEvidence
from firth.phrases._explanation import similarity_shares
from firth.phrases._neighbours import nearest_common_phrases, nearest_listed, nearest_words
from firth.phrases._plausibility import plausibility_of, preferred_nouns
from firth.phrases._reader import Phrase, PhraseReader
from firth.phrases._rows import ComparedPhrases, Compositionality, PhraseShare, Plausible, Preferred
from firth.phrases.grammar._derivation import Derivation
from firth.phrases.grammar._lexicon import Lexicon
from firth.phrases.methods import METHODS
from firth.phrases.methods._categorical import Categorical
from firth.space._neighbours import Neighbour


class Phrases:
    """Phrases and sentences in a corpus's word space. It always answers from the store's latest commit.

    - `space`: the name of the word space.
    - `triples`: another corpus, whose verbs' subjects and objects are used in place of this one's.
    - `parser`: a spaCy model for the phrases. By default it is the one that annotated either corpus, if any.
    - `lexicon`: the types for derivations and tensor methods, in place of a parse.

    A `method` of composition is a name with any settings, such as `additive` or `dilation:4`. The default, `roles`,
    binds each word to its grammatical role, so it tells apart what a sum cannot:

    >>> import firth
    >>> texts = ["the dog has chased the cat", "the man has peeled the pear"] * 9
    >>> phrases = firth.phrases.Phrases(firth.Corpus.build("tiny.firth", texts=texts))
    >>> phrases.similarity("dog chased pear", "pear chased dog", method="additive") > 0.99
    True
    >>> phrases.similarity("dog chased pear", "pear chased dog") < 0.8
    True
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
        self._triples = corpus if triples is None else checked_corpus(triples)
        if lexicon is not None and not isinstance(lexicon, Lexicon):
            raise InputError(f"Give a firth.phrases.Lexicon, not {repr(lexicon)[:60]}.")
        self._space = space
        self._parser = parser
        self._lexicon = lexicon

    def _reader(self) -> PhraseReader:
        index = self.corpus.store.index()
        triples = index if self._triples is self.corpus else self._triples.store.index()
        indexes = (index,) if triples.fingerprint == index.fingerprint else (index, triples)
        return PhraseReader(indexes, self._parser, self._lexicon)

    def _evidence(self) -> PhraseEvidence:
        """Return the evidence of the latest commit, which all callers share until the store changes."""
        word_space = WordSpace.of(self.corpus.store.commit(), self._space)
        triples = self._triples.store.index()
        if triples.fingerprint == word_space.index.fingerprint:
            triples = word_space.index
        key = PhraseEvidence, self._space, triples.fingerprint
        return word_space.index.memo.get(key, lambda: PhraseEvidence(word_space, triples))

    @contextmanager
    def _composing(self, spec: str, *, reduced: bool = False) -> Iterator[Composer]:
        """Give a composer for one question. If `reduced`, it composes in the SVD of a space that has no reduction."""
        method = parse_spec(spec, METHODS, "method")
        if self._lexicon and not isinstance(method, Categorical):
            name = method.spec_name()
            note(f"The lexicon is for tensor methods, such as copy-object. The method {name} does not use it.")
        with serial_blas():
            evidence = self._evidence()
            yield Composer(evidence.reduced if reduced else evidence, self._reader(), method)

    def vector(self, phrase: str, *, method: str = "roles") -> Array:
        """Return the phrase's unit vector, whose product with another by the same method is their `similarity`.

        If the method cannot compose the phrase, that is an error: it never falls back to the default.
        """
        with self._composing(method) as composer:
            return composer.required_meaning(phrase).vector()

    def similarity(self, a: str, b: str, *, method: str = "roles") -> float:
        """Return the cosine between two phrases. If either has no known content word, raise `UnknownItemError`."""
        (row,) = self.compare([(a, b)], method=method)
        if row.similarity is None:
            first_unknown = row.status.partition(": ")[0]
            raise UnknownItemError(f"There is no similarity. {row.status}.", first_unknown, row.status)
        if row.status != "ok":
            note(f"The similarity is {row.status}.")
        return row.similarity

    def compare(self, pairs: Iterable[Sequence[str]], *, method: str = "roles") -> Table[ComparedPhrases]:
        """Return the `similarity` of each pair of phrases, or None where there is none.

        The columns are `a`, `b`, `similarity`, `method`, `syntax` and `status`. Where a method cannot take a pair, the
        default does, and the row's `method` says why.

        >>> import firth
        >>> texts = ["the dog has chased the cat", "the man has peeled the pear"] * 9
        >>> phrases = firth.phrases.Phrases(firth.Corpus.build("tiny.firth", texts=texts))
        >>> rows = phrases.compare([("the dog", "the cat"), ("the dog", "a zebra")], method="additive")
        >>> [row.status for row in rows]
        ['ok', 'zebra: absent']
        """
        pairs = _checked_pairs(pairs)
        rows = Table[ComparedPhrases](ComparedPhrases)
        with self._composing(method) as composer, stage("Composing", len(pairs)) as advance:
            # A file of ratings has each pair once for every rater.
            compare = cache(composer.compare)
            for a, b in pairs:
                rows.append(compare(composer.phrase(a), composer.phrase(b)))
                advance(1)
        composer.note_fallbacks(rows)
        return rows

    def explain(self, a: str, b: str, k: int = 10, *, method: str = "roles") -> Table[PhraseShare]:
        """Return the `k` pairs of parts that move the similarity most, and then the sum of all other pairs.

        The shares add up to the similarity, and the method must be a sum. The columns are `context`, which names the
        two parts, `share` and `kind`. A part that is the text around a phrase has a line in `line_a` or `line_b`, from
        the document `id_a` or `id_b`.

        >>> import firth
        >>> texts = ["the dog has chased the cat", "the man has peeled the pear"] * 9
        >>> phrases = firth.phrases.Phrases(firth.Corpus.build("tiny.firth", texts=texts))
        >>> [(row.context, row.kind) for row in phrases.explain("dog pear", "dog", 1, method="additive")]
        [('dog ~ dog', 'words'), ('', 'remainder')]
        """
        with self._composing(method) as composer:
            return Table(PhraseShare, similarity_shares(composer, a, b, checked_count(k)))

    def similar(
        self, phrase: str, k: int = 10, *, among: str | Iterable[str] = "words", method: str = "roles"
    ) -> Table[Neighbour]:
        """Return the `k` nearest to a phrase, with the columns `item`, `similarity` and `frequency`.

        They are sought `among` the space's `words`, the corpus's common two-word `phrases`, or a list of phrases.

        >>> import firth
        >>> texts = ["the dog has chased the cat", "the man has peeled the pear"] * 9
        >>> phrases = firth.phrases.Phrases(firth.Corpus.build("tiny.firth", texts=texts))
        >>> phrases.similar("dog chased cat", 1, among=["cat chased dog", "the cat was chased by the dog"])[0].item
        'the cat was chased by the dog'
        """
        if isinstance(among, str) and among not in ("words", "phrases"):
            raise InputError(f"among is 'words', 'phrases' or a list of phrases, not {among!r}.")
        with self._composing(method) as composer:
            k = checked_count(k)
            if not isinstance(among, str):
                neighbours = nearest_listed(composer, phrase, dict.fromkeys(_checked_list(among)), k)
            elif among == "words":
                neighbours = nearest_words(composer, phrase, k)
            else:
                neighbours = nearest_common_phrases(composer, phrase, k)
        return Table(Neighbour, neighbours)

    def compositionality(
        self, phrases: str | Iterable[str] | int = 200, *, method: str = "additive"
    ) -> Table[Compositionality]:
        """Return the cosine between each phrase's vector in the corpus and its composed one. It is low for an idiom.

        If `phrases` is a number, so many of the corpus's collocations are ranked, from the least compositional up. The
        columns are `phrase`, `compositionality`, `frequency`, the `id` and `line` of its first use, and `status`.

        >>> import firth
        >>> texts = ["the dog chased the black cat", "the man peeled the pear"] * 9
        >>> phrases = firth.phrases.Phrases(firth.Corpus.build("tiny.firth", texts=texts))
        >>> [(row.frequency, row.status) for row in phrases.compositionality(["black cat", "black pear"])]
        [(9, 'ok'), (0, 'absent')]
        """
        with self._composing(method, reduced=True) as composer:
            if isinstance(phrases, Iterable):
                rows = [compositionality_of(composer, phrase) for phrase in _checked_list(phrases)]
            else:
                rows = ranked_collocations(composer, checked_count(phrases))
        return Table(Compositionality, rows)

    def plausibility(self, sentences: str | Iterable[str | Sequence[str | None]]) -> Table[Plausible]:
        """Return how far each sentence makes sense, from 0 to 1.

        One may be given as (subject, verb, object), with None for either noun. The columns are `sentence`,
        `plausibility`, the `clause` that was judged, `subject_fit`, `object_fit` and `status`.

        >>> import firth
        >>> texts = ["the dog has chased the cat", "the man has peeled the pear"] * 9
        >>> phrases = firth.phrases.Phrases(firth.Corpus.build("tiny.firth", texts=texts))
        >>> usual, odd = phrases.plausibility(["the man peeled a pear", ("dog", "peeled", "cat")])
        >>> usual.clause, usual.plausibility > odd.plausibility
        ('man peeled pear', True)
        """
        if isinstance(sentences, str):
            sentences = [sentences]
        with self._composing("plausibility") as composer:
            return Table(Plausible, [plausibility_of(composer, sentence) for sentence in sentences])

    def preferences(
        self, verb: str, role: str = "object", k: int = 10, *, fillers: Iterable[str] | None = None
    ) -> Table[Preferred]:
        """Return the `k` nouns that fit best as the verb's `subject` or `object`, or else the fit of each of `fillers`.

        The columns are `item`; its `fit`, from 0 to 1; its `frequency` in that role; the `nearest` noun that was seen
        there, with the `id` and `line` of a use; and `status`.

        >>> import firth
        >>> texts = ["the dog has chased the cat", "the man has peeled the pear"] * 9
        >>> phrases = firth.phrases.Phrases(firth.Corpus.build("tiny.firth", texts=texts))
        >>> [(row.item, row.frequency) for row in phrases.preferences("peel", "object", 1)]
        [('pear', 9)]
        """
        nouns = None if fillers is None else _checked_list(fillers)
        with serial_blas():
            return Table(Preferred, preferred_nouns(self._evidence(), verb, role, checked_count(k), nouns))

    def derive(self, phrase: str, k: int = 10, *, result: str | None = None) -> list[Derivation]:
        """Return the one derivation that the phrase's parse gives, or raise `NoDerivationError`.

        With a lexicon, return up to `k` that reduce to the type `result`, as `Lexicon.derive` does.

        >>> import firth
        >>> texts = ["the dog has chased the cat", "the man has peeled the pear"] * 9
        >>> phrases = firth.phrases.Phrases(firth.Corpus.build("tiny.firth", texts=texts))
        >>> phrases.derive("the dog chased a cat")[0].types
        ['n n^l', 'n', 'n^r s n^l', 'n n^l', 'n']
        """
        return Phrase(phrase, self._reader()).derivations(checked_count(k), result)


def _checked_pairs(pairs: Iterable[Sequence[str]]) -> list[Sequence[str]]:
    # A lone string is refused whole, and not by its first letter.
    listed: list[Sequence[str]] = [pairs] if isinstance(pairs, str) else list(pairs)
    for pair in listed:
        if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
            raise InputError(f'A pair is two phrases, as in ("old dog", "young cat"), not {repr(pair)[:80]}.')
    return listed


def _checked_list(phrases: str | Iterable[str]) -> Sequence[str]:
    """Return one string, or any number of them, as a sequence."""
    listed = [phrases] if isinstance(phrases, str) else list(phrases)
    if not listed:
        return ()
    return checked_words("The phrases", listed) or ()

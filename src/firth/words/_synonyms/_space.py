"""A word space in which phrases such as `exchange rate` and `log in` are terms too."""

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from firth._base._arrays import Indexable, Strings, prefixed, under
from firth._base._report import quiet
from firth.contexts._corpus_source import CorpusSource
from firth.contexts._count import count
from firth.contexts._recipe import Recipe
from firth.corpus._analyser import FUNCTION_WORDS
from firth.corpus._index import Index
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._stream import TermStream, term_stream
from firth.space._model import Model
from firth.space._space import Space
from firth.text._scan import PUNCTUATION
from firth.text._terms import Terms

_PARTICLES = ("up", "down", "in", "out", "on", "off", "back")
# The share of a word's uses that a particle must follow.
_PARTICLE_SHARE = 0.4


def phrase_space(index: Index) -> Space:
    """Return the default space of the index's words and phrases. It is built on first use, and kept as a cache."""
    arrays = index.cached(("phrase space", index.terms), lambda: _packed_space(index))
    record = json.loads(Strings(under("record", arrays))[0])
    recipe = Recipe.from_record(record["recipe"])
    source = CorpusSource(lambda: index, recipe, record["min_count"], index.revision)
    return Space(Model.unpacked(arrays, record), source, recipe.steps)


def _packed_space(index: Index) -> dict[str, Indexable]:
    """Build the space and return its arrays. A cache holds nothing else, so its details go in as a string of JSON."""
    with quiet():
        recipe = Recipe(terms=replace(index.terms, phrases=_phrases(index)))
        rows, min_count = count(index, recipe)
        arrays, details = Model.fit(rows, recipe.steps).packed()
    record = details | {"recipe": recipe.to_record(), "min_count": min_count}
    return arrays | prefixed("record", Strings.of([json.dumps(record)]).arrays)


def _phrases(index: Index) -> list[str]:
    """Return the phrases that the store lists, those of associated words, and the compounds."""
    listed = () if isinstance(index.terms.phrases, bool) else index.terms.phrases
    associated = [label for label in term_stream(CorpusLexicon(index, Terms(phrases=True))).labels if " " in label]
    return [*listed, *associated, *_compounds(index)]


def _compounds(index: Index) -> Iterator[str]:
    """Yield the pairs of words that are also written as one, and English verbs with their particles."""
    stream = term_stream(CorpusLexicon(index, Terms()))
    vocabulary = set(stream.labels)
    particles = _PARTICLES if index.language == "en" else ()
    function_words = set(FUNCTION_WORDS.get(index.language, "").split())
    for first_term, second_term, frequency in _common_bigrams(stream):
        first = stream.labels[first_term]
        second = stream.labels[second_term]
        is_phrasal = second in particles and frequency >= _PARTICLE_SHARE * stream.frequencies[first_term]
        as_one = first + second
        if (is_phrasal or as_one in vocabulary) and as_one.isalpha() and first not in function_words:
            yield f"{first}-{second}"  # Typed with a hyphen, a phrase is found with one or without.


def _common_bigrams(stream: TermStream) -> Iterator[tuple[int, int, int]]:
    """Return each two terms that stand side by side in a sentence often enough, with how often they do."""
    rare = len(stream.labels)  # The one number of all rare terms.
    seconds = np.flatnonzero(stream.breaks[1:] <= PUNCTUATION) + 1
    codes = stream.ids[seconds - 1].astype(np.int64) * (rare + 1) + stream.ids[seconds]
    codes, frequencies = np.unique(codes, return_counts=True)
    first_terms, second_terms = np.divmod(codes, rare + 1)
    is_kept = (frequencies >= max(stream.min_count, 2)) & (first_terms < rare) & (second_terms < rare)
    return zip(
        first_terms[is_kept].tolist(), second_terms[is_kept].tolist(), frequencies[is_kept].tolist(), strict=True
    )

"""A word space in which phrases such as `exchange rate` and `log in` are terms too."""

import json
from dataclasses import replace

import numpy as np

from firth._base._arrays import Indexable, Strings, prefixed, under
from firth._base._report import quiet
from firth.contexts._count import count
from firth.contexts._recipe import Recipe
from firth.contexts._source import CorpusSource
from firth.corpus._analyser import FUNCTION_WORDS
from firth.corpus._index import Index
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._stream import term_stream
from firth.space._model import Model
from firth.space._space import Space
from firth.text._scan import PUNCTUATION
from firth.text._terms import Terms

_PARTICLES = ("up", "down", "in", "out", "on", "off", "back")
# The share of a word's uses that a particle must follow.
_PARTICLE_SHARE = 0.4


def phrase_space(index: Index) -> Space:
    def derive() -> dict[str, Indexable]:
        with quiet():
            recipe = Recipe(terms=replace(index.terms, phrases=_phrases(index)))
            rows, min_count = count(index, recipe)
            arrays, details = Model.fit(rows, recipe.steps).packed()
        record = details | {"recipe": recipe.to_record(), "min_count": min_count}
        return arrays | prefixed("record", Strings.of([json.dumps(record)]).arrays)

    arrays = index.cached(("phrase space", index.terms), derive)
    record = json.loads(Strings(under("record", arrays))[0])
    recipe = Recipe.from_record(record["recipe"])
    source = CorpusSource(lambda: index, recipe, record["min_count"], index.revision)
    return Space(Model.unpacked(arrays, record), source, recipe.steps)


def _phrases(index: Index) -> list[str]:
    """The store's own, associated words, words that are also written as one, and English verbs with their particles."""
    own = () if isinstance(index.terms.phrases, bool) else index.terms.phrases
    joined = [label for label in term_stream(CorpusLexicon(index, Terms(phrases=True))).labels if " " in label]
    stream = term_stream(CorpusLexicon(index, Terms()))
    labels, size = stream.labels, len(stream.labels) + 1
    seconds = np.flatnonzero(stream.breaks[1:] <= PUNCTUATION) + 1
    codes, counts = np.unique(stream.ids[seconds - 1].astype(np.int64) * size + stream.ids[seconds], return_counts=True)
    is_kept = (counts >= max(stream.min_count, 2)) & (np.maximum(*np.divmod(codes, size)) < len(labels))
    known, particles = set(labels), _PARTICLES if index.language == "en" else ()
    stops = set(FUNCTION_WORDS.get(index.language, "").split())
    for code, together in zip(codes[is_kept].tolist(), counts[is_kept].tolist(), strict=True):
        first, second = labels[code // size], labels[code % size]
        is_phrasal = second in particles and together >= _PARTICLE_SHARE * stream.frequencies[code // size]
        if (is_phrasal or first + second in known) and (first + second).isalpha() and first not in stops:
            joined.append(f"{first}-{second}")  # Typed with a hyphen, a phrase is found with one or without.
    return [*own, *joined]

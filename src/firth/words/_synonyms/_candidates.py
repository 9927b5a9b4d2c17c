"""Pairs of terms that are used alike, each with its evidence."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from firth._api._arguments import index_of
from firth._api._corpus import Corpus
from firth._base._arrays import unit
from firth._base._errors import InputError
from firth._base._report import note, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import slices
from firth.contexts._count import selected, text_of
from firth.contexts._source import CorpusSource
from firth.corpus._analyser import FUNCTION_WORDS
from firth.corpus._lexicon import CorpusLexicon
from firth.space._space import Space
from firth.text._terms import TermMap, Terms, language_stop_words
from firth.words._synonyms._decisions import checked_decisions, pair_key
from firth.words._synonyms._kinds import LISTED, OPPOSITE, CandidateKinds
from firth.words._synonyms._space import phrase_space
from firth.words._vectors import is_a_word, listed

_MOST_TERMS = 20_000
_NEIGHBOURS, _FOR_EACH = 10, 5
_CONTEXTS = 5
_DOUBT = 0.1


@dataclass(frozen=True)
class Synonym:
    """`kind` flags an `opposite`, an `abbreviation`, and terms that are `spelled alike` or `listed together`.

    Both terms occur with the `contexts`. `line_a` shows the term with one, and `line_b` the synonym.
    """

    decision: str
    term: str
    synonym: str
    kind: str | None = None
    similarity: float | None = None
    frequency_a: int | None = None
    frequency_b: int | None = None
    contexts: list[str] | None = None
    line_a: str | None = None
    line_b: str | None = None
    id_a: str | None = None
    id_b: str | None = None
    status: str = "ok"


def synonyms(
    corpus: Corpus,
    words: str | Iterable[str] | None = None,
    k: int = 200,
    *,
    decisions: Iterable[Sequence[str]] = (),
    min_frequency: int = 5,
    space: str | None = None,
) -> Table[Synonym]:
    """The `k` likeliest pairs that are new, or up to five for each of `words`; and then those in `decisions`.

    A decision is `(term, synonym, "accept")`, or `reject`, `one way` or blank; or a row of this result. With no
    `space`, phrases are found and a space is built for them.
    """
    k, least = checked_number("k", k, 1, whole=True), checked_number("min_frequency", min_frequency, 0, whole=True)
    index = index_of(corpus)
    known = checked_decisions(decisions, index.language)
    review = _Review(phrase_space(index) if space is None else corpus.space(space))
    decided = {key for key, own in known.items() if own.decision}
    pairs = review.ranked(None if words is None else listed(words), least, k + len(decided))
    new = list(islice((pair for pair in pairs if pair_key(*pair, index.language) not in decided), k))
    offered = {pair_key(*pair, index.language) for pair in new}
    entries = [*((*pair, "") for pair in new), *(own for key, own in known.items() if key not in offered)]
    if not new:
        note("There is no new candidate. Try a lower --min-frequency, or more text.")
    rows = Table[Synonym](Synonym)
    with stage("Finding evidence", len(entries)) as advance:
        for entry in entries:
            rows.append(review.row(*entry))
            advance(1)
    return rows


class _Review:
    def __init__(self, space: Space) -> None:
        source = space.source
        if not isinstance(source, CorpusSource) or source.requested.rows != "words" or space.model.rows.vectors is None:
            raise InputError("Synonyms need a space of this store's words that has a reduction, such as svd.")
        self.space, self.labels, self.language = space, space.items, source.language
        self.text = text_of(
            CorpusLexicon(selected(source.current(), source.requested.where), space.recipe.terms), space.recipe
        )
        self.kinds, self.frequencies = CandidateKinds(self.text), space.frequencies
        self.stops = set(FUNCTION_WORDS.get(self.language, "").split() or language_stop_words(self.language))

    def ranked(self, words: list[str] | None, least: int, count: int) -> list[tuple[str, str]]:
        """By how far two terms stand out among each other's neighbours (Conneau et al.), less any doubt."""
        asked = None if words is None else self.space.lookup.rows(words).tolist()
        common = np.flatnonzero((self.frequencies >= least) & (self.space.model.lengths > 0)).tolist()
        common = [row for row in common if self._is_content(self.labels[row])]
        rows = list(dict.fromkeys([*(asked or ()), *common[:_MOST_TERMS]]))
        if len(rows) < 2:
            return []
        vectors, stems = unit(self.space.model.matrix[rows]), self._stems(rows)
        nearest = np.empty((len(rows), min(_NEIGHBOURS, len(rows) - 1)), np.int64)
        cosines = np.empty(nearest.shape)
        with serial_blas():
            for part in slices(len(rows), 512):
                found = vectors[part] @ vectors.T
                np.fill_diagonal(found[:, part], -2)
                nearest[part] = np.argpartition(-found, nearest.shape[1] - 1)[:, : nearest.shape[1]]
                cosines[part] = np.take_along_axis(found, nearest[part], 1)
        crowding, trust = cosines.mean(axis=1), np.log(np.minimum(self.frequencies[rows], 100))
        scores = (
            cosines - (crowding[:, None] + crowding[nearest]) * 0.4 + 0.05 * np.minimum(trust[:, None], trust[nearest])
        )

        def offers(at: int) -> list[tuple[float, int, int]]:
            """A search engine's stemmer already joins a word's forms, and finds a word within a phrase."""
            own = zip(np.round(scores[at], 5).tolist(), nearest[at].tolist(), strict=True)
            apart = [(-s, rows[at], rows[n]) for s, n in own if not (stems[at] <= stems[n] or stems[n] <= stems[at])]
            return sorted(apart)[:_FOR_EACH]

        if asked is None:
            best = sorted({(score, min(a, b), max(a, b)) for at in range(len(rows)) for score, a, b in offers(at)})
            best = sorted(best[: 3 * count], key=lambda own: own[0] + self._doubt(*own[1:]))
        else:
            best = [offer for at in range(len(asked)) for offer in offers(at)]
        once = {frozenset(pair): pair for _, *pair in reversed(best)}
        return [(self.labels[a], self.labels[b]) for _, a, b in best if once.pop(frozenset((a, b)), None)]

    def _stems(self, rows: list[int]) -> list[set[str]]:
        words = [self.labels[row].lower().replace("’", "'").split() for row in rows]
        try:
            return [set(TermMap(Terms(), self.language).stems(own)) for own in words]
        except InputError:  # The language has no stemmer.
            return list(map(set, words))

    def _is_content(self, label: str) -> bool:
        return (
            is_a_word(label)
            and re.split("['’]", label.lower())[0].removesuffix("n" * label.endswith("'t")) not in self.stops
        )

    def _terms(self, a: int, b: int) -> list[int]:
        """Fewer than two, if the text has changed since the space was built."""
        keys = (self.space.model.rows.keys[row] for row in (a, b))
        return [self.text.terms[key] for key in keys if key in self.text.terms]

    def _kind(self, a: int, b: int) -> str | None:
        return self.kinds.of(*terms) if len(terms := self._terms(a, b)) == 2 else None

    def _doubt(self, a: int, b: int) -> float:
        together = self.kinds.share_together(*terms) if len(terms := self._terms(a, b)) == 2 else 0
        return _DOUBT * (self._kind(a, b) in (OPPOSITE, LISTED)) + together

    def row(self, term: str, synonym: str, decision: str) -> Synonym:
        space, row = self.space, Synonym(decision, term, synonym)
        if faults := [f"{word}: {space.status(word)}" for word in (term, synonym) if word not in space]:
            return replace(row, status="; ".join(faults))
        a, b = space.lookup.row(term), space.lookup.row(synonym)
        shares = [own for own in space.explain(term, synonym, 2 * _CONTEXTS) if own.line_a or own.line_b]
        shared = [own for own in shares if own.line_a and own.line_b]
        shared.sort(key=lambda own: own.context in self.stops)
        quotes: dict[str, Any] = {
            f"{name}_{side}": next(filter(None, (getattr(own, f"{name}_{side}") for own in shared + shares)), None)
            for name in ("line", "id")
            for side in "ab"
        }
        similarity, (uses_a, uses_b) = round(space.similarity(term, synonym), 4), self.frequencies[[a, b]].tolist()
        contexts = [own.context for own in shared[:_CONTEXTS]]
        return Synonym(decision, term, synonym, self._kind(a, b), similarity, uses_a, uses_b, contexts, **quotes)

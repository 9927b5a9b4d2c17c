"""Scoring every match of a query: expansion, the ranker, feedback and the prior."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth.search._expansion import telling_terms
from firth.search._latent import Translations
from firth.search._matching import MatchedClause, Matcher
from firth.search._order import best_first
from firth.search._parts import LatentPart, ScorePart, totals_of
from firth.search._query import Node, QueryText, open_but_for
from firth.search._rankers import QueryEvidence, Ranker

# Against the typed words together, which count 1.
_FEEDBACK_SHARE = 0.8
# A document that scores a tenth less than the first is trusted half as much.
_TRUST_POWER = 6
_LEAST_COSINE = 1e-4


@dataclass(frozen=True)
class ScoringMethod:
    """`prior` is each document's, as a share of the highest score."""

    ranker: Ranker
    feedback: int = 0
    expand: Callable[[list[MatchedClause]], dict[QueryText, float]] | None = None
    translations: Translations | None = None
    prior: Array | None = None

    @property
    def is_one_pass(self) -> bool:
        return not self.feedback and not self.expand and self.prior is None


@dataclass(frozen=True)
class Scores:
    """`direct` leaves out the matches that only feedback or latent similarity gave, unless there are no others."""

    matcher: Matcher
    matched: Array
    direct: Array
    totals: Array
    clauses: list[MatchedClause]
    parts: list[ScorePart]


def scores_of(matcher: Matcher, query: Node, method: ScoringMethod) -> Scores:
    collection, ranker, excluded = matcher.collection, method.ranker, open_but_for(query)
    matched, typed = matcher.match(query)
    evidence = QueryEvidence(collection, [*typed, *matcher.added(ranker._pairs(typed), "near")], method.translations)
    if method.expand:
        evidence.clauses += matcher.added(method.expand(typed), "neighbour")

    def widen(parts: list[ScorePart]) -> None:
        if excluded:
            for clause in evidence.clauses[len(typed) :]:
                matched[clause.documents] = True
            for part in parts:
                if isinstance(part, LatentPart):
                    matched[part.values > _LEAST_COSINE] = True
            if excluded.should:
                matched[matcher.mask(excluded)] = False

    widen([])
    direct = matched.copy() if ranker._is_latent or method.feedback else matched
    if method.feedback and typed:
        widen(parts := ranker._first_pass(evidence))
        totals = totals_of(parts, collection.size)
        if len(leading := best_first(collection, totals, matched, method.feedback)):
            top = totals[leading]
            trust = (top.clip(0) / top[0]) ** _TRUST_POWER if top[0] > 0 else np.ones(len(top))
            evidence.trusted = dict(zip(leading.tolist(), trust.tolist(), strict=True))
            share = _FEEDBACK_SHARE * sum(clause.boost for clause in typed if len(clause.documents))
            boosts = telling_terms(collection, evidence.trusted)
            evidence.clauses += matcher.added({text: share * boost for text, boost in boosts.items()}, "feedback")
    parts = ranker._parts(evidence) if typed else []
    widen(parts)
    totals = totals_of(parts, collection.size)
    if method.prior is not None and matched.any():
        parts.append(ScorePart("", "pagerank", (abs(totals[matched].max()) or 1) * method.prior))
        totals += parts[-1].values
    return Scores(
        matcher,
        matched,
        direct if direct.any() and not method.translations else matched,
        totals,
        evidence.clauses,
        parts,
    )

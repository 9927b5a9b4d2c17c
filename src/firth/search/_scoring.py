"""Scoring every match of a query: expansion, the ranker, feedback and the prior."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth.search._collection import Collection
from firth.search._expansion import telling_terms
from firth.search._latent import Translations
from firth.search._matching import MatchedClause, Matcher
from firth.search._order import best_first
from firth.search._parts import LatentPart, ScorePart, totals_of
from firth.search._query import Node, QueryText, exclusions_if_open
from firth.search._rankers import QueryEvidence, Ranker

# What the terms from feedback are worth together, if the typed words together are worth 1.
_FEEDBACK_SHARE = 0.8
# A document that scores a tenth less than the first is trusted half as much.
_TRUST_POWER = 6
# A document matches by latent similarity alone if that adds more than this.
_LEAST_LATENT_SCORE = 1e-4


@dataclass(frozen=True)
class ScoringMethod:
    """A ranker, and what is done around it.

    - `feedback`: how many of the first hits lend their terms to a second pass.
    - `expand`: gives the neighbours to add for the typed clauses, with their boosts.
    - `prior`: what is added to each document's score, as a share of the highest score.
    """

    ranker: Ranker
    feedback: int = 0
    expand: Callable[[list[MatchedClause]], dict[QueryText, float]] | None = None
    translations: Translations | None = None
    prior: Array | None = None

    @property
    def is_ranker_alone(self) -> bool:
        """Whether nothing is added to the query or to the ranker's scores."""
        return not self.feedback and not self.expand and self.prior is None


@dataclass(frozen=True)
class Scores:
    """One query's outcome. `matched`, `direct` and `totals` have an entry for each document.

    `direct` leaves out the matches that only feedback or latent similarity gave, unless there are no others or the
    query is in another language. `clauses` are the typed ones and then the added ones. The `parts` sum to `totals`.
    """

    matcher: Matcher
    matched: Array
    direct: Array
    totals: Array
    clauses: list[MatchedClause]
    parts: list[ScorePart]


def scores_of(collection: Collection, query: Node, method: ScoringMethod) -> Scores:
    """Match the query, add to it as the method says, and score every match."""
    ranker = method.ranker
    matcher = Matcher(collection)
    matched, typed = matcher.match(query)
    evidence = QueryEvidence(collection, list(typed), method.translations)
    evidence.clauses += matcher.added(ranker.near_pairs(typed), "near")
    if method.expand:
        evidence.clauses += matcher.added(method.expand(typed), "neighbour")

    exclusions = exclusions_if_open(query)

    def widened(matched: Array, parts: Sequence[ScorePart] = ()) -> Array:
        """Return the matches, with those that an open query gains by its added clauses and its latent parts."""
        added_clauses = evidence.clauses[len(typed) :]
        latent_parts = [part for part in parts if isinstance(part, LatentPart)]
        if exclusions is None or not (added_clauses or latent_parts):
            return matched
        wider = matched.copy()
        for clause in added_clauses:
            wider[clause.documents] = True
        for part in latent_parts:
            wider[part.values > _LEAST_LATENT_SCORE] = True
        if exclusions.should:
            wider[matcher.mask(exclusions)] = False
        return wider

    matched = widened(matched)
    direct = matched

    if method.feedback and typed:
        parts = ranker.first_pass(evidence)
        matched = widened(matched, parts)
        evidence.trusted = _trusted_documents(collection, parts, matched, method.feedback)
        if evidence.trusted:
            evidence.clauses += matcher.added(_feedback_boosts(collection, evidence.trusted, typed), "feedback")

    parts = ranker.parts(evidence) if typed else []
    matched = widened(matched, parts)
    totals = totals_of(parts, collection.size)
    if method.prior is not None and matched.any():
        top_score = abs(totals[matched].max()) or 1
        pagerank = ScorePart("", "pagerank", top_score * method.prior)
        parts.append(pagerank)
        totals += pagerank.values

    if method.translations or not direct.any():
        direct = matched
    return Scores(matcher, matched, direct, totals, evidence.clauses, parts)


def _trusted_documents(collection: Collection, parts: list[ScorePart], matched: Array, k: int) -> dict[int, float]:
    """Return the `k` best matches, each with its trust: (its score / the top score) ** `_TRUST_POWER`."""
    totals = totals_of(parts, collection.size)
    leaders = best_first(collection, totals, matched, k)
    if not len(leaders):
        return {}
    scores = totals[leaders]
    trust = (scores.clip(0) / scores[0]) ** _TRUST_POWER if scores[0] > 0 else np.ones(len(scores))
    return dict(zip(leaders.tolist(), trust.tolist(), strict=True))


def _feedback_boosts(
    collection: Collection, trusted: dict[int, float], typed: list[MatchedClause]
) -> dict[QueryText, float]:
    total_boost = _FEEDBACK_SHARE * sum(clause.boost for clause in typed if len(clause.documents))
    return {text: total_boost * share for text, share in telling_terms(collection, trusted).items()}

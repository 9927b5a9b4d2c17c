"""Scoring comparisons between pairs or longer tuples, and choosing the most analogous of some choices."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from firth._base._errors import UnknownItemError
from firth._runtime._tasks import slices
from firth.contexts.pairs._members import Pair
from firth.relations._evidence import PairEvidence
from firth.relations._lra import LRA
from firth.relations._methods import PatternShare, RelationMethod
from firth.relations._rows import Chosen, ComparedPairs
from firth.text._typed_lists import Members

_COMPARISONS_AT_ONCE = 10_000


def compared(
    evidence: PairEvidence, method: RelationMethod, comparisons: Sequence[tuple[Members, Members]]
) -> Iterator[ComparedPairs]:
    """Yield a row for each comparison. Two tuples score the mean over their corresponding pairs."""
    # LRA is fitted to the pairs that it is given, so it must have them all at once.
    batch_size = max(len(comparisons), 1) if isinstance(method, LRA) else _COMPARISONS_AT_ONCE
    for batch in slices(len(comparisons), batch_size):
        yield from _compared_together(evidence, method, comparisons[batch])


def _compared_together(
    evidence: PairEvidence, method: RelationMethod, comparisons: Sequence[tuple[Members, Members]]
) -> Iterator[ComparedPairs]:
    # A couple is a pair from one side of a comparison, with the pair at the same places on the other side.
    couples_of_each = [list(zip(combinations(a, 2), combinations(b, 2), strict=True)) for a, b in comparisons]
    all_couples = [couple for couples in couples_of_each for couple in couples]
    numbers = _numbered(pair for couple in all_couples for pair in couple)
    first, second = np.array([[numbers[pair] for pair in couple] for couple in all_couples]).T
    scorer = method.scorer(evidence, list(numbers))
    all_scores = scorer.similarities(first, second)
    all_kinds = scorer.evidence(first, second)
    end = 0
    for (a, b), couples in zip(comparisons, couples_of_each, strict=True):
        start = end
        end += len(couples)
        scores = all_scores[start:end]
        kinds = [kind for kind, score in zip(all_kinds[start:end], scores, strict=True) if not np.isnan(score)]
        # LRA can do without some of a triple's pairs, but an unknown word leaves no score.
        if kinds and (len(kinds) == len(couples) or isinstance(method, LRA)):
            distinct_kinds = dict.fromkeys(", ".join(kinds).split(", "))
            yield ComparedPairs(":".join(a), ":".join(b), float(np.nanmean(scores)), ", ".join(distinct_kinds), "ok")
        else:
            faults = dict.fromkeys(scorer.why_unknown(numbers[pair]) for couple in couples for pair in couple)
            yield ComparedPairs(":".join(a), ":".join(b), None, "", "; ".join(filter(None, faults)))


def explained(evidence: PairEvidence, method: RelationMethod, a: Pair, b: Pair, k: int) -> list[PatternShare]:
    """Return the shares of two pairs' similarity, with up to `k` patterns."""
    numbers = _numbered([a, b])
    scorer = method.scorer(evidence, list(numbers))
    reason = scorer.why_unknown(numbers[a]) or scorer.why_unknown(numbers[b])
    if reason:
        raise no_similarity(reason)
    return scorer.explain(numbers[a], numbers[b], k)


def no_similarity(reason: str) -> UnknownItemError:
    """Return the error for a comparison with no score. The `reason` starts with the item at fault and a colon."""
    return UnknownItemError(f"There is no similarity. {reason}.", reason.partition(": ")[0], reason)


def best_choice(stem: str, choices: Sequence[ComparedPairs]) -> Chosen:
    """Return the choice that is most like the stem, if one score stands alone at the top."""
    if not choices:
        return Chosen(stem, None, None, "", "no choices")
    scores = {row.b: round(row.similarity, 9) for row in choices if row.similarity is not None}
    if not scores:
        return Chosen(stem, None, None, "", choices[0].status)
    top_score = max(scores.values())
    leaders = [choice for choice, score in scores.items() if score == top_score]
    if len(leaders) > 1:
        return Chosen(stem, None, None, "", "a tie")
    best = next(row for row in choices if row.b == leaders[0])
    return Chosen(stem, best.b, best.similarity, best.evidence, "ok")


def _numbered(pairs: Iterable[Pair]) -> dict[Pair, int]:
    return {pair: number for number, pair in enumerate(dict.fromkeys(pairs))}

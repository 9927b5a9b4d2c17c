"""A similarity split among the pairs of two phrases' parts.

If x = Σ xᵢ and y = Σ yⱼ, their cosine is the sum over all i and j of the shares xᵢ·yⱼ / (‖x‖ ‖y‖).
"""

import numpy as np

from firth._base._errors import InputError
from firth.phrases._composer import Composer
from firth.phrases._evidence import PhraseEvidence
from firth.phrases._rows import PhraseShare
from firth.phrases.methods._method import Summand


def similarity_shares(composer: Composer, a: str, b: str, k: int) -> list[PhraseShare]:
    """Return the `k` shares that are farthest from 0, from the highest down, and then the sum of all the others."""
    x = composer.required_meaning(a)
    y = composer.required_meaning(b)
    if not x.parts:
        name = composer.method.spec_name()
        raise InputError(f"The method {name} is no sum, so it has no shares. Use roles or additive.")
    x_vectors = np.array([part.vector for part in x.parts])
    y_vectors = np.array([part.vector for part in y.parts])
    shares = (x_vectors @ y_vectors.T / x.length / y.length).ravel()
    by_size = np.argsort(-np.abs(shares), kind="stable")
    shown_count = min(k, np.count_nonzero(shares))

    rows = []
    for cell in by_size[:shown_count].tolist():
        i, j = divmod(cell, len(y.parts))
        rows.append(_share_row(composer.evidence, x.parts[i], y.parts[j], float(shares[cell])))
    rows.sort(key=lambda row: -row.share)
    remainder = float(shares[by_size[shown_count:]].sum(dtype=np.float64))
    # Adding 0 turns -0.0 into 0.0.
    return [*rows, PhraseShare("", round(remainder, 9) + 0, "remainder")]


def _share_row(evidence: PhraseEvidence, a: Summand, b: Summand, share: float) -> PhraseShare:
    context = f"{a.label} ~ {b.label}"
    if not a.seen and not b.seen:
        return PhraseShare(context, share, "words")
    id_a, line_a = evidence.observed.first_line(a.seen)
    id_b, line_b = evidence.observed.first_line(b.seen)
    return PhraseShare(context, share, "observed", line_a=line_a, line_b=line_b, id_a=id_a, id_b=id_b)

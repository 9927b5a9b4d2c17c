"""Pairs of terms that are used alike, each with its evidence."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from firth._api._arguments import index_of
from firth._api._corpus import Corpus
from firth._base._report import note, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.words._arguments import words_of
from firth.words._synonyms._decisions import Decision, Decisions, checked_decisions, pair_key
from firth.words._synonyms._ranking import SynonymFinder
from firth.words._synonyms._space import phrase_space
from firth.words._vectors import why_lacking

_CONTEXTS_SHOWN = 5


@dataclass(frozen=True)
class Synonym:
    """A pair of terms, with the reviewer's `decision` and the evidence that they are used alike."""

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
    decisions: Decisions = (),
    min_frequency: int = 5,
    space: str | None = None,
) -> Table[Synonym]:
    """Return the `k` likeliest pairs of synonyms that are not yet decided, and then the pairs in `decisions`.

    - `words`: terms to find up to five synonyms for. By default, the best pairs of all are found.
    - `decisions`: each is `(term, synonym, "accept")`, or `reject`, `one way` or blank; or a row of this result or of
      `read_review`.
    - `min_frequency`: the uses that a term needs to be offered.
    - `space`: by default, phrases are found and a space is built for them.

    Each row has the `decision`, the `term`, its `synonym` and their `similarity`. `kind` flags an `opposite`, an
    `abbreviation`, and terms that are `spelled alike` or `listed together`. Both occur with the `contexts`. The term
    has `frequency_a` uses, and `line_a` shows it with one of the contexts, in the document `id_a`; those ending in `_b`
    are the synonym's. If either has no vector, `status` says why.

    >>> import firth
    >>> texts = [f"{verb}, {noun}, today" for verb in ("forgot", "reset") for noun in ("password", "passcode")]
    >>> texts += [f"{verb}, {noun}, twice" for verb in ("paid", "charged") for noun in ("fee", "bill")]
    >>> corpus = firth.Corpus.build("tiny.firth", texts=texts * 5, space=False)
    >>> [(row.term, row.synonym) for row in firth.words.synonyms(corpus, "password", k=1)]
    [('password', 'passcode')]
    """
    k = checked_number("k", k, 1, whole=True)
    min_frequency = checked_number("min_frequency", min_frequency, 0, whole=True)
    index = index_of(corpus)
    reviewed = checked_decisions(decisions, index.language)
    finder = SynonymFinder(phrase_space(index) if space is None else corpus.space(space))

    decided = {key for key, pair in reviewed.items() if pair.decision}
    listed = None if words is None else words_of(words)
    ranked = finder.ranked_pairs(listed, min_frequency=min_frequency, count=k + len(decided))
    undecided = (pair for pair in ranked if pair_key(*pair, index.language) not in decided)
    pairs = [Decision(term, synonym, "") for term, synonym in islice(undecided, k)]
    if not pairs:
        note("There is no new candidate. Try a lower --min-frequency, or more text.")
    offered = {pair_key(pair.term, pair.synonym, index.language) for pair in pairs}
    pairs += [pair for key, pair in reviewed.items() if key not in offered]

    rows = Table[Synonym](Synonym)
    with stage("Finding evidence", len(pairs)) as advance:
        for pair in pairs:
            rows.append(_with_evidence(finder, pair))
            advance(1)
    return rows


def _with_evidence(finder: SynonymFinder, pair: Decision) -> Synonym:
    space = finder.space
    term, synonym, decision = pair
    lacking = [word for word in (term, synonym) if word not in space]
    if lacking:
        return Synonym(decision, term, synonym, status=why_lacking(space, lacking))
    row_a = space.lookup.row(term)
    row_b = space.lookup.row(synonym)
    quoted = [share for share in space.explain(term, synonym, 2 * _CONTEXTS_SHOWN) if share.line_a or share.line_b]
    shared = [share for share in quoted if share.line_a and share.line_b]
    shared.sort(key=lambda share: share.context in finder.function_words)
    # Lines come from a context that both terms have, where there is one.
    best_first = shared + quoted
    return Synonym(
        decision,
        term,
        synonym,
        kind=finder.kind(row_a, row_b),
        similarity=round(space.similarity(term, synonym), 4),
        frequency_a=finder.frequencies[row_a].item(),
        frequency_b=finder.frequencies[row_b].item(),
        contexts=[share.context for share in shared[:_CONTEXTS_SHOWN]],
        line_a=_first_filled(share.line_a for share in best_first),
        line_b=_first_filled(share.line_b for share in best_first),
        id_a=_first_filled(share.id_a for share in best_first),
        id_b=_first_filled(share.id_b for share in best_first),
    )


def _first_filled(cells: Iterable[str | None]) -> str | None:
    return next((cell for cell in cells if cell), None)

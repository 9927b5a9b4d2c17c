"""Answering queries: one at a time as pages of hits, or many at once as a stream of ids and scores."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._errors import InputError
from firth._base._report import note, plural, some, stage
from firth._base._settings import checked_number
from firth._runtime._tasks import slices
from firth.corpus._index import Index, Where
from firth.search._batch import Contenders, contenders_of_bags
from firth.search._choices import Choices, Plan
from firth.search._collection import Collection
from firth.search._expansion import telling_terms
from firth.search._hits import Hits, Ranked
from firth.search._matching import MatchedClause
from firth.search._order import BY_SCORE, SortOrder, best_first, ranks_of
from firth.search._query import EMPTY_QUERY, Group, Node, exclusions_if_open
from firth.search._rankers import ByBM25
from firth.search._reader import check_syntax, read_bags, read_query
from firth.search._scoring import Scores, scores_of
from firth.search._spellings import close_spellings
from firth.text._fold import fold

_QUERIES_AT_ONCE = 4096
# Below this many queries × documents, loading the compiled search takes longer than it saves.
_WORTH_COMPILING = 50_000_000
# So many absent terms get a note each, and the rest share one.
_MOST_NAMED = 3


class Engine:
    """What does a `Searcher`'s work. firth's other packages reach it as `searcher.engine`.

    `current` gives the store's latest index. Each call of a method answers from one commit. Arguments mean what they do
    in `Searcher`.
    """

    def __init__(self, current: Callable[[], Index], choices: Choices) -> None:
        self.current = current
        self._choices = choices

    def search(
        self,
        query: str,
        k: int,
        *,
        start: int,
        sort: str | Sequence[str],
        where: Where,
        like: str | Sequence[str],
        syntax: str,
    ) -> Hits:
        """Return one page of hits, with notes on whatever in the query could not be used."""
        plan = self._plan(where)
        check_syntax(syntax)
        node = read_query(plan.analyser, query, syntax)
        hits = _page(plan, node, k, start=start, sort=sort, like=like)
        if node == EMPTY_QUERY and not like:
            note("The query holds no words; punctuation and symbols are not indexed.")
        if not plan.method.translations:
            _note_absent_terms(plan.collection, hits._scores.clauses)
        elif not like and node != EMPTY_QUERY and exclusions_if_open(node) is None:
            note("Only plain words are translated. Phrases, fields and required words must match as they are typed.")
        return hits

    def filtered(self, query: str, filters: Sequence[str], k: int, start: int, sort: Sequence[str]) -> Hits:
        """Return a page for a query in Lucene's syntax. Hits must match each filter too, but get no score for that."""
        plan = self._plan(())
        for text in filters:
            _, matched = _scored(plan, read_query(plan.analyser, text, "lucene"))
            plan = replace(plan, allowed=matched)
        return _page(plan, read_query(plan.analyser, query, "lucene"), k, start=start, sort=sort)

    def pages(
        self, queries: Mapping[str, str], k: int, *, start: int, sort: Sequence[str], where: Where, syntax: str
    ) -> Iterator[tuple[str, Hits]]:
        """Yield each query's name with its page of hits. There are no notes about single words."""
        plan = self._plan(where)
        unanswered = []
        with stage("Searching", len(queries)) as advance:
            for name, text in queries.items():
                with _naming_query(name):
                    hits = _page(plan, read_query(plan.analyser, text, syntax), k, start=start, sort=sort)
                if not hits.total:
                    unanswered.append(name)
                advance(1)
                yield name, hits
        _note_unanswered(unanswered, len(queries))

    def stream(self, queries: Mapping[str, str] | Iterable[str], k: int, where: Where, syntax: str) -> Iterator[Ranked]:
        """Yield the `k` best ids and scores of each query in turn, holding only a batch of them at a time."""
        k = checked_number("k", k, 1, whole=True)
        all_names, all_texts = _names_and_texts(queries)
        plan = self._plan(where)
        check_syntax(syntax)
        is_worth_compiling = len(all_texts) * plan.collection.size >= _WORTH_COMPILING
        unanswered: list[str] = []
        with stage("Searching", len(all_texts)) as advance:
            for batch in slices(len(all_texts), _QUERIES_AT_ONCE):
                names = all_names[batch]
                texts = all_texts[batch]
                answers = _compiled_answers(plan, texts, syntax, k) if is_worth_compiling else {}
                advance(len(answers))
                for number, text in enumerate(texts):
                    if number not in answers:
                        with _naming_query(names[number]):
                            answers[number] = _exhaustive_answer(plan, text, syntax, k)
                        advance(1)
                in_order = [answers[number] for number in range(len(texts))]
                unanswered += [name for name, (documents, _) in zip(names, in_order, strict=True) if not len(documents)]
                yield from _ranked(plan.collection, names, in_order, k)
        _note_unanswered(unanswered, len(all_texts))

    def _plan(self, where: Where) -> Plan:
        return self._choices.applied(self.current(), where)


def _scored(plan: Plan, node: Node) -> tuple[Scores, Array]:
    """Return the query's scores, and a mask of its matches that the plan allows."""
    scores = scores_of(plan.collection, node, plan.method)
    matched = scores.matched if plan.allowed is None else scores.matched & plan.allowed
    return scores, matched


def _page(
    plan: Plan, node: Node, k: int, *, start: int, sort: str | Sequence[str], like: str | Sequence[str] = ()
) -> Hits:
    k = checked_number("k", k, 1, whole=True)
    start = checked_number("start", start, 0, whole=True)
    examples = _document_numbers(plan.collection, like)
    if examples:
        alike = _query_like(plan.collection, examples)
        node = alike if node == EMPTY_QUERY else Group(must=(node, alike))
        plan = replace(plan, method=replace(plan.method, feedback=0, expand=None))
    scores, matched = _scored(plan, node)
    matched[examples] = False
    orders = [sort] if isinstance(sort, str) else list(sort)
    if orders and SortOrder.of(orders[0]) != BY_SCORE:
        # In any other order, the faintest of matches could come first.
        matched = matched & scores.direct
    first_hits = best_first(plan.collection, scores.totals, matched, start + k, orders)
    return Hits(scores, matched, first_hits[start:], start)


def _document_numbers(collection: Collection, ids: str | Sequence[str]) -> list[int]:
    ids = [str(ids)] if isinstance(ids, str | int) else [str(id_) for id_ in ids]
    missing = [id_ for id_ in ids if id_ not in collection.numbers]
    if missing:
        raise InputError(f"No document has the id {some(missing)}.")
    return [collection.numbers[id_] for id_ in ids]


def _query_like(collection: Collection, examples: list[int]) -> Group:
    """Return a query for the telling terms of some documents, of which the most telling has a boost of 1."""
    boosts = telling_terms(collection, dict.fromkeys(examples, 1.0))
    highest = max(boosts.values(), default=1)
    return Group(should=tuple(Group(should=(text,), boost=boost / highest) for text, boost in boosts.items()))


def _names_and_texts(queries: Mapping[str, str] | Iterable[str]) -> tuple[list[str], list[str]]:
    """Return the queries' names, which are numbers from 1 unless they have others, and their texts."""
    if isinstance(queries, Mapping):
        return [str(name) for name in queries], list(queries.values())
    texts = [queries] if isinstance(queries, str) else list(queries)
    return [str(number) for number in range(1, len(texts) + 1)], texts


def _compiled_answers(plan: Plan, queries: list[str], syntax: str, k: int) -> dict[int, Contenders]:
    """Return, by its number, the answer to each query that the compiled search can take: plain words, by BM25 alone."""
    ranker = plan.method.ranker
    if not isinstance(ranker, ByBM25) or not plan.method.is_ranker_alone:
        return {}
    bags = read_bags(plan.analyser, queries, syntax)
    if not bags:
        return {}
    answers = contenders_of_bags(plan.collection, ranker.weighting(), list(bags.values()), k, plan.allowed)
    return dict(zip(bags, answers, strict=True))


def _exhaustive_answer(plan: Plan, query: str, syntax: str, k: int) -> Contenders:
    scores, matched = _scored(plan, read_query(plan.analyser, query, syntax))
    best = best_first(plan.collection, scores.totals, matched, k)
    return best, scores.totals[best]


def _ranked(collection: Collection, names: list[str], answers: list[Contenders], k: int) -> Iterator[Ranked]:
    """Return the rows of each named query's best `k` contenders. One sort serves all the queries."""
    lengths = [len(documents) for documents, _ in answers]
    query_numbers = np.repeat(np.arange(len(answers)), lengths)
    scores = np.concatenate([scores for _, scores in answers])
    distinct, id_numbers = np.unique(np.concatenate([documents for documents, _ in answers]), return_inverse=True)
    ids = collection.ids(distinct)

    order = np.lexsort([ranks_of(ids)[id_numbers], -scores, query_numbers])
    ranks = np.arange(len(order)) - offsets_of(lengths)[query_numbers] + 1
    is_kept = ranks <= k
    kept = order[is_kept]
    # There may be millions of rows, so they are made with no loop in Python.
    row_names = map(names.__getitem__, query_numbers[kept].tolist())
    row_ids = map(ids.__getitem__, id_numbers[kept].tolist())
    return map(Ranked, row_names, ranks[is_kept].tolist(), row_ids, scores[kept].tolist())


@contextmanager
def _naming_query(name: str) -> Iterator[None]:
    """Put the query's name before the message of any mistake that is found within the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Query {name}: {error}") from None


def _note_unanswered(names: list[str], asked: int) -> None:
    if names:
        note(f"No hits for {len(names):,} of the {asked:,} queries: {some(names)}.")


def _note_absent_terms(collection: Collection, clauses: list[MatchedClause]) -> None:
    """Name the typed words and phrases that no document has, with close spellings for the first few words."""
    absent = {
        clause.text.label: clause.text for clause in clauses if clause.kind == "query" and not len(clause.documents)
    }
    labels = list(absent)
    for label in labels[:_MOST_NAMED]:
        message = f"{label} is absent: no document has it."
        text = absent[label]
        if text.term is not None:
            spellings = close_spellings(fold(text.words[0], collection.analyser.language), collection.segments)
            if spellings:
                message += f" Close spellings: {', '.join(spellings)}."
        note(message)
    others = labels[_MOST_NAMED:]
    if others:
        note(f"No document has {plural(len(others), 'other term')} either: {some(others)}.")

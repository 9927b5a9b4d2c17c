"""Scoring a way of searching."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from subprocess import CalledProcessError
from typing import TYPE_CHECKING, Any

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError, import_extra
from firth._base._output import StrPath
from firth._base._report import note, plural, some
from firth._base._table import Table
from firth.evaluate._qrels import Judgements, dataset_name, qrels_file, queries_beside, read_qrels
from firth.evaluate._score import Score, score_row
from firth.evaluate._statistics import bootstrap, mean
from firth.read._queries import read_queries

if TYPE_CHECKING:
    from firth.search._searcher import Searcher

METRICS = ("nDCG@10", "AP", "P@10", "R@100", "RR")
_HITS_SCORED = 1000

# For each query's id, the score of each hit by its id.
Rankings = dict[str, dict[str, float]]


def retrieval(
    searcher: "Searcher",
    qrels: StrPath,
    queries: StrPath | Mapping[str, str] | None = None,
    *,
    metrics: str | Sequence[str] = METRICS,
    syntax: str = "plain",
    encoding: str | None = None,
) -> Table[Score]:
    """Score the first 1,000 hits of each judged query, with ir-measures. A query with no hits scores 0.

    Return a row for each metric, with the columns of `score`. Its `items` are the judged queries.

    - `qrels`: a file of judgements, in BEIR's or TREC's layout, or a BEIR folder.
    - `queries`: a file, or texts by id. By default, the `queries.jsonl` beside the judgements.
    - `metrics`: as ir-measures names them.
    - `syntax`: how the queries are read. With `plain`, they are only words.

    >>> from pathlib import Path
    >>> import firth
    >>> tickets = [{"id": "t1", "text": "The printer jams."}, {"id": "t2", "text": "I lost my password."}]
    >>> corpus = firth.Corpus.build("tiny.firth", tickets, space=None)
    >>> _ = Path("qrels.txt").write_text("q1 0 t1 1\\nq2 0 t2 1\\n")
    >>> queries = {"q1": "printer", "q2": "login"}
    >>> (row,) = firth.evaluate.retrieval(corpus.searcher(), "qrels.txt", queries, metrics="RR")
    >>> row.metric, row.score
    ('RR', 0.5)
    """
    from firth.search._searcher import Searcher

    if not isinstance(searcher, Searcher):
        raise InputError(f"Give a searcher, such as corpus.searcher(), not {searcher!r}.")
    ir_measures = import_extra("ir_measures", "qrels", "Scoring a search")
    measures = [_parsed_measure(ir_measures, name) for name in ([metrics] if isinstance(metrics, str) else metrics)]
    index = searcher.engine.current()

    file = qrels_file(Path(qrels).expanduser())
    dataset = dataset_name(file)
    judgements = read_qrels(file, index.language, encoding)
    if queries is None:
        queries = queries_beside(file)
    texts = read_queries(queries, index.language, encoding) if isinstance(queries, str | os.PathLike) else queries
    judged_texts = {str(query_id): text for query_id, text in texts.items() if str(query_id) in judgements}
    _check_queries(dataset, judgements, judged_texts)
    _check_documents(dataset, judgements, judged_texts, {document_id for document_id, _ in index.places()})

    rankings: Rankings = {query_id: {} for query_id in judged_texts}
    for hit in searcher.engine.stream(judged_texts, _HITS_SCORED, (), syntax):
        rankings[hit.query][hit.id] = hit.score

    table = Table[Score](Score)
    for measure, values in zip(measures, _query_values(ir_measures, measures, judgements, rankings), strict=True):
        estimate = bootstrap([(mean(values), np.ones(len(values), bool))])
        table.append(score_row(dataset, str(measure), estimate, scored=len(judged_texts), items=len(judgements)))
    return table


def _parsed_measure(ir_measures: Any, name: str) -> Any:
    try:
        measure = ir_measures.parse_measure(re.sub("(?i)^ndcg", "nDCG", name))
        if ir_measures.DefaultPipeline.supports(measure):
            return measure
    except (ValueError, NameError, AssertionError, KeyError, TypeError):
        pass
    raise InputError(f"ir-measures cannot give {name!r}. Metrics are written as in {', '.join(METRICS)}.")


def _query_values(ir_measures: Any, measures: list[Any], judgements: Judgements, rankings: Rankings) -> list[Array]:
    """Return, for each measure, its value for each ranked query, in the order of their ids."""
    # Some of the programs behind ir-measures take only numbers as the ids of queries.
    query_ids = {str(number): query_id for number, query_id in enumerate(sorted(rankings), 1)}
    numbered_judgements = {number: judgements[query_id] for number, query_id in query_ids.items()}
    numbered_rankings = {number: rankings[query_id] for number, query_id in query_ids.items()}
    try:
        results = ir_measures.iter_calc(measures, numbered_judgements, numbered_rankings)
        values = {(result.measure, result.query_id): result.value for result in results}
    except (OSError, CalledProcessError) as error:
        raise InputError(f"ir-measures could not give {some(list(map(str, measures)))}: {error}") from error
    return [np.array([values.get((measure, number), 0) for number in query_ids], float) for measure in measures]


def _check_queries(dataset: str, judgements: Judgements, texts: Mapping[str, str]) -> None:
    """Note the judged queries that have no text. If none has, the files do not belong together."""
    missing = [query_id for query_id in judgements if query_id not in texts]
    if not texts:
        raise InputError(f"{dataset}: no judged query is among the queries. Their ids are {some(missing)}.")
    if missing:
        note(f"{dataset}: left out {plural(len(missing), 'judged id')} that the queries lack: {some(missing)}.")


def _check_documents(dataset: str, judgements: Judgements, texts: Mapping[str, str], stored_ids: set[str]) -> None:
    """Note the relevant documents that the store lacks. If it lacks them all, it is the wrong store."""
    relevant = dict.fromkeys(
        document_id for query_id in texts for document_id, grade in judgements[query_id].items() if grade > 0
    )
    absent = [document_id for document_id in relevant if document_id not in stored_ids]
    if not absent:
        return
    if len(absent) == len(relevant):
        raise InputError(f"{dataset}: no relevant document is in the store. Their ids are {some(absent)}.")
    note(f"{dataset}: the store lacks {len(absent):,} of the {len(relevant):,} relevant documents: {some(absent)}.")

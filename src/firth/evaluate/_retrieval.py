"""Scoring a way of searching."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from subprocess import CalledProcessError
from typing import TYPE_CHECKING, Any

import numpy as np

from firth._base._errors import InputError, import_extra
from firth._base._output import StrPath
from firth._base._report import note, plural, some
from firth._base._table import Table
from firth.evaluate._qrels import Judgements, located, queries_beside, read_qrels
from firth.evaluate._score import Score
from firth.evaluate._statistics import bootstrap, mean
from firth.read._queries import read_queries

if TYPE_CHECKING:
    from firth.search._searcher import Searcher

METRICS = ("nDCG@10", "AP", "P@10", "R@100", "RR")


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

    - `qrels`: a file of judgements, in BEIR's or TREC's layout, or a BEIR folder.
    - `queries`: a file, or texts by id. By default, the `queries.jsonl` beside the judgements.
    - `metrics`: as ir-measures names them.
    """
    from firth.search._searcher import Searcher

    if not isinstance(searcher, Searcher):
        raise InputError(f"Give a searcher, such as corpus.searcher(), not {searcher!r}.")
    ir_measures = import_extra("ir_measures", "qrels", "Scoring a search")
    measures = [_measure(ir_measures, name) for name in ([metrics] if isinstance(metrics, str) else metrics)]
    index, (name, path) = searcher.engine.current(), located(Path(qrels).expanduser())
    judged, given = read_qrels(path, index.language, encoding), queries_beside(path) if queries is None else queries
    texts = read_queries(given, index.language, encoding) if isinstance(given, str | os.PathLike) else given
    asked = {str(id_): text for id_, text in texts.items() if str(id_) in judged}
    _check(name, judged, asked, {id_ for id_, _ in index.places()})
    run: dict[str, dict[str, float]] = {id_: {} for id_ in asked}
    for hit in searcher.engine.stream(asked, 1000, (), syntax):
        run[hit.query][hit.id] = hit.score
    # Some of the programs behind ir-measures take only numbers as the ids of queries.
    numbered = dict(enumerate(sorted(asked), 1))
    gold, ranked = ({str(n): given[id_] for n, id_ in numbered.items()} for given in (judged, run))
    try:
        values = {
            (entry.measure, entry.query_id): entry.value for entry in ir_measures.iter_calc(measures, gold, ranked)
        }
    except (OSError, CalledProcessError) as error:
        raise InputError(f"ir-measures could not give {some(list(map(str, measures)))}: {error}") from error
    table = Table[Score](Score)
    for measure in measures:
        own = np.array([values.get((measure, str(n)), 0) for n in numbered], float)
        result, sizes = bootstrap([(mean(own), np.ones(len(own), bool))]), (len(asked), len(judged))
        table.append(Score(name, str(measure), result.score, result.low, result.high, sizes[0] / sizes[1], *sizes))
    return table


def _measure(ir_measures: Any, name: str) -> Any:
    try:
        measure = ir_measures.parse_measure(re.sub("(?i)^ndcg", "nDCG", name))
        if ir_measures.DefaultPipeline.supports(measure):
            return measure
    except (ValueError, NameError, AssertionError, KeyError, TypeError):
        pass
    raise InputError(f"ir-measures cannot give {name!r}. Metrics are written as in {', '.join(METRICS)}.")


def _check(name: str, judged: Judgements, asked: Mapping[str, str], ids: set[str]) -> None:
    if missing := [id_ for id_ in judged if id_ not in asked]:
        if not asked:
            raise InputError(f"{name}: no judged query is among the queries. Their ids are {some(missing)}.")
        note(f"{name}: left out {plural(len(missing), 'judged id')} that the queries lack: {some(missing)}.")
    relevant = dict.fromkeys(document for id_ in asked for document, grade in judged[id_].items() if grade > 0)
    if absent := [document for document in relevant if document not in ids]:
        if len(absent) == len(relevant):
            raise InputError(f"{name}: no relevant document is in the store. Their ids are {some(absent)}.")
        note(f"{name}: the store lacks {len(absent):,} of the {len(relevant):,} relevant documents: {some(absent)}.")

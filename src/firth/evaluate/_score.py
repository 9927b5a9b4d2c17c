"""Scoring one space."""

from dataclasses import dataclass

from firth._base._report import note, some, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.evaluate._files import GoldFiles, read_golds
from firth.evaluate._gold import Kind
from firth.evaluate._marks import mark
from firth.evaluate._statistics import Estimate, bootstrap
from firth.space._space import Space


@dataclass(frozen=True)
class Score:
    """The `score` on one `dataset` by one `metric`, or None if too little could be scored.

    `low` to `high` is a 95% bootstrap interval. `coverage` is `scored` as a share of `items`.
    """

    dataset: str
    metric: str
    score: float | None
    low: float | None
    high: float | None
    coverage: float
    scored: int
    items: int


def score_row(dataset: str, metric: str, estimate: Estimate, *, scored: int, items: int) -> Score:
    """Return the row for an estimate that rests on `scored` of a set's `items`."""
    return Score(dataset, metric, estimate.score, estimate.low, estimate.high, scored / items, scored, items)


def score(
    space: Space,
    files: GoldFiles,
    *,
    task: Kind | None = None,
    top: int = 30_000,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table[Score]:
    """Score a space, by its measure, on the items of each gold file whose words have vectors.

    Return a row for each set and metric: `dataset`, `metric`, `score`, its 95% interval `low` to `high`, and
    `coverage`, which is `scored` as a share of `items`.

    - `files`: gold files, a WordNet folder, or `"wordnet"` for the one that is installed.
    - `task`: what the files test, if their columns do not show it: `pairs`, `choices`, `analogies`, `categories`,
      `priming` or `thesaurus`.
    - `top`: as is usual, analogies take their questions and answers from this many of the commonest words.
    - `encoding` and `sheet`: as in `firth.read.read_sheet`.

    >>> from pathlib import Path
    >>> import firth
    >>> texts = ["The cat eats fish.", "The dog eats fish.", "A van needs fuel.", "A bus needs fuel."] * 5
    >>> corpus = firth.Corpus.build("tiny.firth", [{"text": text} for text in texts], space=firth.Recipe(steps=[]))
    >>> _ = Path("synonyms.csv").write_text("stem,answer,distractor\\ncat,dog,van\\nbus,van,cat\\nyeti,dog,bus\\n")
    >>> (row,) = firth.evaluate.score(corpus.space(), "synonyms.csv")
    >>> row.metric, row.score, row.scored, row.items
    ('accuracy', 1.0, 2, 3)
    """
    top = checked_number("top", top, 1, whole=True)
    table = Table[Score](Score)
    for name, gold in read_golds(files, task, space.source.language, encoding, sheet):
        with stage(f"Scoring {name}"):
            for marks in mark(space, gold, top):
                estimate = bootstrap([(marks.statistic, marks.known)])
                scored = int(marks.known.sum())
                table.append(score_row(name, marks.metric, estimate, scored=scored, items=len(gold.words)))
        if not table[-1].scored:
            unknown = [word for word in gold.words[0] if word not in space]
            if unknown:
                note(f"{name}: nothing could be scored. In the first item, there is no vector for {some(unknown)}.")
    return table

"""Scoring one space."""

from dataclasses import dataclass

from firth._base._report import note, some, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.evaluate._files import Files, read_golds
from firth.evaluate._gold import Kind
from firth.evaluate._marks import marks
from firth.evaluate._statistics import bootstrap
from firth.space._space import Space


@dataclass(frozen=True)
class Score:
    """`low` to `high` is a 95% bootstrap interval. `coverage` is `scored` as a share of `items`."""

    dataset: str
    metric: str
    score: float | None
    low: float | None
    high: float | None
    coverage: float
    scored: int
    items: int


def score(
    space: Space,
    files: Files,
    *,
    task: Kind | None = None,
    top: int = 30_000,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table[Score]:
    """Score, by the space's own measure, the items of each file whose words have vectors.

    - `files`: gold files, a WordNet folder, or `"wordnet"` for the one that is installed.
    - `task`: what the files test, if their columns do not show it.
    - `top`: as is usual, analogies take their questions and answers from this many of the commonest words.
    """
    top, table = checked_number("top", top, 1, whole=True), Table[Score](Score)
    for name, gold in read_golds(files, task, space.source.language, encoding, sheet):
        with stage(f"Scoring {name}"):
            for marked in marks(space, gold, top):
                found = bootstrap([(marked.statistic, marked.known)])
                scored, items = int(marked.known.sum()), len(gold.words)
                table.append(
                    Score(name, marked.metric, found.score, found.low, found.high, scored / items, scored, items)
                )
        if not table[-1].scored and (unknown := [word for word in gold.words[0] if word not in space]):
            note(f"{name}: nothing could be scored. In the first item, there is no vector for {some(unknown)}.")
    return table

"""Giving each pair in a user's table its similarity."""

from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._api._pair_table import scored_file
from firth._base._output import StrPath
from firth.read._sheet import Sheet, SheetFile


def compare_pairs(
    corpus: Corpus,
    path: StrPath,
    *,
    space: str = DEFAULT_SPACE,
    measure: str | None = None,
    interval: bool = False,
    header: bool = True,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Sheet:
    """Give the similarity of each pair in a table, as `firth similarity --pairs` does.

    Return a `firth.read.Sheet` with the file's rows and columns, and then `similarity`, `status`, `frequency_a` and
    `frequency_b`. A pair with no similarity has None, and its status says why.

    - `path`: CSV, TSV or a workbook. The pairs are in its columns `word1` and `word2`, or else in its first two.
    - `measure`: such as `lin` or `jaccard`. By default, the space's.
    - `interval`: add `low` and `high` after the similarity, from `firth.words.intervals`.
    - `header`, `sheet` and `encoding`: as in `firth.read.read_sheet`.

    >>> from pathlib import Path
    >>> import firth
    >>> texts = ["The cat eats fish.", "The dog eats fish.", "A van needs fuel.", "A bus needs fuel."] * 5
    >>> corpus = firth.Corpus.build("tiny.firth", [{"text": text} for text in texts], space=firth.Recipe(steps=[]))
    >>> _ = Path("pairs.csv").write_text("prime,target\\ncat,dog\\ncat,van\\ncat,yeti\\n")
    >>> table = firth.evaluate.compare_pairs(corpus, "pairs.csv")
    >>> table.columns
    ['prime', 'target', 'similarity', 'status', 'frequency_a', 'frequency_b']
    >>> [None if row[2] is None else round(row[2], 2) for row in table.rows]
    [1.0, 0.0, None]
    """
    file = SheetFile(path, header, sheet, encoding, corpus.store.index().language)
    if not interval:
        return scored_file(corpus, file, space=space, measure=measure)
    from firth.words._intervals import intervals

    return scored_file(corpus, file, space=space, measure=measure, intervals=intervals)

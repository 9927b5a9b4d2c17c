"""The surveys' claims, put to the test: claims.py. It prints the table in docs/claims.md."""

from functools import cache

import numpy as np
from common import DATA, decompressed, main, table
from quality import RATED

import firth
from firth import contexts, reduce, weight
from firth.evaluate import score

PPMI = weight.PPMI()
OTHER_MEASURES = [
    "dot", "euclidean", "manhattan", "hellinger", "kullback-leibler", "jensen-shannon", "skew",
    "overlap", "dice", "jaccard", "jaccard-mi", "lin", "precision", "recall", "harmonic-mean",
]  # fmt: skip


def judged(space):
    """The mean Spearman over the rated sets; those for similarity and for relatedness; and WordNet's synonyms."""
    rated = {row.dataset: row.score for row in score(space, [DATA / "words" / f"{name}.tsv" for name in RATED])}
    synonyms = score(space, "wordnet", task="thesaurus")[0].score
    return {
        "mean": float(np.mean(list(rated.values()))),
        "SimLex": rated["simlex999"],
        "MEN": rated["men3000"],
        "P@1": synonyms,
    }


def verdict(margin):
    return "holds" if margin > 0.01 else "fails" if margin < -0.01 else "a tie"


def claims(work):
    corpora = {
        "part 1": firth.Corpus.build(work / "wiki.firth", decompressed("part1", work), space=False),
        "parsed": firth.Corpus.build(work / "parsed.firth", DATA / "corpora" / "wiki-parsed", space=False),
    }

    def fitted(*steps, context=contexts.Window(2), text="part 1", measure="cosine"):  # noqa: B008
        return corpora[text].count(context).fit(*steps, measure=measure)

    @cache
    def scores(*steps, **choices):
        return judged(fitted(*steps, **choices))

    rows = []

    def compare(claim, ours, theirs, *tests):
        for test in tests:
            margin = ours[test] - theirs[test]
            rows.append([claim, test, ours[test], theirs[test], verdict(margin)])

    sparse = scores(PPMI)
    dense = scores(PPMI, reduce.SVD(300))
    compare("PPMI beats raw counts", sparse, scores(), "mean", "P@1")
    compare("SVD beats no reduction", dense, sparse, "mean", "P@1")
    wide = scores(PPMI, reduce.SVD(300), context=contexts.Window(10))
    compare("A window of 2 beats one of 10 at similarity", dense, wide, "SimLex", "P@1")
    compare("A window of 10 beats one of 2 at relatedness", wide, dense, "MEN")
    window = scores(PPMI, text="parsed")
    for name, context in [("Grammatical relations", contexts.Dependencies()), ("Dependency paths", contexts.Paths(2))]:
        compare(
            f"{name} beat a window of 2", scores(PPMI, text="parsed", context=context), window, "mean", "SimLex", "P@1"
        )
    for measure in OTHER_MEASURES:
        compare(f"Cosine beats `{measure}`", sparse, scores(PPMI, measure=measure), "mean")
    hashed = scores(PPMI, reduce.RandomIndexing(2000))
    for test in ("mean", "P@1"):
        close = "holds" if hashed[test] >= 0.9 * sparse[test] else "fails"
        rows.append(
            ["Random indexing in 2,000 dimensions keeps 90% of the score", test, hashed[test], sparse[test], close]
        )
    for name, steps in [("sparse", [PPMI]), ("SVD", [PPMI, reduce.SVD(300)])]:
        recall = fitted(*steps).thesaurus(10, method="lsh").recall
        rows.append(
            [f"LSH finds 90% of the neighbours, {name}", "recall", recall, 1.0, "holds" if recall >= 0.9 else "fails"]
        )
    table("Claims", ["claim", "test", "score", "against", "verdict"], rows)


if __name__ == "__main__":
    main([claims])

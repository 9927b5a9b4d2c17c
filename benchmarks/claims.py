"""The surveys' claims, put to the test: claims.py. It prints the table in docs/claims.md."""

import numpy as np
from common import DATA, decompressed, main, table
from quality import RATED

import firth
from firth import contexts, reduce, weight
from firth.evaluate import score

PPMI = weight.PPMI()
SVD = reduce.SVD(300)
NARROW_WINDOW = contexts.Window(2)
TIE_MARGIN = 0.01
NEARLY_ALL = 0.9
OTHER_MEASURES = [
    "dot", "euclidean", "manhattan", "hellinger", "kullback-leibler", "jensen-shannon", "skew",
    "overlap", "dice", "jaccard", "jaccard-mi", "lin", "precision", "recall", "harmonic-mean",
]  # fmt: skip


def fitted(corpus, *steps, context=NARROW_WINDOW, measure="cosine"):
    """Return the space that some steps make of a corpus's counts."""
    return corpus.count(context).fit(*steps, measure=measure)


def judged(space):
    """Return a space's scores, by the name of the test.

    "mean" is the mean Spearman correlation over the rated sets, of which "SimLex" rates similarity and "MEN"
    relatedness. "P@1" is how often a word's nearest neighbour is a synonym in WordNet.
    """
    paths = [DATA / "words" / f"{name}.tsv" for name in RATED]
    correlations = {row.dataset: row.score for row in score(space, paths)}
    return {
        "mean": float(np.mean(list(correlations.values()))),
        "SimLex": correlations["simlex999"],
        "MEN": correlations["men3000"],
        "P@1": score(space, "wordnet", task="thesaurus")[0].score,
    }


def verdict(margin):
    """Say what becomes of a claim whose favourite wins by this margin."""
    if margin > TIE_MARGIN:
        return "holds"
    if margin < -TIE_MARGIN:
        return "fails"
    return "a tie"


def beats(claim, favourite, rival, tests):
    """Return a row for each test of the claim that one space's scores are higher than another's."""
    return [[claim, test, favourite[test], rival[test], verdict(favourite[test] - rival[test])] for test in tests]


def keeps_up(claim, test, approximate, exact):
    """Return the row for a claim that an approximation keeps nearly all of a score."""
    return [claim, test, approximate, exact, "holds" if approximate >= NEARLY_ALL * exact else "fails"]


def claims(work):
    """Test each claim on part 1 of Wikipedia or, if it is about grammar, on the parsed text."""
    wiki = firth.Corpus.build(work / "wiki.firth", decompressed("part1", work), space=False)
    parsed = firth.Corpus.build(work / "parsed.firth", DATA / "corpora" / "wiki-parsed", space=False)

    sparse = judged(fitted(wiki, PPMI))
    dense = judged(fitted(wiki, PPMI, SVD))
    raw = judged(fitted(wiki))
    wide = judged(fitted(wiki, PPMI, SVD, context=contexts.Window(10)))
    rows = [
        *beats("PPMI beats raw counts", sparse, raw, ["mean", "P@1"]),
        *beats("SVD beats no reduction", dense, sparse, ["mean", "P@1"]),
        *beats("A window of 2 beats one of 10 at similarity", dense, wide, ["SimLex", "P@1"]),
        *beats("A window of 10 beats one of 2 at relatedness", wide, dense, ["MEN"]),
    ]

    window = judged(fitted(parsed, PPMI))
    for name, context in [("Grammatical relations", contexts.Dependencies()), ("Dependency paths", contexts.Paths(2))]:
        grammatical = judged(fitted(parsed, PPMI, context=context))
        rows += beats(f"{name} beat a window of 2", grammatical, window, ["mean", "SimLex", "P@1"])

    for measure in OTHER_MEASURES:
        rival = judged(fitted(wiki, PPMI, measure=measure))
        rows += beats(f"Cosine beats `{measure}`", sparse, rival, ["mean"])

    hashed = judged(fitted(wiki, PPMI, reduce.RandomIndexing(2000)))
    claim = "Random indexing in 2,000 dimensions keeps 90% of the score"
    rows += [keeps_up(claim, test, hashed[test], sparse[test]) for test in ("mean", "P@1")]

    for name, steps in [("sparse", [PPMI]), ("SVD", [PPMI, SVD])]:
        recall = fitted(wiki, *steps).thesaurus(10, method="lsh").recall
        rows.append(keeps_up(f"LSH finds 90% of the neighbours, {name}", "recall", recall, 1.0))
    table("Claims", ["claim", "test", "score", "against", "verdict"], rows)


if __name__ == "__main__":
    main([claims])

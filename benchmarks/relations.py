"""Relations on all of Wikipedia's three parts. With FIRTH_SPLIT=tuning, the sets' other splits replace their tests."""

import csv
import logging
import os
import random
from collections import Counter, defaultdict
from functools import cache

import numpy as np
from common import DATA, main, stopwatch, table
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score, f1_score

import firth

METHODS = ["joined", "offset", "lra"]
IS_TUNING = os.environ.get("FIRTH_SPLIT") == "tuning"


@cache
def opened(work):
    """FIRTH_STORE may name a store of the three parts that is built already."""
    store = os.environ.get("FIRTH_STORE") or work / "wiki.firth"
    if "FIRTH_STORE" not in os.environ:
        firth.Corpus.build(store, sorted((DATA / "corpora" / "wiki").glob("part*/*.xz")))
    return firth.relations.Relations(firth.Corpus.open(store))


def rows(name, *splits):
    with (DATA / "relations" / f"{name}.tsv").open(encoding="utf-8") as file:
        found = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row for row in found if not splits or row["split"] in splits]


def questions(name, *splits):
    """The right choice is the first."""
    return [
        (r["stem"], [v for k, v in r.items() if k.startswith(("answer", "dis")) and v]) for r in rows(name, *splits)
    ]


def speed(work):
    relations = opened(work)
    asked = questions("analogy_u2")
    first = stopwatch(relations.similarity, "cat:kitten", "dog:puppy")[0]
    times = [stopwatch(relations.similarity, "mason:stone", "potter:clay", method=m)[0] for m in ("joined", "lra")]
    rules = stopwatch(relations.paraphrases, "X solves Y")[0]
    table(
        "Seconds",
        ["first use", "a new pair", "a new pair by lra", "lra for all of U2", "first paraphrase"],
        [[f"{s:.2f}" for s in (first, *times, stopwatch(relations.choose, asked, method="lra")[0], rules)]],
    )


def analogies(work):
    results = []
    for name in ("analogy_u2", "analogy_bats_mc"):
        asked = questions(name, "valid" if IS_TUNING else "test")
        marks = {}
        answered = {}
        for method in METHODS:
            chosen = opened(work).choose(asked, method=method)
            answered[method] = np.array([bool(row.choice) for row in chosen])
            both = zip(chosen, asked, strict=True)
            marks[method] = np.array([row.choice == own[0] if row.choice else 1 / len(own) for row, (_, own) in both])
        results += [[name, m, marks[m].mean(), answered[m].mean(), marks[m][answered["lra"]].mean()] for m in METHODS]
    table("Analogies", ["set", "method", "accuracy", "answered", "on those that lra answers"], results)


def ratings(work):
    """A pair's score is its mean similarity with its relation's examples. One with no score takes the median."""
    examples = defaultdict(list)
    rated = rows("semeval2012_ratings", "train" if IS_TUNING else "test")
    for row in rows("semeval2012_paradigms"):
        examples[row["relation"]].append((row["word1"], row["word2"]))
    asked = [((row["word1"], row["word2"]), example) for row in rated for example in examples[row["relation"]]]
    gold = np.array([float(r["score"]) for r in rated])
    names = np.array([r["relation"] for r in rated])
    scores = {}
    for method in METHODS:
        compared = iter(opened(work).compare(asked, method=method))
        found = ([next(compared).similarity for _ in examples[name]] for name in names)
        scores[method] = np.array([np.mean([s for s in own if s is not None] or [np.nan]) for own in found])

    def mean_spearman(values, kept):
        groups = [(values[own], gold[own]) for name in set(names) if (own := (names == name) & kept).sum() > 2]
        filled = [(np.nan_to_num(v, nan=np.nanmedian(np.append(v, 0))), g) for v, g in groups]
        return float(np.mean([spearmanr(v, g)[0] if np.ptp(v) else 0 for v, g in filled]))

    covered = ~np.isnan(scores["lra"])
    results = [[m, mean_spearman(s, True), np.mean(~np.isnan(s)), mean_spearman(s, covered)] for m, s in scores.items()]
    table("SemEval-2012", ["method", "mean Spearman", "scored", "on those that lra scores"], results)


def classes(work):
    """A pair with no label takes the commonest. LRA votes among the ten nearest training pairs."""
    from firth.relations._lra import LRA

    relations = opened(work)
    results = []
    for name in ("bless_lexnet", "evalution", "antonym_synonym", "compounds_tratz_coarse_random"):
        train = rows(name, "train")
        test = rows(name, "val" if IS_TUNING else "test")
        pairs = [tuple(r.values())[:2] for r in train + test]
        labels = np.array([r["relation"] for r in train + test])
        size = len(train)
        usual = Counter(r["relation"] for r in train).most_common(1)[0][0]
        seconds = stopwatch(relations.train, "model", zip(pairs[:size], labels, strict=False))[0]
        found = [row.label for row in relations.classify("model", pairs[size:])]

        analysis = LRA().scorer(relations._evidence(), pairs)
        vectors = firth.contexts._word_vectors.unit(analysis._vectors[analysis._rows].sum(axis=1))
        nearest = np.argpartition(-vectors[size:] @ vectors[:size].T, 10)[:, :10]
        covered = vectors[size:].any(axis=1)
        votes = [
            Counter(labels[own]).most_common(1)[0][0] if has else usual
            for own, has in zip(nearest, covered, strict=True)
        ]

        own = np.array([label or usual for label in found])
        every = np.ones(len(test), bool)
        guesses = [
            (own, every),
            (np.full(len(test), usual), every),
            (np.array(votes), every),
            (own, covered),
            (np.array(votes), covered),
        ]
        marks = [f1_score(labels[size:][kept], guess[kept], average="macro") for guess, kept in guesses]
        results.append(
            [
                name,
                marks[0],
                np.mean(list(map(bool, found))),
                *marks[1:3],
                covered.mean(),
                *marks[3:],
                f"{seconds:.0f} s",
            ]
        )
    header = ["set", "firth", "labelled", "majority", "lra", "lra covers", "firth on those", "lra on those", "training"]
    table("Macro-F1", header, results)


def mappings(work):
    problems = defaultdict(dict)
    chance = random.Random(0)
    marks = defaultdict(list)
    for row in rows("mapping_turney2008"):
        problems[row["problem"]][row["source"]] = row["target"]
    for right in problems.values():
        for method in METHODS:
            found = opened(work).map(list(right), chance.sample(list(right.values()), len(right)), method=method)
            marks[method].append(np.mean([right[row.source] == row.target for row in found]))
        marks["chance"].append(1 / len(right))
    table("Mapping, mean accuracy", list(marks), [list(map(np.mean, marks.values()))])


def inference(work):
    """The hypothesis is turned round if its arguments share more letters with the premise's that way."""
    from rapidfuzz.fuzz import partial_ratio

    def likeness(row, x, y):
        return sum(
            partial_ratio(row[f"premise_{a}"].lower(), row[f"hypothesis_{b}"].lower()) for a, b in (("x", x), ("y", y))
        )

    given = rows("inference_levyholt", "dev" if IS_TUNING else "test")
    frames = ["Y {} X" if likeness(r, "y", "x") > likeness(r, "x", "y") else "X {} Y" for r in given]
    asked = [(f"X {r['premise']} Y", frame.format(r["hypothesis"])) for r, frame in zip(given, frames, strict=True)]
    dirt = np.array(
        [np.nan if row.similarity is None else row.similarity for row in opened(work).compare_patterns(asked)]
    )
    sets = [(set(r["premise"].split()), set(r["hypothesis"].split())) for r in given]
    overlap = np.array([len(a & b) / len(a | b) for a, b in sets])
    gold = np.array([int(r["label"]) for r in given])
    covered = ~np.isnan(dirt)
    filled = np.nan_to_num(dirt, nan=np.nanmedian(dirt))
    results = [
        [
            name,
            kept.mean(),
            *(average_precision_score(gold[kept], s[kept]) for s in (filled, overlap)),
            gold[kept].mean(),
        ]
        for name, kept in (("all", np.ones(len(gold), bool)), ("covered", covered))
    ]
    table("Levy-Holt, average precision", ["", "share", "DIRT", "word overlap", "chance"], results)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main([speed, analogies, ratings, classes, mappings, inference])

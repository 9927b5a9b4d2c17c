"""Phrases on all of Wikipedia's three parts. With FIRTH_SPLIT=tuning, SICK's other splits replace its test."""

import csv
import logging
import os
from collections import Counter
from functools import cache

import numpy as np
from common import DATA, main, stopwatch, table
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

import firth
from firth.phrases._verbs import OBJECT, SUBJECT
from firth.phrases.grammar._typing import derivation_of
from firth.phrases.syntax._annotations import treebank
from firth.phrases.syntax._classes import Classes
from firth.phrases.syntax._guess import guess
from firth.text._scan import SPACE

IS_TUNING = os.environ.get("FIRTH_SPLIT") == "tuning"
PLAIN = """roles sensible additive weighted frequency multiplicative dilation tensor binding convolution
full-additive lexical plausibility"""
FROM_TRIPLES = "relational kronecker copy-subject copy-object plausibility"
SETS = {
    "ml2010_adjective_noun": ("adjective1 noun1", "adjective2 noun2"),
    "ml2010_noun_noun": ("modifier1 head1", "modifier2 head2"),
    "ml2010_verb_object": ("verb1 object1", "verb2 object2"),
    "ml2008": ("noun verb", "noun landmark"),
    "gs2011": ("subject verb object", "subject landmark object"),
    "gs2012": ("subject_adj subject verb object_adj object", "subject_adj subject landmark object_adj object"),
    "sick": ("sentence1", "sentence2"),
}


@cache
def corpus(work, setting, pattern):
    """FIRTH_STORE and FIRTH_PARSED may name stores that are built already."""
    if setting in os.environ:
        return firth.Corpus.open(os.environ[setting])
    return firth.Corpus.build(work / f"{setting}.firth", sorted((DATA / "corpora").glob(pattern)))


def opened(work, parsed=False):
    triples = corpus(work, "FIRTH_PARSED", "wiki-parsed/*.xz") if parsed else None
    return firth.phrases.Phrases(corpus(work, "FIRTH_STORE", "wiki/part*/*.xz"), triples=triples)


def rows(name):
    with (DATA / "phrases" / f"{name}.tsv").open(encoding="utf-8") as file:
        found = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row for row in found if "split" not in row or (row["split"] == "test") != IS_TUNING]


def pairs(name):
    return [tuple(" ".join(row[column] for column in side.split()) for side in SETS[name]) for row in rows(name)]


def filled(scores):
    """What has no score gets the median."""
    scores = np.array([np.nan if score is None else score for score in scores])
    return np.nan_to_num(scores, nan=np.nanmedian(scores))


def rated(phrases, method, name):
    """Spearman's rho over single ratings, and the share of them for which the method fell back."""
    compared = phrases.compare(pairs(name), method=method)
    rho = spearmanr(filled(row.similarity for row in compared), [float(row["score"]) for row in rows(name)])[0]
    return rho, np.mean([row.method.startswith("roles, not") for row in compared])


def speed(work):
    phrases = opened(work)
    first = stopwatch(phrases.similarity, "the old man reads a book", "a woman writes letters")[0]
    new = stopwatch(phrases.similarity, "dog chases cat", "wolf hunts deer")[0]
    many = stopwatch(phrases.compare, pairs("sick"))[0]
    table("Seconds", ["first use", "a new pair", "SICK's pairs"], [[f"{s:.2f}" for s in (first, new, many)]])


def ratings(work):
    """A figure is in brackets if the method fell back for over a third of the ratings."""
    results = []
    for is_parsed, methods in ((False, PLAIN), (True, FROM_TRIPLES)):
        for method in methods.split():
            marks = [rated(opened(work, is_parsed), method, name) for name in SETS]
            marks.insert(3, np.mean(marks[:3], axis=0))
            shown = ["" if back > 0.9 else f"({rho:.3f})" if back > 1 / 3 else f"{rho:.3f}" for rho, back in marks]
            results.append([method + ", parsed triples" * is_parsed, *shown])
    table("Spearman", ["method", "AN", "NN", "VO", "2010", "2008", "GS 2011", "GS 2012", "SICK"], results)


def plausibility(work):
    """The baseline is how often the noun was seen in that slot of the verb, in the same clauses."""
    asked = [
        [((r["dependent"], r["head"], None), r["score"]) for r in rows("sp10k") if r["relation"] == "nsubj"],
        [((None, r["head"], r["dependent"]), r["score"]) for r in rows("sp10k") if r["relation"] == "dobj"],
        [((r["subject"], r["verb"], r["object"]), r["label"]) for r in rows("plausibility_wang2018")],
    ]
    results = []
    for is_parsed in (False, True):
        phrases = opened(work, is_parsed)
        evidence = phrases._evidence()

        @cache
        def seen(verb, slot, evidence=evidence):
            counts = Counter()
            for row, count in zip(*evidence.verbs.uses(verb).fillers(slot), strict=True):
                counts[evidence.text.family(evidence.space.model.rows.labels[row])] += count
            return counts

        def frequency(triple, evidence=evidence, seen=seen):
            slots = [slot for slot in (SUBJECT, OBJECT) if triple[slot]]
            return sum(np.log1p(seen(triple[1], slot)[evidence.text.family(triple[slot])]) for slot in slots)

        learned = [filled(row.plausibility for row in phrases.plausibility(t for t, _ in own)) for own in asked]
        for name, scores in (("plausibility", learned), ("frequency", [[frequency(t) for t, _ in o] for o in asked])):
            gold = [[float(score) for _, score in own] for own in asked]
            marks = [spearmanr(*both)[0] for both in zip(gold[:2], scores[:2], strict=True)]
            results.append([name + ", parsed triples" * is_parsed, *marks, roc_auc_score(gold[2], scores[2])])
    table("Plausibility", ["", "SP-10K subjects", "SP-10K objects", "physical, AUC"], results)


def coverage(work):
    """The guessed trees are of the same words, and are judged by the agents and patients that they find."""
    classes, results = Classes(*opened(work)._reader().indexes), []

    def links(tree):
        return {(n.at, c.verb.at, side) for c in tree.clauses() for side, n in enumerate((c.agent, c.patient)) if n}

    def result(tree):
        try:
            return derivation_of(tree).result
        except firth.phrases.NoDerivationError:
            return ""

    for path in sorted((DATA / "treebanks").glob("en_*")):
        trees = [tree for _, tree in treebank(path)]
        short = [tree for tree in trees if len(tree.nodes) <= 15]
        guessed = [
            guess([n.word for n in tree.nodes], [SPACE] * len(tree.nodes), classes) for tree in short if tree.nodes
        ]
        both = [(links(a), links(b)) for a, b in zip([t for t in short if t.nodes], guessed, strict=True)]
        results.append(
            [
                path.name.partition("-")[0],
                len(short),
                np.mean([bool(result(tree)) for tree in short]),
                np.mean([result(tree) == "s" for tree in short]),
                np.mean([bool(result(tree)) for tree in trees]),
                2 * sum(len(a & b) for a, b in both) / sum(len(a) + len(b) for a, b in both),
            ]
        )
    table("Derivations", ["", "up to 15 words", "derived", "to s", "any length", "F1 of guessed roles"], results)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main([speed, ratings, plausibility, coverage])

"""Phrases on all of Wikipedia's three parts. With FIRTH_SPLIT=tuning, SICK's other splits replace its test.

FIRTH_STORE and FIRTH_PARSED may name a plain and a parsed store that are built already.
"""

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
from firth.phrases._verbs import OBJECT, SUBJECT, VERB
from firth.phrases.grammar._typing import derivation_of
from firth.phrases.syntax._annotations import treebank
from firth.phrases.syntax._guess import guessed_tree
from firth.phrases.syntax._word_classes import WordClasses
from firth.text._scan import SPACE

IS_TUNING = os.environ.get("FIRTH_SPLIT") == "tuning"
PLAIN = """roles sensible additive weighted frequency multiplicative dilation tensor binding convolution
full-additive lexical plausibility"""
FROM_TRIPLES = "relational kronecker copy-subject copy-object plausibility"
# For each set of ratings, the columns that make its first phrase and its second.
SETS = {
    "ml2010_adjective_noun": ("adjective1 noun1", "adjective2 noun2"),
    "ml2010_noun_noun": ("modifier1 head1", "modifier2 head2"),
    "ml2010_verb_object": ("verb1 object1", "verb2 object2"),
    "ml2008": ("noun verb", "noun landmark"),
    "gs2011": ("subject verb object", "subject landmark object"),
    "gs2012": ("subject_adj subject verb object_adj object", "subject_adj subject landmark object_adj object"),
    "sick": ("sentence1", "sentence2"),
}
# A short sentence has at most this many words.
SHORT = 15


@cache
def corpus(work, setting, pattern):
    """Return the store that the environment's `setting` names, or else build one from the files that match."""
    if setting in os.environ:
        return firth.Corpus.open(os.environ[setting])
    return firth.Corpus.build(work / f"{setting}.firth", sorted((DATA / "corpora").glob(pattern)))


def opened(work, *, parsed=False):
    triples = corpus(work, "FIRTH_PARSED", "wiki-parsed/*.xz") if parsed else None
    return firth.phrases.Phrases(corpus(work, "FIRTH_STORE", "wiki/part*/*.xz"), triples=triples)


def rows(name):
    """Return a set's rows. Of one that has splits, these are the test's or, in tuning, all the others."""
    with (DATA / "phrases" / f"{name}.tsv").open(encoding="utf-8") as file:
        reader = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row for row in reader if "split" not in row or (row["split"] == "test") != IS_TUNING]


def pairs(name):
    return [tuple(" ".join(row[column] for column in side.split()) for side in SETS[name]) for row in rows(name)]


def filled(scores):
    """Return the scores as an array, with the median in place of None."""
    scores = np.array([np.nan if score is None else score for score in scores])
    return np.nan_to_num(scores, nan=np.nanmedian(scores))


def labelled(name, *, parsed):
    return f"{name}, parsed triples" if parsed else name


def speed(work):
    phrases = opened(work)
    first, _ = stopwatch(phrases.similarity, "the old man reads a book", "a woman writes letters")
    new, _ = stopwatch(phrases.similarity, "dog chases cat", "wolf hunts deer")
    many, _ = stopwatch(phrases.compare, pairs("sick"))
    cells = [f"{seconds:.2f}" for seconds in (first, new, many)]
    table("Seconds", ["first use", "a new pair", "SICK's pairs"], [cells])


def rated(phrases, method, name):
    """Return Spearman's rho over single ratings, and the share of them for which the method fell back."""
    compared = phrases.compare(pairs(name), method=method)
    rho = spearmanr(filled(row.similarity for row in compared), [float(row["score"]) for row in rows(name)])[0]
    return rho, np.mean([row.method.startswith("roles, not") for row in compared])


def shown(rho, fallen_back):
    """Return rho: in brackets if the method fell back for over a third of the ratings, and blank if for nearly all."""
    if fallen_back > 0.9:
        return ""
    return f"({rho:.3f})" if fallen_back > 1 / 3 else f"{rho:.3f}"


def ratings(work):
    """Score each method against people's ratings of similarity. The column 2010 is the mean of the three before it."""
    results = []
    for parsed, methods in ((False, PLAIN), (True, FROM_TRIPLES)):
        for method in methods.split():
            marks = [rated(opened(work, parsed=parsed), method, name) for name in SETS]
            marks.insert(3, np.mean(marks[:3], axis=0))
            results.append([labelled(method, parsed=parsed), *(shown(*mark) for mark in marks)])
    table("Spearman", ["method", "AN", "NN", "VO", "2010", "2008", "GS 2011", "GS 2012", "SICK"], results)


def learned_scores(phrases, triples):
    return filled(row.plausibility for row in phrases.plausibility(triples))


def frequency_scores(phrases, triples):
    """Return, for each triple, the sum of log(1 + count) over its nouns, counted in their slots of its verb."""
    evidence = phrases._evidence()
    family_of = evidence.word_space.text.family

    @cache
    def counts_by_family(verb, slot):
        counts = Counter()
        for row, count in zip(*evidence.verbs.uses(verb).fillers(slot), strict=True):
            counts[family_of(evidence.space.model.rows.labels[row])] += count
        return counts

    def score(triple):
        slots = [slot for slot in (SUBJECT, OBJECT) if triple[slot]]
        return sum(np.log1p(counts_by_family(triple[VERB], slot)[family_of(triple[slot])]) for slot in slots)

    return [score(triple) for triple in triples]


def plausibility(work):
    """Score the fits against people's judgements. The baseline counts nouns in the same clauses."""
    subjects = [row for row in rows("sp10k") if row["relation"] == "nsubj"]
    objects = [row for row in rows("sp10k") if row["relation"] == "dobj"]
    events = rows("plausibility_wang2018")
    results = []
    for parsed in (False, True):
        phrases = opened(work, parsed=parsed)
        for name, scores_of in (("plausibility", learned_scores), ("frequency", frequency_scores)):
            subject_scores = scores_of(phrases, [(row["dependent"], row["head"], None) for row in subjects])
            object_scores = scores_of(phrases, [(None, row["head"], row["dependent"]) for row in objects])
            event_scores = scores_of(phrases, [(row["subject"], row["verb"], row["object"]) for row in events])
            results.append(
                [
                    labelled(name, parsed=parsed),
                    spearmanr([float(row["score"]) for row in subjects], subject_scores)[0],
                    spearmanr([float(row["score"]) for row in objects], object_scores)[0],
                    roc_auc_score([float(row["label"]) for row in events], event_scores),
                ]
            )
    table("Plausibility", ["", "SP-10K subjects", "SP-10K objects", "physical, AUC"], results)


def result_type(tree):
    """Return the type that the tree's derivation leaves, or an empty string if it has none."""
    try:
        return derivation_of(tree).result
    except firth.phrases.NoDerivationError:
        return ""


def role_links(tree):
    """Return the position of each agent and patient, with its verb's and its role."""
    links = set()
    for clause in tree.clauses():
        for role, node in (("agent", clause.agent), ("patient", clause.patient)):
            if node:
                links.add((node.position, clause.verb.position, role))
    return links


def f1_of_guessed_roles(trees, classes):
    """Return how well the agents and patients that are guessed from the trees' words match those of the trees."""
    shared = 0
    total = 0
    for tree in trees:
        words = [node.word for node in tree.nodes]
        gold = role_links(tree)
        guessed = role_links(guessed_tree(words, [SPACE] * len(words), classes))
        shared += len(gold & guessed)
        total += len(gold) + len(guessed)
    return 2 * shared / total


def coverage(work):
    """Count the sentences of the English treebanks that have derivations, and score the guessed trees."""
    classes = WordClasses(opened(work).corpus.store.index())
    results = []
    for path in sorted((DATA / "treebanks").glob("en_*")):
        trees = [tree for _, tree in treebank(path)]
        short = [tree for tree in trees if len(tree.nodes) <= SHORT]
        results.append(
            [
                path.name.partition("-")[0],
                len(short),
                np.mean([bool(result_type(tree)) for tree in short]),
                np.mean([result_type(tree) == "s" for tree in short]),
                np.mean([bool(result_type(tree)) for tree in trees]),
                f1_of_guessed_roles(short, classes),
            ]
        )
    table("Derivations", ["", f"up to {SHORT} words", "derived", "to s", "any length", "F1 of guessed roles"], results)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main([speed, ratings, plausibility, coverage])

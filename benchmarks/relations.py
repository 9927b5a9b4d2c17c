"""Relations on all of Wikipedia's three parts. With FIRTH_SPLIT=tuning, the sets' other splits replace their tests."""

import csv
import logging
import os
import random
from collections import Counter, defaultdict
from functools import cache

import numpy as np
from common import DATA, main, stopwatch, table
from rapidfuzz.fuzz import partial_ratio
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score, f1_score

import firth
from firth._base._arrays import unit
from firth.relations._lra import LRA

METHODS = ["joined", "offset", "lra"]
IS_TUNING = os.environ.get("FIRTH_SPLIT") == "tuning"
VOTERS = 10


@cache
def wiki_relations(work):
    """Return the relations of all three parts. FIRTH_STORE may name a store of them that is built already."""
    store = os.environ.get("FIRTH_STORE") or work / "wiki.firth"
    if "FIRTH_STORE" not in os.environ:
        firth.Corpus.build(store, sorted((DATA / "corpora" / "wiki").glob("part*/*.xz")))
    return firth.relations.Relations(firth.Corpus.open(store))


def read_rows(name, split=None):
    """Return the rows of a gold set as dictionaries: all of them, or those of one split."""
    with (DATA / "relations" / f"{name}.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row for row in rows if split is None or row["split"] == split]


def read_questions(name, split=None):
    """Return multiple-choice analogies, each as a stem and its choices. The right choice is the first."""
    questions = []
    for row in read_rows(name, split):
        choices = [pair for column, pair in row.items() if column.startswith(("answer", "dis")) and pair]
        questions.append((row["stem"], choices))
    return questions


def commonest(labels):
    """Return the label that occurs most often."""
    return Counter(labels).most_common(1)[0][0]


def speed(work):
    """Time some questions. The order matters, since the first use prepares what the others need."""
    relations = wiki_relations(work)
    questions = read_questions("analogy_u2")
    seconds = {}
    seconds["first use"], _ = stopwatch(relations.similarity, "cat:kitten", "dog:puppy")
    seconds["a new pair"], _ = stopwatch(relations.similarity, "mason:stone", "potter:clay", method="joined")
    seconds["a new pair by lra"], _ = stopwatch(relations.similarity, "mason:stone", "potter:clay", method="lra")
    seconds["first paraphrase"], _ = stopwatch(relations.paraphrases, "X solves Y")
    seconds["lra for all of U2"], _ = stopwatch(relations.choose, questions, method="lra")
    header = ["first use", "a new pair", "a new pair by lra", "lra for all of U2", "first paraphrase"]
    table("Seconds", header, [[f"{seconds[name]:.2f}" for name in header]])


def credit(choice, choices):
    """Return 1 for the right choice and 0 for a wrong one. No choice earns what a guess would."""
    if not choice:
        return 1 / len(choices)
    return float(choice == choices[0])


def analogies(work):
    """Measure the accuracy on multiple-choice analogies."""
    rows = []
    for name in ("analogy_u2", "analogy_bats_mc"):
        questions = read_questions(name, "valid" if IS_TUNING else "test")
        marks = {}
        is_answered = {}
        for method in METHODS:
            answers = [row.choice for row in wiki_relations(work).choose(questions, method=method)]
            is_answered[method] = np.array([bool(answer) for answer in answers])
            marks[method] = np.array(
                [credit(answer, choices) for answer, (_, choices) in zip(answers, questions, strict=True)]
            )
        for method in METHODS:
            where_lra_answers = marks[method][is_answered["lra"]]
            rows.append([name, method, marks[method].mean(), is_answered[method].mean(), where_lra_answers.mean()])
    table("Analogies", ["set", "method", "accuracy", "answered", "on those that lra answers"], rows)


def typicality(relations, rated, examples, method):
    """Return each rated pair's mean similarity with the examples of its relation, or NaN if it has none."""
    comparisons = [((row["word1"], row["word2"]), example) for row in rated for example in examples[row["relation"]]]
    answers = iter(relations.compare(comparisons, method=method))
    scores = []
    for row in rated:
        similarities = [next(answers).similarity for _ in examples[row["relation"]]]
        known = [similarity for similarity in similarities if similarity is not None]
        scores.append(np.mean(known) if known else np.nan)
    return np.array(scores)


def mean_spearman(scores, gold, relation_names):
    """Return the mean over relations of the scores' correlation with the gold. A missing score takes the median."""
    correlations = []
    for name in np.unique(relation_names):
        is_member = relation_names == name
        if is_member.sum() <= 2:
            continue
        median = np.nanmedian(np.append(scores[is_member], 0))  # With the 0, there is always a median.
        filled = np.nan_to_num(scores[is_member], nan=median)
        correlations.append(spearmanr(filled, gold[is_member]).statistic if np.ptp(filled) else 0)
    return float(np.mean(correlations))


def ratings(work):
    """Measure the agreement with people's ratings of how typical a pair is of its relation."""
    examples = defaultdict(list)
    for row in read_rows("semeval2012_paradigms"):
        examples[row["relation"]].append((row["word1"], row["word2"]))
    rated = read_rows("semeval2012_ratings", "train" if IS_TUNING else "test")
    gold = np.array([float(row["score"]) for row in rated])
    relation_names = np.array([row["relation"] for row in rated])
    scores_by_method = {method: typicality(wiki_relations(work), rated, examples, method) for method in METHODS}
    covered = ~np.isnan(scores_by_method["lra"])
    rows = []
    for method, scores in scores_by_method.items():
        overall = mean_spearman(scores, gold, relation_names)
        where_lra_scores = mean_spearman(scores[covered], gold[covered], relation_names[covered])
        rows.append([method, overall, np.mean(~np.isnan(scores)), where_lra_scores])
    table("SemEval-2012", ["method", "mean Spearman", "scored", "on those that lra scores"], rows)


def lra_votes(relations, train_pairs, train_labels, test_pairs):
    """Return the commonest label of each test pair's nearest training pairs by LRA, and whether it has a vector."""
    analysis = LRA().scorer(relations._evidence(), train_pairs + test_pairs)
    vectors = unit(analysis._vectors[analysis._rows].sum(axis=1))  # A pair's vector is the sum over its versions.
    train_vectors = vectors[: len(train_pairs)]
    test_vectors = vectors[len(train_pairs) :]
    nearest = np.argpartition(-test_vectors @ train_vectors.T, VOTERS)[:, :VOTERS]
    votes = np.array([commonest(train_labels[voters]) for voters in nearest])
    return votes, test_vectors.any(axis=1)


def pairs_and_labels(name, split):
    """Return a split's pairs of words, which are its first two columns, and an array of their relations."""
    rows = read_rows(name, split)
    pairs = [tuple(row.values())[:2] for row in rows]
    return pairs, np.array([row["relation"] for row in rows])


def classification_scores(relations, name):
    """Return one set's row of the table, by heading. A pair with no label takes the commonest."""
    train_pairs, train_labels = pairs_and_labels(name, "train")
    test_pairs, gold = pairs_and_labels(name, "val" if IS_TUNING else "test")
    usual = commonest(train_labels)
    seconds, _ = stopwatch(relations.train, "model", zip(train_pairs, train_labels, strict=True))
    labels = [row.label for row in relations.classify("model", test_pairs)]
    firth_guesses = np.array([label or usual for label in labels])
    votes, covered = lra_votes(relations, train_pairs, train_labels, test_pairs)
    lra_guesses = np.where(covered, votes, usual)
    return {
        "set": name,
        "firth": f1_score(gold, firth_guesses, average="macro"),
        "labelled": np.mean([bool(label) for label in labels]),
        "majority": f1_score(gold, np.full(len(gold), usual), average="macro"),
        "lra": f1_score(gold, lra_guesses, average="macro"),
        "lra covers": covered.mean(),
        "firth on those": f1_score(gold[covered], firth_guesses[covered], average="macro"),
        "lra on those": f1_score(gold[covered], lra_guesses[covered], average="macro"),
        "training": f"{seconds:.0f} s",
    }


def classes(work):
    """Measure how well pairs are labelled with their relations."""
    names = ["bless_lexnet", "evalution", "antonym_synonym", "compounds_tratz_coarse_random"]
    results = [classification_scores(wiki_relations(work), name) for name in names]
    table("Macro-F1", list(results[0]), [scores.values() for scores in results])


def mappings(work):
    """Measure how well the terms of one domain are mapped to the shuffled terms of another (Turney 2008)."""
    problems = defaultdict(dict)
    for row in read_rows("mapping_turney2008"):
        problems[row["problem"]][row["source"]] = row["target"]
    chance = random.Random(0)
    accuracies = defaultdict(list)
    for target_of in problems.values():
        for method in METHODS:
            shuffled_targets = chance.sample(list(target_of.values()), len(target_of))
            mapping = wiki_relations(work).map(list(target_of), shuffled_targets, method=method)
            accuracies[method].append(np.mean([target_of[row.source] == row.target for row in mapping]))
        accuracies["chance"].append(1 / len(target_of))
    table("Mapping, mean accuracy", list(accuracies), [[np.mean(scores) for scores in accuracies.values()]])


def patterns_of(row):
    """Return a row's premise and hypothesis as patterns.

    The hypothesis is turned round if its arguments share more letters with the premise's that way.
    """

    def likeness(premise_slot, hypothesis_slot):
        return partial_ratio(row[f"premise_{premise_slot}"].lower(), row[f"hypothesis_{hypothesis_slot}"].lower())

    is_turned = likeness("x", "y") + likeness("y", "x") > likeness("x", "x") + likeness("y", "y")
    hypothesis = f"Y {row['hypothesis']} X" if is_turned else f"X {row['hypothesis']} Y"
    return f"X {row['premise']} Y", hypothesis


def word_overlap(row):
    """Return the Jaccard index of the words of a row's premise and hypothesis."""
    premise = set(row["premise"].split())
    hypothesis = set(row["hypothesis"].split())
    return len(premise & hypothesis) / len(premise | hypothesis)


def inference(work):
    """Measure how well DIRT's similarity of two patterns tells whether one implies the other."""
    examples = read_rows("inference_levyholt", "dev" if IS_TUNING else "test")
    answers = wiki_relations(work).compare_patterns([patterns_of(row) for row in examples])
    similarities = np.array([np.nan if row.similarity is None else row.similarity for row in answers])
    dirt = np.nan_to_num(similarities, nan=np.nanmedian(similarities))
    overlap = np.array([word_overlap(row) for row in examples])
    gold = np.array([int(row["label"]) for row in examples])
    subsets = {"all": np.ones(len(gold), bool), "covered": ~np.isnan(similarities)}
    rows = []
    for name, kept in subsets.items():
        precisions = [average_precision_score(gold[kept], scores[kept]) for scores in (dirt, overlap)]
        rows.append([name, kept.mean(), *precisions, gold[kept].mean()])
    table("Levy-Holt, average precision", ["", "share", "DIRT", "word overlap", "chance"], rows)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main([speed, analogies, ratings, classes, mappings, inference])

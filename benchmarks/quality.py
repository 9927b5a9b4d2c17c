"""Scores for any word vectors, worked out without firth so that it and its peers are judged alike."""

import numpy as np
from common import DATA
from scipy.stats import spearmanr

RATED = ["wordsim353", "simlex999", "men3000", "rarewords", "simverb3500"]
ANALOGIES = ["analogy_google", "analogy_msr"]
HEADER = ["WS-353", "SimLex", "MEN", "Rare", "SimVerb", "mean", "Google", "MSR"]
ANALOGY_VOCABULARY = 30_000
QUESTION_STEP = 6


def _read_rows(name):
    lines = (DATA / "words" / f"{name}.tsv").read_text().lower().splitlines()
    return [line.split("\t") for line in lines[1:]]


def _correlation(name, row_of, units):
    """Return Spearman's correlation of cosines with people's ratings, over the pairs whose words have vectors."""
    cosines = []
    ratings = []
    for a, b, rating in _read_rows(name):
        if a in row_of and b in row_of:
            cosines.append(units[row_of[a]] @ units[row_of[b]])
            ratings.append(float(rating))
    return float(spearmanr(cosines, ratings).statistic)


def _analogy_accuracy(name, row_of, units):
    """Return how often d is the word nearest to b - a + c, apart from those three, where a is to b as c is to d."""
    questions = np.array([[row_of.get(word, ANALOGY_VOCABULARY) for word in row[1:]] for row in _read_rows(name)])
    is_answerable = (questions < ANALOGY_VOCABULARY).all(axis=1)
    a, b, c, d = questions[is_answerable][::QUESTION_STEP].T
    cosines = (units[b] - units[a] + units[c]) @ units[:ANALOGY_VOCABULARY].T
    np.put_along_axis(cosines, np.stack([a, b, c], axis=1), -np.inf, axis=1)
    return float((cosines.argmax(axis=1) == d).mean())


def scores(words, vectors):
    """Return the scores that `HEADER` names, for words in order of frequency and a row of `vectors` for each.

    Analogies use every sixth of the questions that lie within the commonest words.
    """
    row_of = {word: row for row, word in enumerate(words)}
    units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    correlations = [_correlation(name, row_of, units) for name in RATED]
    accuracies = [_analogy_accuracy(name, row_of, units) for name in ANALOGIES]
    return [*correlations, float(np.mean(correlations)), *accuracies]

"""Scores for any word vectors, worked out without firth so that it and its peers are judged alike."""

import numpy as np
from common import DATA
from scipy.stats import spearmanr

RATED = ["wordsim353", "simlex999", "men3000", "rarewords", "simverb3500"]
HEADER = ["WS-353", "SimLex", "MEN", "Rare", "SimVerb", "mean", "Google", "MSR"]
TOP = 30_000


def _rows(name):
    return [line.split("\t") for line in (DATA / "words" / f"{name}.tsv").read_text().lower().splitlines()[1:]]


def scores(words, vectors):
    """`words` are in order of frequency. Analogies use every sixth question within the commonest words."""
    place = {word: row for row, word in enumerate(words)}
    units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    correlations = []
    for name in RATED:
        known = [(place[a], place[b], float(rating)) for a, b, rating in _rows(name) if a in place and b in place]
        cosines = [units[a] @ units[b] for a, b, _ in known]
        correlations.append(float(spearmanr(cosines, [rating for *_, rating in known]).statistic))
    accuracies = []
    for name in ("analogy_google", "analogy_msr"):
        questions = np.array([[place.get(word, TOP) for word in row[1:]] for row in _rows(name)])
        a, b, c, d = questions[(questions < TOP).all(axis=1)][::6].T
        cosines = (units[b] - units[a] + units[c]) @ units[:TOP].T
        np.put_along_axis(cosines, np.stack([a, b, c], axis=1), -np.inf, axis=1)
        accuracies.append(float((cosines.argmax(axis=1) == d).mean()))
    return [*correlations, float(np.mean(correlations)), *accuracies]

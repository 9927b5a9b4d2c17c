"""Each weighting against its formula, written out for a dense matrix."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from firth import weight
from firth.space._model import Model

counts = arrays(np.int64, st.tuples(st.integers(2, 6), st.integers(2, 6)), elements=st.integers(0, 9), fill=st.just(0))


def rows(x):
    return x.sum(axis=1, keepdims=True)


def expected(x):
    return rows(x) * x.sum(axis=0) / x.sum()


def pmi(x):
    return np.log(x / expected(x))


def attracted(x, scores):
    return np.where(x > expected(x) + 1e-9, scores, 0)


def discount(x):
    least = np.minimum(rows(x), x.sum(axis=0))
    return x / (x + 1) * least / (least + 1)


def contingency(x, statistic):
    scores = np.zeros(x.shape)
    for i, j in zip(*np.nonzero(attracted(x, 1)), strict=True):
        row = x[i].sum()
        column = x[:, j].sum()
        table = [[x[i, j], row - x[i, j]], [column - x[i, j], x.sum() - row - column + x[i, j]]]
        scores[i, j] = stats.chi2_contingency(table, correction=False, lambda_=statistic).statistic
    return scores


def having(x):
    return (x > 0).sum(axis=0)


def pivoted(sizes, slope):
    return (1 - slope) * sizes[sizes > 0].mean() + slope * sizes if sizes.any() else 1


def lengths(x):
    return np.linalg.norm(x, axis=1, keepdims=True)


def smart(x, scheme):
    local = {
        "n": x,
        "l": 1 + np.log(x),
        "b": x > 0,
        "a": 0.5 + 0.5 * x / x.max(axis=1, keepdims=True),
        "L": (1 + np.log(x)) / (1 + np.log(rows(x) / rows(x > 0))),
    }[scheme[0]]
    rarity = {"n": 1, "t": np.log(len(x) / having(x)), "p": np.maximum(0, np.log((len(x) - having(x)) / having(x)))}
    weights = np.where(x > 0, local * (rarity | {"r": 1 / having(x)})[scheme[1]], 0)
    return weights / {"n": 1, "c": lengths(weights), "u": pivoted(rows(x > 0), 0.25)}[scheme[2]]


def bm25(x, k1=1.2, b=0.75):
    idf = np.log(1 + (len(x) - having(x) + 0.5) / (having(x) + 0.5))
    return idf * x / (x + k1 * (1 - b + b * rows(x) / rows(x).mean()))


def decorrelated(x):
    r = np.nan_to_num(np.corrcoef((x > 0).T))
    return x / (1 + (x > 0) @ np.where((r >= 0.3 - 1e-9) & ~np.eye(len(r), dtype=bool), r, 0))


def best_columns(x, merits, count):
    return x * np.isin(np.arange(x.shape[1]), np.argsort(-merits.round(6), kind="stable")[:count])


RETRIEVAL = {
    weight.BM25(): bm25,
    weight.BM25(2, 0.3): lambda x: bm25(x, 2, 0.3),
    weight.LogEntropy(): lambda x: np.log1p(x) * (1 - stats.entropy(x) / np.log(len(x))),
} | {
    weight.TfIdf(scheme): lambda x, scheme=scheme: smart(x, scheme)
    for scheme in map("".join, itertools.product("nlbaL", "ntpr", "ncu"))
}
FORMULAS = RETRIEVAL | {
    weight.PMI(): pmi,
    weight.PMI(shift=5): lambda x: pmi(x) - np.log(5),
    weight.PMI(laplace=2): lambda x: pmi(x + 2),
    weight.PMI(discount=True): lambda x: pmi(x) * discount(x),
    weight.PPMI(1): lambda x: np.maximum(pmi(x), 0),
    weight.PPMI(1, shift=2): lambda x: np.maximum(pmi(x) - np.log(2), 0),
    weight.LocalPMI(): lambda x: attracted(x, x * pmi(x)),
    weight.LocalPMI(signed=True): lambda x: x * pmi(x),
    weight.TScore(signed=True): lambda x: (x - expected(x)) / np.sqrt(x),
    weight.TScore("expected"): lambda x: attracted(x, (x - expected(x)) / np.sqrt(expected(x))),
    weight.LogLikelihood(): lambda x: contingency(x, "log-likelihood"),
    weight.ChiSquared(): lambda x: contingency(x, "pearson"),
    weight.Dice(): lambda x: 2 * x / (rows(x) + x.sum(axis=0)),
    weight.Normalise(): lambda x: x / lengths(x),
    weight.Normalise("l1"): lambda x: x / rows(x),
    weight.Normalise("max"): lambda x: x / x.max(axis=1, keepdims=True),
    weight.Pivoted(0.6): lambda x: x / pivoted(lengths(x), 0.6),
    weight.Threshold(3): lambda x: x * (x > 3),
    weight.Threshold(top=2): lambda x: x * (stats.rankdata(-x, "ordinal", axis=1) <= 2),
    weight.Select(2): lambda x: best_columns(x, x.sum(axis=0), 2),
    weight.Select(2, by="rows"): lambda x: best_columns(x, having(x), 2),
    weight.Select(2, by="variance"): lambda x: best_columns(x, x.var(axis=0), 2),
    weight.Select(2, by="information"): lambda x: best_columns(x, np.nansum(x * pmi(x), axis=0), 2),
    weight.Decorrelate(): decorrelated,
}


def textbook(step, matrix):
    with np.errstate(all="ignore"):
        return np.where(matrix > 0, np.nan_to_num(FORMULAS[step](matrix.astype(float))), 0)


@given(counts)
def test_every_weighting_against_the_textbook(rows_of, matrix):
    for step in FORMULAS:
        found = Model.fit(rows_of(matrix), [step]).matrix.toarray()
        np.testing.assert_allclose(found, textbook(step, matrix), atol=1e-4, err_msg=repr(step))


def test_every_weighting_has_a_formula_here():
    assert {type(step).__name__ for step in FORMULAS} == set(weight.__all__) - {"Balance"}


def test_terms_and_documents_keep_their_roles_when_words_are_the_rows(rows_of):
    matrix = np.random.default_rng(0).poisson(0.8, (7, 5))
    for step in RETRIEVAL:
        words = rows_of(matrix.T)
        words.blocks[0].terms_are_rows = True
        found = Model.fit(words, [step]).matrix.toarray()
        np.testing.assert_allclose(found.T, textbook(step, matrix), atol=1e-5, err_msg=repr(step))


def test_two_contexts_that_always_go_together_count_as_one(rows_of):
    hostage = np.array([[1, 1, 0], [1, 1, 1], [0, 0, 1], [0, 0, 0]])
    assert Model.fit(rows_of(hostage), [weight.Decorrelate()]).matrix.toarray()[1] == pytest.approx([0.5, 0.5, 1])

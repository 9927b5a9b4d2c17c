"""Each share of an explanation against its formula, written out for dense matrices."""

import numpy as np
import pytest

import firth
from firth import reduce, weight

WORDS = ["violin", "violins", "violinist", "cello", "cellos", "cellist", "truck", "trucks", "trucker", "van"]
CONTEXTS = [f"c{n}" for n in range(14)]


@pytest.fixture(scope="module")
def counts():
    """Words whose relatives are used alike, so that spelling has something to add."""
    chance = np.random.default_rng(0)
    families = chance.gamma(0.6, 6, size=(4, len(CONTEXTS)))
    table = chance.poisson(families[np.arange(len(WORDS)) // 3])
    return firth.read_counts(table, rows=WORDS, columns=CONTEXTS)


def unit(vector):
    return vector / np.linalg.norm(vector)


def shares_of(space, a, b, k, measure):
    return {row.context: row.share for row in space.explain(a, b, k, measure=measure)}


def table_of(shares, k):
    """Return what an explanation should hold, given the share of each of the contexts."""
    ranked = [n for n in np.argsort(-shares) if shares[n]]
    return {CONTEXTS[n]: shares[n] for n in ranked[:k]} | {"(other contexts)": shares[ranked[k:]].sum()}


def harmonic_mean_shares(x, y):
    in_x = x / x.sum() * (y > 0)
    in_y = y / y.sum() * (x > 0)
    mean = 2 / (1 / in_x.sum() + 1 / in_y.sum())
    return mean * (in_x + in_y) / (in_x + in_y).sum()


SPARSE_SHARES = {
    "cosine": lambda x, y: unit(x) * unit(y),
    "dot": lambda x, y: x * y,
    "bhattacharyya": lambda x, y: np.sqrt(x / x.sum() * y / y.sum()),
    "overlap": lambda x, y: np.minimum(x, y) / min(x.sum(), y.sum()),
    "dice": lambda x, y: 2 * np.minimum(x, y) / (x + y).sum(),
    "jaccard": lambda x, y: np.minimum(x, y) / np.maximum(x, y).sum(),
    "jaccard-mi": lambda x, y: (x * y > 0) / (x + y > 0).sum(),
    "lin": lambda x, y: (x + y) * (x * y > 0) / (x + y).sum(),
    "precision": lambda x, y: y / y.sum() * (x > 0),
    "recall": lambda x, y: x / x.sum() * (y > 0),
    "harmonic-mean": harmonic_mean_shares,
}


@pytest.mark.parametrize("measure", SPARSE_SHARES)
def test_shares_in_a_sparse_space(counts, measure):
    space = counts.fit(weight.LocalPMI())
    x = space.vector("violin").astype(float)
    y = space.vector("violins").astype(float)
    expected = SPARSE_SHARES[measure](x, y)
    assert 2 < np.count_nonzero(expected) < np.count_nonzero(x + y)

    shares = shares_of(space, "violin", "violins", len(CONTEXTS), measure)
    assert shares == pytest.approx(table_of(expected, len(CONTEXTS)), abs=1e-12)
    assert shares["(other contexts)"] == 0
    shares = shares_of(space, "violin", "violins", 2, measure)
    assert shares["(other contexts)"] == pytest.approx(np.sort(expected)[:-2].sum(), abs=1e-12)
    assert sum(shares.values()) == pytest.approx(space.similarity("violin", "violins", measure=measure), abs=1e-11)


@pytest.mark.parametrize("measure", SPARSE_SHARES)
def test_rows_with_nothing_in_common_have_a_remainder_of_zero(measure):
    space = firth.read_counts(np.eye(2)).fit(weight.PPMI())
    assert shares_of(space, "1", "2", 5, measure) == {"(other contexts)": 0}


@pytest.mark.parametrize("k", [3, 100])
@pytest.mark.parametrize("measure", ["cosine", "dot"])
@pytest.mark.parametrize("is_blended", [False, True])
def test_shares_after_an_svd(counts, is_blended, measure, k):
    steps = [reduce.SVD(5, power=0.5), reduce.Spelling()] if is_blended else [reduce.SVD(5, power=0.5)]
    space = counts.fit(*steps)
    table = counts.matrix.toarray().astype(float)
    _, singular_values, axes = np.linalg.svd(table)
    signs = np.sign(axes[np.arange(5), np.abs(axes[:5]).argmax(axis=1)])
    projection = axes[:5].T * signs / np.sqrt(singular_values[:5])

    def split(word, other):
        """Return the word's share for each context, and that of what lies outside the line of x P."""
        x = table[WORDS.index(word)]
        u = space.vector(word).astype(float)
        v = space.vector(other).astype(float)
        if measure == "cosine":
            u = unit(u)
            v = unit(v)
        line = (x @ projection)[:, None]
        (along,) = np.linalg.lstsq(line, u)[0]
        outside_line = np.eye(5) - line @ np.linalg.pinv(line)
        return along * np.diag(x) @ projection @ v, u @ outside_line @ v

    contexts_a, spelling_a = split("violins", "cellist")
    contexts_b, spelling_b = split("cellist", "violins")
    expected = table_of((contexts_a + contexts_b) / 2, k)
    if is_blended:
        expected["(spelling)"] = (spelling_a + spelling_b) / 2
        assert abs(expected["(spelling)"]) > 0.01

    shares = shares_of(space, "violins", "cellist", k, measure)
    assert shares == pytest.approx(expected, abs=1e-5)
    assert sum(shares.values()) == pytest.approx(space.similarity("violins", "cellist", measure=measure), abs=1e-11)

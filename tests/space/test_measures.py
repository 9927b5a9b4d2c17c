"""Each measure against its textbook formula, and the search for all pairs against trying every pair."""

from collections import defaultdict

import numpy as np
import pytest
from scipy.spatial import distance
from scipy.stats import entropy

import firth
from firth import reduce, weight
from firth.space._measures import Measure


def p(x):
    """Return x as a distribution."""
    return x / x.sum()


def smoothed(x):
    return 0.99 * p(x) + 0.01 / len(x)


def shared_weight(x, y):
    return p(x)[y > 0].sum()


TEXTBOOK = {
    "cosine": lambda x, y: 1 - distance.cosine(x, y),
    "dot": np.dot,
    "euclidean": lambda x, y: -distance.euclidean(x, y),
    "manhattan": lambda x, y: -distance.cityblock(x, y),
    "bhattacharyya": lambda x, y: np.sqrt(p(x) * p(y)).sum(),
    "hellinger": lambda x, y: -distance.euclidean(np.sqrt(p(x)), np.sqrt(p(y))) / np.sqrt(2),
    "kullback-leibler": lambda x, y: -entropy(smoothed(x), smoothed(y)),
    "jensen-shannon": lambda x, y: -(distance.jensenshannon(x, y) ** 2),
    "skew": lambda x, y: -entropy(x, 0.99 * p(y) + 0.01 * p(x)),
    "skew:0.5": lambda x, y: -entropy(x, p(y) + p(x)),
    "overlap": lambda x, y: np.minimum(x, y).sum() / min(x.sum(), y.sum()),
    "dice": lambda x, y: 1 - distance.braycurtis(x, y),
    "dice:binary": lambda x, y: 1 - distance.dice(x > 0, y > 0),
    "jaccard": lambda x, y: np.minimum(x, y).sum() / np.maximum(x, y).sum(),
    "jaccard:binary": lambda x, y: 1 - distance.jaccard(x > 0, y > 0),
    "jaccard-mi": lambda x, y: 1 - distance.jaccard(x > 0, y > 0),
    "lin": lambda x, y: (x + y)[x * y > 0].sum() / (x + y).sum(),
    "precision": lambda x, y: shared_weight(y, x),
    "recall": shared_weight,
    "harmonic-mean": lambda x, y: 2 / (1 / shared_weight(x, y) + 1 / shared_weight(y, x)) if x @ y else 0,
}
DISTANCES = ["euclidean", "manhattan", "hellinger", "kullback-leibler", "jensen-shannon", "skew", "skew:0.5"]


def topical(height, width, seed=0):
    """Counts with a few very common contexts, and rows that fall into topics."""
    chance = np.random.default_rng(seed)
    topics = chance.gamma(0.08, size=(height // 20, width)) * 4 + 6 / np.arange(1, width + 1)
    return chance.poisson(topics[np.arange(height) % len(topics)] * chance.uniform(0.3, 2, (height, 1)))


@pytest.fixture(scope="module")
def counts():
    matrix = topical(150, 300)
    matrix[7] = 0
    matrix[9] = matrix[8]
    return firth.read_counts(matrix)


@pytest.fixture(scope="module")
def sparse(counts):
    return counts.fit(weight.PPMI())


@pytest.fixture(scope="module")
def dense(counts):
    return counts.fit(weight.PPMI(), reduce.SVD(9))


@pytest.fixture(scope="module")
def positive(counts):
    return counts.fit(weight.PPMI(), reduce.NMF(6))


def grouped(entries):
    """Return each item's neighbours and their scores. There must be some, and their ranks must count from 1."""
    lists = defaultdict(list)
    for entry in entries:
        lists[entry.item].append((entry.neighbour, pytest.approx(entry.similarity, abs=1e-6)))
        assert entry.rank == len(lists[entry.item])
    assert lists
    return lists


def one_by_one(space, measure, k, threshold=-np.inf):
    """Return what `grouped` should, by `similar`, which shares no search with the thesaurus."""
    asked = {item: space.similar(item, k, measure=measure) for item in space.items if item in space}
    lists = {item: [(n.item, n.similarity) for n in near if n.similarity >= threshold] for item, near in asked.items()}
    return {item: near for item, near in lists.items() if near}


def test_no_measure_lacks_a_formula():
    assert {spec.split(":")[0] for spec in TEXTBOOK} == {kind._spec for kind in Measure.kinds()}


@pytest.mark.parametrize("measure", TEXTBOOK)
def test_formula(sparse, positive, measure):
    for space in (sparse, positive):
        for a, b in [("1", "2"), ("2", "1"), ("1", "15"), ("30", "100"), ("3", "3")]:
            expected = TEXTBOOK[measure](*(space.vector(item).astype(float) for item in (a, b)))
            assert space.similarity(a, b, measure=measure) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("measure", ["cosine", "dot", "euclidean", "manhattan"])
def test_signed_vectors(dense, measure):
    expected = TEXTBOOK[measure](*(dense.vector(item).astype(float) for item in "12"))
    assert dense.similarity("1", "2", measure=measure) == pytest.approx(expected, abs=1e-6)
    assert grouped(dense.thesaurus(5, measure=measure)) == one_by_one(dense, measure, 5)


def test_a_measure_that_does_not_suit_the_values(counts, dense):
    with pytest.raises(firth.InputError, match=r"lin.*negative"):
        dense.similarity("1", "2", measure="lin")
    with pytest.raises(firth.InputError, match="jaccard:binary"):
        counts.fit(measure="jaccard-mi")


@pytest.mark.parametrize("measure", TEXTBOOK)
def test_all_pairs_are_those_found_one_by_one(sparse, positive, measure):
    for space in (sparse, positive):
        expected = one_by_one(space, measure, 6)
        assert grouped(space.thesaurus(6, measure=measure)) == expected
        assert grouped(space.thesaurus(6, measure=measure, items=["9", "2"])) == {i: expected[i] for i in "92"}


@pytest.mark.parametrize("measure", TEXTBOOK)
@pytest.mark.parametrize("share", [0.01, 0.7])
def test_a_threshold_loses_no_pair(sparse, measure, share):
    scores = [score for near in one_by_one(sparse, measure, 150).values() for _, score in near]
    threshold = float(np.quantile(scores, 1 - share)) - 1e-7
    expected = one_by_one(sparse, measure, 150, threshold)
    assert grouped(sparse.thesaurus(threshold=threshold, measure=measure)) == expected


def test_many_equal_rows_rank_by_label():
    space = firth.read_counts(np.ones((300, 4))).fit()
    lists = grouped(space.thesaurus(3))
    assert lists == one_by_one(space, "cosine", 3)
    assert [neighbour for neighbour, _ in lists["1"]] == ["10", "100", "101"]


@pytest.mark.parametrize("steps", [(), (reduce.RandomProjection(8),)], ids=["sparse", "dense"])
def test_more_rows_than_one_tile_holds(steps):
    from scipy.sparse import random_array

    space = firth.read_counts(random_array((66_000, 30_000), density=1e-4, rng=0)).fit(*steps)
    items = [item for item in space.items[::3001] + space.items[-9:] if item in space]
    expected = {item: [(n.item, n.similarity) for n in space.similar(item, 3)] for item in items}
    lists = grouped(entry for entry in space.thesaurus(3) if entry.item in expected)
    assert lists == {item: near for item, near in expected.items() if near}


@pytest.mark.parametrize(
    ("method", "measure", "dimensions", "least"),
    [
        ("minhash", "jaccard:binary", None, 0.95),
        ("minhash:band=8", "jaccard:binary", None, 0.5),
        ("lsh", "cosine", None, 0.95),
        ("lsh:256,band=8", "cosine", 31, 0.9),
        ("lsh:64,candidates=1", "cosine", None, 0.1),
        ("ann", "cosine", 31, 0.95),
    ],
)
def test_approximate_methods_report_their_true_recall(method, measure, dimensions, least, monkeypatch):
    steps = [reduce.SVD(dimensions)] if dimensions else []
    space = firth.read_counts(topical(2400, 400)).fit(weight.PPMI(), *steps, measure=measure)
    exact = list(space.thesaurus(5))
    thesaurus = space.thesaurus(5, method=method)
    approximate = list(thesaurus)
    last_true_scores = {entry.item: entry.similarity for entry in exact}
    recall = sum(entry.similarity >= last_true_scores[entry.item] for entry in approximate) / len(exact)
    assert recall >= least
    assert recall == pytest.approx(thesaurus.recall, abs=0.03)
    for entry in approximate[::200]:
        assert space.similarity(entry.item, entry.neighbour) == pytest.approx(entry.similarity)
    monkeypatch.setenv("FIRTH_THREADS", "3")
    assert list(space.thesaurus(5, method=method)) == approximate
    assert list(space.thesaurus(5)) == exact


def test_a_method_that_does_not_suit_the_space(sparse, dense):
    for space, method, message in [(sparse, "ann", "reduction"), (dense, "minhash", "sparse"), (dense, "x", "lsh")]:
        with pytest.raises(firth.InputError, match=message):
            space.thesaurus(method=method)


@pytest.mark.parametrize("measure", TEXTBOOK)
def test_shares_sum_to_the_similarity_or_are_called_evidence(sparse, measure):
    rows = sparse.explain("1", "15", 3, measure=measure)
    if measure in DISTANCES:
        assert {(row.kind, row.share) for row in rows} == {("evidence", None)}
        return
    # The last row is whatever is left, so the shares before it must make up the similarity by themselves.
    *shares, remainder = [row.share for row in sparse.explain("1", "15", 300, measure=measure)]
    similarity = TEXTBOOK[measure](sparse.vector("1").astype(float), sparse.vector("15").astype(float))
    assert sum(shares) == pytest.approx(similarity, abs=1e-6)
    assert remainder == pytest.approx(0, abs=1e-6)
    assert [row.share for row in rows] == pytest.approx([*shares[:3], sum(shares[3:])], abs=1e-6)


def test_the_commands(cli, rows, store, space):
    entries = rows("thesaurus", store, "-k", 2, "--measure", "euclidean")
    expected = one_by_one(space, "euclidean", 2)
    pairs = [(item, neighbour) for item in expected for neighbour, _ in expected[item]]
    assert pairs
    assert [(entry["item"], entry["neighbour"]) for entry in entries] == pairs
    assert "recall of lsh is 1.000" in cli("thesaurus", store, "--method", "lsh").err
    (row,) = rows("similarity", store, "cat", "dog", "--measure", "dot")
    assert row["similarity"] == pytest.approx(space.vector("cat") @ space.vector("dog"), rel=1e-5)

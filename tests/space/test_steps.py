import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from firth import reduce, weight
from firth.contexts import Window
from firth.space import _tiles
from firth.space._model import Model

counts = arrays(np.int64, st.tuples(st.integers(1, 6), st.integers(1, 6)), elements=st.integers(0, 9))


@given(counts, st.sampled_from([1, 0.75]), st.sampled_from([0, 0.3]))
def test_ppmi_against_the_textbook(rows_of, matrix, smoothing, threshold):
    with np.errstate(all="ignore"):
        context = matrix.sum(0) ** smoothing / (matrix.sum(0) ** smoothing).sum()
        pmi = np.log(matrix / matrix.sum(1, keepdims=True) / context)
    found = Model.fit(rows_of(matrix), [weight.PPMI(smoothing, threshold=threshold)]).matrix
    assert found.toarray() == pytest.approx(np.where(pmi > threshold, pmi, 0), abs=1e-5)
    assert found.nnz == (pmi > threshold + 1e-5).sum()


def test_balance_sets_the_ratio_of_norms(rows_of):
    a, b = np.random.default_rng(0).integers(0, 9, (2, 5, 4))
    found = Model.fit(rows_of(a, 10 * b), [weight.Balance((2, 1))]).matrix.toarray()
    assert found[:, :4] == pytest.approx(a)
    assert found[:, 4:] == pytest.approx(b * np.linalg.norm(a) / np.linalg.norm(b) / 2)


@given(
    st.integers(1, 40), st.lists(st.integers(1, 2500), min_size=1, max_size=2), st.integers(1, 130), st.floats(0, 0.2)
)
def test_products_against_dense_ones(sparse_of, monkeypatch, height, widths, columns, density):
    monkeypatch.setattr(_tiles, "_CELLS_AT_ONCE", 500)
    random = np.random.default_rng(height)
    parts = [random.normal(size=(height, w)) * (random.random((height, w)) < density) for w in widths]
    dense = np.hstack(parts)
    blocks = list(map(sparse_of, parts))
    wide = random.normal(size=(sum(widths), columns)).astype(np.float32)
    tall = random.normal(size=(height, columns)).astype(np.float32)
    tiles = _tiles.tiles_of(blocks, slice(0, height))
    np.testing.assert_allclose(_tiles.product(blocks, wide), dense @ wide, atol=1e-3)
    np.testing.assert_allclose(_tiles.transposed_product(tiles, sum(widths), tall), dense.T @ tall, atol=1e-3)
    np.testing.assert_allclose(_tiles.gram_product(tiles, tall), dense @ dense.T @ tall, atol=1e-2)


@pytest.mark.parametrize("power", [0, 0.5, 1])
@pytest.mark.parametrize("shape", [(300, 1500), (1500, 300), (20, 30)])
def test_svd_against_an_exact_one(rows_of, shape, power):
    random = np.random.default_rng(0)
    left = np.linalg.qr(random.normal(size=(shape[0], min(shape))))[0]
    right = np.linalg.qr(random.normal(size=(shape[1], min(shape))))[0]
    matrix = left * 100 / np.arange(1, min(shape) + 1) ** 1.5 @ right.T
    model = Model.fit(rows_of(matrix), [reduce.SVD(10, power=power)])
    u, s, vt = np.linalg.svd(matrix, full_matrices=False)
    signs = np.sign(vt[np.arange(10), np.abs(vt[:10]).argmax(axis=1)])
    assert model.states[0]["singular_values"] == pytest.approx(s[:10], rel=1e-4)
    np.testing.assert_allclose(model.matrix, u[:, :10] * signs * s[:10] ** power, atol=1e-3)


def test_rows_outside_the_basis_are_folded_in(rows_of):
    matrix = np.random.default_rng(0).random((30, 12))
    found = Model.fit(rows_of(matrix), [reduce.SVD(4, power=1, basis=10)]).matrix
    expected = matrix @ np.linalg.svd(matrix[:10])[2][:4].T
    np.testing.assert_allclose(np.abs(found), np.abs(expected), atol=1e-4)


@given(counts)
def test_a_rank_above_the_matrixs_uses_the_rank_there_is(rows_of, caplog, matrix):
    caplog.clear()
    vectors = Model.fit(rows_of(matrix), [reduce.SVD(100, power=1)]).matrix
    rank = np.linalg.matrix_rank(matrix)
    assert vectors.shape == (len(matrix), rank)
    np.testing.assert_allclose(vectors @ vectors.T, matrix @ matrix.T, atol=1e-2)
    assert f"only {rank} dimension" in caplog.text


def test_spelling_joins_relatives_but_not_mere_look_alikes(rows_of):
    labels = ["violin", "violins", "violinist", "mustang", "tangent", "tango", *(f"w{n}" for n in range(40))]
    matrix = np.eye(len(labels))
    matrix[:3, :3] += 0.3

    def cosines(*steps):
        vectors = Model.fit(rows_of(matrix, labels=labels), [reduce.SVD(len(labels), power=1), *steps]).matrix
        units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return units @ units.T

    gain = cosines(reduce.Spelling()) - cosines()
    assert gain[0, 1] > 0.1
    assert abs(gain[3, 4]) < 1e-4


def test_projecting_the_training_rows_gives_back_their_vectors(corpus, space):
    np.testing.assert_allclose(space.project(corpus.count(*space.recipe.contexts)), space.vectors, atol=1e-6)


def test_a_sub_corpus_is_projected_by_the_names_of_its_contexts(corpus):
    space = corpus.count(Window(1)).fit(reduce.SVD(8))
    part = corpus.count(Window(1), where="topic=music")
    np.testing.assert_allclose(space.project(part)[part.rows.index("cello")], space.vector("cello"), atol=1e-4)


def test_projecting_counts_of_another_kind_gives_a_note(corpus, caplog):
    space = corpus.count(Window(2)).fit(weight.PPMI())
    space.project(corpus.count(Window(2), where="topic=music"))
    assert "other contexts" not in caplog.text
    space.project(corpus.count(Window(5)))
    assert "other contexts" in caplog.text

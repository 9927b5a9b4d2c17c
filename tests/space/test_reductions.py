from dataclasses import replace

import numpy as np
import pytest
from scipy import special

import firth
from firth import contexts, reduce, weight
from firth.space import _kernel_pca, _reduction, _scaling, _topics
from firth.space._dimensions import top_items
from firth.space._model import Model

STEPS = [
    reduce.IncrementalSVD(4, batch=7),
    reduce.HebbianSVD(4, passes=3),
    reduce.HebbianSVD(4, missing=True, passes=20),
    reduce.NMF(4, passes=20),
    reduce.PLSI(4, passes=10),
    reduce.LDA(4, passes=2),
    reduce.DCA(4, passes=10),
    reduce.KernelPCA(4),
    reduce.IterativeScaling(4),
    reduce.RandomProjection(4),
    reduce.RandomIndexing(4),
    reduce.RandomIndexing(4, reflective=True),
]
every_step = pytest.mark.parametrize("step", STEPS, ids=lambda step: step._spec)


def units(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def cosines(vectors):
    return units(vectors) @ units(vectors).T


def assert_same_axes(found, expected, tolerance):
    np.testing.assert_allclose(found * np.sign((found * expected).sum(axis=0)), expected, atol=tolerance)


def planted(height=90):
    """Counts drawn from three topics over 30 contexts; the topics; and each row's mixture."""
    random = np.random.default_rng(0)
    topics = np.kron(np.eye(3), random.dirichlet(np.full(10, 5)))
    mixtures = random.dirichlet(np.full(3, 0.2), height)
    return random.poisson(200 * mixtures @ topics).astype(float), topics, mixtures


def decaying(height, width):
    random = np.random.default_rng(0)
    rank = min(height, width)
    left = np.linalg.qr(random.normal(size=(height, rank)))[0]
    right = np.linalg.qr(random.normal(size=(width, rank)))[0]
    return left * 100 / np.arange(1, rank + 1) ** 1.5 @ right.T


@every_step
def test_a_row_alone_gets_its_vector_back_from_the_saved_state(rows_of, step):
    matrix = planted(30)[0]
    matrix[3] = 0
    matrix[:, 5] = 0
    blocks = matrix[:, :12], matrix[:, 12:]
    model = Model.unpacked(*Model.fit(rows_of(*blocks), [step]).packed())
    assert model.matrix.shape == (30, 4)
    assert np.flatnonzero(model.lengths == 0).tolist() == [3]
    alone = model.replay(rows_of(*(block[7:8] for block in blocks)))
    np.testing.assert_allclose(alone[0], model.matrix[7], atol=1e-4 * model.lengths[7])
    if model.projection is not None:
        np.testing.assert_allclose(matrix @ model.projection, model.matrix, atol=1e-5 * model.lengths.max())


@every_step
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("matrix", [[[0, 0], [0, 0]], [[2]], [[1, 2, 3]], [[1], [2]], [[1, 2, 0]] * 3, np.eye(3)])
def test_tiny_and_degenerate_counts(rows_of, caplog, step, matrix):
    model = Model.fit(rows_of(np.array(matrix)), [step])
    assert np.isfinite(model.matrix).all()
    found = model.matrix.shape[1]
    assert (found < 4) == (f"only {found} dimension" in caplog.text)
    # Every dimension in which some row has a part is listed, and no other.
    used = np.flatnonzero(model.matrix[model.lengths > 0].any(axis=0)) + 1
    assert {loading.dimension for loading in top_items(model, 3)} == set(used.tolist())


@every_step
def test_the_thread_count_changes_nothing(rows_of, monkeypatch, step):
    monkeypatch.setattr(_topics, "_CELLS_AT_ONCE", 200)
    monkeypatch.setattr(_scaling, "_CELLS_AT_ONCE", 200)
    monkeypatch.setattr(_scaling, "_EXACT_UP_TO", 0)
    found = []
    for threads in "13":
        monkeypatch.setenv("FIRTH_THREADS", threads)
        found.append(Model.fit(rows_of(planted(30)[0]), [step]).matrix)
    np.testing.assert_array_equal(*found)


@pytest.mark.parametrize(
    ("step", "tolerance"), [(reduce.IncrementalSVD(6, batch=50), 2e-3), (reduce.HebbianSVD(6), 2e-3)], ids=str
)
@pytest.mark.parametrize("shape", [(600, 150), (40, 300)])
def test_streaming_svds_against_an_exact_one(rows_of, step, tolerance, shape):
    matrix = decaying(*shape)
    u, s, vt = np.linalg.svd(matrix, full_matrices=False)
    model = Model.fit(rows_of(matrix), [replace(step, power=0.5)])
    signs = np.sign(vt[np.arange(6), np.abs(vt[:6]).argmax(axis=1)])
    assert model.states[0]["singular_values"] == pytest.approx(s[:6], rel=tolerance)
    np.testing.assert_allclose(model.matrix, u[:, :6] * signs * s[:6] ** 0.5, atol=tolerance)


def test_hebbian_svd_recovers_missing_cells(rows_of):
    random = np.random.default_rng(0)
    whole = random.normal(size=(120, 3)) * [3, 2, 1] @ random.normal(size=(3, 80))
    is_known = random.random(whole.shape) < 0.4

    def error(step):
        model = Model.fit(rows_of(whole * is_known), [step])
        restored = model.matrix @ model.states[0].get("components", model.projection).T
        return np.linalg.norm((restored - whole)[~is_known]) / np.linalg.norm(whole[~is_known])

    assert error(reduce.HebbianSVD(3, power=1, missing=True, decay=1e-4)) < 0.01
    assert error(reduce.HebbianSVD(3, power=1)) > 0.5


def test_nmf_fits_as_well_as_scikit_learns_own_run(rows_of):
    from sklearn.decomposition import NMF

    matrix = planted()[0]
    model = Model.fit(rows_of(matrix), [reduce.NMF(3)])
    peer = NMF(3, tol=1e-6, max_iter=2000).fit(matrix)
    parts = model.states[0]["components"].T
    assert min(model.matrix.min(), parts.min()) >= 0
    assert np.linalg.norm(matrix - model.matrix @ parts) == pytest.approx(peer.reconstruction_err_, rel=1e-3)


@pytest.mark.parametrize("kind", [reduce.PLSI, reduce.LDA, reduce.DCA])
def test_topic_models_find_planted_topics(rows_of, kind):
    matrix, topics, mixtures = planted()
    model = Model.fit(rows_of(matrix), [kind(3)])
    found = model.states[0]["components"].T
    order = (topics @ found.T).argmax(axis=1)
    assert np.abs(found[order] - topics).sum(axis=1).max() < 0.1
    assert np.abs(model.matrix[:, order] / model.matrix.sum(axis=1, keepdims=True) - mixtures).mean() < 0.03
    assert model.states[0]["strengths"][order] == pytest.approx(mixtures.mean(axis=0), abs=0.02)


def test_plsi_is_a_fixed_point_of_hofmanns_em(rows_of):
    matrix = planted()[0]
    model = Model.fit(rows_of(matrix), [reduce.PLSI(3)])
    mixtures = model.matrix
    topics = model.states[0]["components"]
    joint = mixtures[:, None, :] * topics[None]
    shared = matrix[:, :, None] * joint / joint.sum(axis=2, keepdims=True)
    np.testing.assert_allclose(shared.sum(axis=0) / shared.sum(axis=(0, 1)), topics, atol=1e-4)
    np.testing.assert_allclose(shared.sum(axis=1) / matrix.sum(axis=1, keepdims=True), mixtures, atol=1e-4)


def test_lda_infers_as_scikit_learn_does(rows_of):
    from scipy.special import digamma
    from sklearn.decomposition import LatentDirichletAllocation

    matrix = planted()[0]
    model = Model.fit(rows_of(matrix), [reduce.LDA(3, passes=8)])
    peer = LatentDirichletAllocation(3, doc_topic_prior=0.1, max_iter=1, mean_change_tol=0, max_doc_update_iter=50)
    topics = (model.states[0]["components"] * model.states[0]["totals"]).T
    peer.fit(matrix).exp_dirichlet_component_ = np.exp(digamma(topics) - digamma(topics.sum(axis=1, keepdims=True)))
    expected = peer.transform(matrix)
    np.testing.assert_allclose(model.matrix, expected, atol=5e-3)


def test_dca_is_a_fixed_point_of_the_gamma_poisson_updates(rows_of):
    matrix = planted()[0]
    alpha = 0.3
    model = Model.fit(rows_of(matrix), [reduce.DCA(3, alpha=alpha)])
    topics = model.states[0]["components"]
    rates = model.states[0]["rates"]
    shapes = model.matrix * (1 + rates)
    joint = np.exp(special.digamma(shapes) - np.log(1 + rates))[:, None, :] * topics[None]
    shared = matrix[:, :, None] * joint / joint.sum(axis=2, keepdims=True)
    np.testing.assert_allclose(alpha + shared.sum(axis=1), shapes, atol=1e-2)
    np.testing.assert_allclose(shared.sum(axis=0) / shared.sum(axis=(0, 1)), topics, atol=1e-4)
    assert alpha / rates == pytest.approx(model.matrix.mean(axis=0), rel=1e-3)


@pytest.mark.parametrize("exact_up_to", [0, 1000])
@pytest.mark.parametrize("kernel", ["rbf", "polynomial"])
def test_kernel_pca_against_the_textbook(rows_of, monkeypatch, caplog, kernel, exact_up_to):
    monkeypatch.setattr(_kernel_pca, "_EXACT_UP_TO", exact_up_to)
    monkeypatch.setattr(_kernel_pca, "_NUMBERS_AT_ONCE", 1)
    matrix = planted()[0]
    distances = ((units(matrix)[:, None] - units(matrix)[None, :70]) ** 2).sum(axis=2)
    values = np.exp(-2 * distances) if kernel == "rbf" else (1 + 2 * cosines(matrix)[:, :70]) ** 3
    centred = values - values.mean(axis=1, keepdims=True) - values[:70].mean(axis=0) + values[:70].mean()
    squares, axes = np.linalg.eigh(centred[:70])
    found = Model.fit(rows_of(matrix), [reduce.KernelPCA(4, kernel=kernel, gamma=2, degree=3, basis=70)]).matrix
    assert_same_axes(found, (centred @ axes[:, -4:] / np.sqrt(squares[-4:]))[:, ::-1], 1e-3)
    assert "70 most frequent of the 90 rows" in caplog.text


@pytest.mark.parametrize("exact_up_to", [0, 1000])
@pytest.mark.parametrize("scaling", [0, 2])
def test_iterative_scaling_against_andos_algorithm(rows_of, monkeypatch, scaling, exact_up_to):
    monkeypatch.setattr(_scaling, "_EXACT_UP_TO", exact_up_to)
    monkeypatch.setattr(_scaling, "_TOLERANCE", 1e-8)
    matrix = planted()[0]
    left = units(matrix)
    axes = []
    for _ in range(5):
        axes.append(np.linalg.svd(left * np.linalg.norm(left, axis=1, keepdims=True) ** scaling)[2][0])
        left = left - np.outer(left @ axes[-1], axes[-1])
    model = Model.fit(rows_of(matrix), [reduce.IterativeScaling(5, scaling=scaling)])
    assert_same_axes(model.projection, np.array(axes).T, 1e-4)


@pytest.mark.parametrize("kind", [reduce.RandomProjection, reduce.RandomIndexing])
def test_random_reductions_keep_cosines(rows_of, kind):
    matrix = np.random.default_rng(0).poisson(0.1, (40, 600)).astype(float)
    first = Model.fit(rows_of(matrix), [kind(900, seed=0)]).matrix
    second = Model.fit(rows_of(matrix), [kind(900, seed=1)]).matrix
    assert (cosines(first) - cosines(matrix)).std() == pytest.approx(1 / 30, rel=0.15)
    assert np.abs((units(first) * units(second)).sum(axis=1)).max() < 0.2


def test_index_vectors_follow_the_label_and_not_the_vocabulary(build):
    step = reduce.RandomIndexing(64, nonzeros=6)
    a = build(["red fox"]).count(contexts.Window(1)).fit(step)
    b = build(["a b a c", "red hen", "red"]).count(contexts.Window(1)).fit(step)
    np.testing.assert_array_equal(a.vector("fox"), b.vector("hen"))
    assert sorted(np.abs(a.vector("fox"))) == [0] * 58 + [1] * 6


def test_reflective_document_vectors_are_weighted_sums_of_word_vectors(corpus):
    step = reduce.RandomIndexing(50)
    counts = corpus.count(rows="documents")
    words = corpus.count(contexts.Documents()).fit(step)
    assert words.items == counts.columns
    documents = counts.fit(replace(step, reflective=True))
    np.testing.assert_allclose(documents.vectors, counts.matrix @ units(words.vectors), atol=1e-3)


def test_a_rare_word_keeps_its_vector_beside_huge_counts(rows_of):
    assert Model.fit(rows_of(np.diag([1e8, 1])), [reduce.RandomIndexing(20)]).lengths.all()


def test_wrong_inputs_and_sizes_are_refused(corpus, monkeypatch):
    counts = corpus.count(contexts.Window(1))
    with pytest.raises(firth.InputError, match="LDA needs raw counts"):
        counts.fit(weight.PPMI(), reduce.LDA(3))
    with pytest.raises(firth.InputError, match="NMF needs values that are never negative"):
        counts.fit(weight.PMI(), reduce.NMF(3))
    with pytest.raises(firth.InputError, match="basis must be a whole number from 2 to 10,000"):
        reduce.KernelPCA(basis=50_000)
    monkeypatch.setattr(_reduction, "MAX_NUMBERS", 20 * len(counts.rows))
    with pytest.raises(firth.InputError, match="limit is 10 dimensions"):
        counts.fit(reduce.RandomProjection(11))


def test_top_items_of_an_svd_against_an_exact_one(rows_of):
    matrix = decaying(20, 30)
    u, s, vt = np.linalg.svd(matrix)
    sign = np.sign(vt[1, np.abs(vt[1]).argmax()])
    second = [row for row in top_items(Model.fit(rows_of(matrix), [reduce.SVD(2, power=1)]), 3) if row.dimension == 2]
    for kind, prefix, values in (("item", "r", u[:, 1] * s[1] * sign), ("context", "c", vt[1] * sign)):
        best = np.argsort(-values)[:3]
        expected = [(rank, f"{prefix}{n}", pytest.approx(values[n], abs=1e-4)) for rank, n in enumerate(best, 1)]
        assert [(row.rank, row.label, row.loading) for row in second if row.kind == kind] == expected
    assert second[0].strength == pytest.approx(s[1], rel=1e-4)


@pytest.mark.parametrize("spec", ["nmf:3", "plsi:3"])
def test_the_dimensions_command_shows_topics(build, records, cli, rows, spec):
    store = build(
        records, terms=firth.Terms(stop_words=["the", "anna", "boris", "chen", "today", "often", "again"])
    ).store.folder
    assert cli("space", store, "topics", "--rows", "documents", "--reduce", spec).status == 0
    found = rows("dimensions", store, "--space", "topics", "-k", 6)
    topic_of = {record["id"]: record["topic"] for record in records}
    verbs = {"pets": "feeds", "music": "plays", "roads": "drives"}
    topics = set()
    for dimension in (1, 2, 3):
        in_dimension = [row for row in found if row["dimension"] == dimension]
        (topic,) = {topic_of[row["label"]] for row in in_dimension if row["kind"] == "item"}
        assert verbs[topic] in [row["label"] for row in in_dimension if row["kind"] == "context"]
        topics.add(topic)
    assert len(topics) == 3
    drawn = cli("dimensions", store, "--space", "topics", "-k", 6).out.splitlines()
    assert len(drawn) == 8
    assert drawn[3].endswith(", ".join(row["label"] for row in found[6:12]))


@pytest.mark.parametrize("step", [reduce.PLSI(2), reduce.DCA(2)])
def test_words_that_are_common_everywhere_do_not_head_topics(step):
    counts = np.array([[100, 10, 8, 0, 0], [100, 0, 0, 10, 8]] * 20)
    labels = {"rows": list(map(str, range(40))), "columns": ["the", "cat", "dog", "car", "van"]}
    tops = firth.read_counts(counts, **labels).fit(step).top_items(1)
    assert {row.label for row in tops if row.kind == "context"} == {"cat", "car"}


def test_top_items_where_dimensions_mean_nothing(corpus, caplog):
    counts = corpus.count(contexts.Window(1))
    with pytest.raises(firth.InputError, match="sparse"):
        counts.fit().top_items()
    assert {row.kind for row in counts.fit(reduce.RandomIndexing(5)).top_items()} == {"item"}
    assert "random" in caplog.text

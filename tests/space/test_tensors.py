import numpy as np
import pytest
import tensorly
from sklearn.metrics.pairwise import cosine_similarity
from tensorly.decomposition import tucker

import firth
from firth import reduce


@pytest.fixture
def counts_of(tmp_path):
    def counts_of(tensor):
        lines = [f"r{i:02}\tc{j:02}\ts{k:02}\t{tensor[i, j, k]}\n" for i, j, k in np.argwhere(tensor)]
        (tmp_path / "counts.tsv").write_text("row\tcontext\tslot\tcount\n" + "".join(lines))
        return firth.read_counts(tmp_path / "counts.tsv")

    return counts_of


@pytest.fixture
def factors():
    chance = np.random.default_rng(0)
    return [chance.gamma(0.5, size=(size, 3)) + 0.01 for size in (20, 15, 8)]


@pytest.fixture
def noisy(factors):
    return np.random.default_rng(1).poisson(4 * tensorly.cp_to_tensor((None, factors))).astype(float)


def cosines(space):
    return cosine_similarity(space.vectors[np.argsort(space.items)])


def test_tucker_compares_the_slices_of_tensorlys_smoothed_tensor(counts_of, noisy):
    noisy[:, 3, 2:5] = 0
    space = counts_of(noisy).fit(reduce.Tucker(3, contexts=3, slots=2, power=1, passes=40))
    smoothed = tensorly.tucker_to_tensor(tucker(noisy, [3, 3, 2], tol=1e-12))
    assert cosines(space) == pytest.approx(cosine_similarity(smoothed.reshape(20, -1)), abs=1e-3)


def test_parafac_recovers_the_factors(counts_of, factors):
    space = counts_of(tensorly.cp_to_tensor((None, factors))).fit(reduce.PARAFAC(3, passes=200))
    agreement = cosine_similarity(factors[0].T, space.vectors[np.argsort(space.items)].T)
    assert agreement.max(axis=1) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(("mode", "axis"), [("contexts", 1), ("slots", 2)])
def test_similarity_of_slices(counts_of, noisy, mode, axis):
    expected = cosine_similarity(tensorly.unfold(noisy, axis))
    assert cosines(counts_of(noisy).slices(mode).fit()) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("step", [reduce.Tucker(4, contexts=4, slots=4, passes=2), reduce.PARAFAC(4, passes=2)])
def test_a_tensor_far_too_large_to_be_dense(tmp_path, step):
    cells = np.random.default_rng(0).integers(8000, size=(20_000, 3))
    (tmp_path / "a.tsv").write_text("".join(f"r{i}\tc{j}\ts{k}\t1\n" for i, j, k in cells))
    assert firth.read_counts(tmp_path / "a.tsv").fit(step).vectors.shape == (len(set(cells[:, 0])), 4)


def test_a_matrix_is_no_tensor():
    with pytest.raises(firth.InputError, match="no third mode"):
        firth.read_counts(np.eye(4)).fit(reduce.Tucker(2))

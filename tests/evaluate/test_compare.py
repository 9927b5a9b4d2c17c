import numpy as np
import pytest

from firth.evaluate import compare_pairs


def cosine(space, first, second):
    a = space.vector(first)
    b = space.vector(second)
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_a_table_comes_back_with_its_similarities(corpus, space, tmp_path):
    (tmp_path / "a.csv").write_text("prime;target;status\ncat;dog;new\ncat;unicorn;old\n;van;old\n")
    table = compare_pairs(corpus, tmp_path / "a.csv")
    assert table.columns == ["prime", "target", "status_input", "similarity", "status", "frequency_a", "frequency_b"]
    known, unknown, empty = table.rows
    assert known[:5] == ["cat", "dog", "new", pytest.approx(cosine(space, "cat", "dog"), abs=1e-5), "ok"]
    assert unknown[3] is None
    assert unknown[4].startswith("unicorn: ")
    assert empty[3:5] == [None, "empty cell"]


def test_intervals_follow_the_similarity(corpus, tmp_path):
    (tmp_path / "a.csv").write_text("cat,car\n")
    table = compare_pairs(corpus, tmp_path / "a.csv", header=False, interval=True)
    assert table.columns[2:6] == ["similarity", "low", "high", "status"]
    ((_, _, similarity, low, high, status, _, _),) = table.rows
    assert low < similarity < high
    assert status == "ok"


@pytest.mark.parametrize(
    "content",
    [
        "id,word1,word2\n1,cat,dog\n",
        "car,Word 2,Word 1\nbus,dog,cat\n",
        "prime,target,a,b\ncat,dog,car,bus\n",
        "noun,other,w1,w2\ncat,dog,0.5,2\n",
    ],
)
def test_the_pair_is_found_among_other_columns(corpus, space, tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    (similarity,) = compare_pairs(corpus, tmp_path / "a.csv").column("similarity")
    assert float(similarity) == pytest.approx(cosine(space, "cat", "dog"), abs=1e-5)

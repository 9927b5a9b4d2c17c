import itertools

import numpy as np
import pytest
from scipy import stats

import firth
from firth.evaluate import _statistics, score

PAIRS = [("cat", "dog", 9), ("Violin", "cello", 8.5), ("cat", "car", 2), ("bus", "flute", 2), ("van", "unicorn", 1)]


def test_spearman_and_its_interval_against_scipy():
    random = np.random.default_rng(1)
    x = random.integers(0, 9, 200)
    y = x + random.integers(0, 12, 200)
    found = _statistics.bootstrap([(_statistics.spearman(x, y), np.ones(200, bool))])
    assert found.score == pytest.approx(stats.spearmanr(x, y).statistic)
    interval = stats.bootstrap(
        (x, y), lambda a, b: stats.spearmanr(a, b).statistic, paired=True, n_resamples=1000, method="percentile", rng=1
    ).confidence_interval
    assert (found.low, found.high) == pytest.approx(tuple(interval), abs=0.02)


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("word1\tword2\tscore\n", "{0}\t{1}\t{2}\n"),
        ("", "{0}\t{1}\t{2}\n"),
        ("\ufeffMy ratings;;\r\n;;\r\nScore;Word 1;WORD 2\r\n", "{3};{0};{1}\r\n"),
        ("left,right,judged\n", "{0}, {1}, {2}\n\n"),
    ],
)
def test_rated_pairs_however_they_are_saved(space, tmp_path, header, line):
    text = header + "".join(line.format(*pair, str(pair[2]).replace(".", ",")) for pair in PAIRS)
    (tmp_path / "gold.csv").write_bytes(text.encode())
    (row,) = score(space, tmp_path / "gold.csv")
    expected = stats.spearmanr([space.similarity(a, b) for a, b, _ in PAIRS[:4]], [p[2] for p in PAIRS[:4]])
    assert (row.dataset, row.metric, row.coverage) == ("gold", "spearman", 0.8)
    assert row.low <= row.score == pytest.approx(expected.statistic)


def test_analogies_agree_with_asking_one_by_one(space, tmp_path):
    questions = list(
        itertools.product(["cat"], ["furry", "feeds"], ["car", "viola"], ["truck", "van", "noisy", "cello"])
    )
    (tmp_path / "a.tsv").write_text("section\ta\tb\tc\td\n" + "".join("\t".join(["x", *q]) + "\n" for q in questions))
    right = [space.analogy(a, b, c, 1)[0].item == d for a, b, c, d in questions]
    assert 0 < score(space, [tmp_path / "a.tsv"])[0].score == pytest.approx(np.mean(right))


def test_no_coverage_is_a_blank_and_not_a_zero(space, tmp_path):
    (tmp_path / "a.tsv").write_text("word1\tword2\tscore\nunicorn\tgriffin\t1\n")
    (row,) = score(space, tmp_path / "a.tsv")
    assert (row.score, row.low, row.coverage) == (None, None, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [("x\ty\ncat\tdog\n", r"columns \(x, y\)"), ("word1\tword2\tscore\ncat\tdog\thigh\n", "line 2.*'high'")],
)
def test_a_file_that_cannot_be_scored(space, tmp_path, text, message):
    (tmp_path / "a.tsv").write_text(text)
    with pytest.raises(firth.InputError, match=message):
        score(space, tmp_path / "a.tsv")

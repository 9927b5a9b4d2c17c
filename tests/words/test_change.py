import random
import re

import numpy as np
import pytest

import firth
from firth import words
from firth.words._change._shuffles import distances

HALVES = ["year<1930", "year>=1930"]


@pytest.fixture(scope="module")
def varied(records):
    """With random fillers after each sentence, so that none is a reprint."""
    chance = random.Random(0)

    def filler(_):
        return f". {' '.join(chance.choices(['so', 'and', 'but', 'then', 'yet', 'well'], k=4))}."

    return [{**record, "text": re.sub(r"\.", filler, record["text"])} for record in records]


@pytest.fixture(scope="module")
def dated(varied):
    """Until 1930 a *blick* is a cat, and then a truck."""
    records = []
    for record in varied:
        meaning = " cat " if record["year"] < 1930 else " truck "
        records.append({**record, "text": record["text"].replace(meaning, " blick ")})
    return records


@pytest.fixture(scope="module")
def changed(dated, space, tmp_path_factory):
    return firth.Corpus.build(tmp_path_factory.mktemp("change") / "s.firth", texts=dated, space=space.recipe)


def test_a_planted_change_comes_first_with_dated_lines(changed, dated):
    first = words.shift(changed, HALVES)[0]
    assert (first.word, first.status, first.documents_a, first.documents_b) == ("blick", "changed", 10, 10)
    assert first.frequency_a == sum(record["text"].count("blick") for record in dated[:30])
    assert {"furry", "hungry", "sleepy"} & set(first.lost)
    assert {"rusty", "speedy", "noisy"} & set(first.gained)
    assert int(first.date_a) < 1930 <= int(first.date_b) == changed.document(first.id_b)["year"]
    assert "blick" in first.line_b
    assert first.line_b in changed.document(first.id_b)["text"]


def test_text_with_no_change_shows_none(corpus, caplog):
    assert words.shift(corpus, HALVES, keep_reprints=True) == []
    assert "in no period: 1 of the 61" in caplog.text


def test_a_series_dates_the_break(changed, cli, rows, tmp_path):
    (found,) = words.shift(changed, by="year", every=10, words="blick")
    assert (found.period_a, found.period_b) == ("1900–1929", "1930–1959")
    arguments = "words", "shift", changed.store.folder, "--by", "year", "--every", 15, "--word", "blick"
    plot = tmp_path / "blick.svg"
    moments = rows(*arguments, "--timeline", "--plot", plot)
    assert [moment["period"] for moment in moments if moment["status"] == "changed"] == ["1935–1949"]
    assert "1935–1949" in plot.read_text()
    assert "gained: " in cli(*arguments).out


def test_change_is_the_cosine_within_periods_less_that_across():
    vectors = np.random.default_rng(0).normal(size=(12, 5))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = vectors @ vectors.T
    expected = (cosines[:5, :5].mean() + cosines[5:, 5:].mean()) / 2 - cosines[:5, 5:].mean()
    assert distances(vectors, np.array([5]))[0, 0] == pytest.approx(expected)


def test_a_reprint_counts_once(varied, build, space):
    chance = random.Random(0)
    filler = " ".join(chance.choice(["rusty", "speedy", "van", "bus", "parks", "drives"]) for _ in range(30))
    copies = [{"text": f"{filler} violin {filler[::-1]} {n}", "year": 1950} for n in range(40)]
    corpus = build(varied + copies, space=space.recipe)
    found = [words.shift(corpus, HALVES, words="violin", keep_reprints=keep)[0] for keep in (True, False)]
    assert [row.status for row in found] == ["changed", "within noise"]


def test_listed_words_say_why_they_were_not_tested(changed):
    absent, rare = words.shift(changed, ["year<1903", "year>=1903"], words=["zzz", "dog"])
    assert (absent.status, rare.status, rare.change) == ("absent", "in fewer than 5 documents on one side", None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["year<1940", "year>1930"], "overlap"),
        (["year<1800", "year>1930"], "No document"),
        (["year<1940"], "two or more"),
        (["--by", "topic"], "neither years nor dates"),
    ],
)
def test_unclear_periods_are_refused(store, cli, arguments, cause):
    assert cause in cli("words", "shift", store, *arguments).err


def test_words_broken_across_lines_are_noted(build, caplog):
    build(["the rail-\nway sta-\ntion"] * 3, rejoin_hyphens=True)
    assert not caplog.text
    build(["the rail-\nway sta-\ntion"] * 3)
    assert "--rejoin-hyphens" in caplog.text


def test_an_interval_holds_the_scores_of_other_text(records, build, space, rows, store):
    chance = random.Random(1)
    pairs = [("cat", "dog"), ("cat", "violin"), ("bus", "van"), ("piano", "flute")]
    texts = [record["text"] for record in records]
    corpus = build(texts, space=firth.Recipe(contexts=firth.contexts.Window(2), steps=[firth.weight.PPMI()]))
    # A bootstrap is another way to the same spread.
    others = [build(chance.choices(texts, k=len(texts)), space=corpus.space().recipe).space() for _ in range(8)]
    found = words.intervals(corpus, pairs)
    spread = np.mean([np.std([other.similarity(*pair) for other in others], ddof=1) for pair in pairs])
    assert 1 < np.mean([row.similarity - row.low for row in found]) / spread < 6
    assert [row.similarity for row in found] == [corpus.space().similarity(*pair) for pair in pairs]
    (row,) = rows("similarity", store, "cat", "dog", "--interval")
    assert row["low"] < row["similarity"] == space.similarity("cat", "dog") <= row["high"]
    assert words.intervals(corpus, [("cat", "zzz")])[0].status == "zzz: absent"

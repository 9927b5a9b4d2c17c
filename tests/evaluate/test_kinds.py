"""The toy space knows three topics, so each set here has a known outcome."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import firth
from firth.evaluate import score, tune
from firth.evaluate._files import read_golds
from firth.evaluate._statistics import bootstrap, purity
from firth.evaluate._tune import is_held_out

GROUPS = {"pet": "cat dog rabbit hamster", "music": "violin cello flute piano", "road": "car bus van lorry"}
CLASSES = {word: group for group, words in GROUPS.items() for word in words.split()}


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="gold.txt"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    "text",
    [
        "stem\tanswer\tdistractor1\tdistractor2\tdistractor3\ncat\tdog\tcar\tcello\tbus\nvan\tflute\tbus\tdog\tcat\n",
        "Question,A,B,C,D,Answer\ncat,car,dog,cello,bus,B\nvan,bus,dog,cat,flute,flute\n",
        "Answer,D,C,B,A,Question\nB,bus,cello,dog,car,cat\nd,flute,cat,dog,bus,van\n",
        "# ESL style\ncat | dog | car | cello | bus\nvan | flute | bus | dog | cat\n",
    ],
)
def test_multiple_choice(space, saved, text):
    (row,) = score(space, saved(text))
    assert (row.metric, row.score, row.coverage) == ("accuracy", 0.5, 1)


def test_questions_with_answers_beside_them(space, saved):
    questions = saved("1. cat\na. car\nb. dog\n\n2. van\na. bus\nb. flute\n", "toefl.qst")
    with pytest.raises(firth.InputError, match=r"toefl\.ans"):
        score(space, questions)
    saved("1 (a,b) b\n2 (a,b) a\n", "toefl.ans")
    assert score(space, questions)[0].score == 1


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        (": family\nboy girl brother sister\n", "analogies", ["boy", "girl", "brother", "sister"]),
        ("sun-n sunlight-n 50.000000\nsun-n car-n 3.000000\n", "pairs", ["sun", "sunlight"]),
        ("Word 1,Word 2,Human (mean)\nlove,sex,6.77\n", "pairs", ["love", "sex"]),
        ("word1\tword2\tPOS\tSimLex999\tconc(w1)\nold\tnew\tA\t1.58\t2.72\n", "pairs", ["old", "new"]),
        ("take\tremove\tV\t6.81\tSYNONYMS\nwalk\ttrail\tV\t4.81\tCOHYPONYMS\n", "pairs", ["take", "remove"]),
    ],
)
def test_published_layouts(saved, text, kind, words):
    ((_, gold),) = read_golds(saved(text), None, "en", None, None)
    assert (gold.kind, gold.words[0]) == (kind, words)


def test_a_decimal_comma_is_proved_by_its_column(saved):
    ((_, gold),) = read_golds(saved("word1;word2;score\na;b;3,125\nc;d;4,5\n"), None, "en", None, None)
    assert gold.numbers["score"].tolist() == [3.125, 4.5]


def test_purity(space, saved):
    lines = "".join(f"{word}\t{group}\n" for word, group in (CLASSES | {"cat": "road", "yeti": "pet"}).items())
    (row,) = score(space, saved("word\tclass\n" + lines))
    assert (row.metric, row.score, row.scored, row.items) == ("purity", pytest.approx(11 / 12), 12, 13)


def test_priming(space, saved):
    (row,) = score(space, saved("prime\ttarget\tunrelated\ncat\tdog\tcar\nbus\tvan\tcello\ncar\tflute\tpiano\n"))
    assert row.score == pytest.approx(2 / 3)


def test_precision_at_each_rank(space, saved):
    near = [neighbour.item for neighbour in space.similar("cat", 20)]
    rows = score(space, saved(f"word\tsynonyms\ncat\t{near[0]}, {near[7]}\ncat\t{near[15]}\n"))
    assert {r.metric: r.score for r in rows} == pytest.approx(
        {"precision@1": 1, "precision@5": 1 / 5, "precision@10": 2 / 10, "precision@20": 3 / 20}
    )


@pytest.mark.skipif(not Path("/usr/share/wordnet").is_dir(), reason="no WordNet: install wordnet-base")
def test_wordnet_gives_synonyms_and_fair_questions():
    (_, thesaurus), (_, questions) = read_golds("/usr/share/wordnet", None, "en", None, None)
    from firth.read._wordnet import read_wordnet

    wordnet = read_wordnet(None, None)
    assert {"automobile", "auto", "railcar"} <= set(wordnet.synonyms("car"))
    assert len(thesaurus.words) == len(questions.words) == 2000
    for stem, answer, *wrong in questions.words:
        assert set(wordnet.synonyms(stem)) & {answer, *wrong} == {answer}


def test_every_real_set_is_recognised(data):
    files = [file for file in (data / "words").glob("*.tsv") if "polarity" not in file.name]
    kinds = {name: gold.kind for name, gold in read_golds(files, None, "en", None, None)}
    assert (kinds["men3000"], kinds["analogy_msr"]) == ("pairs", "analogies")
    assert set(kinds.values()) == {"pairs", "analogies", "categories", "priming"}


@pytest.fixture
def pairs(saved):
    lines = [f"{a}\t{b}\t{int(CLASSES[a] == CLASSES[b])}\n" for a in CLASSES for b in CLASSES if a < b]
    return saved("word1\tword2\tscore\n" + "".join(lines))


def test_tuning_finds_the_better_space_and_counts_once(store, pairs, tmp_path, monkeypatch):
    corpus = firth.Corpus.open(shutil.copytree(store, tmp_path / "s.firth"))
    calls = []
    count = firth.Corpus.count

    def recorded_count(*arguments, **options):
        calls.append(arguments)
        return count(*arguments, **options)

    monkeypatch.setattr(firth.Corpus, "count", recorded_count)
    trials = tune(corpus, pairs, contexts=["window:3"], reductions=["svd:1", "none"], measures=["cosine", "euclidean"])
    assert (len(trials), len(calls), trials[0].reduce) == (4, 1, "none")
    assert trials[0].low <= trials[0].held_out <= trials[0].high
    tune(corpus, pairs, reductions=["svd:1", "none"], save="best")
    assert score(corpus.space("best"), pairs)[0].score > 0.7


def test_the_held_out_half_plays_no_part_in_the_choice(corpus, pairs, saved):
    ((_, gold),) = read_golds(pairs, None, "en", None, None)
    ratings = gold.numbers["score"] * (1 - 2 * is_held_out(gold, 0))
    flipped = saved("".join(f"{a}\t{b}\t{x}\n" for (a, b), x in zip(gold.words, ratings, strict=True)), "flipped.tsv")
    before, after = (tune(corpus, file, spaces=["words"])[0] for file in (pairs, flipped))
    assert before.held_out > 0.5
    assert (after.tuning, after.held_out) == pytest.approx((before.tuning, -before.held_out))


def test_pictures(cli, store, tmp_path):
    assert cli("plot", store, "cat", "violin", "-k", 3, "-o", tmp_path / "near.svg").status == 0
    assert all(f">{word}<" in (tmp_path / "near.svg").read_text() for word in ("cat", "violin"))
    assert cli("plot", store, "--spectrum", "-o", tmp_path / "spectrum.png").status == 0
    assert (tmp_path / "spectrum.png").read_bytes()[:4] == b"\x89PNG"
    assert "SVG" in cli("plot", store, "cat", "-o", tmp_path / "near.doc").err.upper()


def test_the_interval_of_a_low_purity_lies_around_it():
    clusters, classes = np.random.default_rng(0).integers(15, size=(2, 200))
    known = np.ones(200, bool)
    found = bootstrap([(purity(clusters, classes, known), known)])
    assert found.score == pytest.approx(sum(np.bincount(classes[clusters == n]).max() for n in range(15)) / 200)
    assert (found.low + found.high) / 2 == pytest.approx(found.score, abs=0.01)


def test_an_analogy_whose_answer_is_in_the_question_is_not_scored(space, saved):
    (row,) = score(space, saved("a\tb\tc\td\ncat\tdog\tcar\tCar\ncat\tdog\tcar\tvan\n"))
    assert (row.scored, row.items) == (1, 2)


def test_things_that_are_not_files_or_words(space):
    with pytest.raises(firth.InputError, match="as files"):
        score(space, [("cat", "dog", 5)])
    with pytest.raises(firth.InputError, match="a string"):
        space.similar(space.vector("cat"))

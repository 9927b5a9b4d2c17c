"""firth's defaults give good answers on real text, in several languages and from real files."""

import json

import numpy as np
import pytest

import firth

RATED = ["wordsim353", "simlex999", "men3000", "rarewords", "simverb3500"]


@pytest.fixture(scope="module")
def wiki(data, tmp_path_factory):
    return firth.Corpus.build(tmp_path_factory.mktemp("wiki"), data / "corpora/wiki/part1")


def test_quality(wiki, data):
    files = [data / f"words/{name}.tsv" for name in [*RATED, "analogy_google", "analogy_msr"]]
    *rated, google, msr = (row.score for row in firth.evaluate.score(wiki.space(), files))
    assert np.mean(rated) > 0.52
    assert google > 0.66
    assert msr > 0.72


@pytest.mark.parametrize("pair", ["violin cello", "car truck", "france germany", "big large", "doctor physician"])
def test_the_first_fifty_contexts_carry_a_tenth_of_the_score(wiki, pair):
    space = wiki.space()
    shares = space.explain(*pair.split(), 50)[:50]  # After these come spelling's share and the remainder.
    assert sum(row.share for row in shares) > space.similarity(*pair.split()) / 10
    assert all(row.line_a or row.line_b for row in shares)


def test_the_thread_count_changes_no_byte(data, tmp_path, monkeypatch):
    for threads in ("1", "3"):
        monkeypatch.setenv("FIRTH_THREADS", threads)
        firth.Corpus.build(tmp_path / threads, data / "corpora/wiki/part2/0.jsonl.xz")
    # The manifest has a checksum of every other file.
    assert (tmp_path / "1/firth.json").read_bytes() == (tmp_path / "3/firth.json").read_bytes()


def test_fifty_thousand_words_need_no_flags(data, build):
    texts = [document.fields["text"] for document in firth.read.Files(data / "corpora/wiki/part3/0.jsonl.xz")]
    words = " ".join(texts).split(" ")[:50_000]
    space = build(" ".join(words), space=True).space()
    neighbours = {row.item for row in space.similar("runs")}
    assert len(neighbours & {"innings", "wicket", "wickets", "scoring"}) >= 3


@pytest.mark.parametrize(
    ("language", "word", "neighbours"),
    [
        ("ar", "مدينة", "عاصمة العاصمة"),
        ("de", "König", "thron königin"),
        ("hi", "विश्वविद्यालय", "छात्रों स्नातक"),
        ("ja", "音楽", "クラシック リズム"),
        ("ru", "ночь", "спал утром"),
        ("tr", "İstanbul", "ankara bursa"),
        ("zh", "音乐", "歌曲 摇滚"),
    ],
)
def test_languages(data, build, language, word, neighbours):
    corpus = build(inputs=data / f"corpora/languages/{language}-*", language=language, space=True)
    assert set(neighbours.split()) <= {row.item for row in corpus.space().similar(word, 20)}
    assert word in {line.match for line in corpus.concordance(word)}


def test_every_sample_file_gives_its_phrase(data, cli, rows, tmp_path):
    listed = json.loads((data / "files/expected.json").read_text())
    samples = [sample for sample in listed if not sample["file"].endswith(("txt", "bin"))]  # Those hold vectors.
    assert samples
    for sample in samples:
        options = ["--text-column", "Name"] if sample["file"].endswith("xlsx") else []
        store = tmp_path / sample["file"]
        outcome = cli("build", store, data / "files" / sample["file"], "--no-space", *options)
        if sample["needs_ocr"]:
            assert "OCR" in outcome.err
        else:
            assert rows("concordance", store, sample["phrase"]), sample["file"]


def test_phrases_keep_order_and_sense(wiki):
    phrases = firth.phrases.Phrases(wiki)
    assert phrases.similarity("house boat", "boat house") < 0.95
    assert phrases.similarity("dog bites man", "man bites dog") < 0.6
    same_roles = phrases.similarity("man killed dog", "man murdered cat")
    same_words = phrases.similarity("man killed dog", "man killed by dog")
    assert same_roles > same_words
    sentences = ["dog chases cat", "apple chases orange", "the man slept by the river"]
    sound, nonsense, intransitive = phrases.plausibility(sentences)
    assert sound.plausibility > 0.5 > nonsense.plausibility
    assert intransitive.clause == "man slept _"

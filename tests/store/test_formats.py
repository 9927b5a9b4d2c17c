"""Stores that earlier versions wrote. They must never be rebuilt."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import firth


@pytest.fixture
def first(tmp_path):
    """Two records and a parsed sentence; a third record was removed."""
    return firth.Corpus.open(shutil.copytree(Path(__file__).with_name("formats") / "1.firth", tmp_path / "1.firth"))


def test_format_1_has_its_text_metadata_and_layers(first):
    first.check()
    assert [(line.id, line.match) for line in first.concordance("plays the *")] == [
        ("a", "plays the violin"),
        ("a", "plays the cello"),
    ]
    assert [line.id for line in first.concordance("she", where=["year>1920", "printed>=1950-01-31"])] == ["007"]
    assert [line.match for line in first.concordance("{chase} */NOUN")] == ["chased mice"]
    assert first.concordance("zebra") == []
    assert "dogs|nsubj" in first.count(firth.contexts.Dependencies()).columns


def test_format_1_has_its_spaces(first):
    words = first.space()
    assert words.similar("violin", 1)[0].item == "cello"
    shares = words.explain("violin", "cello")
    assert sum(row.share for row in shares) == pytest.approx(words.similarity("violin", "cello"))
    assert "violin" in shares[0].line_a
    assert first.space("sparse").similarity("she", "he") == pytest.approx(1)
    assert first.space("topics").vector("007").sum() == pytest.approx(1)
    assert first.space("outside").vector("north").tolist() == [0, 1]


@pytest.mark.parametrize("name", ["words", "sparse", "topics"])
def test_format_1_recipes_still_give_the_same_spaces(first, name):
    old = first.space(name)
    new = first.build_space("again", old.recipe)
    assert new.items == old.items
    similarities = [[space.similarity(old.items[0], item) for item in old.items if item in old] for space in (old, new)]
    np.testing.assert_allclose(*similarities, atol=0.01)


def test_format_1_can_be_changed(first):
    first.add(texts=[{"id": "new", "text": "He plays the flute."}])
    first.remove("a")
    assert [line.id for line in first.concordance("plays")] == ["new"]
    first.check()


@pytest.fixture
def with_models(tmp_path):
    """Sentences about pets and music, and a model of each kind. To keep it small, its networks have 16 hidden units."""
    folder = Path(__file__).with_name("formats") / "1-models.firth"
    return firth.Corpus.open(shutil.copytree(folder, tmp_path / folder.name))


def test_format_1_has_its_models(with_models):
    assert [(model.name, model.kind, model.space, model.labels) for model in with_models.models()] == [
        ("topics", "document classifier", None, ["music", "pets"]),
        ("marks", "grader", "words", []),
        ("kinds", "word classifier", "words", ["instrument", "pet"]),
        ("roles", "role labeller", "words", ["agent", "patient"]),
        ("basses", "sense tagger", "words", ["fish", "instrument"]),
        ("pairs", "relations", "words", ["keeper", "quality"]),
    ]


def test_format_1_models_answer_as_they_did_when_they_were_saved(with_models):
    (topic,) = firth.documents.classify(with_models, "topics", "a wooden flute")
    (mark,) = firth.documents.grade(with_models, ["a furry dog"], "a furry cat", model="marks")
    (kind,) = firth.words.classify(with_models, "kinds", ["rabbit"])
    (role,) = firth.words.roles(with_models, "roles", [("strokes", "dog")])
    (sense,) = firth.words.disambiguate(with_models, "basses", "The pupil tunes the bass.")
    (pair,) = firth.relations.Relations(with_models).classify("pairs", ["wooden:cello"])
    assert [topic.label, kind.label, role.role, sense.sense] == ["music", "pet", "patient", "instrument"]
    assert pair.label == "quality"
    chances = [row.probability for row in (topic, kind, role, sense, pair)]
    assert chances == pytest.approx([0.8788, 0.5306, 0.5843, 0.8931, 0.9563], abs=1e-3)
    assert mark.predicted == pytest.approx(3.6226, abs=1e-3)

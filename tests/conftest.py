import itertools
import json
import os
import random
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import firth
from firth.cli._main import run

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora and gold sets."""
    folder = Path(os.environ.get("FIRTH_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no real data: set FIRTH_DATA to its folder")
    return folder


@pytest.fixture
def build(tmp_path):
    """Builds a store from texts or records, by default with no space."""
    numbers = itertools.count()

    def build(texts=None, *, space=False, **options):
        return firth.Corpus.build(tmp_path / f"{next(numbers)}.firth", texts=texts, space=space, **options)

    return build


TOPICS = {
    "pets": ("cat dog rabbit hamster kitten kittens", "feeds strokes cuddles", "furry hungry sleepy"),
    "music": ("violin cello viola flute piano violins", "plays tunes practises", "tuneful wooden resonant"),
    "roads": ("car truck bus van lorry trucks", "drives parks repairs", "rusty speedy noisy"),
}


@pytest.fixture(scope="session")
def records():
    """Made-up text in which the nouns of each topic share their verbs and adjectives."""
    chance = random.Random(0)

    def sentence(topic):
        noun, verb, adjective = (chance.choice(words.split()) for words in TOPICS[topic])
        person = chance.choice(["Anna", "Boris", "Chen"])
        time = chance.choice(["today", "often", "again"])
        return f"{person} {verb} the {adjective} {noun} {time}."

    return [
        {"id": f"d{n}", "text": " ".join(sentence(topic) for _ in range(25)), "topic": topic, "year": 1900 + n}
        for n, topic in enumerate(list(TOPICS) * 20)
    ]


@pytest.fixture(scope="session")
def store(records, tmp_path_factory):
    """A store of `records` with the default recipe in few dimensions. Tests must not change it."""
    path = tmp_path_factory.mktemp("stores") / "topics.firth"
    recipe = firth.Recipe()
    steps = [replace(step, dimensions=12) if hasattr(step, "dimensions") else step for step in recipe.steps]
    extra = [{"id": "rare", "text": "A zebra.\n\nHermit.\n\nHermit."}]
    firth.Corpus.build(path, records + extra, space=replace(recipe, steps=steps))
    return path


@pytest.fixture(scope="session")
def corpus(store):
    return firth.Corpus.open(store)


@pytest.fixture(scope="session")
def space(corpus):
    return corpus.space()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command in this process."""
    monkeypatch.setenv("FIRTH_THREADS", "")

    def cli(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return cli


@pytest.fixture
def rows(cli):
    """Runs a command that must succeed, and gives its rows."""

    def rows(*arguments):
        outcome = cli(*arguments, "--format", "json")
        assert outcome.status == 0, outcome.err
        return json.loads(outcome.out)

    return rows


@pytest.fixture
def parsed(tmp_path):
    """A store of sentences written as `word/HEAD/label` or `word/HEAD/label/TAG`, heads counted from 1."""
    made = []

    def parsed(*sentences):
        lines = []
        for sentence in sentences:
            for number, token in enumerate(sentence.split(), 1):
                word, head, label, tag = [*token.split("/"), "_"][:4]
                lines.append(
                    f"{number}\t{word}\t{word}\t{'PUNCT' if label == 'punct' else '_'}\t{tag}\t_\t{head}\t{label}\t_\t_"
                )
            lines.append("")
        path = tmp_path / f"parsed{len(made)}.conllu"
        made.append(path)
        path.write_text("\n".join(lines) + "\n")
        return firth.Corpus.build(path.with_suffix(".firth"), path, space=False, terms=firth.Terms(min_count=1))

    return parsed


@pytest.fixture(scope="session")
def cells():
    """Counts as {row: {column: count}}."""

    def cells(counts):
        columns = counts.columns
        rows = zip(counts.rows, counts.matrix.toarray().tolist(), strict=True)
        return {row: {column: n for column, n in zip(columns, values, strict=True) if n} for row, values in rows}

    return cells

import random
from dataclasses import replace

import pytest

import firth

# For each relation, its pairs and the sentences that they stand in.
WORLD = {
    "craft": (
        "mason:stone carpenter:wood potter:clay weaver:wool smith:iron tanner:hide cutler:steel glazier:glass",
        ["The {} works with {}.", "A {} shapes the {}.", "The {1} is shaped by the {0}.", "The {} carves the {}."],
    ),
    "sound": (
        "dog:bark cat:purr lion:roar duck:quack snake:hiss horse:neigh frog:croak owl:hoot",
        ["The {} gives a loud {}.", "I heard the {1} of a {0}.", "A {} utters its {}."],
    ),
    "capital": (
        "paris:france rome:italy madrid:spain oslo:norway lima:peru cairo:egypt tokyo:japan vienna:austria",
        ["{} is the capital of {}.", "We saw {}, {}.", "{1} is ruled from {0}."],
    ),
    "cause": (
        "tobacco:cancer virus:flu drought:famine friction:heat rain:floods sugar:decay stress:ulcers frost:cracks",
        ["{} causes {}.", "{1} is caused by {0}.", "{} leads to {}."],
    ),
}


@pytest.fixture(scope="session")
def world():
    return {name: pairs.split() for name, (pairs, _) in WORLD.items()}


@pytest.fixture(scope="session")
def world_texts():
    chance = random.Random(0)
    options = [
        form.format(*pair.split(":")) for pairs, forms in WORLD.values() for pair in pairs.split() for form in forms
    ]
    return ["\n\n".join(chance.choices(options, k=40)) for _ in range(30)]


@pytest.fixture(scope="session")
def recipe():
    steps = [replace(step, dimensions=20) if hasattr(step, "dimensions") else step for step in firth.Recipe().steps]
    return firth.Recipe(steps=steps)


@pytest.fixture(scope="session")
def world_store(world_texts, recipe, tmp_path_factory):
    """Tests must not change it."""
    path = tmp_path_factory.mktemp("world") / "world.firth"
    firth.Corpus.build(path, texts=[*world_texts, "The cooper works with oak."], space=recipe)
    return path


@pytest.fixture(scope="session")
def relations(world_store):
    return firth.relations.Relations(firth.Corpus.open(world_store))

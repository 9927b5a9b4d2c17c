import random
from dataclasses import replace

import pytest

import firth

# Each kind's nouns, and its adjectives.
KINDS = {
    "hunters": ("dog wolf fox", "fierce wild"),
    "prey": ("cat rabbit mouse", "timid small"),
    "people": ("man woman child", "tall young"),
    "fruit": ("apple orange pear", "ripe sweet"),
    "vessels": ("boat ship ferry", "wooden leaky"),
}
# A verb's forms, and the kinds of its subject and object.
VERBS = [
    ("chases chased", "hunters", "prey"),
    ("hunts hunted", "hunters", "prey"),
    ("peels peeled", "people", "fruit"),
    ("sails sailed", "people", "vessels"),
    ("kills killed", "people", "hunters"),
    ("murders murdered", "people", "prey"),
]


@pytest.fixture(scope="session")
def story(tmp_path_factory):
    """Made-up English in which each verb has its own kinds of noun, and *hot dog* is a food."""
    chance = random.Random(0)

    def noun(kind):
        nouns, adjectives = KINDS[kind]
        adjective = chance.choice(adjectives.split())
        opening = f"the {adjective}" if chance.randrange(2) else "the"
        return f"{opening} {chance.choice(nouns.split())}"

    def sentence():
        forms, subject, object_ = chance.choice(VERBS)
        present, past = forms.split()
        return chance.choice(
            [
                *[f"{noun(subject)} {present} {noun(object_)}."] * 4,
                f"{noun(object_)} was {past} by {noun(subject)}.",
                f"he {past} {noun(object_)}.",
                f"she {present} {noun(object_)}.",
            ]
        )

    texts = ["\n\n".join(sentence() for _ in range(40)) for _ in range(60)]
    texts += ["the hot dog was ripe and sweet as the pear.\n\nthe hot sun."] * 8
    recipe = firth.Recipe()
    steps = [replace(step, dimensions=10) if hasattr(step, "dimensions") else step for step in recipe.steps[:-1]]
    return firth.Corpus.build(
        tmp_path_factory.mktemp("story") / "story.firth", texts=texts, space=replace(recipe, steps=steps)
    )


@pytest.fixture(scope="session")
def phrases(story):
    return firth.phrases.Phrases(story)

import random

import pytest

import firth

WORDS = "ant bee cat cot cut dog eel elk fox gnu hen hog owl pig ram rat yak".split()  # noqa: SIM905


@pytest.fixture(scope="session")
def zoo():
    """Records of random words, some far commoner than others. Some texts repeat, so that scores tie."""
    chance = random.Random(0)

    def text(most):
        return " ".join(chance.choices(WORDS, [1 / (n + 1) for n in range(len(WORDS))], k=chance.randint(1, most)))

    ids = chance.sample(range(1000, 9999), 700)
    return [{"id": f"z{n}", "title": text(3), "text": text(14), "year": chance.randrange(1890, 1920)} for n in ids]


@pytest.fixture(scope="session")
def zoo_corpus(zoo, tmp_path_factory):
    """`zoo`, reached by way of several segments and some removals."""
    path = tmp_path_factory.mktemp("zoo") / "zoo.firth"
    gone = [{"id": f"x{n}", "text": "owl emu"} for n in range(9)]
    corpus = firth.Corpus.build(path, zoo[:300] + gone, space=False)
    corpus.add(zoo[300:650])
    corpus.add(zoo[650:])
    corpus.remove([record["id"] for record in gone])
    return corpus


@pytest.fixture
def found(build):
    """The texts that a query finds, best first."""

    def found(texts, query, *, language="en", syntax="auto", **choices):
        hits = build(texts, language=language).searcher(**choices).search(query, 100, syntax=syntax)
        return [texts[int(hit.id) - 1] for hit in hits]

    return found

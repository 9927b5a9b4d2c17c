"""The worked examples in the two surveys."""

import firth
from firth.contexts import Window

# Clark, Vector Space Models of Lexical Meaning, Figure 4.
CLARK = [
    "An automobile is a wheeled motor vehicle used for transporting passengers.",
    "A car is a form of transport, usually with four wheels and the capacity to carry around five passengers.",
    "Transport for the London games is limited, with spectators strongly advised to avoid the use of cars.",
    "The London 2012 soccer tournament began yesterday, with plenty of goals in the opening matches.",
    "Giggs scored the first goal of the football tournament at Wembley, North London.",
    "Bellamy was largely a passenger in the football match, playing no part in either goal.",
]
# Turney and Pantel, From Frequency to Meaning, Figures 1 and 2, after Samuel Beckett.
BECKETT = ["Ever tried. Ever failed.", "No matter. Try again.", "Fail again. Fail better."]


def test_clarks_term_term_matrix(build):
    counts = build(" ".join(CLARK)).count(Window(100, within="sentence"), terms=firth.Terms(form="stem"))
    space = counts.fit()
    contexts = list(map(space._row, ["wheel", "transport", "passenger", "tournament", "London", "goal", "match"]))
    automobile, car, soccer, football = (space.vector(w)[contexts] for w in ("automobile", "car", "soccer", "football"))
    assert automobile.tolist() == [1, 1, 1, 0, 0, 0, 0]
    assert car.tolist() == [1, 2, 1, 0, 1, 0, 0]
    assert soccer.tolist() == [0, 0, 0, 1, 1, 1, 1]
    assert football.tolist() == [0, 0, 1, 1, 1, 2, 1]
    assert (automobile @ car, car @ football, soccer @ football) == (4, 2, 5)


def test_turney_and_pantels_types_and_tokens(build):
    corpus = build(BECKETT)
    info = corpus.info()
    assert (info.documents, info.tokens, info.types) == (3, 12, 9)
    expected = {
        "ever": [2, 0, 0],
        "tried": [1, 0, 0],
        "failed": [1, 0, 0],
        "no": [0, 1, 0],
        "matter": [0, 1, 0],
        "try": [0, 1, 0],
        "again": [0, 1, 1],
        "fail": [0, 0, 2],
        "better": [0, 0, 1],
    }
    assert {
        word: [corpus.frequency(word, where=f"id={n}")[0].frequency for n in "123"] for word in expected
    } == expected

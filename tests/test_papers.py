"""The worked examples in the two surveys."""

import pytest

import firth
from firth.contexts import Documents, Window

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


def test_clarks_documents_and_query(build):
    """Figures 1 to 3. Other documents make up the frequencies that the text assumes."""
    documents = [
        "Australia collapsed as Hoggard took 6 wickets . Flintoff praised Hoggard for his excellent line and length .",
        "Flintoff took the wicket of Australia ’s Ponting , to give him 2 wickets for the innings and 5 wickets for "
        "the match .",
    ]
    corpus = build(documents + ["Australia"] * 8 + ["Hoggard"] * 4 + ["wicket"] * 98 + ["collapse"] * 2)

    def scores(scheme):
        hits = corpus.searcher(f"tfidf:{scheme}").search("Hoggard Australia wickets", 200)
        score_of = {hit.id: hit.score for hit in hits}
        return [score_of["1"], score_of["2"]]

    assert scores("nnn.bnn") == [4, 4]
    assert scores("nrn.bnn") == pytest.approx([0.51, 0.13])  # Figure 2 prints 0.41, but its own terms sum to 0.51.
    space = build(documents).count(Documents(), terms=firth.Terms(form="stem")).fit()
    matrix = [space.vector(word).tolist() for word in ("Australia", "Hoggard", "wicket", "collapse")]
    assert matrix == [[1, 1], [2, 0], [1, 3], [1, 0]]


def test_clarks_term_term_matrix(build):
    counts = build(" ".join(CLARK)).count(Window(100, within="sentence"), terms=firth.Terms(form="stem"))
    space = counts.fit()
    contexts = ["wheel", "transport", "passenger", "tournament", "London", "goal", "match"]
    columns = [space.lookup.row(word) for word in contexts]  # In a plain window, columns are in the order of the rows.
    automobile = space.vector("automobile")[columns]
    car = space.vector("car")[columns]
    soccer = space.vector("soccer")[columns]
    football = space.vector("football")[columns]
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
    for word, frequencies in expected.items():
        in_each_line = [corpus.frequency(word, where=f"id={line}")[0].frequency for line in (1, 2, 3)]
        assert in_each_line == frequencies, word

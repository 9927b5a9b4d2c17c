import math

import pytest

import firth


def test_collocations_by_relation_are_by_log_dice(parsed):
    corpus = parsed(
        *["cats/2/nsubj drink/0/root milk/2/obj"] * 3, "cats/2/nsubj spill/0/root milk/2/obj", "drink/0/root"
    )
    scores = {row.context: (row.frequency, row.score) for row in corpus.collocations("milk", by_relation=True)}
    assert scores == {
        "drink|obj-of": (3, pytest.approx(14 + math.log2(2 * 3 / (4 + 4)))),
        "spill|obj-of": (1, pytest.approx(14 + math.log2(2 * 1 / (4 + 1)))),
    }
    assert [line.match for line in corpus.concordance("milk", context="spill|obj-of")] == ["spill milk"]
    assert corpus.concordance("milk", context="spill|nsubj-of") == []


def test_lines_with_a_context_come_closest_first(build):
    corpus = build(["🦊 a red old fox", "fox. Red", "the fox, red", "a red fox"])
    lines = corpus.concordance("fox", context="red")
    assert [line.match for line in lines] == ["red fox", "fox, red", "red old fox"]
    assert len(corpus.concordance("fox", context="red", window=1)) == 2
    assert [line.match for line in build(["war and war"]).concordance("war", context="war")] == ["war and war"]
    assert all(corpus.document(line.id)["text"][line.start : line.end] == line.match for line in lines)


def test_in_a_space_of_tokens_a_bare_word_stands_for_all_its_tokens(build):
    corpus = build(["Red hen.", "A red old hen."], space=firth.Recipe(rows="tokens", steps=()))
    assert [line.match for line in corpus.concordance("hen", context="red")] == ["Red hen", "red old hen"]
    assert [line.match for line in corpus.concordance("hen@2#1", context="red")] == ["red old hen"]


@pytest.mark.parametrize("context", [firth.contexts.Window(2), firth.contexts.Window(2, positional=True)])
def test_the_first_line_is_the_one_that_explain_quotes(records, build, context):
    corpus = build(records, space=firth.Recipe(contexts=[context], steps=[firth.weight.PPMI()]))
    shares = corpus.space().explain("cat", "dog", 4)[:4]
    assert len(shares) == 4
    for share in shares:
        (line,) = corpus.concordance("cat", 1, width=40, context=share.context)
        assert (line.id, line.left + line.match + line.right) == (share.id_a, share.line_a)

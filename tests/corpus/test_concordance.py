import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

TEXT = "The Red fox, the red\nfox and a red, fox-like dog. Red. Fox! A woman, two women; C++ and/or AC/DC?"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("red fox", ["Red fox", "red fox", "red, fox"]),
        ('"RED FOX"', ["Red fox", "red fox", "red, fox"]),
        ("Red. Fox", ["Red fox", "red fox", "red, fox", "Red. Fox"]),
        ("fox-like", ["fox-like"]),
        ("wom?n", ["woman", "women"]),
        ("*men", ["women"]),
        ("a * fox", ["a red, fox"]),
        ("{woman}", ["woman", "women"]),
        ("and/or", ["and/or"]),
        ("AC/DC?", ["AC/DC"]),
        ("zebra", []),
        ("[a-z]*", []),
    ],
)
def test_queries(build, query, expected):
    assert [line.match for line in build(TEXT).concordance(query)] == expected


@pytest.mark.parametrize(
    ("query", "hits", "message"),
    [("", 0, "no words"), ("?!", 0, "no words"), ("C++", 1, "lines for 'C'"), ("fox/NOUN", 0, "no tags")],
)
def test_queries_that_need_a_note(build, caplog, query, hits, message):
    assert len(build(TEXT).concordance(query)) == hits
    assert message in caplog.text


@pytest.mark.parametrize(
    ("language", "text", "query", "expected"),
    [
        ("tr", "IŞIK İZMİR", "ışık izmir", ("", "IŞIK İZMİR", "")),
        ("zh", "我喜欢绿茶。绿，茶", "绿茶", ("我喜欢", "绿茶", "。绿，茶")),
        ("ru", "ёж 🦔 спит", "спит", ("ёж 🦔 ", "спит", "")),
        ("hi", "यह किताब है", "किताब", ("यह ", "किताब", " है")),
    ],
)
def test_other_scripts(build, language, text, query, expected):
    (line,) = build(text, language=language).concordance(query)
    assert (line.left, line.match, line.right) == expected
    assert text[line.start : line.end] == line.match


def test_a_phrase_does_not_run_across_fields_or_documents(build):
    corpus = build([{"title": "red", "text": "fox red"}, "fox"])
    assert not corpus.concordance("red. fox")
    assert [(line.field, line.left) for line in corpus.concordance("red")] == [("title", ""), ("text", "fox ")]


def test_a_rejoined_word_is_shown_as_printed(build):
    (line,) = build("the govern-\nment fell", rejoin_hyphens=True).concordance("government")
    assert line.match == "govern- ment"


word_lists = st.lists(st.sampled_from(["a", "bé", "ёж", "🦔"]), min_size=1, max_size=12).map(" ".join)


@given(st.lists(word_lists, min_size=1, max_size=3), word_lists.map(lambda text: " ".join(text.split()[:2])))
def test_hits_and_offsets_agree_with_a_regular_expression(build, texts, query):
    expected = [(str(n), m.start()) for n, text in enumerate(texts, 1) for m in re.finditer(f"(?={query})", text)]
    corpus = build(texts)
    lines = corpus.concordance(query, width=3)
    assert [(line.id, line.start) for line in lines] == expected
    for line in lines:
        assert line.left + line.match + line.right in texts[int(line.id) - 1]
        assert max(len(line.left), len(line.right)) <= 3
    (row,) = corpus.frequency(query)
    assert (row.frequency, row.documents) == (len(expected), len(dict(expected)))


def test_frequency_says_why_a_word_has_no_vector(corpus):
    rows = corpus.frequency(["Violin", "unicorn", "zebra", "hermit", "the furry", ""])
    assert [row.status.split(" (")[0] for row in rows] == [
        "ok",
        "absent",
        "too rare",
        "no contexts",
        "not one term",
        "absent",
    ]


def test_collocations_are_ranked_by_log_dice(build):
    corpus = build(["Strong tea. Strong tea is nice. Strong men. Tea time is nice, is it not?"])
    rows = {row.context: row for row in corpus.collocations("tea", window=1)}
    assert list(rows) == ["strong", "time", "is"]
    assert rows["strong"].frequency == 2
    assert rows["strong"].score == pytest.approx(14 + math.log2(2 * 2 / (3 + 3)))
    assert [row.context for row in corpus.collocations("strong tea", window=1)] == ["is"]

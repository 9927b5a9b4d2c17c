import pytest

import firth
from firth.contexts import Window

TEXTS = ["The mice were running. A mouse runs in Bath.", "Mice run to the bath; the mouse ran."]


def vocabulary(corpus, **settings):
    counts = corpus.count(Window(1), terms=firth.Terms(**settings))
    return dict(zip(counts.rows, counts.frequencies.tolist(), strict=True))


def test_one_store_serves_every_kind_of_term(build):
    corpus = build(TEXTS)
    assert vocabulary(corpus)["bath"] == 2
    assert vocabulary(corpus, keep_case=True)["Bath"] == 1
    assert vocabulary(corpus, form="stem")["runs"] == 3
    lemmas = vocabulary(corpus, form="lemma")
    assert (lemmas["mouse"], lemmas["run"]) == (4, 4)
    assert "the" not in vocabulary(corpus, stop_words=True)
    assert set(vocabulary(corpus, min_count=2)) == {"the", "mice", "mouse", "bath"}


def test_a_query_passes_through_the_same_map(build):
    corpus = build(TEXTS, terms=firth.Terms(form="stem"), space=True)
    assert [row.frequency for row in corpus.frequency(["RUNNING", "run"])] == [3, 3]
    assert corpus.space().similarity("running", "runs") == pytest.approx(1)
    assert corpus.space().similarity("running", "bath") < 0.99
    lemmas = corpus.count(Window(2), terms=firth.Terms(form="lemma")).fit()
    assert lemmas.similarity("mice", "mouse") == pytest.approx(1)
    assert lemmas.similarity("mice", "bath") < 0.99


def test_case_can_be_kept(build):
    corpus = build(TEXTS, terms=firth.Terms(keep_case=True))
    assert [line.id for line in corpus.concordance("Bath")] == ["1"]
    assert [line.id for line in corpus.concordance("Ba*")] == ["1"]
    assert [row.frequency for row in corpus.frequency(["Bath", "bath", "BATH"])] == [1, 1, 0]


def test_labels_are_real_spellings(build):
    corpus = build(["Die Straße, die Straße, die STRASSE. Ο λόγος"], language="de")
    assert set(vocabulary(corpus)) == {"die", "straße", "ο", "λόγος"}


def test_stop_words_close_up_but_sentences_do_not(build):
    corpus = build(["cat of the hat. The dog"])
    counts = corpus.count(Window(1, within="sentence"), terms=firth.Terms(stop_words=["The", "of"]))
    assert counts.rows == ["cat", "dog", "hat"]
    assert counts.matrix.toarray().tolist() == [[0, 0, 1], [0, 0, 0], [1, 0, 0]]
    assert counts.fit().status("the") == "stop word"


@pytest.mark.parametrize(
    ("terms", "message"), [({"form": "stem"}, "no stemmer"), ({"stop_words": True}, "no stop list")]
)
def test_a_language_without_the_resource_is_refused_before_reading(build, terms, message):
    with pytest.raises(firth.InputError, match=message):
        build(iter(lambda: pytest.fail("read"), None), language="xx", terms=firth.Terms(**terms))


def test_a_string_is_not_a_stop_list():
    with pytest.raises(firth.InputError, match="list of strings"):
        firth.Terms(stop_words="the")


def test_listed_phrases_take_the_leftmost_longest_match(build):
    corpus = build(["Ice hockey team. Ice hockey; ice, hockey. The Bank of England in St. Ives, ice"])
    listed = ["ice hockey", "ice hockey team", "hockey team", "bank of England", "St. Ives", "no such"]
    assert vocabulary(corpus, phrases=listed, stop_words=["of", "the", "in"]) == {
        "ice": 2,
        "bank of england": 1,
        "hockey": 1,
        "ice hockey": 1,
        "ice hockey team": 1,
        "st ives": 1,
    }


def test_phrases_are_found_by_association(build, records):
    texts = [record["text"] for record in records] + [f"Boris says the ice hockey {n}." for n in range(20)]
    corpus = build(texts, terms=firth.Terms(phrases=True), space=True)
    space = corpus.space()
    assert "ice hockey" in space.items
    assert not [item for item in space.items if " " in item and "the" in item.split()]
    assert space.similar("Ice Hockey") == space.similar('"ice hockey"')
    assert space.status("hockey") == "too rare outside longer terms"


def test_scripts_without_spaces(build):
    corpus = build(["我喜欢绿茶。"], language="zh")
    assert set(vocabulary(corpus, characters="bigrams")) == {"我喜", "喜欢", "欢绿", "绿茶"}
    assert set(vocabulary(corpus, characters="single")) == set("我喜欢绿茶")
    corpus = build([f"{who}喜欢{what}。" for who in "我你他她它谁爸妈" for what in "茶水酒米鱼肉花书"], language="zh")
    assert vocabulary(corpus)["喜欢"] == 64

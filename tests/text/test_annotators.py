import importlib.util

import numpy as np
import pytest

import firth
from firth.contexts import Window

CONLLU = """\
# newdoc id = parsed
1	She	she	PRON	PRP	_	2	nsubj	_	_
2	saw	see	VERB	VBD	_	0	root	_	Sense=see.v.01
3	the	the	DET	DT	_	4	det	_	_
4	saw	saw	NOUN	NN	_	2	obj	_	SpaceAfter=No
5	,	,	PUNCT	,	_	2	punct	_	_
6	$	$	SYM	$	_	2	obl	_	SpaceAfter=No
7	5	5	NUM	CD	_	6	nummod	_	_
8	e-mail	e-mail	NOUN	NN	_	2	dep	_	_

"""


def matches(corpus, query):
    return [(line.id, line.start) for line in corpus.concordance(query)]


@pytest.fixture
def mixed(build, tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    return build([{"id": "plain", "text": "He sees an e-mail."}], inputs=tmp_path / "a.conllu")


def test_parsed_and_unparsed_documents_share_a_store(mixed):
    assert matches(mixed, "saw/VERB") == matches(mixed, "saw/see.v.01") == [("parsed", 4)]
    assert matches(mixed, "the */NN*") == [("parsed", 8)]
    assert matches(mixed, "{see}") == [("parsed", 4), ("plain", 3)]
    assert [line.match for line in mixed.concordance("e-mail")] == ["e-mail"] * 2
    counts = mixed.count(Window(1), terms=firth.Terms(form="lemma"))
    assert counts.frequencies[counts.rows.index("see")] == 2
    assert mixed.info().layers == ["dep", "lemma", "pos", "sense", "tag"]
    mixed.check()


def test_heads_pass_over_dropped_symbols(mixed):
    heads = mixed.store.index().segments[0].arrays["heads"][:]
    assert (np.arange(6) + heads[:6]).tolist() == [1, 1, 3, 1, 1, 1]
    assert not heads[6:].any()


def test_a_users_own_tokeniser(build):
    def by_commas(text):
        return [part.strip().upper() for part in text.split(",")]

    corpus = build(["red fox, old dog,C++"], tokeniser=by_commas)
    assert [(line.match, line.start) for line in corpus.concordance("old dog")] == [("old dog", 9)]
    with pytest.raises(firth.InputError, match="same tokeniser"):
        corpus.add(texts="c++, owl")
    corpus.add(texts="c++, owl", tokeniser=by_commas)
    assert corpus.frequency("c++")[0].frequency == 2


def test_a_tokeniser_that_invents_text_is_refused(build):
    with pytest.raises(firth.InputError, match="not in the text"):
        build(["mice"], tokeniser=lambda text: ["mouse"])


def test_the_segmenter(build):
    corpus = build(["🦔我喜欢绿茶。"], language="zh", tokeniser="segmenter")
    assert set(corpus.count(Window(1)).rows) == {"🦔", "我", "喜欢", "绿茶"}
    assert [(line.match, line.start) for line in corpus.concordance("喜欢绿茶")] == [("喜欢绿茶", 2)]


@pytest.mark.skipif(
    not importlib.util.find_spec("en_core_web_sm"), reason="no model: python -m spacy download en_core_web_sm"
)
def test_spacy(build):
    text = "  🦔 The children ate apples.\n\nThey can open a can.  "
    corpus = build([text, ""], annotate="en_core_web_sm")
    assert [line.match for line in corpus.concordance("{child} {eat} */dobj")] == ["children ate apples"]
    assert matches(corpus, "can/NOUN") == [("1", text.rindex("can"))]
    corpus.add(texts="Mice ate it.")
    corpus.add(texts="Rats ate it.", annotate=False)
    assert [id_ for id_, _ in matches(corpus, "ate/VERB")] == ["1", "3"]
    corpus.check()


def test_a_missing_model_says_how_to_get_it(build):
    with pytest.raises(firth.InputError, match="spacy download xx_none"):
        build(["text"], annotate="xx_none")

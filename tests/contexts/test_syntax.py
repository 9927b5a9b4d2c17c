from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import firth
from firth import weight
from firth.contexts import Dependencies, Paths, Triples, Window

# Clark's Figure 5, with its relations as they are printed. North modifies London, which the figure leaves unattached.
FIGURE_5 = (
    "Giggs/2/ncsubj/NNP scored/0/root/VBD the/5/det/DT first/5/ncmod/JJ goal/2/dobj/NN of/5/ncmod/IN the/9/det/DT "
    "football/9/ncmod/NN tournament/6/dobj/NN at/2/ncmod/IN Wembley/10/dobj/NNP ,/11/punct/, North/14/ncmod/NNP "
    "London/11/dep/NNP ./2/punct/."
)


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        (Window(3), "scored the first of the football"),
        (Window(3, tags="tag"), "scored|VBD the|DT first|JJ of|IN the|DT football|NN"),
        (Window(3, directed=True), "scored|L the|L first|L of|R the|R football|R"),
        (Window(3, positional=True), "scored|3L the|2L first|1L of|1R the|2R football|3R"),
        # The figure's set leaves out `of`, though its relations hold (ncmod _ goal of).
        (Dependencies(raw=True), "first|ncmod the|det scored|dobj-of of|ncmod"),
        (Paths(2, raw=True, select=["dobj-of.ncsubj"], weight="plain"), "giggs"),
    ],
)
def test_clarks_figure_5(parsed, cells, context, expected):
    assert cells(parsed(FIGURE_5).count(context))["goal"] == Counter(expected.split())


# Each as UD has it, as spaCy's English models have it, and the links that both must give: head, relation, dependent.
SCHEMES = {
    "preposition": (
        "cats/2/nsubj sit/0/root on/4/case mats/2/obl",
        "cats/2/nsubj sit/0/ROOT on/2/prep mats/3/pobj",
        "sit nsubj cats, sit prep_on mats",
    ),
    "passive": (
        "mice/3/nsubj:pass were/3/aux:pass chased/0/root by/5/case cats/3/obl:agent",
        "mice/3/nsubjpass were/3/auxpass chased/0/ROOT by/3/agent cats/4/pobj",
        "chased obj mice, chased aux were, chased nsubj cats",
    ),
    "passive without the subtype": (
        "mice/3/nsubj:pass were/3/aux:pass chased/0/root by/5/case cats/3/obl",
        "mice/3/nsubjpass were/3/auxpass chased/0/ROOT by/3/agent cats/4/pobj",
        "chased obj mice, chased aux were, chased nsubj cats",
    ),
    "copula": (
        "tea/3/nsubj is/3/cop hot/0/root",
        "tea/2/nsubj is/0/ROOT hot/2/acomp",
        "hot nsubj tea, hot cop is",
    ),
    "list": (
        "buy/0/root tea/1/obj ,/4/punct jam/2/conj and/6/cc oil/2/conj",
        "buy/0/ROOT tea/1/dobj ,/2/punct jam/2/conj and/4/cc oil/4/conj",
        "buy obj tea, tea conj jam, tea conj oil",
    ),
    "two prepositions": (
        "jump/0/root out/4/case of/4/case bed/1/obl",
        "jump/0/ROOT out/1/prep of/2/prep bed/3/pobj",
        "jump prep_out bed",
    ),
    "joined prepositions": (
        "sat/0/root on/3/case mats/1/obl and/6/cc under/6/case tables/3/conj",
        "sat/0/ROOT on/1/prep mats/2/pobj and/2/cc under/2/conj tables/5/pobj",
        "sat prep_on mats, mats conj tables",
    ),
    "copula and preposition": (
        "cat/5/nsubj is/5/cop on/5/case the/5/det mat/0/root",
        "cat/2/nsubj is/0/ROOT on/2/prep the/5/det mat/3/pobj",
        "is nsubj cat, is prep_on mat, mat det the",
    ),
    "existence": (
        "there/2/expl is/0/root tea/2/nsubj",
        "there/2/expl is/0/ROOT tea/2/attr",
        "is expl there, is nsubj tea",
    ),
    "because of": (
        "came/0/ROOT because/1/prep of/2/pcomp rain/2/pobj",
        "came prep_because rain",
    ),
    "outer subject": (
        "problem/4/nsubj:outer is/4/cop cats/4/nsubj hunt/0/root",
        "hunt cop is, hunt nsubj cats",
    ),
    "possessor and second object": (
        "give/0/root ann/1/iobj his/4/nmod:poss hat/1/obj",
        "give/0/ROOT ann/1/dative his/4/poss hat/1/dobj",
        "give iobj ann, give obj hat, hat poss his",
    ),
}


@pytest.mark.parametrize("case", SCHEMES)
def test_ud_and_spacy_give_the_same_contexts(parsed, cells, case):
    *sentences, links = SCHEMES[case]
    expected = set()
    for link in links.split(", "):
        head, relation, dependent = link.split()
        expected |= {(head, f"{dependent}|{relation}"), (dependent, f"{head}|{relation}-of")}
    for sentence in sentences:
        counts = cells(parsed(sentence).count(Dependencies()))
        assert {(row, column) for row in counts for column in counts[row]} == expected


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.integers(0, 99), st.sampled_from("xy")), min_size=2, max_size=9))
def test_paths_against_a_walk_of_the_tree(parsed, cells, tokens):
    words = [word for word, _, _ in tokens]
    # The first token is the root, and each other hangs from an earlier one. Heads are counted from 1.
    heads = [0, *(pick % place + 1 for place, (_, pick, _) in enumerate(tokens) if place)]
    links = [(head - 1, place, tokens[place][2]) for place, head in enumerate(heads) if head]
    links += [(lower, upper, f"{label}-of") for upper, lower, label in links]
    expected = {word: Counter() for word in words}

    def walk(visited, path):
        for start, end, label in links:
            if start == visited[-1] and end not in visited and len(path) < 3:
                longer = [*path, label]
                expected[words[visited[0]]][f"{words[end]}|{'.'.join(longer)}"] += 1 / len(longer)
                walk([*visited, end], longer)

    for start in range(len(tokens)):
        walk([start], [])
    corpus = parsed(" ".join(f"{word}/{head}/{label}" for (word, _, label), head in zip(tokens, heads, strict=True)))
    counts = cells(corpus.count(Paths(3, labelled=True)))
    assert counts == {word: pytest.approx(dict(row)) for word, row in expected.items()}


CHASES = ["dogs/2/nsubj chase/0/root old/4/amod cats/2/obj", SCHEMES["passive"][1]]


def test_paths_weighted_by_rank_and_chosen_relations(parsed, cells):
    corpus = parsed(CHASES[0])
    assert cells(corpus.count(Paths(2, weight="rank")))["cats"] == {"old": 1, "chase": 4, "dogs": 5}
    assert cells(corpus.count(Dependencies(["obj-of"])))["cats"] == {"chase|obj-of": 1}
    assert cells(corpus.count(Dependencies(["amod", "obj"], labelled=False)))["cats"] == {"chase": 1, "old": 1}


def test_a_path_passes_through_a_stop_word_and_a_phrase_is_one_node(parsed, cells):
    terms = firth.Terms(min_count=1, stop_words=["chase"], phrases=["old cats"])
    assert cells(parsed(CHASES[0]).count(Paths(2, labelled=True), terms=terms))["dogs"] == {
        "old cats|nsubj-of.obj": 0.5
    }


def test_triples_and_slots(parsed, cells):
    corpus = parsed(*CHASES)
    verbs = cells(corpus.count(Triples()))
    assert (verbs["chase"], verbs["chased"]) == ({"dogs|cats": 1}, {"cats|mice": 1})
    assert cells(corpus.count(Triples("object")))["mice"] == {"chased|cats": 1}
    slots = corpus.count(rows="slots", targets=["chased"])
    assert cells(slots) == {"chased|obj": {"mice": 1}, "chased|nsubj": {"cats": 1}, "chased|aux": {"were": 1}}


def test_an_explanation_quotes_the_line_with_that_relation(parsed):
    corpus = parsed(
        "tea/2/nsubj spills/0/root", "ann/2/nsubj spills/0/root hot/4/amod tea/2/obj", "spills/0/root oil/1/obj"
    )
    first = corpus.count(Dependencies()).fit().explain("tea", "oil")[0]
    assert (first.context, first.share) == ("spills|obj-of", pytest.approx(3**-0.5))
    assert "spills hot tea" in first.line_a
    slots = corpus.count(rows="slots").fit()
    assert slots.explain("Spills|obj", "spills|nsubj")[0].context == "tea"


def test_preferences_generalise_to_words_not_seen_in_the_slot(parsed):
    pairs = ["drink tea", "drink milk", "pour tea", "pour milk", "pour juice", "throw stone", "throw ball"]
    corpus = parsed(*("{}/0/root {}/1/obj".format(*pair.split()) for pair in pairs))
    space = corpus.build_space("words", firth.Recipe(terms=firth.Terms(min_count=1), contexts=Dependencies(), steps=()))
    juice, stone, tea, gin = corpus.preferences("drink", "obj", ["juice", "stone", "tea", "gin"])
    assert juice.fit == pytest.approx(space.similarity("juice", "tea")) == pytest.approx(np.sqrt(0.5))
    assert (juice.frequency, stone.fit, tea.frequency, gin.fit, gin.status) == (0, 0, 1, None, "absent")
    assert [row.item for row in corpus.preferences("drink", "obj", k=3)] == ["milk", "tea", "juice"]
    with pytest.raises(firth.InputError, match=r"Its slots are: drink\|obj"):
        corpus.preferences("drink", "object")


def test_unparsed_text_is_refused_alone_and_passed_over_beside_parsed(build, parsed, cells):
    with pytest.raises(firth.InputError, match="--annotate"):
        build("Dogs chase cats.").count(Dependencies())
    corpus = parsed(*CHASES)
    before = cells(corpus.count(Dependencies()))
    assert before["dogs"] == {"chase|nsubj-of": 1}
    corpus.add(texts="dogs chase mice")
    assert cells(corpus.count(Dependencies())) == before
    assert "dogs" in corpus.count(Dependencies()).fit(weight.PPMI())


def test_heads_that_run_in_a_circle_end(parsed, cells):
    assert cells(parsed("a/2/conj b/3/conj c/1/conj d/0/root e/4/obj").count(Paths(4)))["d"] == {"e": 1}


def test_unknown_relations_are_named(parsed, caplog):
    corpus = parsed(*CHASES)
    corpus.count(Paths(2, select=["obj-of.nsbj", "obj"]))
    corpus.count(Dependencies(["nsubj", "dobj"]))
    assert "relation 'nsbj'" in caplog.text
    assert "relation 'dobj'. Here that is obj." in caplog.text

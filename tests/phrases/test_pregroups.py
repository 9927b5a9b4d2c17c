import itertools
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from discopy import tensor
from discopy.grammar import pregroup
from hypothesis import given
from hypothesis import strategies as st

import firth
from firth.phrases import Lexicon, NoDerivationError
from firth.phrases.grammar._types import SimpleType, parse_type, written

SMALL = {"man": "n", "dog": "n", "park": "n", "bites": ["n^r s n^l", "n^r s"], "in": ["n^r n n^l", "s^r s n^l"]}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (r"(S\NP)/NP", "NP^r S NP^l"),
        (r"S\NP/NP", "NP^r S NP^l"),
        (r"(S\NP)\(S\NP)", "S^r NP^rr NP^r S"),
        (r"(NP\NP)/(S/NP)", "NP^r NP NP^ll S^l"),
        (r"(S[dcl]\NP)/(S[ng]\NP)", "NP^r S[dcl] S[ng]^l NP"),
        ("nʳ·s·nˡˡ", "n^r s n^ll"),
        ("n.r @ s @ n.l.l", "n^r s n^ll"),
        ("n^{rr} . s", "n^rr s"),
        ("n^r^l", "n"),
    ],
)
def test_types_are_read(typed, expected):
    assert written(parse_type(typed)) == expected


@pytest.mark.parametrize("typed", ["", "n^", "n^x", "nʳsnˡ", "(S/NP", "S//NP", "S/NP)", "n" * 300, "(" * 150 + "/", 3])
def test_faulty_types_are_refused(typed):
    with pytest.raises(firth.InputError):
        parse_type(typed)


def test_clarks_figure_9():
    categories = {
        "Investors": "NP",
        "are": r"(S[dcl]\NP)/(S[ng]\NP)",
        "appealing": r"(S[ng]\NP)/PP",
        "to": "PP/NP",
        "the": "NP/N",
        "Exchange": "N/N",
        "Commission": "N",
    }
    (derivation,) = Lexicon(categories).derive("Investors are appealing to the Exchange Commission")
    assert derivation.types == ["NP", "NP^r S[dcl] S[ng]^l NP", "NP^r S[ng] PP^l", "PP NP^l", "NP N^l", "N N^l", "N"]
    assert derivation.links == ((0, 1), (3, 6), (4, 5), (7, 8), (9, 10), (11, 12), (13, 14))
    assert derivation.result == "S[dcl]"


def test_clarks_figure_12():
    (derivation,) = Lexicon({"man": "NP", "dog": "NP", "bites": "NP^r S NP^l"}).derive("man bites dog")
    assert str(derivation).splitlines() == [
        "man      bites      dog",
        "NP    NP^r S NP^l   NP",
        "└─────┘    │ └──────┘",
        "           S",
    ]
    chance = np.random.default_rng(0)
    man, dog = chance.normal(size=(2, 4))
    bites = chance.normal(size=(4, 3, 4))
    by_equation_15 = [sum(bites[i, j, k] * man[i] * dog[k] for i in range(4) for k in range(4)) for j in range(3)]
    assert derivation.contract([man, bites, dog]) == pytest.approx(by_equation_15)


def test_clarks_tables_1_to_3():
    fluffy, fast, tasty, juice = range(0, 8, 2)
    dog = [0.8, 0.8, 0.7, 0.6, 0.1, 0.5, 0, 0]
    cat = [0.9, 0.8, 0.6, 0.3, 0, 0.5, 0, 0]
    chases = np.zeros((8, 2, 8))
    chases[fluffy, :, fluffy] = 0.8, 0.2
    chases[fluffy, :, fast] = 0.75, 0.25
    chases[fluffy, :, juice] = 0.2, 0.8
    chases[tasty, 0, juice] = 0.1
    (derivation,) = Lexicon({"dog": "n", "cat": "n", "chases": "n^r s n^l"}).derive("Dog chases cat.")
    assert derivation.contract({"dog": dog, "cat": cat, "chases": chases}) == pytest.approx([0.936, 0.264])


@pytest.mark.parametrize(
    ("tensors", "message"),
    [
        ([[1, 2]], "each of the 2 words"),
        ({"man": [1]}, "no tensor for 'bites'"),
        ([[1, 2], [1, 2]], "order 2"),
        ([[1, 2], np.ones((3, 2))], "3 dimensions in 'bites'"),
    ],
)
def test_tensors_must_fit_the_types(tensors, message):
    with pytest.raises(firth.InputError, match=message):
        Lexicon(SMALL).derive("man bites")[0].contract(tensors)


def test_finds_what_a_greedy_parser_misses():
    n = pregroup.Ty("n")
    s = pregroup.Ty("s")
    words = [pregroup.Word("a", s @ n.l), pregroup.Word("b", n), pregroup.Word("c", n.r @ n)]
    with pytest.raises(NotImplementedError):
        pregroup.eager_parse(*words, target=s)
    assert Lexicon({"a": "s n^l", "b": "n", "c": "n^r n"}).derive("a b c")[0].links == ((1, 4), (2, 3))


def by_rewriting(simples):
    """Every set of links that cancelling neighbours can reach, if it leaves one s."""
    reductions = set()
    seen = set()
    states = [(tuple(enumerate(simples)), frozenset())]
    while states:
        rest, links = states.pop()
        if [simple for _, simple in rest] == [SimpleType("s")]:
            reductions.add(links)
        for place, ((i, a), (j, b)) in enumerate(itertools.pairwise(rest)):
            more = links | {(i, j)}
            if (a.base, a.order + 1) == (b.base, b.order) and more not in seen:
                seen.add(more)
                states.append((rest[:place] + rest[place + 2 :], more))
    return reductions


@st.composite
def readings(draw):
    """Words whose first types reduce to s, each perhaps with another type."""
    simples = [SimpleType("s")]
    pairs = st.builds(SimpleType, st.sampled_from("nnns"), st.integers(-2, 1))
    for simple in draw(st.lists(pairs, min_size=1, max_size=5)):
        place = draw(st.integers(0, len(simples)))
        simples[place:place] = [simple, SimpleType(simple.base, simple.order + 1)]
    cuts = sorted(draw(st.sets(st.integers(1, len(simples) - 1), max_size=4)))
    words = [tuple(simples[a:b]) for a, b in itertools.pairwise([0, *cuts, len(simples)])]
    return [list(dict.fromkeys([first, *draw(st.lists(st.sampled_from(words), max_size=1))])) for first in words]


def derived(words):
    lexicon = Lexicon({f"w{number}": list(map(written, types)) for number, types in enumerate(words)})
    return lexicon.derive(" ".join(f"w{number}" for number in range(len(words))), 10_000, result="s")


@given(readings())
def test_finds_every_reduction_once(words):
    expected = [
        (tuple(map(written, types)), tuple(sorted(links)))
        for types in itertools.product(*words)
        for links in by_rewriting([simple for word_type in types for simple in word_type])
    ]
    assert sorted((tuple(derivation.types), derivation.links) for derivation in derived(words)) == sorted(expected)


@given(readings())
def test_discopy_accepts_the_reduction_and_contracts_it_alike(words):
    derivation = derived(words)[-1]
    sizes = {"n": 2, "s": 3}
    chance = np.random.default_rng(0)
    types = list(map(parse_type, derivation.types))
    boxes = [
        pregroup.Word(word, pregroup.Ty(*(pregroup.rigid.Ob(simple.base, simple.order) for simple in word_type)))
        for word, word_type in zip(derivation.words, types, strict=True)
    ]
    diagram = pregroup.Id().tensor(*boxes)
    left = list(range(sum(map(len, types))))
    for first, second in sorted(derivation.links, key=lambda link: link[1] - link[0]):
        place = left.index(first)
        wires = diagram.cod
        assert left[place + 1] == second
        cup = pregroup.Cup(wires[place : place + 1], wires[place + 1 : place + 2])
        diagram >>= wires[:place] @ cup @ wires[place + 2 :]
        del left[place : place + 2]
    assert diagram.cod == pregroup.Ty("s")
    arrays = [chance.normal(size=[sizes[simple.base] for simple in word_type]) for word_type in types]
    spaces = {pregroup.Ty(base): size for base, size in sizes.items()}
    functor = tensor.Functor(spaces, dict(zip(boxes, arrays, strict=True)), dom=pregroup.Category(), dtype=float)
    assert derivation.contract(arrays) == pytest.approx(functor(diagram).array)


def test_counts_reductions_that_it_does_not_list(caplog):
    assert len(Lexicon({"dog": "n", "in": "n^r n n^l"}).derive("dog" + " in dog" * 20, 3)) == 3
    assert "6,564,120,420 reductions" in caplog.text  # Catalan's twentieth number.


def test_a_feature_will_do_for_none_but_not_for_another():
    lexicon = Lexicon({"go": "S[b]", "went": "S[dcl]", "any": "S", "maybe": "S/S", "to": "S[to]/S[b]", "so": r"S\S"})
    assert [lexicon.derive(phrase)[0].result for phrase in ("maybe go", "to go", "go so")] == ["S", "S[to]", "S"]
    for phrase in ("to went", "to any"):
        with pytest.raises(NoDerivationError):
            lexicon.derive(phrase)


@pytest.mark.parametrize(
    ("phrase", "result", "message"),
    [
        ("bites dog", None, "'bites' needs n on its left"),
        ("man bites dog in", None, "'in' needs n on its right"),
        ("man bites dog park", None, "nothing takes the n of"),
        ("man", "s", "no word is left to give s"),
        ("man bites cat", None, "lacks 'cat'"),
    ],
)
def test_says_why_a_string_does_not_reduce(phrase, result, message):
    with pytest.raises(NoDerivationError, match=message):
        Lexicon(SMALL).derive(phrase, result=result)


def test_reduces_to_other_types():
    lexicon = Lexicon(SMALL | {"New York": "n"})
    assert lexicon.derive("park in new york")[0].words == ["park", "in", "new york"]
    assert lexicon.derive("bites dog", result=r"s\n")[0].result == "n^r s"


def test_words_need_no_spaces_in_a_script_without_them():
    assert Lexicon({"狗": "n", "咬": "n^r s n^l", "男人": "n"}).derive("狗咬男人。")[0].words == ["狗", "咬", "男人"]


def test_svg_has_a_wire_for_each_link_and_keeps_words_as_text():
    (derivation,) = Lexicon({"<b>&\x01": "n", "犬": "n^r s"}).derive("<b>&\x01 犬")
    root = ElementTree.fromstring(derivation.svg())
    assert [element.text for element in root.findall("{*}text")][:2] == ["<b>&\ufffd", "犬"]
    assert len(root.findall("{*}path")) == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "# Mine\nman: n\n\nbites: n^r s n^l | n^r s\n"),
        ("a.txt", "man := n\r\nbites := (s\\n)/n\r\nbites = s\\n"),
        ("a.lex", "\ufeffman n\nbites  n^r s n^l\nbites\tn^r s"),
        ("a.txt", "dog, man: n  # Nouns\nbites: n^r s n^l | n^r s"),
        ("a.csv", "type,pos,word\nn,N,man\nn^r s n^l,V,bites\nn^r s,V,bites\n"),
        ("a.csv", "Word,Type\nman,n\nbites,n^r s n^l\nbites,n^r s\n"),
        ("a.tsv", "man\tn\nbites\tn^r s n^l|n^r s\n"),
    ],
)
def test_lexicon_files(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8", newline="")
    lexicon = Lexicon.read(tmp_path / name)
    assert [lexicon.derive(phrase)[0].types[1] for phrase in ("man bites man", "man bites")] == ["n^r s n^l", "n^r s"]


def test_a_faulty_line_is_named(tmp_path):
    (tmp_path / "a.txt").write_text("man: n\nbites: n^q\n")
    with pytest.raises(firth.InputError, match="line 2"):
        Lexicon.read(tmp_path / "a.txt")


def test_the_example_in_the_docs_runs():
    page = (Path(__file__).parents[2] / "docs" / "grammar.md").read_text("utf-8")
    names = {}
    exec(re.search(r"(?s)```python\n(.*?)```", page)[1], names)
    assert names["truth"] == pytest.approx([0.5 * 1.5 * 1.5] * 2)

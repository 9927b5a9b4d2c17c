import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firth.phrases import NoDerivationError, Phrases
from firth.phrases.grammar._chart import ReductionChart
from firth.phrases.grammar._typing import derivation_of
from firth.phrases.methods import METHODS
from firth.phrases.syntax._annotations import treebank
from firth.phrases.syntax._reshaping import parsed_tree
from firth.text._english import CLOSED_CLASS_TAGS

TAGS = {"D": "DET", "N": "NOUN", "V": "VERB", "A": "ADJ", "P": "ADP", "X": "AUX", "R": "ADV", "C": "CCONJ", "W": "PRON"}


def tree(sentence):
    """From `word/TAG/HEAD/label`, with heads counted from 1."""
    words, tags, heads, labels = zip(*(token.split("/") for token in sentence.split()), strict=True)
    return parsed_tree(words, [TAGS.get(tag, tag) for tag in tags], [int(head) - 1 for head in heads], labels)


def clauses(parse):
    triples = [(clause.agent, clause.verb, clause.patient) for clause in parse.clauses()]
    return [" ".join(node.word if node else "_" for node in triple) for triple in triples]


@pytest.mark.parametrize(
    ("parses", "types", "expected"),
    [
        (
            ["the/D/3/det old/A/3/amod dog/N/4/nsubj sleeps/V/0/root soundly/R/4/advmod ./PUNCT/4/punct"],
            "n n^l, n n^l, n, n^r s, s^r s",
            ["dog sleeps _"],
        ),
        (
            [f"Ann/N/2/nsubj gave/V/0/root Bo/N/2/{a} tea/N/2/{b}" for a, b in (("iobj", "obj"), ("dative", "dobj"))],
            "n, n^r s n^l n^l, n, n",
            ["Ann gave tea"],
        ),
        (
            [
                "cats/N/2/nsubj sit/V/0/root on/P/4/case mats/N/2/obl",
                "cats/N/2/nsubj sit/V/0/ROOT on/P/2/prep mats/N/3/pobj",
            ],
            "n, n^r s, s^r s n^l, n",
            ["cats sit _"],
        ),
        (
            [
                "man/N/3/nsubj:pass was/X/3/aux:pass bitten/V/0/root by/P/5/case dog/N/3/obl",
                "man/N/3/nsubj:pass was/X/3/aux:pass bitten/V/0/root by/P/5/case dog/N/3/obl:agent",
                "man/N/3/nsubjpass was/X/3/auxpass bitten/V/0/ROOT by/P/3/agent dog/N/4/pobj",
            ],
            "n, n^r s s^l n, n^r s p^l, p n^l, n",
            ["dog bitten man"],
        ),
        (
            ["tea/N/3/nsubj is/X/3/cop hot/A/0/root", "tea/N/2/nsubj is/X/0/ROOT hot/A/2/acomp"],
            "n, n^r s a^l, a",
            [],
        ),
        (
            ["men/N/0/root who/W/3/nsubj own/V/1/acl:relcl dogs/N/3/obj"],
            "n, n^r n s^l n, n^r s n^l, n",
            ["men own dogs"],
        ),
        (
            ["dogs/N/0/root that/W/4/obj men/N/4/nsubj own/V/1/acl:relcl"],
            "n, n^r n n^ll s^l, n, n^r s n^l",
            ["men own dogs"],
        ),
        (
            ["books/N/0/root that/W/6/obj men/N/4/nsubj want/V/1/acl:relcl to/PART/6/mark buy/V/4/xcomp"],
            "n, n^r n n^ll s^l, n, n^r s s^l, s s^l, s n^l",
            ["men want _", "men buy books"],
        ),
        (
            [f"dogs/N/2/nsubj bark/V/0/root and/C/{head}/cc bite/V/2/conj" for head in (4, 2)],
            "n, n^r s, s^r n^rr n^r s s^l n, n^r s",
            ["dogs bark _", "dogs bite _"],
        ),
        (
            ["dogs/N/2/nsubj bark/V/0/root and/C/5/cc cats/N/5/nsubj mew/V/2/conj"],
            "n, n^r s, s^r s s^l, n, n^r s",
            ["dogs bark _", "cats mew _"],
        ),
        (["Ann/N/3/nmod:poss 's/PART/1/case dog/N/0/root"], "n, n^r n n^l, n", []),
        (["just/R/3/advmod off/P/3/case shore/N/0/root"], "p p^l, p n^l, n", []),
    ],
)
def test_constructions_in_both_schemes(parses, types, expected):
    for parse in parses:
        assert ", ".join(derivation_of(tree(parse)).types) == types
        assert clauses(tree(parse)) == expected


def test_crossing_links_have_no_derivation():
    with pytest.raises(NoDerivationError, match="cross"):
        derivation_of(tree("talks/N/2/nsubj began/V/0/root on/P/4/case pay/N/1/nmod"))


def is_a_reduction(derivation):
    chart = ReductionChart([[reading.type] for reading in derivation._readings], derivation._result_type)
    return chart.count > 0 and len(derivation._result_type) == 1


def test_most_short_sentences_of_the_treebanks_are_derived(data):
    parses = [parse for path in data.glob("treebanks/en_*") for _, parse in treebank(path)]
    short = [parse for parse in parses if len(parse.nodes) <= 15]
    derived = 0
    for parse in short:
        try:
            derived += is_a_reduction(derivation_of(parse))
        except NoDerivationError:
            continue
    assert derived / len(short) > 0.95


LABELS = "nsubj obj cop case mark cc conj acl:relcl acl det punct advmod aux:pass obl xcomp iobj pobj agent"


@given(st.data())
def test_any_parse_gives_a_reduction_or_says_why_not(data):
    words = data.draw(st.lists(st.sampled_from(["dog", "that", "to", "and", "by", ",", "&"]), min_size=1, max_size=8))

    def per_word(values):
        return data.draw(st.lists(st.sampled_from(values), min_size=len(words), max_size=len(words)))

    parse = parsed_tree(words, per_word(list(TAGS.values())), per_word(range(-1, len(words))), per_word(LABELS.split()))
    assert sorted(node.position for node in parse.nodes) == list(range(len(parse.nodes)))
    for clause in parse.clauses():
        assert clause.verb.tag == "VERB"
        assert {clause.agent, clause.patient} <= {None, *parse.nodes}
    try:
        assert is_a_reduction(derivation_of(parse))
    except NoDerivationError as error:
        assert str(error).endswith(".")  # noqa: PT017


def guessed(phrases, text):
    return phrases._reader().tree(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dog chases cat", ["dog chases cat"]),
        ("man killed by dog", ["dog killed man"]),
        ("the timid cat was not chased by a wolf", ["wolf chased cat"]),
        ("the man who sails a boat peels an apple", ["man sails boat", "man peels apple"]),
        ("the cat that the dog chased killed a mouse", ["dog chased cat", "cat killed mouse"]),
        ("a child is peeling a pear and a fox hunts", ["child peeling pear", "fox hunts _"]),
        ("the man in the boat hunted and killed a fox", ["man hunted _", "man killed fox"]),
        ("fierce dog", []),
        ("the dog that the man killed hunts", ["man killed dog", "dog hunts _"]),
        ("the pear he peeled", ["he peeled pear"]),
        ("the man's dog doesn't hunt cats", ["dog hunt cats"]),
        ("the man sails and hunts", ["man sails _", "man hunts _"]),
        ("the man peeled the pear. The dog hunted.", ["man peeled pear", "dog hunted _"]),
        ("the man has sailed by the ferry", ["man sailed _"]),
    ],
)
def test_guessed_clauses(phrases, text, expected):
    assert clauses(guessed(phrases, text)) == expected


@given(
    words=st.lists(
        st.sampled_from([*sorted(CLOSED_CLASS_TAGS)[::3], *["dog", "chased", "wild", "peeling"] * 15]), min_size=1
    )
)
def test_any_words_are_guessed_to_be_one_tree(phrases, words):
    parse = guessed(phrases, " ".join(words))
    assert sorted(node.position for node in parse.root.subtree()) == list(range(len(words)))


def is_one_tree(parse):
    return len(list(parse.root.subtree())) == len(parse.nodes)


def test_joined_adjectives_with_no_noun_are_a_phrase(phrases):
    parse = guessed(phrases, "the tall and young")
    assert (parse.root.word, is_one_tree(parse)) == ("young", True)
    assert phrases.similarity("the tall and young", "The tall and young.") == pytest.approx(1)


def test_a_clause_does_not_hang_on_a_verb_within_its_subject(phrases):
    parse = guessed(phrases, "he sailed because the man who peels a pear hunts")
    (because,) = parse.root.dependents("advcl")
    assert [parse.root.word, because.word, because.children[0].word] == ["sailed", "because", "hunts"]
    assert derivation_of(parse).result == "s"


def test_a_phrase_of_symbols_has_a_score_if_the_space_has_them(build):
    phrases = Phrases(build(["the dog 😀 the cat", "the man 😀 the pear", "the dog 🎉 the man"] * 9, space=True))
    for method in ("roles", "binding", "lexical"):
        assert phrases.similarity("😀", "😀", method=method) == pytest.approx(1)


CLAUSES = [
    "the tall and young man peels a ripe pear",
    "a fierce and wild dog was killed by the woman",
    "the child who sails a boat can hunt the timid , small mouse",
    "the man's dog that the fox chased wants to hunt",
    "he is peeling an apple , a pear and an orange in the boat",
]
JOINS = ["and", "because", "that", ",", ".", "when", "to"]
STRAYS = [*JOINS, "the", "by", "who", "can", "'s", "-", "&", "😀", "12", "zxqv"]


def mistyped_sentence(chance):
    """One or two clauses, with some words lost, added or swapped, and perhaps cut short."""
    words = chance.choice(CLAUSES).split()
    if chance.random() < 0.7:
        words += [chance.choice(JOINS), *chance.choice(CLAUSES).split()]
    for _ in range(chance.randrange(4)):
        position = chance.randrange(len(words))
        slips = [[], [words[position], chance.choice(STRAYS)], [chance.choice(words)]]
        words[position : position + 1] = chance.choice(slips)
    if chance.random() < 0.3:
        del words[chance.randrange(1, len(words)) :]
    return " ".join(words)


def test_mistyped_sentences_get_a_score_or_a_reason(phrases):
    chance = random.Random(0)
    sentences = [mistyped_sentence(chance) for _ in range(600)]
    for sentence in sentences:
        parse = guessed(phrases, sentence)
        assert not parse.nodes or is_one_tree(parse), sentence
    pairs = [(sentence, "the dog chases a cat") for sentence in sentences]
    rows = list(phrases.compare(pairs))
    for method in METHODS:
        rows += phrases.compare(chance.sample(pairs, 15), method=method.spec_name())
    for row in rows:
        if row.similarity is None:
            assert row.status not in ("", "ok"), row
        else:
            assert math.isfinite(row.similarity), row
    assert sum(row.similarity is not None for row in rows) > 0.95 * len(rows)

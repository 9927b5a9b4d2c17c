import re
from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import firth
from firth import reduce, weight
from firth.contexts import Patterns
from firth.relations import Relations


def test_the_surveys_korea_and_japan(build, cells):
    corpus = build(
        [
            "Korea looks to new Japan prime minister’s effect on Korea-Japan relations.",
            "What channel is the Korea vs. Japan football game?",
        ]
    )
    counts = corpus.count(Patterns(["Korea:Japan"], wildcards=False))
    assert cells(counts) == {"Korea:Japan": {"X looks to new Y": 1, "X vs Y": 1}}
    assert sorted(counts.columns) == ["X looks to new Y", "X vs Y", "Y looks to new X", "Y vs X"]


@given(st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=12), min_size=1, max_size=5))
def test_counts_are_those_of_a_plain_search(tmp_path_factory, cells, sentences):
    pairs = [("a", "b"), ("b", "a"), ("a b", "c"), ("d", "d"), ("c", "a b")]
    expected = {}
    sentences = [list("acb"), *sentences]
    for x, y in pairs:
        found = expected[f"{x}:{y}"] = Counter()
        for words, (first, second, form) in product(sentences, [(x, y, "X {} Y"), (y, x, "Y {} X")]):
            for start, gap in product(range(len(words)), (1, 2, 3)):
                rest = words[start:]
                between = rest[len(first.split()) :][:gap]
                whole = [*first.split(), *between, *second.split()]
                if len(between) == gap and rest[: len(whole)] == whole:
                    found.update(form.format(" ".join(words)) for words in product(*((word, "*") for word in between)))
    corpus = firth.Corpus.build(tmp_path_factory.mktemp("s"), texts=["a b. A c b"], space=False)
    corpus.add(texts="\n\n".join(map(" ".join, sentences)))
    corpus.remove(["1"])
    assert cells(corpus.count(Patterns(pairs))) == expected


def test_the_patterns_that_most_pairs_share_are_kept(build):
    corpus = build("Cat of dog. Cat of dog. Cat of dog. Owl and eel. Yak and emu.")
    pairs = ["cat:dog", "owl:eel", "emu:yak"]
    assert corpus.count(Patterns(pairs, wildcards=False, patterns=1)).columns == ["X and Y", "Y and X"]


def test_paths_in_parses(parsed, cells):
    corpus = parsed(
        "the/2/det mason/3/nsubj cuts/0/root hard/5/amod stone/3/obj",
        "stone/3/nsubj:pass is/3/aux:pass cut/0/root by/5/case mason/3/obl:agent",
        "stone/0/root of/3/case mason/1/nmod",
    )
    counts = corpus.count(Patterns(["mason:stone"], paths=True, wildcards=False), terms=firth.Terms(form="stem"))
    assert cells(counts) == {"mason:stone": {"X <nsubj cuts obj> Y": 2, "Y prep_of> X": 1}}


def test_paths_need_parses(relations):
    with pytest.raises(firth.InputError, match="need parses"):
        relations.patterns("mason:stone", paths=True)


def test_a_space_of_mined_pairs_is_like_any_other(build, world_texts, world):
    corpus = build(world_texts)
    corpus.build_space("pairs", firth.Recipe(rows="pairs", steps=[weight.LogEntropy(), reduce.SVD(20)]))
    space = corpus.space("pairs")
    assert {row.item for row in space.similar("Paris:France", 7)} == set(world["capital"]) - {"paris:france"}
    share = space.explain("paris:france", "rome:italy")[0]
    assert re.search("paris.*france|france.*paris", share.line_a)
    assert firth.Recipe.from_json(space.recipe.to_json()) == space.recipe


def test_a_pairs_phrases_come_with_lines(build):
    corpus = build(["Masons, and stones.", "A mason and a stone. The stone masons. Stone mason. A mason. Stone."])
    rows = Relations(corpus).patterns(("mason", "stone"))
    assert [(row.pattern, row.frequency, row.id) for row in rows] == [
        ("Y X", 2, "2"),
        ("X and a Y", 1, "2"),
        ("X, and Y", 1, "1"),
    ]
    assert rows[2].line == "Masons, and stones."


def test_dirt_is_lin_and_pantels_formula(build):
    from math import log, sqrt

    triples = [
        t.split()
        for t in [
            "ann solves maze",
            "bob solves cube",
            "ann cracks maze",
            "cy cracks cube",
            "cy eats pie",
            "dan eats cube",
        ]
    ]
    slots = Counter((verb, slot, word) for x, verb, y in triples for slot, word in enumerate((x, y)))

    def weights(verb, slot):
        words = [word for v, s, word in slots if (v, s) == (verb, slot)]
        return {w: log(slots.total() / len(words) / sum(n for key, n in slots.items() if key[2] == w)) for w in words}

    def lin(a, b):
        return sum(a[word] + b[word] for word in a.keys() & b.keys()) / (sum(a.values()) + sum(b.values()))

    expected = sqrt(lin(weights("solves", 0), weights("cracks", 0)) * lin(weights("solves", 1), weights("cracks", 1)))
    (row,) = Relations(build(list(map(" ".join, triples)))).paraphrases("X solves Y")
    assert (row.pattern, row.similarity, row.x) == ("X cracks Y", pytest.approx(expected), ["ann"])


def test_a_passive_is_a_paraphrase_with_its_slots_swapped(relations):
    assert {row.pattern for row in relations.paraphrases("X shapes Y", 3)} == {
        "X carves Y",
        "Y is shaped by X",
        "X works with Y",
    }
    assert "X is shaped by Y" in [row.pattern for row in relations.paraphrases("Y shapes the X", 3)]
    same, swapped, absent = relations.compare_patterns(
        [("X causes Y", other) for other in ("Y was caused by X", "X is caused by Y", "X eats Y")]
    )
    assert (same.similarity > 0.8, swapped.similarity, absent.status) == (True, 0, "X eats Y: absent or too rare")


def test_a_predicate_is_not_a_noun_phrase(build):
    relations = Relations(build("Paris is the capital of France. Lyon, the culinary capital of France."))
    assert [row.x for row in relations.search("X was the capital of France")] == ["paris"]


def test_passives_and_denials_are_patterns_of_their_own(build):
    relations = Relations(build("Ali was awarded a medal. The jury has awarded prizes. Sugar never causes cancer."))
    assert [(row.x, row.y) for row in relations.search("X has been awarded Y")] == [("ali", "medal")]
    assert [(row.x, row.y) for row in relations.search("X awards Y?")] == [("jury", "prizes")]
    assert relations.search("X causes cancer") == relations.taxonomy("causes") == []


def test_paraphrases_over_paths(parsed):
    sentences = [
        f"{x}/2/nsubj {v}/0/root {y}/2/obj" for v in ("solves", "cracks") for x, y in [("ann", "maze"), ("bob", "cube")]
    ]
    relations = Relations(parsed(*sentences, "cy/2/nsubj eats/0/root pie/2/obj"))
    for typed in ("X solves Y", "X <nsubj solves obj> Y"):
        assert [row.pattern for row in relations.paraphrases(typed, paths=True)] == ["X <nsubj cracks obj> Y"]
    assert [row.x for row in relations.search("X cracks cube", paths=True)] == ["bob"]


def test_patterns_cluster_by_their_relation(relations):
    groups = [["X carves Y", "X works with Y", "Y is shaped by X"], ["X causes Y", "X leads to Y", "Y is caused by X"]]
    rows = relations.cluster_patterns(groups[0] + groups[1], 2)
    assert sorted(sorted(row.item for row in rows if row.cluster == n) for n in (1, 2)) == groups


def test_relational_search(build):
    texts = [
        "Tobacco causes cancer.",
        "Tobacco can cause cancer.",
        "Radon causes lung cancer.",
        "Soot causes skin cancer.",
    ]
    texts += ["Cancer is caused by tobacco.", "Cancer is caused by asbestos.", "Rain causes floods.", "Owls eat mice."]
    relations = Relations(build(texts))

    def found(query, **options):
        return [(row.x, row.y) for row in relations.search(query, **options)]

    assert found("X causes cancer") == [("tobacco", "cancer"), ("radon", "cancer"), ("soot", "cancer")]
    assert relations.search("X causes cancer")[0].frequency == 2
    assert found("X causes lung cancer") == [("radon", "lung cancer")]
    assert [x for x, _ in found("X causes cancer", paraphrases=3)] == ["tobacco", "radon", "soot", "asbestos"]
    assert found("rain causes Y") == [("rain", "floods")]
    assert found("rain causes X") == [("floods", "rain")]
    assert found("cancer is caused by X")[0][1] == "cancer"
    assert len(found("X causes Y")) == 4
    assert found("X frightens cats") == found("X causes joy") == []


TAXONOMY = [
    "They keep animals such as dogs, guinea pigs and the horse, but no more.",
    "We saw wolves, red foxes, and other wild animals running.",
    "A poodle is a kind of dog. Dogs, including poodles, bark.",
    "An animal is a type of poodle.",
    'The wheel is part of a car. Smoking causes "cancer".',
]


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        ("kinds", "poodle<dogs dogs<animals guinea_pigs<animals horse<animals wolves<animals red_foxes<animals"),
        ("parts", "wheel<car"),
        ("causes", "cancer<smoking"),
    ],
)
def test_taxonomies_have_no_cycles(build, relation, expected):
    links = Relations(build(TAXONOMY + ["Animals such as dogs."] * 2)).taxonomy(relation)
    assert {f"{link.term}<{link.broader}".replace(" ", "_") for link in links} == set(expected.split())
    assert all(link.term.rstrip("s") in link.line.lower() for link in links)


def test_a_taxonomy_in_another_language_loads_as_skos(build, tmp_path):
    import rdflib

    relations = Relations(build("Tiere wie Bären. Bären wie Eisbären. Städte wie Köln.", language="de"))
    with pytest.raises(firth.InputError, match="English"):
        relations.taxonomy()
    relations.taxonomy(patterns="Y wie X", under="Tier").export(tmp_path / "t.ttl", "https://example.org/t/")
    graph = rdflib.Graph().parse(tmp_path / "t.ttl")
    names = {concept: (str(label), label.language) for concept, label in graph.subject_objects(rdflib.SKOS.prefLabel)}
    links = {(names[a], names[b]) for a, b in graph.subject_objects(rdflib.SKOS.broader)}
    assert links == {(("bären", "de"), ("tiere", "de")), (("eisbären", "de"), ("bären", "de"))}


def test_a_filler_is_not_shown_as_the_patterns_own_word(build):
    (row,) = Relations(build("Mbeki was awarded the award.")).search("X was awarded Y")
    assert (row.x, row.y) == ("mbeki", "award")

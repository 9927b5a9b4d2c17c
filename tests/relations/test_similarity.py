from itertools import permutations

import numpy as np
import pytest

import firth
from firth.contexts import Patterns
from firth.relations import Relations
from firth.relations._mapping import best_mapping

METHODS = ["joined", "lra", "offset"]


@pytest.mark.parametrize("method", METHODS)
def test_analogies_are_answered(relations, world, method):
    choices = [*(pairs[1] for pairs in world.values()), "wood:carpenter"]
    chosen = relations.choose([(pairs[0], choices) for pairs in world.values()], method=method)
    assert [row.choice for row in chosen] == choices[:4]


@pytest.mark.parametrize("method", METHODS)
def test_a_similarity_is_symmetric_and_its_shares_sum_to_it(relations, method):
    a = "mason:stone"
    b = ("potter", "clay")
    similarity = relations.similarity(a, b, method=method)
    assert relations.similarity(b, a, method=method) == pytest.approx(similarity, abs=1e-6)
    assert relations.similarity("stone:mason", "clay:potter", method=method) == pytest.approx(similarity, abs=1e-3)
    assert relations.similarity(a, a, method=method) == pytest.approx(1, abs=1e-6)
    shares = relations.explain(a, b, 2, method=method)
    assert sum(row.share or 0 for row in shares) == pytest.approx(similarity, abs=1e-6)
    quoted = [row for row in shares if row.kind == "pattern"]
    assert len(quoted) == (0 if method == "offset" else 2)
    assert all("mason" in row.line_a and "potter" in row.line_b for row in quoted)


def test_the_shares_from_word_vectors_follow_the_manual(relations, world_store):
    """The similarity is defined as the sum of its shares, so that they add up cannot show that one is right."""
    space = firth.Corpus.open(world_store).space()

    def unit(vector):
        return vector / np.linalg.norm(vector)

    a, b, c, d = [unit(space.vector(word)) for word in ("mason", "stone", "potter", "clay")]
    all_weights = 1.2 + 0.6 + 0.4 + 1 + 0.8 + 0.3 + 0.65
    expected = {
        "offset": 1 * unit(b - a) @ unit(d - c) / all_weights,
        "members": 0.8 * (a @ c + b @ d) / 2 / all_weights,
        "overlap": 0.3 * unit(a * b) @ unit(c * d) / all_weights,
    }
    shares = {row.kind: row.share for row in relations.explain("mason:stone", "potter:clay")}
    assert {kind: shares[kind] for kind in expected} == pytest.approx(expected, abs=1e-5)


def test_the_remainder_is_the_patterns_that_are_not_listed(relations):
    every_share = [
        row.share for row in relations.explain("mason:stone", "potter:clay", 10_000) if row.kind == "pattern"
    ]
    (remainder,) = [row.share for row in relations.explain("mason:stone", "potter:clay", 2) if row.kind == "remainder"]
    assert remainder == pytest.approx(sum(every_share[2:]), abs=1e-6)


def test_offset_is_the_cosine_of_the_differences(relations, world_store):
    space = firth.Corpus.open(world_store).space()
    a, b, c, d = (space.vector(word) / np.linalg.norm(space.vector(word)) for word in ("dog", "bark", "rome", "italy"))
    expected = (b - a) @ (d - c) / np.linalg.norm(b - a) / np.linalg.norm(d - c)
    assert relations.similarity("dog:bark", "rome:italy", method="offset") == pytest.approx(expected, abs=1e-6)


def test_lra_is_turneys_algorithm(relations, world_store):
    """With no reduction to speak of, and the alternates that it chose."""
    from firth.relations._lra import LRA

    asked = [("mason", "stone"), ("potter", "wood"), ("dog", "bark"), ("rome", "italy")]
    versions = LRA(alternates=15)._versions(relations._evidence(), asked)
    assert ("carpenter", "wood") in versions[1]
    pairs = sorted({pair for alternates in versions for pair in alternates})
    both = [*pairs, *(pair[::-1] for pair in pairs)]
    counts = firth.Corpus.open(world_store).count(Patterns(both), terms=firth.Terms(form="stem")).matrix.toarray()
    shares = counts / counts.sum(axis=0)
    entropy = -(shares * np.log(shares, out=0 * shares, where=shares > 0)).sum(axis=0)
    rows = dict(zip(both, np.log1p(counts) * (1 - entropy / np.log(counts.any(axis=1).sum())), strict=True))

    def cosine(a, b):
        return (
            rows[a] @ rows[b] / np.linalg.norm(rows[a]) / np.linalg.norm(rows[b])
            if rows[a].any() and rows[b].any()
            else None
        )

    def similarity(first, second):
        originals = cosine(first[0], second[0])
        least = -1 if originals is None else originals
        return np.mean([c for a in first for b in second if (c := cosine(a, b)) is not None and c >= least - 1e-9])

    found = relations.compare([(asked[0], other) for other in asked[1:]], method="lra:alternates=15")
    assert [row.similarity for row in found] == pytest.approx(
        [similarity(versions[0], other) for other in versions[1:]], abs=1e-3
    )
    assert [row.evidence for row in found[:2]] == ["patterns of alternates", "patterns"]


def test_alternates_from_wordnet(build):
    from firth.read._wordnet import wordnet_folder

    try:
        wordnet_folder(None)
    except firth.InputError:
        pytest.skip("WordNet is not installed")
    relations = Relations(build("Korea looks to Nippon. France looks to Spain. Dogs of war. Cats eat fish."))
    asked = [("Korea:Japan", "France:Spain"), ("dog:war", "cat:fish")]
    assert relations.compare(asked, method="lra:alternates=0")[0].similarity is None
    assert relations.compare(asked, method="lra:thesaurus=wordnet")[0].similarity == pytest.approx(1)


def test_a_score_does_not_depend_on_the_batch_or_the_segments(relations, world, build, world_texts, recipe):
    asked = [(a, b) for a in world["craft"] for b in [*world["sound"], "cooper:oak", "red mason:stone"]]
    together = [row.similarity for row in relations.compare(asked)]
    assert together[8:10] == pytest.approx([relations.compare([one])[0].similarity for one in asked[8:10]], abs=1e-7)
    pieces = build(world_texts[:9])
    pieces.add(texts=[*world_texts[9:], "The cooper works with oak."])
    pieces.build_space("words", recipe)
    assert [row.similarity for row in Relations(pieces).compare(asked)] == pytest.approx(together, abs=1e-4)


def test_it_says_what_a_score_rests_on(relations):
    asked = ["potter:clay", "potter:wood", "cooper:oak", "mason:zebra"]
    rows = relations.compare([("mason:stone", other) for other in asked] + [("blick:blicked", "wug:wugged")])
    assert [row.evidence for row in rows] == ["patterns, vectors", "vectors", "patterns, vectors", "", "spelling"]
    assert (rows[3].similarity, rows[3].status) == (None, "zebra: absent")
    with pytest.raises(firth.UnknownItemError, match="zebra: absent"):
        relations.similarity("mason:stone", "mason:zebra")


def test_triples_are_compared_through_their_pairs(relations):
    parts = [("mason:stone", "potter:clay"), ("mason:paris", "potter:rome"), ("stone:paris", "clay:rome")]
    expected = np.mean([relations.similarity(*part) for part in parts])
    assert relations.similarity("mason:stone:paris", "potter:clay:rome") == pytest.approx(expected)


@pytest.mark.parametrize("text", ["One two.", "Red fox. Old dog.", "Red big fox runs. Old big dog runs."])
def test_a_tiny_store_answers(build, text):
    relations = Relations(build(text, space=True))
    (a, b) = text.replace(".", "").split()[:2]
    assert relations.similarity((a, b), (a, b)) == pytest.approx(1)
    assert len(relations.cluster([(a, b), (b, a)])) == 2
    assert relations.taxonomy() == relations.search("X eats Y") == []
    assert all(row.frequency for row in relations.search(like=[(a, b)]))
    assert all(row.item[0] == "X" for row in relations.cluster_patterns())


def test_pairs_cluster_by_relation_and_make_fair_questions(relations, world):
    relation = {pair: name for name, pairs in world.items() for pair in pairs}
    rows = relations.cluster([*relation, "zebra:gnu"], 4)
    assert len({(row.cluster, relation[row.item]) for row in rows[:-1]}) == 4
    assert (rows[-1].item, rows[-1].cluster) == ("zebra:gnu", None)
    assert any(word in next(r.label for r in rows if r.item == "rome:italy") for word in ("capital", "ruled"))
    questions = relations.questions(list(relation), 6)
    assert len(questions) == 6
    for q in questions:
        assert (
            relation[q.stem]
            == relation[q.answer]
            not in map(relation.get, (q.distractor1, q.distractor2, q.distractor3))
        )


def test_search_by_example(relations, world):
    found = relations.search(like=world["capital"][:2], k=6)
    assert {f"{row.x}:{row.y}" for row in found} == set(world["capital"][2:])
    assert relations.search("X:japan", like="paris:france")[0].x == "tokyo"


def test_a_classifier_is_saved_and_outlives_changes(build, world, world_texts, recipe, caplog):
    corpus = build(world_texts, space=recipe)
    Relations(corpus).train("kinds", [(pair, name) for name, pairs in world.items() for pair in pairs[:5]])
    held = {pair: name for name, pairs in world.items() for pair in pairs[5:]}
    for _ in range(2):
        relations = Relations(firth.Corpus.open(corpus.store.folder))
        assert [row.label for row in relations.classify("kinds", [*held, "zebra:gnu"])] == [*held.values(), None]
        corpus.add(texts="Paris causes France.")
    assert "trained again" in caplog.text
    assert "paris" in [row.x for row in relations.search("X causes Y", 20)]
    assert "paris" not in [row.x for row in relations.search("X causes Y", 20, keep=("kinds", "cause"))]
    corpus.check()
    assert [(model.name, model.labels) for model in corpus.models()] == [("kinds", sorted(world))]
    corpus.delete_model("kinds")
    with pytest.raises(firth.InputError, match="no model"):
        relations.classify("kinds", ["a:b"])


def test_mapping(relations):
    found = relations.map(["mason", "stone", "dog", "bark"], ["hoot", "clay", "rome", "owl", "potter"])
    assert [row.target for row in found] == ["potter", "clay", "owl", "hoot"]


def test_the_search_for_a_large_mapping_finds_the_best():
    table = np.random.default_rng(0).random((4, 4, 9, 9))
    best = max(
        permutations(range(9), 4), key=lambda m: sum(table[i, j, m[i], m[j]] for i, j in permutations(range(4), 2))
    )
    assert tuple(best_mapping(table)) == best


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda r: r.similarity("mason", "a:b"), "as in mason:stone"),
        (lambda r: r.similarity("a:", "a:b"), "as in mason:stone"),
        (lambda r: r.similarity("a:b:c", "a:b"), "as many members"),
        (lambda r: r.similarity("a:b", "a:b", method="lsa"), "joined, offset, lra"),
        (lambda r: r.paraphrases("solves"), "between X and Y"),
        (lambda r: r.search("causes cancer"), "starts or ends with the word X or Y"),
        (lambda r: r.train("m", [("dog:bark", "a")]), "two labels"),
        (lambda r: r.train("m", [("dog:bark", None)]), "no label"),
        (lambda r: r.choose([("a:b", "c:d", "e:f")]), "list of choices"),
        (lambda r: r.search("X causes Y", keep="m"), "name and one of its labels"),
        (lambda r: r.map(["a", "b", "c"], ["d", "e"]), "at least as many"),
        (lambda r: r.cluster([f"a:{n}" for n in range(5001)]), "5,000"),
    ],
)
def test_mistakes(relations, ask, message):
    with pytest.raises(firth.InputError, match=message):
        ask(relations)

from dataclasses import replace

import numpy as np
import pytest

import firth
from firth import Recipe, Terms, contexts, reduce, weight

INDEXING = reduce.RandomIndexing(40)
EVERY_WORD = Terms(min_count=1)
NEW = [
    {"id": "n1", "text": "Anna plays the oboe. Boris plays the oboe again.\n\nChen tunes a bassoon.", "topic": "music"},
    {"id": "n2", "text": "Chen drives the rusty tractor today.", "topic": "roads"},
    {"id": "n3", "text": "...", "topic": "music"},
]


@pytest.fixture
def both(build, records):
    """A space that was updated, in two steps, and one that was built afresh."""

    def both(recipe, old=records[:9], new=(NEW[:1], records[9:12] + NEW[1:])):
        corpus = build(old, space=recipe)
        for documents in new:
            corpus.add(texts=documents)
            updated = corpus.update_space("words")
        corpus.check()
        return updated, corpus.build_space("fresh", recipe)

    return both


@pytest.mark.parametrize(
    "parts",
    [
        {"contexts": [contexts.Window(2, directed=True)]},
        {"contexts": [contexts.Window(2, positional=True), contexts.Sentences(), contexts.Documents("topic")]},
        {"contexts": [contexts.Window(3)], "terms": Terms(min_count=1, stop_words=["the"], phrases=["the oboe"])},
        {"contexts": [contexts.Window(2)], "targets": ["oboe", "cello"], "context_words": ["plays", "the", "again"]},
        {"contexts": [contexts.Window(2)], "where": "topic=music"},
        {"rows": "documents"},
        {"rows": "sentences", "steps": [replace(INDEXING, reflective=True)]},
    ],
    ids=str,
)
def test_random_indexing_is_as_from_a_fresh_build(both, parts):
    updated, fresh = both(Recipe(**{"terms": EVERY_WORD, "steps": [INDEXING], **parts}))
    assert updated.items == fresh.items
    assert updated.frequencies.tolist() == fresh.frequencies.tolist()
    np.testing.assert_allclose(updated.vectors, fresh.vectors, atol=1e-4)


def test_a_stem_whose_commonest_spelling_changes_stays_one_context(both):
    recipe = Recipe(terms=Terms(form="stem"), contexts=[contexts.Window(1)], steps=[INDEXING])
    updated, fresh = both(recipe, ["dog running"], [["cat runs", "hen runs"]])
    np.testing.assert_array_equal(updated.vectors, fresh.vectors)
    assert updated.similarity("dog", "cat") == 1


def test_the_minimum_count_is_of_the_whole_corpus(both, caplog):
    recipe = Recipe(terms=Terms(min_count=2), contexts=[contexts.Window(1)], steps=[])
    updated, fresh = both(recipe, ["red fox", "red fox", "red hen"], [["red hen", "red owl"]])
    assert updated.items == fresh.items == ["red", "fox", "hen"]
    assert [space.vector("hen").sum() for space in (updated, fresh)] == [1, 2]
    assert "1 new word. A word that was too rare before is counted only in the new text." in caplog.text


def test_subsampling_follows_the_whole_corpus(both, records):
    recipe = Recipe(contexts=[contexts.Window(2, subsample=1e-3)], steps=[INDEXING])
    copies = [{**record, "id": f"copy {record['id']}"} for record in records]
    updated, fresh = both(recipe, records, [copies])
    np.testing.assert_allclose(updated.vectors, fresh.vectors, atol=1e-3)


@pytest.mark.parametrize("step", [reduce.SVD(60, power=0.5), reduce.IncrementalSVD(60, batch=4)], ids=str)
def test_brands_update_is_exact_while_no_dimension_is_dropped(both, records, caplog, step):
    recipe = Recipe(rows="documents", steps=[weight.Normalise(), step])
    updated, fresh = both(recipe, records[:9], [records[9:10], records[10:20]])
    assert updated.items == fresh.items
    np.testing.assert_allclose(updated.vectors, fresh.vectors, atol=1e-3)
    assert "took in 10 documents by Brand's update" in caplog.text


def test_brands_update_learns_what_folding_in_cannot(both, records):
    old = [*(record for record in records if record["topic"] != "roads"), records[2]]
    new = [[record for record in records[3:] if record["topic"] == "roads"]]
    steps = [weight.Normalise(), reduce.SVD(2, power=1)]
    updated, fresh = both(Recipe(rows="documents", steps=steps), old, new)
    folded, _ = both(Recipe(rows="documents", steps=[steps[0], replace(steps[1], basis=len(old))]), old, new)
    kept = [np.square(space.vectors).sum() for space in (updated, folded, fresh)]
    assert kept[2] - kept[0] < (kept[2] - kept[1]) / 2


@pytest.mark.parametrize("steps", [[weight.TfIdf(), reduce.NMF(3)], [weight.BM25()], [reduce.PLSI(3)]], ids=str)
def test_other_spaces_of_documents_fold_the_new_ones_in(build, records, caplog, steps):
    corpus = build(records[:9], space=Recipe(rows="documents", steps=steps), terms=None)
    before = corpus.space()
    corpus.add(texts=[{**records[1], "id": "copy"}, *NEW])
    after = corpus.update_space("words")
    assert "took in 4 documents" in caplog.text
    assert "4 new words left out" in caplog.text
    assert after.items == [*before.items, "copy", "n1", "n2", "n3"]
    assert abs(after.vectors[:9] - before.vectors).max() == 0
    np.testing.assert_allclose(after.vector("copy"), before.vector("d1"), atol=1e-5)
    assert after.status("n3") == "no contexts"


@pytest.mark.parametrize("parts", [{"rows": "documents"}, {"contexts": [contexts.Window(2)], "steps": [INDEXING]}])
def test_additions_with_no_words(both, parts):
    updated, fresh = both(Recipe(**parts), new=[NEW[2:]])
    assert updated.items == fresh.items
    assert updated.status("n3") == fresh.status("n3") == ("no contexts" if "rows" in parts else "absent")


def test_many_small_additions_are_found_after_their_segments_merge(build):
    recipe = Recipe(terms=EVERY_WORD, contexts=[contexts.Window(1)], steps=[INDEXING])
    corpus = build([{"id": "gone", "text": "old owl"}, {"id": "kept", "text": "red fox"}])
    corpus.remove("gone")
    corpus.build_space("words", recipe)
    for n in range(9):
        corpus.add(texts=[{"id": f"n{n}", "text": f"red w{n}"}])
    corpus.remove("n0")
    corpus.add(texts=[{"id": "n1", "text": "red hen"}])
    np.testing.assert_array_equal(corpus.update_space("words").vectors, corpus.build_space("fresh", recipe).vectors)


@pytest.mark.parametrize(
    ("parts", "change", "reason"),
    [
        ({"rows": "documents"}, lambda corpus: corpus.remove("d5"), "removed or replaced"),
        ({"rows": "documents"}, lambda corpus: corpus.add(texts=[{"id": "d0", "text": "x"}]), "removed or replaced"),
        ({}, None, "only random indexing"),
        ({"rows": "tokens", "targets": ["cello"]}, None, "rows are tokens"),
        ({"contexts": [contexts.Window(max_contexts=5)], "steps": [INDEXING]}, None, "commonest contexts"),
        ({"rows": "documents", "contexts": [contexts.Documents("topic")]}, None, r"has already \(music, roads\)"),
    ],
)
def test_what_cannot_be_updated_is_refused_with_the_fix(build, records, parts, change, reason):
    corpus = build(records[:6], space=Recipe(**parts))
    corpus.add(texts=NEW)
    if change:
        change(corpus)
    with pytest.raises(firth.InputError, match=f"{reason}.*--refresh"):
        corpus.update_space("words")
    assert corpus.refresh() == ["words"]


def test_the_command(build, records, cli, rows):
    corpus = build(records[:6], space=Recipe.named("random-indexing"))
    store = corpus.store.folder
    assert "all the documents already" in cli("spaces", store, "--update", "words").err
    corpus.add(texts=NEW)
    assert "took in 3 documents by adding their counts" in cli("spaces", store, "--update", "words").err
    assert rows("spaces", store)[0]["status"] == "updated"
    outcome = cli("similar", store, "oboe")
    assert (outcome.status, outcome.err) == (0, "")
    shares = rows("explain", store, "oboe", "cello")
    assert sum(row["share"] for row in shares) == pytest.approx(corpus.space().similarity("oboe", "cello"))

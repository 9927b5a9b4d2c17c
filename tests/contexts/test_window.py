from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import firth
from firth import reduce, weight
from firth.contexts import Window, _count_windows

sentences = st.lists(st.sampled_from(["ant", "bee", "cow", "doe", "elk"]), min_size=1, max_size=14)
documents = st.lists(
    st.lists(st.lists(sentences, min_size=1, max_size=2), min_size=1, max_size=2), min_size=1, max_size=3
)
windows = st.builds(
    Window,
    st.integers(1, 4),
    taper=st.booleans(),
    directed=st.booleans(),
    subsample=st.sampled_from([None, 0.1, 0.005]),
    within=st.sampled_from(["sentence", "paragraph", "document"]),
    max_contexts=st.sampled_from([None, 2]),
)


def runs_within(unit, documents):
    """The words of each sentence, paragraph or document. Documents hold paragraphs, which hold lists of words."""
    paragraphs = [paragraph for document in documents for paragraph in document]
    if unit == "sentence":
        return [sentence for paragraph in paragraphs for sentence in paragraph]
    if unit == "paragraph":
        return [list(chain(*paragraph)) for paragraph in paragraphs]
    return [list(chain(*chain(*document))) for document in documents]


def naive_counts(documents, window, min_count):
    """Counts by (word, column) for every word, and the words that get rows."""
    runs = runs_within(window.within, documents)
    frequencies = Counter(word for run in runs for word in run)
    rows = [word for word in frequencies if frequencies[word] >= min_count]
    rows.sort(key=lambda word: (-frequencies[word], word))
    kept = dict.fromkeys(frequencies, 1)
    if window.subsample:
        for word in rows:
            kept[word] = min(1, (window.subsample * frequencies.total() / frequencies[word]) ** 0.5)
    cells = Counter()
    for run in runs:
        for place, word in enumerate(run):
            for slot, side in (("L", run[:place][::-1]), ("R", run[place + 1 :])):
                for distance, context in enumerate(side[: window.size * 4]):
                    room = max(0, window.size - sum(kept[between] for between in side[:distance]))
                    share = room / window.size if window.taper else min(room, 1)
                    column = f"{context}|{slot}" if window.directed else context
                    cells[word, column] += kept[word] * kept[context] * share
    return cells, rows


def written(document):
    paragraphs = [" ".join(" ".join(sentence) + "." for sentence in paragraph) for paragraph in document]
    return "\n\n".join(paragraphs)


@given(documents, windows, st.integers(1, 2))
def test_counts_and_totals_against_nested_loops(build, monkeypatch, documents, window, min_count):
    monkeypatch.setattr(_count_windows, "_NEIGHBOURS_AT_ONCE", 200)
    # Some word must reach the minimum count, and each document must have a blank line.
    documents = [[*document, [["fin"]]] for document in [*documents, [[["ant", "ant"]]]]]
    corpus = build([written(document) for document in documents])
    counts = corpus.count(window, terms=firth.Terms(min_count=min_count))
    cells, rows = naive_counts(documents, window, min_count)
    contexts = rows[: window.max_contexts]
    columns = [f"{context}|{slot}" for slot in "LR" for context in contexts] if window.directed else contexts
    assert counts.rows == rows
    assert counts.columns == columns
    expected = [[cells[row, column] for column in columns] for row in rows]
    assert counts.matrix.toarray() == pytest.approx(np.array(expected), abs=1e-4)

    row_totals = Counter()
    column_totals = Counter()
    for (row, column), count in cells.items():
        row_totals[row] += count
        column_totals[column] += count
    (block,) = counts.counted.blocks
    assert block.total == pytest.approx(cells.total(), abs=1e-3)
    assert block.row_totals == pytest.approx([row_totals[row] for row in rows], abs=1e-4)
    assert block.column_totals == pytest.approx([column_totals[column] for column in columns], abs=1e-4)


def test_more_types_than_fit_in_32_bit_keys(build):
    size = 70_000
    counts = build(" ".join(f"w{n:05}" for n in range(size))).count(Window(1), terms=firth.Terms(min_count=1))
    matrix = counts.matrix
    assert matrix.nnz == 2 * (size - 1)
    assert (matrix.diagonal(1) == 1).all()
    assert (matrix.diagonal(-1) == 1).all()
    assert [neighbour.item for neighbour in counts.fit(weight.PPMI()).similar("w69997", 1)] == ["w69999"]


def test_a_recipe_goes_to_json_and_back():
    recipe = firth.Recipe(terms=firth.Terms(phrases=["Łódź city"]), where="year>1")
    assert firth.Recipe.from_json(recipe.to_json()) == recipe


def test_a_printed_recipe_gives_the_same_space_again(corpus, space):
    recipe = firth.Recipe.from_json(space.recipe.to_json())
    assert recipe.terms.min_count == 2
    again = corpus.count(*recipe.contexts, terms=recipe.terms).fit(*recipe.steps)
    assert (again.vectors == space.vectors).all()


def test_a_fitted_space_can_be_saved_and_deleted(build, records):
    corpus = build(records)
    space = corpus.count(Window(2)).fit(weight.PPMI())
    corpus.save_space("sparse", space)
    assert corpus.space("sparse").explain("cat", "dog") == space.explain("cat", "dog")
    with pytest.raises(firth.InputError, match="came from"):
        build(records).save_space("sparse", space)
    corpus.delete_space("sparse")
    assert corpus.spaces() == []


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Window(0), "from 1 to 1,000"),
        (lambda: Window("2"), "whole number"),
        (lambda: Window(2, within="page"), "one of"),
        (lambda: firth.Recipe(steps=[reduce.SVD(5), weight.PPMI()]), "after a reduction"),
        (lambda: firth.Recipe(steps=[reduce.Spelling()]), "after a reduction"),
        (lambda: firth.Recipe(steps=[weight.PPMI]), "A step is"),
        (lambda: replace(firth.Recipe(), contexts=[Window(2)]), "one share for each"),
        (lambda: firth.Recipe.from_json("{"), "not valid JSON"),
        (lambda: firth.Recipe.from_json('{"step": []}'), "the keys"),
        (lambda: firth.Recipe.from_json('{"steps": [{"kind": "Window"}]}'), "one of"),
        (lambda: firth.Recipe.from_json('{"steps": [{"kind": "SVD", "rank": 3}]}'), "dimensions, power"),
    ],
)
def test_wrong_settings_are_refused_before_any_work(make, message):
    with pytest.raises(firth.InputError, match=message):
        make()

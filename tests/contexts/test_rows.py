"""Documents and their parts, tokens, word lists and patterns."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import firth
from firth import weight
from firth.contexts import Documents, Paragraphs, Sentences, Window, WordPatterns

TEXTS = [
    {"id": "a", "text": "Red fox. Old fox runs.\n\nRed hen.", "author": "Ann", "language": "en"},
    {"id": "b", "text": "...", "author": "Bob", "language": "en"},
    {"id": "c", "text": "Old hen, red hen.", "author": "Ann", "language": "fr"},
]


def test_documents_paragraphs_and_sentences(build, cells):
    corpus = build(TEXTS)
    assert cells(corpus.count(Documents()))["hen"] == {"a": 1, "c": 2}
    assert cells(corpus.count(Paragraphs()))["red"] == {"a#1": 1, "a#2": 1, "c#1": 1}
    assert cells(corpus.count(Sentences()))["fox"] == {"a#1": 1, "a#2": 1}
    assert cells(corpus.count(rows="sentences"))["a#2"] == {"old": 1, "fox": 1, "runs": 1}
    assert cells(corpus.count(Documents("Author")))["hen"] == {"Ann": 3}
    assert cells(corpus.count(Documents("author", split="language")))["hen"] == {"Ann|en": 1, "Ann|fr": 2}
    with pytest.raises(firth.InputError, match="The columns are"):
        corpus.count(Documents("writer"))


def test_document_rows_are_what_scikit_learn_counts(corpus, records):
    from sklearn.feature_extraction.text import CountVectorizer

    counts = corpus.count(rows="documents", where="year>0")
    vectoriser = CountVectorizer()
    expected = vectoriser.fit_transform(record["text"] for record in records)
    assert sorted(counts.columns) == sorted(vectoriser.vocabulary_)
    expected = expected[:, [vectoriser.vocabulary_[word] for word in counts.columns]]
    assert counts.rows == [record["id"] for record in records]
    assert (counts.matrix.toarray() == expected.toarray()).all()


def test_documents_are_compared_and_explained_by_their_ids(build):
    space = build(TEXTS).count(rows="documents").fit()
    assert [neighbour.item for neighbour in space.similar("a")] == ["c"]
    assert space.status("b") == "no contexts"
    assert "their ids" in space.status("A")
    shares = {share.context: share for share in space.explain("a", "c")}
    assert (shares["old"].id_a, shares["old"].id_b) == ("a", "c")
    assert shares["hen"].share == pytest.approx(2 / np.sqrt(11 * 6))


def test_token_rows_add_up_to_the_type_row(build, cells):
    corpus = build(TEXTS)
    tokens = corpus.count(Window(1), rows="tokens", targets=["Hen"])
    assert cells(tokens) == {"hen@a#1": {"red": 1}, "hen@c#1": {"old": 1, "red": 1}, "hen@c#2": {"red": 1}}
    assert cells(corpus.count(Window(1)))["hen"] == {"red": 3, "old": 1}
    first = tokens.fit().explain("Hen@a#1", "hen@c#2")[0]
    assert (first.context, first.id_a, first.id_b) == ("red", "a", "c")


windows = st.builds(
    Window,
    st.integers(1, 4),
    taper=st.booleans(),
    directed=st.booleans(),
    subsample=st.sampled_from([None, 0.01]),
    within=st.sampled_from(["sentence", "document"]),
    max_contexts=st.sampled_from([None, 9]),
)


@given(windows)
def test_the_general_tally_agrees_with_the_compiled_kernel(corpus, cells, window):
    tokens = corpus.count(window, rows="tokens", targets=["violin"])
    summed = {column: count for column, count in zip(tokens.columns, tokens.matrix.sum(axis=0), strict=True) if count}
    assert summed
    assert summed == pytest.approx(cells(corpus.count(window))["violin"], rel=1e-4)


def test_word_lists_keep_the_weights_of_the_whole_matrix(corpus, caplog):
    whole = corpus.count(Window(2))
    part = corpus.count(Window(2), targets=["cat", "Violin", "gnu"], context_words=["furry", "wooden"])
    assert (sorted(part.rows), sorted(part.columns)) == (["cat", "violin"], ["furry", "wooden"])
    assert "1 of the 3 targets" in caplog.text
    rows = [whole.rows.index(row) for row in part.rows]
    columns = [whole.columns.index(column) for column in part.columns]
    expected = whole.fit(weight.PPMI(1)).vectors.toarray()[np.ix_(rows, columns)]
    assert part.fit(weight.PPMI(1)).vectors.toarray() == pytest.approx(expected, abs=1e-5)
    assert part.fit().status("dog") == "not a target"


def test_word_patterns(build, cells):
    corpus = build("The mason works with stone. Stone lasts.")
    counts = cells(corpus.count(WordPatterns(2)))
    assert counts["mason"] == {"the|Y X": 1, "works|X Y": 1, "with|X works Y": 1, "stone|X works with Y": 1}
    assert counts["stone"]["mason|Y works with X"] == 1
    assert "stone|X * * Y" in cells(corpus.count(WordPatterns(2, literal=1)))["mason"]


@pytest.mark.parametrize("context", [Documents(), Sentences(), Window(2, positional=True), WordPatterns(1)], ids=repr)
def test_counts_after_changes_are_those_of_a_fresh_build(build, records, context):
    changed = build(records[:6])
    changed.add(texts=records[6:9])
    changed.remove("d1")
    ours = changed.count(context)
    fresh = build([records[0], *records[2:9]]).count(context)
    assert (ours.rows, ours.columns) == (fresh.rows, fresh.columns)
    assert (ours.matrix != fresh.matrix).nnz == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rows": "pages"}, "one of words"),
        ({"rows": "documents", "contexts": Window(2)}, "only the context document"),
        ({"rows": "documents", "targets": ["cat"]}, "--where"),
        ({"contexts": [Window(2), Window(2)]}, "twice"),
        ({"targets": []}, "one or more strings"),
        ({"rows": "tokens", "steps": [firth.reduce.SVD(), firth.reduce.Spelling()]}, "rows that are words"),
    ],
)
def test_wrong_rows_are_refused(settings, message):
    with pytest.raises(firth.InputError, match=message):
        firth.Recipe(**settings)

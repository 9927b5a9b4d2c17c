import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import firth
from firth.contexts import Window
from firth.corpus import _indexer, _merging, _shard


def observed(corpus):
    corpus.check()
    counts = corpus.count(Window(2, within="document"))
    return corpus.info(), corpus.concordance("*"), counts.rows, counts.matrix.toarray().tolist()


texts = st.lists(st.sampled_from(["red", "Red", "fox.", "owl", "茶", "é\n\n"]), max_size=6).map(" ".join)
ids = st.sampled_from("abcdefgh")
additions = st.lists(
    st.fixed_dictionaries({"id": ids, "text": texts, "year": st.integers(1, 3)}), min_size=1, max_size=3
)


@given(st.lists(additions | ids, max_size=8), st.sampled_from([150, 1 << 20]))
def test_any_series_of_changes_equals_a_fresh_build(build, monkeypatch, changes, segment_bytes):
    monkeypatch.setattr(_indexer, "SEGMENT_BYTES", segment_bytes)
    monkeypatch.setattr(_merging, "SMALL_SEGMENTS", 3)
    expected = {"first": {"id": "first", "title": "Fox", "text": "red fox"}}
    corpus = build(expected.values())
    for change in changes:
        if isinstance(change, list):
            corpus.add(change)
            for record in change:
                expected.pop(record["id"], None)
                expected[record["id"]] = record
        elif expected.pop(change, None):
            corpus.remove(change)
    assert observed(corpus) == observed(build(expected.values()))


def test_a_repeated_id_replaces_with_a_note(build, caplog):
    corpus = build([{"id": "007", "text": "old words"}, {"id": "7", "text": "other"}])
    corpus.add({"id": "007", "text": "new"})
    assert [(line.id, line.match) for line in corpus.concordance("*")] == [("7", "other"), ("007", "new")]
    assert "1 document replaced an earlier one with the same id: 007" in caplog.text


def test_made_up_ids_are_never_reused(build):
    corpus = build([{"id": "2", "text": "a"}, "b", "c"])
    corpus.remove("3")
    corpus.add(texts="d")
    assert [line.id for line in corpus.concordance("*")] == ["2", "1", "4"]


def test_an_unknown_id_removes_nothing(build):
    corpus = build(["a", "b"])
    with pytest.raises(firth.InputError, match="id 9"):
        corpus.remove(["1", "9"])
    assert corpus.info().documents == 2


def test_everything_can_be_removed_and_the_store_still_answers(build, caplog):
    corpus = build(["red fox"], space=True)
    corpus.remove("1")
    assert (corpus.info().tokens, corpus.concordance("fox"), corpus.collocations("fox")) == (0, [], [])
    assert corpus.refresh() == []
    assert "stays out of date" in caplog.text


def test_small_additions_are_merged(build):
    corpus = build(["start"])
    for n in range(20):
        corpus.add(texts=f"word {n}")
    assert len(corpus.store.index().segments) < _merging.SMALL_SEGMENTS
    assert corpus.frequency("word")[0].documents == 20


def test_spaces_say_that_they_are_stale_and_refresh_to_a_fresh_builds(build, records, caplog):
    corpus = build(records[:9], space=True)
    space = corpus.space()
    assert not corpus.concordance("owl")
    corpus.add(texts="owl hoots")
    assert corpus.frequency("owl")[0].status == "new since the space was built"
    caplog.clear()
    space.similar("cat")
    space.similar("dog")
    assert caplog.text.count("out of date") == 1
    assert [row.status for row in corpus.spaces()] == ["out of date"]
    assert corpus.refresh() == ["words"]
    assert [row.status for row in corpus.spaces()] == ["current"]
    assert (corpus.space().vectors == build([*records[:9], "owl hoots"], space=True).space().vectors).all()


def test_a_stale_space_never_quotes_removed_text(build, records):
    corpus = build(records[:9], space=True)
    space = corpus.space()
    before = space.explain("cat", "dog")
    corpus.remove(before[0].id_a)
    after = space.explain("cat", "dog")
    assert [row.share for row in after] == [row.share for row in before]
    assert before[0].id_a not in {id_ for row in after for id_ in (row.id_a, row.id_b)}


def test_a_generator_gives_the_same_store_as_a_list(tmp_path):
    for name, given_texts in [("list", ["red fox", "old dog"]), ("iterator", iter(["red fox", "old dog"]))]:
        firth.Corpus.build(tmp_path / name, texts=given_texts)

    def files_of(name):
        return {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()}

    assert files_of("list") == files_of("iterator")


def test_a_string_is_one_text_and_never_a_path_by_mistake(build):
    assert build("red fox").info().documents == 1
    with pytest.raises(firth.InputError, match="texts="):
        build(inputs=["red fox", "old dog"])
    with pytest.raises(firth.InputError, match="artcles"):
        build(inputs=["artcles/"])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_data_frames_go_in_and_come_out(build, frame):
    corpus = build(inputs=frame({"id": [7, 8], "text": ["red fox", "old fox"]}))
    assert list(frame(corpus.concordance("fox"))["id"]) == ["7", "8"]


@pytest.mark.parametrize("bad", [[None], [b"bytes"], [["red", "fox"]], ["\ud800"], []])
def test_what_is_not_text_is_refused(build, bad):
    with pytest.raises(firth.InputError):
        build(bad)


def test_a_document_over_the_limit_is_refused(build, monkeypatch):
    monkeypatch.setattr(_shard, "MAX_DOCUMENT_BYTES", 100)
    with pytest.raises(firth.InputError, match="over the limit"):
        build(["word " * 30])


def test_one_very_long_line_is_read_whole(build):
    corpus = build(" ".join(f"w{n % 1000}" for n in range(100_000)) + " last")
    assert (corpus.info().tokens, len(corpus.concordance("w999 last"))) == (100_001, 1)

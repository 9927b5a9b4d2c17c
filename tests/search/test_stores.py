import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import firth
from firth.search import _postings
from firth.store import _cache


def ids(hits):
    return [hit.id for hit in hits]


def test_a_searcher_sees_each_commit(build):
    corpus = build(["red fox", "old dog"])
    searcher = corpus.searcher("best")
    assert searcher.search("owl") == []
    firth.Corpus.open(corpus.store.folder).add(texts="owl hoots")
    assert ids(searcher.search("owl")) == ["3"]
    corpus.remove(["1", "2", "3"])
    assert searcher.search("owl") == searcher.run(["owl"]) == []


def test_what_is_derived_is_saved_reused_and_swept(build, monkeypatch):
    corpus = build(["red fox", "old dog"])
    first = corpus.searcher("best").search("fox")
    assert ids(first) == ["1"]
    saved = set((corpus.store.folder / "cache").iterdir())
    with monkeypatch.context() as patch:
        patch.setattr(_postings, "_derived", None)
        assert firth.Corpus.open(corpus.store.folder).searcher("best").search("fox") == first
    corpus.add(texts="owl")
    assert 0 < len(saved & set((corpus.store.folder / "cache").iterdir())) < len(saved)
    corpus.check()


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: b"\xff" + data[1:]])
def test_a_damaged_cache_is_derived_again(build, damage):
    path = build(["red fox", "old dog"]).store.folder
    first = list(firth.Corpus.open(path).searcher("best").search("fox"))
    caches = list((path / "cache").iterdir())
    assert ids(first) == ["1"]
    assert caches
    for file in caches:
        file.write_bytes(damage(file.read_bytes()))
    assert firth.Corpus.open(path).searcher("best").search("fox") == first


def test_a_store_that_cannot_be_written_is_searched(build, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError

    corpus = build(["red fox", "old dog"])
    monkeypatch.setattr(_cache, "write_pack", refuse)
    assert ids(corpus.searcher("best").search("fox")) == ["1"]
    assert list(corpus.store.folder.glob("cache/*")) == []


def test_searches_go_on_while_another_process_adds(build):
    corpus = build(["owl"])
    script = (
        "import firth, sys; c = firth.Corpus.open(sys.argv[1]); [c.add(texts=['owl', 'an owl']) for _ in range(20)]"
    )
    totals = []
    with subprocess.Popen([sys.executable, "-c", script, corpus.store.folder]) as writer:
        while writer.poll() is None:
            totals.append(corpus.search("owl").total)
    assert (writer.returncode, corpus.search("owl").total) == (0, 41)
    assert len(set(totals)) > 1
    assert totals == sorted(totals)
    assert all(total % 2 for total in totals)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_and_forks_all_answer(zoo, build):
    searcher = build(zoo).searcher("best")
    queries = ['"ant bee"~2 OR owl', "+yak c*", "dog eel"] * 4
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(searcher.search, queries))
    assert {len(hits) for hits in answers} == {10}
    assert answers == list(map(searcher.search, queries))
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(searcher.search(queries[0]) != answers[0])
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_hits_go_into_a_frame_and_a_pickle(corpus):
    import pandas as pd

    hits = corpus.search("violin", 3)
    assert len(hits) == 3
    assert list(pd.DataFrame(hits).id) == ids(hits)
    assert pickle.loads(pickle.dumps(hits)) == hits

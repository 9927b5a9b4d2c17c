import re
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

import firth
from firth import contexts, reduce, weight
from firth._api import _fitting
from firth._runtime import _scratch
from firth.contexts import _kernels
from firth.space import _tiles, _weighting
from firth.space._sparse import Sparse

RECIPES = [
    firth.Recipe(),
    firth.Recipe(terms=firth.Terms(form="stem", stop_words=True, phrases=True), steps=[weight.PPMI()]),
    firth.Recipe(rows="documents"),
]


@pytest.mark.parametrize("recipe", RECIPES)
def test_arrays_in_files_give_the_same_space(reference, texts, build, same, request, monkeypatch, recipe):
    expected = reference.build_space("other", recipe)
    entries = list(expected.thesaurus(3))
    request.getfixturevalue("in_miniature")
    monkeypatch.setattr(_scratch, "has_room_for", lambda size: False)
    corpus = build(texts, space=recipe)
    assert same(corpus.space(), expected)
    assert list(corpus.space().thesaurus(3)) == entries
    assert {path.suffix for path in corpus.store.folder.iterdir()} == {".pack", ".json", ".lock"}


def test_a_sparse_thesaurus_is_the_same_in_many_tiles(reference, monkeypatch):
    space = reference.count(contexts.Window(2)).fit(weight.PPMI(), measure="lin")
    entries = list(space.thesaurus(3))
    monkeypatch.setattr("firth.space.pairs._sums._WORK_FOR_A_CELL", 10_000)
    with firth.resources(memory="500MB"):
        found = space.thesaurus(3)
        assert list(found) == entries
    assert len(found._exact.index.tiles) > 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells anonymous memory from mapped files")
def test_a_real_build_keeps_to_its_budget(data, tmp_path):
    """With no budget, this takes 0.9 GB."""
    shards = sorted((data / "corpora" / "wiki" / "part1").iterdir())[:5]
    command = [sys.executable, "-m", "firth", "build", tmp_path / "s.firth", *shards, "--memory", "500MB"]
    with psutil.Popen(command, stderr=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            used = process.memory_info()
            peak = max(peak, used.rss - used.shared)
            time.sleep(0.01)
    assert (process.returncode, peak < 1.25 * 500e6) == (0, True)


def test_a_refusal_names_a_budget_that_is_enough(build, texts, cli, monkeypatch):
    store = build(texts).store.folder
    monkeypatch.setattr("firth.space._spelling._WORK_FOR_A_WORD", 300_000)
    with monkeypatch.context() as patch:
        patch.delattr("firth.contexts._count.count_windows")  # It is refused before any counting.
        refusal = cli("space", store, "words", "--memory", "0.5 GiB").err
    assert cli("space", store, "words", "--memory", re.search(r"Give --memory (\S+),", refusal)[1]).status == 0


@pytest.mark.parametrize(("memory", "cause"), [("2", "its unit"), ("1,5GB", "its unit"), ("100MB", "500MB or more")])
def test_an_unclear_budget_is_refused(cli, store, memory, cause):
    assert cause in cli("thesaurus", store, "--memory", memory).err


@pytest.mark.usefixtures("in_miniature")
def test_an_interrupted_build_goes_on(texts, reference, same, tmp_path, monkeypatch, caplog):
    store = tmp_path / "s.firth"
    monkeypatch.setattr(_fitting, "WORTH_SAVING", 0)

    def interrupted(*arguments):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        firth.Corpus.build(store, texts=(text if at < 390 else interrupted() for at, text in enumerate(texts)))
    with monkeypatch.context() as patch:
        patch.setattr(reduce.Spelling, "learn", interrupted)
        with pytest.raises(KeyboardInterrupt):
            firth.Corpus.build(store, texts=texts)
    assert re.search("Resumed: [1-6] of the 7 parts", caplog.text)
    with pytest.raises(firth.StoreError, match="run it again"):
        firth.Corpus.open(store)
    for name in ("corpus._shard.DocumentShard.tokenised", "_api._fitting.count", "space._svd.truncated_svd"):
        monkeypatch.delattr(f"firth.{name}")
    assert same(firth.Corpus.build(store, texts=texts).space(), reference.space())
    assert not (store / "firth.work").exists()


@pytest.mark.usefixtures("in_miniature")
@pytest.mark.parametrize("fault", ["changed input", "damaged stages"])
def test_only_sound_stages_of_the_same_work_are_used(texts, build, same, tmp_path, monkeypatch, fault):
    store = tmp_path / "s.firth"
    with monkeypatch.context() as patch:
        patch.setattr(_fitting, "WORTH_SAVING", 0)
        patch.setattr(reduce.Spelling, "learn", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            firth.Corpus.build(store, texts=texts)
    if fault == "changed input":
        texts = [*texts[:-1], texts[-1][::-1]]
    else:
        for path in (store / "firth.work").iterdir():
            path.write_bytes(b"\xff" * 64 + path.read_bytes()[64:])
    assert same(firth.Corpus.build(store, texts=texts).space(), build(texts, space=True).space())


def hollow(path, dtype, size):
    """A file with holes takes no room."""
    return np.asarray(np.memmap(path, dtype, "w+", shape=size))


@pytest.mark.skipif(sys.platform == "win32", reason="needs files with holes")
@pytest.mark.parametrize(("start", "kind"), [(2**31 + 5, np.uint32), (2**32 + 5, np.int64)])
def test_windows_are_counted_past_two_billion_tokens(tmp_path, start, kind):
    stream = hollow(tmp_path / "stream", np.int32, start + 4)
    stream[start:] = np.array([0, 1, 2, 1]) << _kernels.BREAK_BITS | [6, 1, 1, 1]
    positions = np.array([0, 1, 3, 2], kind) + kind(start)
    keep = np.ones(4, np.float32)
    cells = np.empty(3, np.int64), np.empty(9, np.int32), np.empty(9, np.float32)
    settings = keep, keep, (3, 0, 1, 5), 1.0, 1.0
    size = _kernels.count_windows(
        stream, np.array([0, 1, 3, 4]), positions, *settings, *cells, np.empty(3), np.zeros(3)
    )
    assert [array[:size].tolist() for array in cells] == [[1, 2, 1], [1, 0, 2, 1], [1, 1, 2, 2]]


@pytest.mark.skipif(sys.platform == "win32", reason="needs files with holes")
def test_rows_are_weighed_and_multiplied_past_four_billion_cells(tmp_path):
    start = 2**32 + 5
    columns, values = (hollow(tmp_path / str(at), kind, start + 3) for at, kind in enumerate((np.uint16, np.float32)))
    columns[start:] = [0, 2000, 1]
    values[start:] = [3, 4, 2]
    matrix = Sparse(np.array([0, 2, 3]) + start, columns, values, 2001)
    dense = np.arange(2001, dtype=np.float32)
    assert _weighting.squared_lengths(matrix).tolist() == [25, 4]
    assert _tiles.product([matrix], dense[:, None]).tolist() == [[8000], [2]]

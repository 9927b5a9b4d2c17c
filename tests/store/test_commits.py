"""Whatever stops a writer, the old store or the new one opens, whole."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import firth

OLD = [{"id": "a", "text": "red fox runs"}, {"id": "b", "text": "old dog sleeps"}]
NEW = [{"id": "a", "text": "owl hoots"}]
CHANGES = {
    "add": lambda path: firth.Corpus.open(path).add(NEW),
    "remove": lambda path: firth.Corpus.open(path).remove("b"),
    "rebuild": lambda path: firth.Corpus.build(path, NEW, force=True),
    "space": lambda path: firth.Corpus.open(path).build_space("more"),
}


def contents(path):
    corpus = firth.Corpus.open(path)
    corpus.check()
    return corpus.concordance("*"), corpus.spaces()


def inject(patch, step, fail):
    """Call `fail` at the given one of the moments before and after each write, sync, rename and deletion."""
    moments = itertools.count()

    def guarded(function):
        def call(*arguments, **options):
            if next(moments) == step:
                fail()
            result = function(*arguments, **options)
            if next(moments) == step:
                fail()
            return result

        return call

    class File:
        def __init__(self, file):
            self.file = file
            self.write = guarded(file.write)

        def __getattr__(self, name):
            return getattr(self.file, name)

        def __enter__(self):
            return self

        def __exit__(self, *_):
            self.file.close()

    open_ = Path.open
    patch.setattr(
        Path,
        "open",
        lambda p, mode="r", *a, **k: File(open_(p, mode)) if mode in ("wb", "xb") else open_(p, mode, *a, **k),
    )
    patch.setattr(os, "fsync", guarded(lambda descriptor: None))
    for name in ("replace", "unlink"):
        patch.setattr(Path, name, guarded(getattr(Path, name)))
    return moments


def moments_in(change, path):
    with pytest.MonkeyPatch.context() as patch:
        moments = inject(patch, -1, None)
        change(path)
    return next(moments)


def full_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def interrupt():
    raise KeyboardInterrupt


def attempt(change, path, step, fail):
    with pytest.MonkeyPatch.context() as patch:
        inject(patch, step, fail)
        try:
            change(path)
        except (firth.StoreError, KeyboardInterrupt) as error:
            return error
    return None


@pytest.fixture
def old(tmp_path):
    firth.Corpus.build(tmp_path / "old", OLD)
    return tmp_path / "old"


@pytest.mark.parametrize("name", CHANGES)
@pytest.mark.parametrize("fail", [full_disk, interrupt])
def test_a_failure_at_any_moment(old, tmp_path, name, fail):
    change = CHANGES[name]
    new = shutil.copytree(old, tmp_path / "new")
    moments = moments_in(change, new)
    before, after, files = contents(old), contents(new), set(os.listdir(old)) | {"firth.lock"}  # noqa: PTH208
    seen = []
    for step in range(moments):
        path = shutil.copytree(old, tmp_path / str(step))
        error = attempt(change, path, step, fail)
        seen.append([before, after].index(contents(path)))
        assert error or seen[-1] == 1
        assert not isinstance(error, firth.StoreError) or "No space left" in str(error)
        if seen[-1] == 0:
            assert {file.name for file in path.iterdir()} - {"firth.work"} <= files
    assert seen == sorted(seen)
    assert set(seen) == {0, 1}


def test_a_failed_first_build_leaves_nothing(tmp_path):
    def change(path):
        firth.Corpus.build(path, OLD, space=False)

    for step in range(moments_in(change, tmp_path / "whole")):
        path = tmp_path / str(step)
        attempt(change, path, step, full_disk)
        assert not path.exists() or contents(path) == contents(tmp_path / "whole")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_being_killed_at_any_moment(old, tmp_path):
    change = CHANGES["add"]
    new = shutil.copytree(old, tmp_path / "new")
    moments = moments_in(change, new)
    for step in range(moments):
        path = shutil.copytree(old, tmp_path / str(step))
        child = os.fork()
        if not child:
            attempt(change, path, step, lambda: os.kill(os.getpid(), signal.SIGKILL))
            os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        assert contents(path) in (contents(old), contents(new))
        change(path)
        assert contents(path) == contents(new)
        assert len(list(path.glob("*.pack"))) <= len(list(new.glob("*.pack")))


@pytest.fixture
def writer(tmp_path):
    """Starts another process that stops half way through writing, with the lock held."""
    processes = []

    def start(call):
        code = f"import firth\ndef texts():\n yield 'owl'\n print(flush=True)\n input()\n{call}"
        processes.append(subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        assert processes[-1].stdout.readline()
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def test_a_second_writer_is_told_and_readers_go_on(old, writer):
    before = contents(old)
    process = writer(f"firth.Corpus.open({str(old)!r}).add(texts=texts())")
    for change in CHANGES.values():
        with pytest.raises(firth.StoreError, match="Another writer"):
            change(old)
    assert contents(old) == before
    process.stdin.write(b"\n")
    process.stdin.flush()
    assert process.wait() == 0
    assert firth.Corpus.open(old).frequency("owl")[0].frequency == 1


def test_a_first_build_that_was_killed_can_be_run_again(tmp_path, writer):
    process = writer(f"firth.Corpus.build({str(tmp_path / 'a')!r}, texts=texts())")
    process.kill()
    process.wait()
    assert firth.Corpus.build(tmp_path / "a", OLD).info().documents == 2


def test_readers_never_see_half_a_commit(old):
    def write():
        for n in range(30):
            firth.Corpus.open(old).add([{"id": "a", "text": f"x {n}"}, {"id": "b", "text": f"x {n}"}])

    thread = threading.Thread(target=write)
    thread.start()
    while thread.is_alive():
        lines = firth.Corpus.open(old).concordance("x")
        assert len(lines) in (0, 2)
        assert len({line.right for line in lines}) <= 1
    assert [line.right for line in firth.Corpus.open(old).concordance("x")] == [" 29"] * 2


def test_build_never_overwrites_unasked(old):
    before = contents(old)
    with pytest.raises(firth.StoreError, match="--force"):
        firth.Corpus.build(old, NEW)
    with pytest.raises(firth.InputError, match="no words"):
        firth.Corpus.build(old, texts=["", "..."], force=True)
    assert contents(old) == before


@pytest.mark.parametrize("name", ["thesis.txt", "firth.json"])
def test_a_folder_that_is_not_a_store_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("{}")
    for target in (tmp_path, tmp_path / name):
        with pytest.raises(firth.StoreError, match="not a firth store"):
            firth.Corpus.build(target, NEW, force=True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "{}")]


def test_a_users_file_in_a_store_survives_a_rebuild(old):
    (old / "notes.txt").write_text("mine")
    CHANGES["rebuild"](old)
    assert (old / "notes.txt").read_text() == "mine"


def test_a_store_can_be_moved_and_holds_no_path(old, tmp_path):
    before = contents(old)
    assert not any(str(tmp_path).encode() in file.read_bytes() for file in old.iterdir())
    assert contents(old.rename(tmp_path / "Łódź")) == before

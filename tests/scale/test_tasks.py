import logging
import threading
import time

import pytest

import firth
from firth._base._memo import Memo
from firth._base._report import note, quiet
from firth._runtime._budget import current, require
from firth._runtime._tasks import run


@pytest.fixture(autouse=True)
def _two_threads(monkeypatch):
    monkeypatch.setenv("FIRTH_THREADS", "2")


def test_a_worker_thread_has_its_callers_budget():
    with firth.resources(memory="2GB"):
        seen = list(run(lambda task: (threading.current_thread(), current().memory), range(4)))
    assert threading.current_thread() not in [thread for thread, _ in seen]
    assert [memory for _, memory in seen] == [2_000_000_000] * 4


def test_a_worker_thread_refuses_what_does_not_fit():
    with firth.resources(memory="1GB"), pytest.raises(firth.InputError, match="does not fit in 1GB"):
        list(run(lambda task: require(10**10, "The job", "do less"), range(2)))


def test_notes_from_worker_threads_are_held_back_in_the_order_of_their_tasks(caplog):
    def work(task):
        time.sleep(0.02 if task % 2 == 0 else 0)  # So that later tasks finish first.
        note(f"task {task}")

    with caplog.at_level(logging.WARNING, "firth"), quiet() as notes:
        list(run(work, range(4)))
    assert notes == ["task 0", "task 1", "task 2", "task 3"]
    assert caplog.messages == []


def test_notes_from_worker_threads_reach_the_log(caplog):
    list(run(lambda task: note(f"task {task}"), range(2)))
    assert caplog.messages == ["task 0", "task 1"]


def test_a_memo_keeps_what_is_in_use_and_drops_the_rest():
    memo = Memo()
    memo.get("in use", lambda: "first")
    memo.get("idle", lambda: "first")
    for number in range(200):
        memo.get(number, list)
        assert memo.get("in use", lambda: "second") == "first"
    assert memo.get("idle", lambda: "second") == "second"

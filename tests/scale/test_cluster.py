"""With a real scheduler, and workers in processes of their own."""

import os
import socket
import threading
from contextlib import nullcontext
from pathlib import Path

import distributed
import psutil
import pytest

import firth
from firth import contexts, weight
from firth._base._report import showing
from firth._runtime import _cluster

pytestmark = pytest.mark.usefixtures("in_miniature")


def started(workers):
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": 0, "silence_logs": 50}
    return distributed.LocalCluster(n_workers=workers, threads_per_worker=1, **settings)


@pytest.fixture(scope="module")
def client():
    with started(2) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


def test_a_build_matches_the_threaded_one(client, texts, reference, same, build):
    with distributed.get_task_stream(client) as stream, firth.resources(scheduler=client):
        corpus = build(texts, space=True)
    assert same(corpus.space(), reference.space())
    assert len({task["worker"] for task in stream.data}) == 2
    assert max(task["nbytes"] for task in stream.data) < 1000  # Only names of files.
    assert not (corpus.store.folder / "firth.work").exists()
    corpus.check()


@pytest.mark.parametrize(
    "recipe",
    [
        firth.Recipe(),
        firth.Recipe(rows="documents"),
        firth.Recipe(contexts=[contexts.Window(2, positional=True)], steps=[weight.PPMI()], measure="lin"),
    ],
)
def test_spaces_and_thesauri_match(client, reference, same, cli, tmp_path, recipe):
    store = reference.store.folder
    options = ("--scheduler", client.scheduler.address)
    path = tmp_path / "recipe.json"
    path.write_text(recipe.to_json())
    assert cli("space", store, "far", "--recipe", path, *options).status == 0
    assert same(reference.space("far"), reference.build_space("near", recipe))
    near, far = (cli("thesaurus", store, "--space", "far", "--format", "csv", *extra).out for extra in ((), options))
    assert near.count("\n") > 1000
    assert near == far


def test_a_killed_worker_costs_nothing(client, texts, reference, same, build, tmp_path):
    marker = tmp_path / "killed"

    def tokeniser(text):
        """In the middle of a task, the first worker to come here kills itself."""
        if text == texts[200] and not marker.exists():
            marker.touch()
            psutil.Process().kill()
        return text.replace(".", "").split()

    with firth.resources(scheduler=client):
        far = build(texts, space=True, tokeniser=tokeniser)
        client.wait_for_workers(2)
        victim = next(iter(client.run(os.getpid).values()))

        def kill_during_the_svd(description, total):
            if description == "Reducing":
                threading.Timer(0.05, psutil.Process(victim).kill).start()
            return nullcontext(lambda amount: None)

        with showing(kill_during_the_svd):
            again = far.build_space("again")
    assert marker.exists()
    near = build(texts, space=True, tokeniser=tokeniser).space()
    assert same(far.space(), near)
    assert same(again, near)


def test_workers_annotate(client, build):
    pytest.importorskip("en_core_web_sm")
    with firth.resources(scheduler=client):
        corpus = build(["The dogs were running home."], annotate="en_core_web_sm")
    assert [line.match for line in corpus.concordance("{run}/VERB")] == ["running"]


def test_a_fault_in_the_text_is_named_as_ever(client, build):
    with firth.resources(scheduler=client), pytest.raises(firth.InputError, match="not in the text"):
        build(["red fox"], tokeniser=lambda text: ["owl"])


def test_a_worker_that_cannot_see_the_folder_is_named(client, tmp_path, monkeypatch):
    """On Linux, this path leads to each process's own working folder."""
    if not Path("/proc/self/cwd").exists():
        pytest.skip("needs /proc")
    monkeypatch.chdir(tmp_path)
    with firth.resources(scheduler=client), pytest.raises(firth.InputError, match=r"worker at tcp://.*same path"):
        firth.Corpus.build("/proc/self/cwd/s.firth", texts=["red fox"])
    assert list(tmp_path.iterdir()) == []


def test_a_scheduler_that_goes_away_is_named(texts, tmp_path):
    with started(1) as cluster:

        def close_during_the_svd(description, total):
            if description == "Reducing":
                cluster.close()
            return nullcontext(lambda amount: None)

        closing = showing(close_during_the_svd)
        with (
            pytest.raises(firth.InputError, match="has gone"),
            firth.resources(scheduler=cluster.scheduler_address),
            closing,
        ):
            firth.Corpus.build(tmp_path / "s.firth", texts=texts)
    assert list((tmp_path / "s.firth" / "firth.work").glob("*.pack"))


def test_no_scheduler_and_no_worker_are_named(cli, store, monkeypatch):
    monkeypatch.setattr(_cluster, "_SECONDS_TO_CONNECT", 1)
    monkeypatch.setattr(_cluster, "_SECONDS_FOR_A_WORKER", 1)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        assert f"No Dask scheduler answers at {address}" in cli("thesaurus", store, "--scheduler", address).err
    with started(0) as cluster:
        assert "has no worker" in cli("thesaurus", store, "--scheduler", cluster.scheduler_address).err

"""Builds of up to 650 million words within a budget, and the same jobs on one worker and on two."""

import json
import random
import shutil
import subprocess
import sys
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

import orjson
import psutil
from common import FIRTH, decompressed, main, table, timed
from distributed import LocalCluster

import firth

BUDGET = "4GB"
POLL_SECONDS = 0.02

# How the large corpus is made. Ranks are by frequency.
COPIES = 10
FIRST_SWAPPED_RANK = 1000
FIRST_RENAMED_RANK = 30_000
RENAMED_SHARE = 0.4
BAND_SIZE = 20

# Runs the command line, and prints the seconds of each stage. Work between stages is counted with the next.
STAGED_FIRTH = """
import contextlib, json, time
from firth.cli import _main, _terminal

seconds = {}
stage_ends = [time.perf_counter()]

@contextlib.contextmanager
def time_stage(name, total):
    yield lambda amount: None
    stage_ends.append(time.perf_counter())
    seconds[name] = seconds.get(name, 0) + stage_ends[-1] - stage_ends[-2]

showing = _terminal.showing
_terminal.showing = lambda display: showing(time_stage)
try:
    _main.main()
finally:
    print(json.dumps(seconds))
"""


class BuildCost(NamedTuple):
    """What a build took. The peaks are in GB, and that of memory leaves out files that are mapped into it."""

    seconds: float
    peak_memory: float
    peak_disk: float
    stage_seconds: dict[str, float]


def shards(work):
    """Return the files of all three parts of Wikipedia, decompressed."""
    return [shard for part in ("part1", "part2", "part3") for shard in sorted(decompressed(part, work).iterdir())]


def replacements(ranked_words, copy):
    """Return what replaces each word in one copy of the corpus. Copy 0 is unchanged.

    All but the commonest words swap places with others of like frequency, which makes new cells, and some of the
    rarer ones get an ending, which makes new words.
    """
    if copy == 0:
        return {}
    chance = random.Random(copy)
    ending = "q" + "abcdefghij"[copy]
    swaps = {}
    for start in range(FIRST_SWAPPED_RANK, len(ranked_words), BAND_SIZE):
        band = ranked_words[start : start + BAND_SIZE]
        for old, new in zip(band, chance.sample(band, len(band)), strict=True):
            is_renamed = start >= FIRST_RENAMED_RANK and chance.random() < RENAMED_SHARE
            swaps[old] = new + ending if is_renamed else new
    return swaps


def grown(work):
    """Write the corpus and its altered copies, and return their folder."""
    folder = work / "grown"
    folder.mkdir()
    texts = [orjson.loads(line)["text"] for shard in shards(work) for line in shard.read_bytes().splitlines()]
    counts = Counter(word for text in texts for word in text.split(" "))
    ranked_words = [word for word, _ in counts.most_common() if word.isalpha()]
    for copy in range(COPIES):
        swaps = replacements(ranked_words, copy)
        with (folder / f"{copy}.jsonl").open("wb") as file:
            for text in texts:
                altered = " ".join([swaps.get(word, word) for word in text.split(" ")])
                file.write(orjson.dumps({"text": altered}) + b"\n")
    return folder


def watched_build(store, inputs, budget) -> BuildCost:
    """Build a store in a new process, while sampling its memory and the free space on the disk."""
    command = [sys.executable, "-c", STAGED_FIRTH, "build", store, *inputs, "--memory", budget]
    started = time.perf_counter()
    peak_bytes = 0
    free_bytes = [shutil.disk_usage(store.parent).free]
    with psutil.Popen(command, stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            memory = process.memory_info()
            peak_bytes = max(peak_bytes, memory.rss - memory.shared)
            free_bytes.append(shutil.disk_usage(store.parent).free)
            time.sleep(POLL_SECONDS)
        if process.returncode:
            sys.exit("The build failed.")
        return BuildCost(
            seconds=time.perf_counter() - started,
            peak_memory=peak_bytes / 1e9,
            peak_disk=(free_bytes[0] - min(free_bytes)) / 1e9,
            stage_seconds=json.loads(process.stdout.read()),
        )


def size_figures(store, inputs, budget):
    """Build a store, and return its row of the table, by heading."""
    cost = watched_build(store, inputs, budget)
    corpus = firth.Corpus.open(store)
    token_count = corpus.store.index().token_count
    space = corpus.space()
    return {
        "words": token_count,
        "vocabulary": len(space),
        "cells": sum(len(block.values) for block in space.model.rows.cells),
        "budget": budget,
        "s": cost.seconds,
        "µs a word": 1e6 * cost.seconds / token_count,
        "peak GB": cost.peak_memory,
        "peak disk": cost.peak_disk,
        "store": sum(path.stat().st_size for path in store.iterdir()) / 1e9,
        "stages": ", ".join(f"{name} {seconds:.1f}" for name, seconds in cost.stage_seconds.items()),
    }


def sizes(work):
    """Measure the time, memory and disk that ever larger builds take."""
    first_shard = shards(work)[0]
    store = work / "scale.firth"
    timed(*FIRTH, "build", store, first_shard)  # So that the kernels are compiled.
    builds = [
        ([first_shard], BUDGET),
        ([decompressed("part1", work)], BUDGET),
        (shards(work), BUDGET),
        (shards(work), "700MB"),
        ([grown(work)], BUDGET),
    ]
    results = []
    for inputs, budget in builds:
        shutil.rmtree(store)
        figures = size_figures(store, inputs, budget)
        print(list(figures.values()), file=sys.stderr)
        results.append(figures)
    table("Sizes", list(results[0]), [figures.values() for figures in results])


@contextmanager
def local_cluster(worker_count):
    """Start a Dask cluster of workers with one thread each, and give its scheduler's address."""
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": 0, "silence_logs": 50}
    with LocalCluster(n_workers=worker_count, threads_per_worker=1, **settings) as cluster:
        yield cluster.scheduler_address


def workers(work):
    """Time three jobs on one worker and on two. The client has one thread too, and shares the machine."""
    store = work / "cluster.firth"
    new_stores = (work / f"{number}.firth" for number in count())
    timed(*FIRTH, "build", store, *shards(work), "--no-space")
    seconds = defaultdict(list)
    for worker_count in (1, 2):
        with local_cluster(worker_count) as address:
            options = ["--scheduler", address, "--threads", 1]
            timed(*FIRTH, "build", next(new_stores), *shards(work)[:2], *options)  # So that the workers load firth.
            jobs = {
                "build": [next(new_stores), decompressed("part1", work)],
                "space": [store, "again"],
                "thesaurus": [store, "--space", "again", "-o", work / "thesaurus.tsv"],
            }
            for command, arguments in jobs.items():
                seconds[command].append(timed(*FIRTH, command, *arguments, *options).seconds)
    rows = [[command, on_one, on_two, on_one / on_two] for command, (on_one, on_two) in seconds.items()]
    table("Workers", ["job", "one, s", "two, s", "ratio"], rows)


if __name__ == "__main__":
    main([sizes, workers])

"""Builds of up to 650 million words within a budget, and the same jobs on one worker and on two."""

import json
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from itertools import count

import orjson
import psutil
from common import FIRTH, decompressed, main, table, timed
from distributed import LocalCluster

import firth

BUDGET = "4GB"
COPIES = 10
FIXED = 1000
RENAMED_FROM = 30_000
BAND = 20

# The command, with the seconds of each stage. Work between stages is counted with the next.
STAGED = """
import contextlib, json, sys, time
from firth.cli import _main, _terminal
seconds, last, showing = {}, [time.perf_counter()], _terminal.showing
@contextlib.contextmanager
def show(name, total):
    yield lambda amount: None
    last.append(time.perf_counter())
    seconds[name] = seconds.get(name, 0) + last[-1] - last[-2]
_terminal.showing = lambda display: showing(show)
try:
    _main.main()
finally:
    print(json.dumps(seconds))
"""


def shards(work):
    return [shard for part in ("part1", "part2", "part3") for shard in sorted(decompressed(part, work).iterdir())]


def grown(work):
    """The corpus and nine altered copies. In each, all but the commonest words swap places with others of like
    frequency, which makes new cells, and two in five of the rarer ones get an ending, which makes new words.
    """
    folder = work / "grown"
    folder.mkdir()
    texts = [[orjson.loads(line)["text"] for line in shard.read_bytes().splitlines()] for shard in shards(work)]
    counts = Counter(word for own in texts for text in own for word in text.split(" "))
    words = [word for word, _ in counts.most_common() if word.isalpha()]
    for copy in range(COPIES):
        chance = random.Random(copy)
        swaps = {}
        for start in range(FIXED, len(words) * bool(copy), BAND):
            band = words[start : start + BAND]
            for old, new in zip(band, chance.sample(band, len(band)), strict=True):
                swaps[old] = new + "q" + "abcdefghij"[copy] if start >= RENAMED_FROM and chance.random() < 0.4 else new
        with (folder / f"{copy}.jsonl").open("wb") as file:
            for split in (text.split(" ") for own in texts for text in own):
                file.write(orjson.dumps({"text": " ".join(map(swaps.get, split, split))}) + b"\n")
    return [folder]


def watched(*arguments):
    """Seconds, the peak of anonymous memory and of the disk in GB, and the seconds of each stage."""
    started = time.perf_counter()
    peak = 0
    free = [shutil.disk_usage(arguments[1].parent).free]
    with psutil.Popen([sys.executable, "-c", STAGED, *map(str, arguments)], stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            used = process.memory_info()
            peak = max(peak, used.rss - used.shared)
            free.append(shutil.disk_usage(arguments[1].parent).free)
            time.sleep(0.02)
        if process.returncode:
            sys.exit("The build failed.")
        return time.perf_counter() - started, peak / 1e9, (free[0] - min(free)) / 1e9, json.loads(process.stdout.read())


def sizes(work):
    small = shards(work)[0]
    store = work / "scale.firth"
    rows = []
    timed(*FIRTH, "build", store, small)  # So that the kernels are compiled.
    for inputs, budget in [
        *((own, BUDGET) for own in ([small], [decompressed("part1", work)], shards(work))),
        (shards(work), "700MB"),
        (grown(work), BUDGET),
    ]:
        shutil.rmtree(store)
        seconds, peak, disk, stages = watched("build", store, *inputs, "--memory", budget)
        corpus = firth.Corpus.open(store)
        tokens = corpus.store.index().token_count
        space = corpus.space()
        cells = sum(len(own.values) for own in space.model.rows.cells)
        size = sum(path.stat().st_size for path in store.iterdir()) / 1e9
        rows.append([tokens, len(space), cells, budget, seconds, 1e6 * seconds / tokens, peak, disk, size])
        rows[-1].append(", ".join(f"{name} {own:.1f}" for name, own in stages.items()))
        print(rows[-1], file=sys.stderr)
        del corpus, space
    header = ["words", "vocabulary", "cells", "budget", "s", "µs a word", "peak GB", "peak disk", "store", "stages"]
    table("Sizes", header, rows)


@contextmanager
def cluster(workers):
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": 0, "silence_logs": 50}
    with LocalCluster(n_workers=workers, threads_per_worker=1, **settings) as own:
        yield own.scheduler_address


def workers(work):
    """The client has one thread too, and shares the machine."""
    store = work / "cluster.firth"
    numbers = count()
    seconds = {}
    jobs = {
        "build": lambda: ["build", work / f"{next(numbers)}.firth", decompressed("part1", work)],
        "space": lambda: ["space", store, "again"],
        "thesaurus": lambda: ["thesaurus", store, "--space", "again", "-o", work / "thesaurus.tsv"],
    }
    timed(*FIRTH, "build", store, *shards(work), "--no-space")
    for size in (1, 2):
        with cluster(size) as address:
            options = "--scheduler", address, "--threads", 1
            timed(*FIRTH, "build", work / f"{next(numbers)}.firth", *shards(work)[:2], *options)  # Workers load firth.
            for name, job in jobs.items():
                seconds.setdefault(name, []).append(timed(*FIRTH, *job(), *options).seconds)
    rows = [[name, one, two, one / two] for name, (one, two) in seconds.items()]
    table("Workers", ["job", "one, s", "two, s", "ratio"], rows)


if __name__ == "__main__":
    main([sizes, workers])

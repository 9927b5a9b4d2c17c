"""The default word space beside its peers: words.py [SECTION...]. Run it with nothing else running."""

import itertools
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import quality
from common import FIRTH, decompressed, main, median_run, stopwatch, table, timed

import firth

SETTINGS = ["--force", "--dimensions", 300, "--min-count", 10]


def wiki(work):
    """The store of part 1. Building it also compiles the kernels."""
    store = work / "wiki.firth"
    if not store.exists():
        timed(*FIRTH, "build", store, decompressed("part1", work), *SETTINGS)
    return store


def scores(space):
    return quality.scores(space.items, space.vectors)


def build(work):
    """firth's build of part 1 beside gensim's skip-gram: time, memory and the quality of the vectors."""
    store = wiki(work)
    command = [*FIRTH, "build", store, decompressed("part1", work), *SETTINGS]
    # One of our three runs comes before the peer's, in case the machine's speed drifts.
    runs = [timed(*command)]
    peer = timed(sys.executable, Path(__file__).with_name("skipgram.py"), store, work / "skipgram.npz")
    runs += [timed(*command), timed(*command)]
    ours = sorted(runs, key=lambda run: run.seconds)[1]
    our_scores = scores(firth.Corpus.open(store).space())
    trained = np.load(work / "skipgram.npz")
    peer_scores = quality.scores(trained["words"].tolist(), trained["vectors"])
    peer_seconds = float(peer.output)
    rows = [
        ["firth build", f"{ours.seconds:.1f} s", f"{ours.gigabytes:.2f} GB", *our_scores],
        ["gensim skip-gram", f"{peer_seconds:.0f} s", f"{peer.gigabytes:.2f} GB", *peer_scores],
    ]
    table(f"Build: {peer_seconds / ours.seconds:.1f}× as fast", ["", "time", "peak memory", *quality.HEADER], rows)


def squared_norm(values):
    return np.square(values, dtype=np.float64).sum()


def svd(work):
    """Both make eight sparse products of the default weighted matrix, all rows, with 320 columns."""
    from sklearn.utils.extmath import randomized_svd

    recipe = firth.Recipe()
    counts = firth.Corpus.open(wiki(work)).count(*recipe.contexts)
    weighted = counts.fit(*recipe.steps[:2])
    matrix = weighted.vectors
    ours, model = stopwatch(type(weighted.model).fit, weighted.model.rows, [firth.reduce.SVD(300, power=1)])
    theirs, (_, _, right) = stopwatch(randomized_svd, matrix, 300, n_oversamples=20, n_iter=3, random_state=0)
    total = squared_norm(matrix.data)
    rows = [
        ["firth", f"{ours:.1f} s", f"{squared_norm(model.matrix) / total:.5f}"],
        ["scikit-learn", f"{theirs:.1f} s", f"{squared_norm(matrix @ right.T) / total:.5f}"],
    ]
    title = f"SVD of {matrix.shape[0]:,} × {matrix.shape[1]:,}, {matrix.nnz:,} cells: {theirs / ours:.1f}× as fast"
    table(title, ["", "time", "share of the squared norm kept"], rows)


def lookup(work):
    """A whole `firth similar` command, beside the least that a program with NumPy can take."""
    ours = median_run(15, *FIRTH, "similar", wiki(work), "violin").seconds
    numpy = median_run(15, sys.executable, "-c", "import numpy").seconds
    table(f"Look-up: {ours / numpy:.1f}× the time", ["firth similar", "import numpy"], [[ours, numpy]])


def compiling(work):
    """A tiny build with no compiled kernels, and then with them."""
    text = work / "small.txt"
    text.write_text("The cats sat on mats. The dogs sat on logs.")
    command = [*FIRTH, "build", work / "small.firth", text, "--force"]
    kernels = str(work / "kernels")
    cold = timed(*command, NUMBA_CACHE_DIR=kernels).seconds
    warm = timed(*command, NUMBA_CACHE_DIR=kernels).seconds
    table("Compiling", ["first run", "second run", "difference"], [[cold, warm, cold - warm]])


def others(work):
    """With no flags. Parts 2 and 3 played no part in choosing the defaults for large corpora."""
    parts = [decompressed(f"part{number}", work) for number in (1, 2, 3)]
    inputs = {"one shard": parts[0] / "0.jsonl", parts[1].name: parts[1], parts[2].name: parts[2], "all": parts}
    rows = []
    for name, paths in inputs.items():
        corpus = firth.Corpus.build(work / "other.firth", paths, force=True)
        rows.append([name, *scores(corpus.space())[-3:]])
    table("Other text", ["", *quality.HEADER[-3:]], rows)


def spelling(work):
    """The default space less its last step, which adds spelling."""
    corpus = firth.Corpus.open(wiki(work))
    recipe = firth.Recipe()
    plain = corpus.build_space("plain", replace(recipe, steps=recipe.steps[:-1]))
    corpus.delete_space("plain")
    table("Without spelling", quality.HEADER, [scores(plain)])


def adding(work):
    """Adding 89 articles to the index of part 1, beside making that index."""
    part = decompressed("part1", work)
    extra = work / "extra.jsonl"
    with (decompressed("part2", work) / "0.jsonl").open("rb") as source:
        extra.write_bytes(b"".join(itertools.islice(source, 89)))
    store = work / "index.firth"
    firth.Corpus.build(store, extra, space=False)  # Loads the kernels.
    build_seconds, corpus = stopwatch(firth.Corpus.build, store, part, space=False, force=True)
    tokens_before = corpus.info().tokens
    add_seconds, _ = stopwatch(corpus.add, extra)
    share = corpus.info().tokens / tokens_before - 1
    rows = [["Python", build_seconds, add_seconds, add_seconds / build_seconds]]

    shutil.rmtree(store)
    build_seconds = timed(*FIRTH, "build", store, part, "--no-space").seconds
    add_seconds = timed(*FIRTH, "add", store, extra).seconds
    rows.append(["command line", build_seconds, add_seconds, add_seconds / build_seconds])
    table(f"Adding {share:.1%} more words", ["", "index, s", "add, s", "ratio"], rows)


if __name__ == "__main__":
    main([build, svd, lookup, compiling, others, spelling, adding])

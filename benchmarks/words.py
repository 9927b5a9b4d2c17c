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
    if not (store := work / "wiki.firth").exists():
        timed(*FIRTH, "build", store, decompressed("part1", work), *SETTINGS)
    return store


def scores(space):
    return quality.scores(space.items, space.vectors)


def build(work):
    store, command = wiki(work), [*FIRTH, "build", wiki(work), decompressed("part1", work), *SETTINGS]
    before = timed(*command)
    peer = timed(sys.executable, Path(__file__).with_name("skipgram.py"), store, work / "skipgram.npz")
    ours = sorted([before, timed(*command), timed(*command)], key=lambda run: run.seconds)[1]
    trained, seconds = np.load(work / "skipgram.npz"), float(peer.output)
    rows = [
        ["firth build", f"{ours.seconds:.1f} s", f"{ours.gigabytes:.2f} GB", *scores(firth.Corpus.open(store).space())],
        ["gensim skip-gram", f"{seconds:.0f} s", f"{peer.gigabytes:.2f} GB"],
    ]
    rows[1] += quality.scores(trained["words"].tolist(), trained["vectors"])
    table(f"Build: {seconds / ours.seconds:.1f}× as fast", ["", "time", "peak memory", *quality.HEADER], rows)


def svd(work):
    """Both make eight sparse products of the default weighted matrix, all rows, with 320 columns."""
    from sklearn.utils.extmath import randomized_svd

    recipe = firth.Recipe()
    counts = firth.Corpus.open(wiki(work)).count(*recipe.contexts)
    weighted = counts.fit(*recipe.steps[:2])
    matrix, rows, step = weighted.vectors, weighted.model.rows, firth.reduce.SVD(300, power=1)
    ours, model = stopwatch(type(weighted.model).fit, rows, [step])
    theirs, (_, _, right) = stopwatch(randomized_svd, matrix, 300, n_oversamples=20, n_iter=3, random_state=0)
    total = np.square(matrix.data, dtype=np.float64).sum()
    kept = [float(np.square(x, dtype=np.float64).sum() / total) for x in (model.matrix, matrix @ right.T)]
    title = f"SVD of {matrix.shape[0]:,} × {matrix.shape[1]:,}, {matrix.nnz:,} cells: {theirs / ours:.1f}× as fast"
    lines = [["firth", f"{ours:.1f} s", f"{kept[0]:.5f}"], ["scikit-learn", f"{theirs:.1f} s", f"{kept[1]:.5f}"]]
    table(title, ["", "time", "share of the squared norm kept"], lines)


def lookup(work):
    ours = median_run(15, *FIRTH, "similar", wiki(work), "violin").seconds
    numpy = median_run(15, sys.executable, "-c", "import numpy").seconds
    table(f"Look-up: {ours / numpy:.1f}× the time", ["firth similar", "import numpy"], [[ours, numpy]])


def compiling(work):
    text = work / "small.txt"
    text.write_text("The cats sat on mats. The dogs sat on logs.")
    command = [*FIRTH, "build", work / "small.firth", text, "--force"]
    cold, warm = (timed(*command, NUMBA_CACHE_DIR=str(work / "kernels")).seconds for _ in range(2))
    table("Compiling", ["first run", "second run", "difference"], [[cold, warm, cold - warm]])


def others(work):
    """With no flags. Parts 2 and 3 played no part in choosing the defaults for large corpora."""
    parts, rows = [decompressed(f"part{n}", work) for n in (1, 2, 3)], []
    for name, inputs in [("one shard", parts[0] / "0.jsonl"), *((p.name, p) for p in parts[1:]), ("all", parts)]:
        rows.append([name, *scores(firth.Corpus.build(work / "other.firth", inputs, force=True).space())[-3:]])
    table("Other text", ["", *quality.HEADER[-3:]], rows)


def spelling(work):
    corpus, recipe = firth.Corpus.open(wiki(work)), firth.Recipe()
    plain = corpus.build_space("plain", replace(recipe, steps=recipe.steps[:-1]))
    corpus.delete_space("plain")
    table("Without spelling", quality.HEADER, [scores(plain)])


def adding(work):
    part = decompressed("part1", work)
    with (decompressed("part2", work) / "0.jsonl").open("rb") as source:
        (extra := work / "extra.jsonl").write_bytes(b"".join(itertools.islice(source, 89)))
    store = work / "index.firth"
    firth.Corpus.build(store, extra, space=False)  # Loads the kernels.
    whole, corpus = stopwatch(firth.Corpus.build, store, part, space=False, force=True)
    before = corpus.info().tokens
    added, _ = stopwatch(corpus.add, extra)
    share = corpus.info().tokens / before - 1
    shutil.rmtree(store)
    commands = [timed(*FIRTH, "build", store, part, "--no-space").seconds, timed(*FIRTH, "add", store, extra).seconds]
    rows = [["Python", whole, added, added / whole], ["command line", *commands, commands[1] / commands[0]]]
    table(f"Adding {share:.1%} more words", ["", "index, s", "add, s", "ratio"], rows)


if __name__ == "__main__":
    main([build, svd, lookup, compiling, others, spelling, adding])

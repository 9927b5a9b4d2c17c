"""Every row's neighbours, exact and approximate: pairs.py [SECTION...]. Run it with nothing else running."""

import sys
from pathlib import Path

import numpy as np
from common import FIRTH, decompressed, main, stopwatch, table, timed

import firth


def exact(work):
    store = work / "pairs.firth"
    script = Path(__file__).with_name("top_products.py")
    timed(*FIRTH, "build", store, decompressed("part1", work), "--no-space")
    timed(*FIRTH, "space", store, "sparse", "--context", "window:2", "--weight", "ppmi", "--reduce", "none")
    runs = {who: timed(sys.executable, script, who, store, work / f"{who}.npz") for who in ("firth", "peer")}
    runs["firth"] = timed(sys.executable, script, "firth", store, work / "firth.npz")  # Now compiled.
    ours, theirs = (np.load(work / f"{who}.npz") for who in runs)
    same = (ours["rows"][:, :, None] == theirs["rows"][:, None, :]).any(axis=2).mean()
    matrix = firth.Corpus.open(store).space("sparse").vectors
    seconds = [float(run.output) for run in runs.values()]
    title = f"Top 20 of {matrix.shape[0]:,} rows, {matrix.nnz:,} cells: {seconds[1] / seconds[0]:.1f}× as fast"
    rows = zip(["firth", "sparse_dot_topn"], seconds, runs.values(), strict=True)
    table(title, ["", "time", "peak memory"], [[n, f"{s:.1f} s", f"{run.gigabytes:.2f} GB"] for n, s, run in rows])
    gap = np.abs(ours["scores"] - theirs["scores"]).max()
    print(f"\n{same:.4%} of the neighbours are the same. At each rank, the cosines differ by at most {gap:.0e}.")


def approximate(work):
    """Every word of parts 1 and 2, however rare, with 5,000 of them as queries."""
    parts = [decompressed(f"part{n}", work) for n in (1, 2)]
    store = work / "large.firth"
    timed(*FIRTH, "build", store, *parts, "--min-count", 1, "--no-spelling")
    space = firth.Corpus.open(store).space()
    queries = [item for item in np.random.default_rng(5).choice(space.items, 5000, False).tolist() if item in space]
    rows = []
    truth = None
    slowest = None
    for method in ("exact", "ann", "lsh"):
        thesaurus = space.thesaurus(10, items=queries, method=method)
        first, _ = stopwatch(list, thesaurus)
        seconds, entries = stopwatch(list, thesaurus)
        found = {(entry.item, entry.neighbour) for entry in entries}
        truth = truth or found
        slowest = slowest or seconds
        costs = [
            f"{max(first - seconds, 0):.0f} s",
            f"{1000 * seconds / len(queries):.2f} ms",
            f"{slowest / seconds:.1f}×",
        ]
        rows.append([method, *costs, len(found & truth) / len(truth)])
    table(f"Top 10 among {len(space):,} rows", ["", "preparing", "a query", "speed", "recall"], rows)


if __name__ == "__main__":
    main([exact, approximate])

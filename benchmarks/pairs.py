"""Every row's neighbours, exact and approximate: pairs.py [SECTION...]. Run it with nothing else running."""

import sys
from pathlib import Path

import numpy as np
from common import FIRTH, decompressed, main, stopwatch, table, timed

import firth

TOP_PRODUCTS = [sys.executable, Path(__file__).with_name("top_products.py")]
QUERIES = 5000


def print_agreement(ours, theirs):
    """Say how far two outputs of top_products.py agree."""
    is_shared = (ours["rows"][:, :, None] == theirs["rows"][:, None, :]).any(axis=2)
    same = is_shared.mean()
    gap = np.abs(ours["scores"] - theirs["scores"]).max()
    print(f"\n{same:.4%} of the neighbours are the same. At each rank, the cosines differ by at most {gap:.0e}.")


def exact(work):
    """Time the search for every word's neighbours in a sparse space of part 1, beside sparse_dot_topn."""
    store = work / "pairs.firth"
    timed(*FIRTH, "build", store, decompressed("part1", work), "--no-space")
    timed(*FIRTH, "space", store, "sparse", "--context", "window:2", "--weight", "ppmi", "--reduce", "none")
    timed(*TOP_PRODUCTS, "firth", store, work / "firth.npz")  # So that the kernels are compiled.
    peer_run = timed(*TOP_PRODUCTS, "peer", store, work / "peer.npz")
    firth_run = timed(*TOP_PRODUCTS, "firth", store, work / "firth.npz")
    firth_seconds = float(firth_run.output)
    peer_seconds = float(peer_run.output)

    matrix = firth.Corpus.open(store).space("sparse").vectors
    title = f"Top 20 of {matrix.shape[0]:,} rows, {matrix.nnz:,} cells: {peer_seconds / firth_seconds:.1f}× as fast"
    rows = [
        ["firth", f"{firth_seconds:.1f} s", f"{firth_run.gigabytes:.2f} GB"],
        ["sparse_dot_topn", f"{peer_seconds:.1f} s", f"{peer_run.gigabytes:.2f} GB"],
    ]
    table(title, ["", "time", "peak memory"], rows)
    print_agreement(np.load(work / "firth.npz"), np.load(work / "peer.npz"))


def approximate(work):
    """Measure the speed and recall of each method among all words of parts 1 and 2, however rare."""
    parts = [decompressed(part, work) for part in ("part1", "part2")]
    store = work / "large.firth"
    timed(*FIRTH, "build", store, *parts, "--min-count", 1, "--no-spelling")
    space = firth.Corpus.open(store).space()
    sample = np.random.default_rng(5).choice(space.items, QUERIES, replace=False).tolist()
    queries = [item for item in sample if item in space]
    rows = []
    for method in ("exact", "ann", "lsh"):
        thesaurus = space.thesaurus(10, items=queries, method=method)
        first_seconds, _ = stopwatch(list, thesaurus)  # Only the first pass prepares an index.
        seconds, entries = stopwatch(list, thesaurus)
        pairs = {(entry.item, entry.neighbour) for entry in entries}
        if method == "exact":
            exact_pairs = pairs
            exact_seconds = seconds
        costs = [
            f"{max(first_seconds - seconds, 0):.0f} s",
            f"{1000 * seconds / len(queries):.2f} ms",
            f"{exact_seconds / seconds:.1f}×",
        ]
        recall = len(pairs & exact_pairs) / len(exact_pairs)
        rows.append([method, *costs, recall])
    table(f"Top 10 among {len(space):,} rows", ["", "preparing", "a query", "speed", "recall"], rows)


if __name__ == "__main__":
    main([exact, approximate])

"""`words shift` on planted changes and on random halves, and the coverage of `similarity --interval`."""

import logging
import random
import re
from collections import Counter
from functools import cache

import numpy as np
from common import DATA, main, stopwatch, table
from sklearn.metrics import average_precision_score

import firth
from firth import words

HALVES = ["year<1900", "year>=1900"]
PLANTED = 60
EVERY_WORD = 10**6


@cache
def articles(part, shards):
    """The lower-cased texts in the first shards of a part of Wikipedia."""
    files = sorted((DATA / "corpora" / "wiki" / part).glob("*.xz"))[:shards]
    return [document.fields["text"].lower() for document in firth.read.Files(files)]


def dated(texts):
    """Give the texts years at random, so that nothing truly changes."""
    chance = random.Random(0)
    return [{"text": text, "year": chance.randrange(1850, 1950)} for text in texts]


def planted(records, share):
    """From 1900, each target takes over that share of the uses of another word. As many more only grow rarer."""
    counts = Counter(word for record in records for word in set(re.findall(r"\b[a-z]{4,}\b", record["text"])))
    middling = sorted(word for word, count in counts.items() if 40 <= count <= 300)
    sampled = random.Random(1).sample(middling, 3 * PLANTED)
    targets = sampled[::3]
    donors = sampled[1::3]
    fading = sampled[2::3]
    chance = random.Random(2)
    pattern = re.compile(rf"\b({'|'.join(donors + fading)})\b")
    changed = []
    for record in records:
        swaps = {donor: target for donor, target in zip(donors, targets, strict=True) if chance.random() < share}
        swaps |= {word: "" for word in fading if chance.random() < 0.7}
        text = pattern.sub(lambda match, swaps=swaps: swaps.get(match[0], match[0]), record["text"])
        changed.append({**record, "text": text} if record["year"] >= 1900 else record)
    return changed, set(targets)


def ppmi_distances(corpus, targets):
    """The plain method: the cosine distance between a word's PPMI rows in the two periods."""
    counts_by_half = [corpus.count(firth.contexts.Window(5), targets=targets, where=half) for half in HALVES]
    shared = sorted(set(counts_by_half[0].columns) & set(counts_by_half[1].columns))
    early = ppmi_rows(counts_by_half[0], shared)
    late = ppmi_rows(counts_by_half[1], shared)
    return [1 - cosine(early[word], late[word]) if word in early and word in late else 0 for word in targets]


def ppmi_rows(counts, contexts):
    """Each word's sparse row of weights, in the columns of these contexts."""
    column_of = {context: column for column, context in enumerate(counts.columns)}
    matrix = counts.fit(firth.weight.PPMI()).vectors[:, [column_of[context] for context in contexts]]
    return {word: matrix[[row]] for row, word in enumerate(counts.rows)}


def cosine(a, b):
    return a.multiply(b).sum() / length(a) / length(b)


def length(row):
    """An empty row counts as 1, so that its cosines are 0."""
    return np.sqrt(row.multiply(row).sum()) or 1


def plant(work):
    """On four shards of part 2. The settings were chosen on part 1."""
    results = []
    for share in (1, 0.3):
        records, targets = planted(dated(articles("part2", 4)), share)
        corpus = firth.Corpus.build(work / f"planted{share}.firth", texts=records)
        seconds, found = stopwatch(words.shift, corpus, HALVES, EVERY_WORD)
        series = [row for row in words.shift(corpus, k=EVERY_WORD, by="year") if row.word in targets]
        hits = np.array([row.word in targets for row in found])
        precision = (np.cumsum(hits) / np.arange(1, len(hits) + 1))[hits].sum() / len(targets)
        space = corpus.space()
        common = [word for word, frequency in zip(space, space.frequencies, strict=True) if frequency >= 40]
        plain = average_precision_score([word in targets for word in common], ppmi_distances(corpus, common))
        on_time = sum(row.period_b.startswith("1900") for row in series)
        results.append([share, hits.sum(), (~hits).sum(), precision, plain, len(series), on_time, seconds])
    header = ["share", f"found of {PLANTED}", "others", "average precision", "by PPMI", "in a series", "dated", "s"]
    table("Planted changes", header, results)


def halves(work):
    """Ten random halvings. Then the same text, with 30 paragraphs reprinted 40 times each and 5% of words misread."""
    chance = random.Random(3)
    records = dated(articles("part2", 4))
    for record in records:
        record |= {f"half{n}": chance.randrange(2) for n in range(10)}
    paragraphs = [line.split() for record in records for line in record["text"].split("\n") if len(line) > 800]
    copies = [
        {"text": " ".join(word if chance.random() > 0.05 else word[::-1] for word in paragraph), "year": 1910}
        for paragraph in chance.sample(paragraphs, 30) * 40
    ]
    corpus = firth.Corpus.build(work / "halves.firth", texts=records + copies)
    by_halving = [len(words.shift(corpus, k=EVERY_WORD, by=f"half{n}")) for n in range(10)]
    reprinted = [len(words.shift(corpus, HALVES, EVERY_WORD, keep_reprints=keep)) for keep in (False, True)]
    table("Words wrongly found", ["in each halving", "with reprints", "if those are kept"], [[by_halving, *reprinted]])


def intervals(work):
    """Two stores of one size, with other articles. Their scores should differ by no more than the intervals say."""
    pairs = [line.split("\t")[:2] for line in (DATA / "words/simlex999.tsv").read_text().splitlines()[1:]]
    stores = [firth.Corpus.build(work / f"{part}.firth", texts=articles(part, 4)) for part in ("part2", "part3")]
    seconds, first = stopwatch(words.intervals, stores[0], pairs)
    second = words.intervals(stores[1], pairs)
    both = [(a, b) for a, b in zip(first, second, strict=True) if a.low is not None and b.low is not None]
    gaps = np.array([abs(a.similarity - b.similarity) for a, b in both])
    margins = np.array([(a.similarity - a.low, b.similarity - b.low) for a, b in both])
    covered = (gaps <= np.hypot(*margins.T)).mean()
    table("Intervals", ["pairs", "median margin", "covered", "s"], [[len(both), np.median(margins), covered, seconds]])


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main([plant, halves, intervals])

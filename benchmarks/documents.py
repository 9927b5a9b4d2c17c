"""The applications of documents, each beside a plain baseline. With FIRTH_SPLIT=tuning, no test split is read."""

import gzip
import json
import logging
import os
import re
import shutil
import string
from collections import Counter
from functools import cache
from itertools import accumulate

import numpy as np
from common import DATA, main, stopwatch, table
from scipy.stats import pearsonr
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import firth
from firth import documents

IS_TUNING = os.environ.get("FIRTH_SPLIT") == "tuning"


@cache
def records(name):
    with gzip.open(DATA / "tasks" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def split(name):
    """In tuning, every fifth training record stands for the test."""
    train, test = ([row for row in records(name) if row["split"] == part] for part in ("train", "test"))
    return ([row for n, row in enumerate(train) if n % 5], train[::5]) if IS_TUNING else (train, test)


def built(work, rows, **options):
    return firth.Corpus.build(work / "store.firth", texts=rows, space=False, force=True, **options)


def column(rows, name):
    return [row[name] for row in rows]


def cluster(work):
    """k-means on tf-idf is the mean over five seeds."""
    rows = split("r8")[0] if IS_TUNING else records("r8")
    corpus, truth, results = built(work, rows), {row["id"]: row["label"] for row in rows}, []
    for method in ("kmeans", "soft", "average", "complete", "single"):
        seconds, found = stopwatch(documents.cluster, corpus, 8, method=method)
        best = {row.id: row.cluster or 0 for row in sorted(found, key=lambda row: row.membership or 0)}
        results.append(
            [method, normalized_mutual_info_score([truth[id_] for id_ in best], list(best.values())), seconds]
        )
    seconds, matrix = stopwatch(
        TfidfVectorizer(sublinear_tf=True, stop_words="english", min_df=2).fit_transform, column(rows, "text")
    )
    runs = [stopwatch(KMeans(8, n_init=10, random_state=seed).fit_predict, matrix) for seed in range(5)]
    marks = [normalized_mutual_info_score(column(rows, "label"), found) for _, found in runs]
    table(
        "R8, 8 clusters", ["", "NMI", "seconds"], [*results, ["tf-idf, k-means", np.mean(marks), seconds + runs[0][0]]]
    )


def classify(work):
    results = []
    for name in ("r8", "banking77"):
        train, test = split(name)
        corpus, truth, marks = built(work, train), np.array(column(test, "label")), []
        for method in ("linear", "centroid", "neighbours"):
            documents.train(corpus, "model", "label", method=method)
            marks.append(
                np.mean([row.label for row in documents.classify(corpus, "model", column(test, "text"))] == truth)
            )
        for grams in (1, 2):
            plain = make_pipeline(TfidfVectorizer(sublinear_tf=True, ngram_range=(1, grams)), LinearSVC())
            marks.append(plain.fit(column(train, "text"), column(train, "label")).score(column(test, "text"), truth))
        results.append([name, *marks])
    table("Accuracy", ["", "linear", "centroid", "neighbours", "tf-idf, SVM", "with bigrams"], results)


def route(work):
    train, test = split("banking77")
    corpus, results = built(work, train), []
    seconds = stopwatch(documents.train, corpus, "model", "label")[0]
    for confidence in (0, 0.5, 0.7, 0.9):
        both = list(
            zip(documents.route(corpus, "model", column(test, "text"), confidence=confidence), test, strict=True)
        )
        sent = [row.destination == given["label"] for row, given in both if row.destination]
        offered = [given["label"] in row.candidates for row, given in both if not row.destination]
        results.append([confidence, len(offered) / len(both), np.mean(sent), np.mean(offered) if offered else ""])
    table(
        f"BANKING77, trained in {seconds:.0f} s", ["confidence", "asked", "right if sent", "offered if asked"], results
    )


def pk(truth, found, size):
    """How often two sentences half a mean part apart are wrongly taken to be in one part, or in two."""
    a, b = (np.searchsorted(starts, np.arange(size), "right") for starts in (truth, found))
    gap = max(1, round(size / len(truth) / 2))
    return np.mean((a[gap:] == a[:-gap]) != (b[gap:] == b[:-gap]))


def segment(work):
    corpus, marks = built(work, ["Only the language counts."]), {}
    for row in records("choi_3-11"):
        sentences = [sentence for part in row["segments"] for sentence in part]
        truth = list(accumulate(map(len, row["segments"][:-1]), initial=0))
        found = {
            (method, bool(count)): [
                part.first - 1 for part in documents.segment(corpus, sentences, count, method=method)
            ]
            for method in ("c99", "texttiling")
            for count in (None, len(truth))
        }
        found |= {("no cut, or even parts", False): [0]}
        found |= {("no cut, or even parts", True): np.arange(len(truth)) * len(sentences) // len(truth)}
        for key, starts in found.items():
            marks.setdefault(key, []).append(pk(truth, starts, len(sentences)))
    results = [[name, np.mean(marks[name, False]), np.mean(marks[name, True])] for name, given in marks if given]
    table("Choi 3–11, Pk", ["", "number found", "number given"], results)


def grade(work):
    """FIRTH_STORE may name a store of Wikipedia that is built already. Calibration never sees the question graded."""
    rows = records("mohler")
    asked = [column(rows, name) for name in ("student_answer", "reference_answer", "question")]
    marks, plain = column(rows, "score"), TfidfVectorizer().fit(asked[0] + asked[1])
    results = [
        [
            "tf-idf cosine",
            pearsonr(plain.transform(asked[0]).multiply(plain.transform(asked[1])).sum(axis=1).A1, marks)[0],
            "",
        ]
    ]
    if "FIRTH_STORE" in os.environ:
        wiki = firth.Corpus.open(shutil.copytree(os.environ["FIRTH_STORE"], work / "wiki.firth"))
    else:
        wiki = firth.Corpus.build(work / "wiki.firth", sorted((DATA / "corpora" / "wiki").glob("part*/*.xz")))
    for name, corpus in (("stems alone", built(work, asked[0])), ("Wikipedia's space", wiki)):
        (fitted,) = documents.calibrate(corpus, "marks", asked[0], asked[1], marks, asked[2])
        results.append(
            [name, pearsonr([row.similarity for row in documents.grade(corpus, *asked)], marks)[0], fitted.pearson]
        )
    table("Mohler, Pearson", ["", "similarity", "calibrated"], results)


@cache
def words_of(text):
    """As SQuAD's own scorer has them."""
    return re.sub(r"\b(a|an|the)\b", " ", "".join(c for c in text.lower() if c not in string.punctuation)).split()


def f1(found, gold):
    shared = sum((Counter(words_of(found)) & Counter(words_of(gold))).values())
    return 2 * shared / (len(words_of(found)) + len(words_of(gold))) if shared else 0


def by_overlap(question, sentences):
    """The sentence with most of the question's words, and in it the three other words with most of them around."""
    asked = set(words_of(question))
    sentence = max(sentences, key=lambda own: len(asked & set(words_of(own))))
    words = words_of(sentence)
    best = max(
        range(len(words)),
        key=lambda at: (not asked & set(words[at : at + 3]), len(asked & set(words[max(0, at - 5) : at + 8]))),
    )
    return sentence, " ".join(words[best : best + 3])


def answer(work):
    """Every second article is for tuning, and the others are the test."""
    articles = json.loads((DATA / "tasks" / "xquad" / "xquad.en.json").read_text("utf-8"))["data"]
    paragraphs = [own for article in articles for own in article["paragraphs"]]
    corpus, results = built(work, column(paragraphs, "context")), []
    sentences = [own for text in column(paragraphs, "context") for own in re.split(r"(?<=[.?!]) (?=[A-Z])", text)]
    asked = [(q, p["context"]) for a in articles[not IS_TUNING :: 2] for p in a["paragraphs"] for q in p["qas"]]
    for name in ("answer", "word overlap"):
        marks = []
        for question, context in asked:
            if name == "answer":
                found = [(row.passage, row.answer) for row in documents.answer(corpus, question["question"], 5)]
            else:
                found = [by_overlap(question["question"], sentences)]
            gold = question["answers"][0]["text"]
            has = [gold in passage and passage in " ".join(context.split()) for passage, _ in found]
            marks.append([any(has[:1]), any(has), f1(found[0][1], gold) if found else 0])
        results.append([name, *np.mean(marks, axis=0)])
    table(f"XQuAD, {len(asked)} questions", ["", "sentence first", "among five", "answer F1"], results)


def duplicates(work):
    """The truth is the exact Jaccard similarity of all pairs, over runs of four words."""
    rows, results = records("r8"), []
    corpus = built(work, rows)
    sets = CountVectorizer(token_pattern=r"\S+", ngram_range=(4, 4), binary=True).fit_transform(column(rows, "text"))
    exact, shared = stopwatch(lambda: (sets @ sets.T).tocoo())
    sizes = np.diff(sets.indptr)
    jaccard = shared.data / (sizes[shared.row] + sizes[shared.col] - shared.data) * (shared.row < shared.col)
    for threshold in (0.3, 0.5, 0.8):
        kept = zip(shared.row[jaccard >= threshold], shared.col[jaccard >= threshold], strict=True)
        truth = {(rows[a]["id"], rows[b]["id"]) for a, b in kept}
        seconds, found = stopwatch(documents.duplicates, corpus, threshold)
        pairs = {(row.a, row.b) for row in found}
        results.append(
            [threshold, len(truth), len(pairs & truth) / len(truth), len(pairs & truth) / len(pairs), seconds]
        )
    table(
        f"R8, where the exact product takes {exact:.1f} s",
        ["threshold", "pairs", "recall", "precision", "seconds"],
        results,
    )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main([cluster, classify, route, grade, segment, answer, duplicates])

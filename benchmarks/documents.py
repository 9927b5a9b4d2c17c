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
    """Return the training and the test records. In tuning, every fifth training record stands for the test."""
    train = [row for row in records(name) if row["split"] == "train"]
    if IS_TUNING:
        return [row for number, row in enumerate(train) if number % 5], train[::5]
    return train, [row for row in records(name) if row["split"] == "test"]


def built(work, rows):
    return firth.Corpus.build(work / "store.firth", texts=rows, space=False, force=True)


def column(rows, name):
    return [row[name] for row in rows]


def cluster(work):
    """k-means on tf-idf is the mean over five seeds."""
    rows = split("r8")[0] if IS_TUNING else records("r8")
    corpus = built(work, rows)
    label_by_id = {row["id"]: row["label"] for row in rows}
    results = []
    for method in ("kmeans", "soft", "average", "complete", "single"):
        seconds, members = stopwatch(documents.cluster, corpus, 8, method=method)
        # Of a document's soft clusters, the strongest is written last.
        cluster_by_id = {row.id: row.cluster or 0 for row in sorted(members, key=lambda row: row.membership or 0)}
        labels = [label_by_id[id_] for id_ in cluster_by_id]
        results.append([method, normalized_mutual_info_score(labels, list(cluster_by_id.values())), seconds])

    vectoriser = TfidfVectorizer(sublinear_tf=True, stop_words="english", min_df=2)
    weighting_seconds, matrix = stopwatch(vectoriser.fit_transform, column(rows, "text"))
    runs = [stopwatch(KMeans(8, n_init=10, random_state=seed).fit_predict, matrix) for seed in range(5)]
    marks = [normalized_mutual_info_score(column(rows, "label"), clusters) for _, clusters in runs]
    clustering_seconds, _ = runs[0]
    results.append(["tf-idf, k-means", np.mean(marks), weighting_seconds + clustering_seconds])
    table("R8, 8 clusters", ["", "NMI", "seconds"], results)


def classify(work):
    results = []
    for name in ("r8", "banking77"):
        train, test = split(name)
        corpus = built(work, train)
        texts = column(test, "text")
        truth = np.array(column(test, "label"))
        accuracies = []
        for method in ("linear", "centroid", "neighbours"):
            documents.train(corpus, "model", "label", method=method)
            labels = [row.label for row in documents.classify(corpus, "model", texts)]
            accuracies.append(np.mean(labels == truth))
        for longest_run in (1, 2):
            baseline = make_pipeline(TfidfVectorizer(sublinear_tf=True, ngram_range=(1, longest_run)), LinearSVC())
            baseline.fit(column(train, "text"), column(train, "label"))
            accuracies.append(baseline.score(texts, truth))
        results.append([name, *accuracies])
    table("Accuracy", ["", "linear", "centroid", "neighbours", "tf-idf, SVM", "with bigrams"], results)


def route(work):
    train, test = split("banking77")
    corpus = built(work, train)
    seconds, _ = stopwatch(documents.train, corpus, "model", "label")
    results = []
    for confidence in (0, 0.5, 0.7, 0.9):
        routed = documents.route(corpus, "model", column(test, "text"), confidence=confidence)
        was_sent_right = []
        was_offered = []
        for row, label in zip(routed, column(test, "label"), strict=True):
            if row.destination:
                was_sent_right.append(row.destination == label)
            else:
                was_offered.append(label in row.candidates)
        share_asked = len(was_offered) / len(test)
        results.append([confidence, share_asked, np.mean(was_sent_right), np.mean(was_offered) if was_offered else ""])
    headings = ["confidence", "asked", "right if sent", "offered if asked"]
    table(f"BANKING77, trained in {seconds:.0f} s", headings, results)


def pk(true_starts, starts, size):
    """Return how often two sentences half a mean part apart are wrongly taken to be in one part, or in two."""
    gap = max(1, round(size / len(true_starts) / 2))

    def in_one_part(part_starts):
        parts = np.searchsorted(part_starts, np.arange(size), "right")
        return parts[gap:] == parts[:-gap]

    return np.mean(in_one_part(true_starts) != in_one_part(starts))


def segment(work):
    corpus = built(work, ["Only the language counts."])
    baseline = "no cut, or even parts"

    def part_starts(method, sentences, count):
        if method != baseline:
            return [part.first - 1 for part in documents.segment(corpus, sentences, count, method=method)]
        return np.arange(count) * len(sentences) // count if count else [0]

    results = []
    for method in ("c99", "texttiling", baseline):
        errors = []
        for row in records("choi_3-11"):
            sentences = [sentence for part in row["segments"] for sentence in part]
            truth = list(accumulate(map(len, row["segments"][:-1]), initial=0))
            errors.append([pk(truth, part_starts(method, sentences, n), len(sentences)) for n in (None, len(truth))])
        results.append([method, *np.mean(errors, axis=0)])
    table("Choi 3–11, Pk", ["", "number found", "number given"], results)


def grade(work):
    """FIRTH_STORE may name a store of Wikipedia that is built already. Calibration never sees the question graded."""
    rows = records("mohler")
    answers = column(rows, "student_answer")
    references = column(rows, "reference_answer")
    questions = column(rows, "question")
    marks = column(rows, "score")
    vectoriser = TfidfVectorizer().fit(answers + references)
    cosines = vectoriser.transform(answers).multiply(vectoriser.transform(references)).sum(axis=1).A1
    results = [["tf-idf cosine", pearsonr(cosines, marks)[0], ""]]
    if "FIRTH_STORE" in os.environ:
        wiki = firth.Corpus.open(shutil.copytree(os.environ["FIRTH_STORE"], work / "wiki.firth"))
    else:
        wiki = firth.Corpus.build(work / "wiki.firth", sorted((DATA / "corpora" / "wiki").glob("part*/*.xz")))
    for name, corpus in (("stems alone", built(work, answers)), ("Wikipedia's space", wiki)):
        (calibration,) = documents.calibrate(corpus, "marks", answers, references, marks, questions)
        similarities = [row.similarity for row in documents.grade(corpus, answers, references, questions)]
        results.append([name, pearsonr(similarities, marks)[0], calibration.pearson])
    table("Mohler, Pearson", ["", "similarity", "calibrated"], results)


@cache
def words_of(text):
    """Return a text's words as SQuAD's scorer has them: in lower case, with no punctuation or articles."""
    unpunctuated = "".join(character for character in text.lower() if character not in string.punctuation)
    return re.sub(r"\b(a|an|the)\b", " ", unpunctuated).split()


def f1(short_answer, gold):
    shared = sum((Counter(words_of(short_answer)) & Counter(words_of(gold))).values())
    return 2 * shared / (len(words_of(short_answer)) + len(words_of(gold))) if shared else 0


def by_overlap(question, sentences):
    """Return the sentence with most of the question's words, and in it three other words with most of them around."""
    asked = set(words_of(question))
    sentence = max(sentences, key=lambda sentence: len(asked & set(words_of(sentence))))
    words = words_of(sentence)

    def merit(start):
        is_new = not asked & set(words[start : start + 3])
        return is_new, len(asked & set(words[max(0, start - 5) : start + 8]))

    best = max(range(len(words)), key=merit)
    return sentence, " ".join(words[best : best + 3])


def answer(work):
    """Every second article is for tuning, and the others are the test."""
    articles = json.loads((DATA / "tasks" / "xquad" / "xquad.en.json").read_text("utf-8"))["data"]
    contexts = [paragraph["context"] for article in articles for paragraph in article["paragraphs"]]
    corpus = built(work, contexts)
    sentences = [sentence for context in contexts for sentence in re.split(r"(?<=[.?!]) (?=[A-Z])", context)]
    asked = [
        (question, paragraph["context"])
        for article in (articles[::2] if IS_TUNING else articles[1::2])
        for paragraph in article["paragraphs"]
        for question in paragraph["qas"]
    ]
    results = []
    for name in ("answer", "word overlap"):
        marks = []
        for question, context in asked:
            if name == "answer":
                replies = [(row.passage, row.answer) for row in documents.answer(corpus, question["question"], 5)]
            else:
                replies = [by_overlap(question["question"], sentences)]
            gold = question["answers"][0]["text"]
            is_right = [gold in passage and passage in " ".join(context.split()) for passage, _ in replies]
            marks.append([any(is_right[:1]), any(is_right), f1(replies[0][1], gold) if replies else 0])
        results.append([name, *np.mean(marks, axis=0)])
    table(f"XQuAD, {len(asked)} questions", ["", "sentence first", "among five", "answer F1"], results)


def duplicates(work):
    """The truth is the exact Jaccard similarity of all pairs, over runs of four words."""
    rows = records("r8")
    ids = column(rows, "id")
    corpus = built(work, rows)
    sets = CountVectorizer(token_pattern=r"\S+", ngram_range=(4, 4), binary=True).fit_transform(column(rows, "text"))
    exact_seconds, shared = stopwatch(lambda: (sets @ sets.T).tocoo())
    sizes = np.diff(sets.indptr)
    jaccard = shared.data / (sizes[shared.row] + sizes[shared.col] - shared.data)
    results = []
    for threshold in (0.3, 0.5, 0.8):
        is_pair = (jaccard >= threshold) & (shared.row < shared.col)
        truth = {(ids[a], ids[b]) for a, b in zip(shared.row[is_pair], shared.col[is_pair], strict=True)}
        seconds, duplicate_rows = stopwatch(documents.duplicates, corpus, threshold)
        pairs = {(row.a, row.b) for row in duplicate_rows}
        right_count = len(pairs & truth)
        results.append([threshold, len(truth), right_count / len(truth), right_count / len(pairs), seconds])
    headings = ["threshold", "pairs", "recall", "precision", "seconds"]
    table(f"R8, where the exact product takes {exact_seconds:.1f} s", headings, results)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main([cluster, classify, route, grade, segment, answer, duplicates])

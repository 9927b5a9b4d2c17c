"""Search: how well it ranks, how fast it answers beside bm25s, and how fast it indexes beside tantivy."""

import json
import logging
import os
import shutil
import statistics
import sys
from collections import defaultdict
from typing import NamedTuple

from common import DATA, FIRTH, decompressed, main, stopwatch, table, timed

import firth

COLLECTIONS = ["cranfield", "med", "cacm", "scifact"]
SEARCHER_OPTIONS = [
    {"rank": "bm25"},
    {"rank": "best"},
    {"rank": "tfidf"},
    {"rank": "lm"},
    {"rank": "lsi"},
    {"rank": "bm25", "feedback": 10},
    {"rank": "bm25", "expand": 3},
    {"rank": "bm25", "terms": "word"},
]
LONGEST_SKIPPED_LINE = 100
FOLDS = 4
ROUNDS = 5

TANTIVY = """
import sys, orjson, tantivy
schema = tantivy.SchemaBuilder()
schema.add_text_field("id", stored=True, tokenizer_name="raw")
schema.add_text_field("text", stored=True, tokenizer_name="en_stem")
writer = tantivy.Index(schema.build(), path=sys.argv[2]).writer(heap_size=1 << 30)
for line in open(sys.argv[1], "rb"):
    writer.add_document(tantivy.Document(**orjson.loads(line)))
writer.commit()
writer.wait_merging_threads()
"""


class XquadParagraph(NamedTuple):
    """A paragraph of XQuAD, with the questions that it answers. It has the same id in every language."""

    article: int
    id: str
    text: str
    questions: list[str]


def read_records(path):
    """Return the records of a file of JSON Lines."""
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def paragraphs_of(article):
    """Yield a record for each paragraph of an article, but for short lines such as headings."""
    for number, text in enumerate(article["text"].split("\n")):
        if len(text) > LONGEST_SKIPPED_LINE:
            yield {"id": f"{article['id']}.{number}", "text": text}


def paragraphs_file(work):
    """Return a file of JSON Lines with the paragraphs of part 1 of Wikipedia."""
    path = work / "paragraphs.jsonl"
    if path.exists():
        return path
    with path.open("w", encoding="utf-8") as file:
        for shard in sorted(decompressed("part1", work).iterdir()):
            for article in read_records(shard):
                for record in paragraphs_of(article):
                    print(json.dumps(record, ensure_ascii=False), file=file)
    return path


def xquad(language):
    """Return XQuAD's paragraphs in one language."""
    path = DATA / "tasks" / "xquad" / f"xquad.{language}.json"
    paragraphs = []
    for article_number, article in enumerate(json.loads(path.read_text(encoding="utf-8"))["data"]):
        for number, paragraph in enumerate(article["paragraphs"]):
            id_ = f"xquad-{article_number}-{number}"
            asked = [entry["question"] for entry in paragraph["qas"]]
            paragraphs.append(XquadParagraph(article_number, id_, paragraph["context"], asked))
    return paragraphs


def as_records(paragraphs):
    """Return XQuAD's paragraphs as documents for a corpus."""
    return [{"id": paragraph.id, "text": paragraph.text} for paragraph in paragraphs]


def questions_with_ids(paragraphs):
    """Return each question about XQuAD's paragraphs, with the id of the one that answers it."""
    return [(question, paragraph.id) for paragraph in paragraphs for question in paragraph.questions]


def reciprocal_ranks(searcher, asked):
    """Return 1 / rank for each pair of a query and the id that it should find, or 0 if that is not in the top ten."""
    scores = [0] * len(asked)
    for hit in searcher.run([query for query, _ in asked], 10):
        position = int(hit.query) - 1  # A run numbers its queries from 1.
        _, wanted_id = asked[position]
        if hit.id == wanted_id:
            scores[position] = 1 / hit.rank
    return scores


def quality(work):
    """Measure the ranking on judged collections."""
    corpora = {}
    for name in COLLECTIONS:
        documents = firth.read.Files(DATA / "retrieval" / name / "corpus.jsonl.gz")
        corpora[name] = firth.Corpus.build(work / f"{name}.firth", documents)

    def ndcg(name, **options):
        searcher = corpora[name].searcher(**options)
        return firth.evaluate.retrieval(searcher, DATA / "retrieval" / name, metrics="nDCG@10")[0].score

    rows = []
    for options in SEARCHER_OPTIONS:
        flags = " ".join(f"--{option} {value}" for option, value in options.items())
        scores = [ndcg(name, **options) for name in COLLECTIONS]
        rows.append([flags, *scores, statistics.mean(scores)])
    table("nDCG@10", ["", *COLLECTIONS, "mean"], rows)

    link_lines = (DATA / "retrieval" / "cacm" / "links.tsv").read_text().splitlines()[1:]
    links = [line.split("\t")[:2] for line in link_lines]
    weights = [0.1, 0.3, 1]
    table("CACM with PageRank", weights, [[ndcg("cacm", pagerank=weight, links=links) for weight in weights]])


def questions(work):
    """Measure the ranking on a collection that no default was chosen on: XQuAD's paragraphs among Wikipedia's."""
    corpus = firth.Corpus.build(work / "questions.firth", firth.read.Files(paragraphs_file(work)), space=False)
    english = xquad("en")
    corpus.add(as_records(english))
    asked = questions_with_ids(english)
    rows = []
    for rank in ("bm25", "best"):
        first_seconds, _ = stopwatch(corpus.searcher(rank).search, "first use")
        reciprocal_ranks(corpus.searcher(rank), asked)  # A large batch compiles a kernel and fills a cache of its own.
        seconds, scores = stopwatch(reciprocal_ranks, corpus.searcher(rank), asked)
        rows.append([rank, statistics.mean(scores), f"{first_seconds:.1f} s", f"{1000 * seconds / len(asked):.2f} ms"])
    table("XQuAD's questions", ["", "RR@10", "first query", "a query in a later batch"], rows)


def fold_scores(work, language, fold):
    """Yield the kind of query, the ranker and the reciprocal ranks for one fold of the articles."""
    training = []
    held_english = []
    held_foreign = []
    for english, foreign in zip(xquad("en"), xquad(language), strict=True):
        if english.article % FOLDS == fold:
            held_english.append(english)
            held_foreign.append(foreign)
        else:
            training.append({"en": english.text, language: foreign.text})
    (work / "aligned.json").write_text(json.dumps(training))
    documents = firth.read.Files(work / "aligned.json", text_columns=["en", language])
    aligned = firth.Corpus.build(work / f"aligned-{language}-{fold}", documents, space=False)
    corpus = firth.Corpus.build(work / f"held-{language}-{fold}", as_records(held_english), space=False)
    queries = {
        "paragraphs": [(paragraph.text, paragraph.id) for paragraph in held_foreign],
        "questions": questions_with_ids(held_foreign),
    }
    for kind, asked in queries.items():
        for rank in ("bm25", "lsi", "best"):
            searcher = corpus.searcher(rank, aligned=None if rank == "bm25" else aligned)
            yield kind, rank, reciprocal_ranks(searcher, asked)


def languages(work):
    """Measure search across languages. Each fold is searched in English, after training on the other folds."""
    rows = []
    for language in ("de", "es"):
        scores = defaultdict(lambda: defaultdict(list))
        for fold in range(FOLDS):
            for kind, rank, reciprocals in fold_scores(work, language, fold):
                scores[kind][rank] += reciprocals
        for kind, by_ranker in scores.items():
            means = [statistics.mean(reciprocals) for reciprocals in by_ranker.values()]
            rows.append([language, kind, *means])
    table("RR@10 across languages", ["from", "queries", "bm25, untranslated", "lsi", "best"], rows)


def warm_median(seconds):
    """Return the median time of all rounds but the first, which compiles kernels and fills caches."""
    return statistics.median(seconds[1:])


def speed(work):
    """Time the way from the texts of the queries to the best ten documents of each."""
    import bm25s
    import Stemmer

    path = paragraphs_file(work)
    asked = [question for paragraph in xquad("en") for question in paragraph.questions]
    searcher = firth.Corpus.build(work / "speed.firth", firth.read.Files(path), space=False).searcher()
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    peer = bm25s.BM25(backend="numba")
    records = read_records(path)
    peer.index(bm25s.tokenize([record["text"] for record in records], **options), show_progress=False)

    def with_peer():
        return peer.retrieve(bm25s.tokenize(asked, **options), k=10, n_threads=1, show_progress=False)

    os.environ["FIRTH_THREADS"] = "1"
    firth_seconds = []
    peer_seconds = []
    for _ in range(ROUNDS + 1):
        firth_seconds.append(stopwatch(searcher.run, asked, 10)[0])
        peer_seconds.append(stopwatch(with_peer)[0])
    singly_seconds = stopwatch(lambda: [searcher.search(question) for question in asked])[0]
    del os.environ["FIRTH_THREADS"]

    firth_rate = len(asked) / warm_median(firth_seconds)
    peer_rate = len(asked) / warm_median(peer_seconds)
    singly_rate = len(asked) / singly_seconds
    table(
        f"Queries a second on one thread: {len(asked):,} questions, {len(records):,} paragraphs",
        ["firth", "bm25s", "ratio", "firth, one at a time with snippets"],
        [[f"{firth_rate:,.0f}", f"{peer_rate:,.0f}", f"{firth_rate / peer_rate:.1f}", f"{singly_rate:,.0f}"]],
    )


def indexing(work):
    """Time new processes that turn JSON Lines into an index on disk, which holds the text and positions."""
    path = paragraphs_file(work)
    store = work / "indexed.firth"
    peer_folder = work / "tantivy"
    seconds = defaultdict(list)
    for _ in range(ROUNDS + 1):
        peer_folder.mkdir()
        seconds["build"].append(timed(*FIRTH, "build", store, path, "--no-space").seconds)
        seconds["search"].append(timed(*FIRTH, "search", store, "owl").seconds)
        seconds["peer"].append(timed(sys.executable, "-c", TANTIVY, path, peer_folder).seconds)
        shutil.rmtree(store)
        shutil.rmtree(peer_folder)
    build = warm_median(seconds["build"])
    first_search = warm_median(seconds["search"])
    peer = warm_median(seconds["peer"])
    figures = [build, first_search, peer, build / peer, (build + first_search) / peer]
    table(
        "Seconds to index",
        ["firth build", "its first search", "tantivy", "ratio", "ratio with the first search"],
        [[f"{figure:.2f}" for figure in figures]],
    )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main([quality, questions, languages, speed, indexing])

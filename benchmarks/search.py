"""Search: how well it ranks, how fast it answers beside bm25s, and how fast it indexes beside tantivy."""

import json
import logging
import os
import shutil
import statistics
import sys

from common import DATA, FIRTH, decompressed, main, stopwatch, table, timed

import firth

COLLECTIONS = ["cranfield", "med", "cacm", "scifact"]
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


def lines(path):
    with path.open(encoding="utf-8") as file:
        return list(map(json.loads, file))


def paragraphs(work):
    path = work / "paragraphs.jsonl"
    if not path.exists():
        articles = (article for shard in sorted(decompressed("part1", work).iterdir()) for article in lines(shard))
        with path.open("w", encoding="utf-8") as file:
            for article in articles:
                for number, text in enumerate(article["text"].split("\n")):
                    if len(text) > 100:
                        print(
                            json.dumps({"id": f"{article['id']}.{number}", "text": text}, ensure_ascii=False), file=file
                        )
    return path


def xquad(language):
    """Each paragraph's article, id, text and questions."""
    articles = json.loads((DATA / "tasks" / "xquad" / f"xquad.{language}.json").read_text(encoding="utf-8"))["data"]
    return [
        (a, f"xquad-{a}-{p}", paragraph["context"], [qa["question"] for qa in paragraph["qas"]])
        for a, article in enumerate(articles)
        for p, paragraph in enumerate(article["paragraphs"])
    ]


def reciprocal_ranks(searcher, asked):
    """`asked` has a query and the id that it should find."""
    found = {
        int(hit.query): hit.rank
        for hit in searcher.run([q for q, _ in asked], 10)
        if hit.id == asked[int(hit.query) - 1][1]
    }
    return [1 / found[n] if n in found else 0 for n in range(1, len(asked) + 1)]


def quality(work):
    folders = [DATA / "retrieval" / name for name in COLLECTIONS]
    corpora = [firth.Corpus.build(work / f"{f.name}.firth", firth.read.Files(f / "corpus.jsonl.gz")) for f in folders]

    def ndcg(corpus, folder, **choices):
        return firth.evaluate.retrieval(corpus.searcher(**choices), folder, metrics="nDCG@10")[0].score

    rows = []
    for choices in [
        *({"rank": rank} for rank in ("bm25", "best", "tfidf", "lm", "lsi")),
        *({"rank": "bm25", **more} for more in ({"feedback": 10}, {"expand": 3}, {"terms": "word"})),
    ]:
        scores = [ndcg(corpus, folder, **choices) for corpus, folder in zip(corpora, folders, strict=True)]
        rows.append(
            [" ".join(f"--{name} {value}" for name, value in choices.items()), *scores, statistics.mean(scores)]
        )
    table("nDCG@10", ["", *COLLECTIONS, "mean"], rows)
    links = [line.split("\t")[:2] for line in (folders[2] / "links.tsv").read_text().splitlines()[1:]]
    shares = [0.1, 0.3, 1]
    table("CACM with PageRank", shares, [[ndcg(corpora[2], folders[2], pagerank=s, links=links) for s in shares]])


def questions(work):
    """A collection that no default was chosen on: XQuAD's paragraphs among Wikipedia's."""
    corpus = firth.Corpus.build(work / "questions.firth", firth.read.Files(paragraphs(work)), space=False)
    corpus.add([{"id": id_, "text": text} for _, id_, text, _ in xquad("en")])
    asked = [(question, id_) for _, id_, _, own in xquad("en") for question in own]
    rows = []
    for rank in ("bm25", "best"):
        first, _ = stopwatch(corpus.searcher(rank).search, "first use")
        reciprocal_ranks(corpus.searcher(rank), asked)  # A large batch compiles a kernel and fills a cache of its own.
        seconds, ranks = stopwatch(reciprocal_ranks, corpus.searcher(rank), asked)
        rows.append([rank, statistics.mean(ranks), f"{first:.1f} s", f"{1000 * seconds / len(asked):.2f} ms"])
    table("XQuAD's questions", ["", "RR@10", "first query", "a query in a later batch"], rows)


def languages(work):
    """Each quarter of the articles is searched in English, after training on the other three."""
    english = xquad("en")
    rows = []
    for language in ("de", "es"):
        ranks = {}
        pairs = list(zip(english, xquad(language), strict=True))
        for fold in range(4):
            held = [(own, other) for own, other in pairs if own[0] % 4 == fold]
            training = [{"en": own[2], language: other[2]} for own, other in pairs if own[0] % 4 != fold]
            (work / "aligned.json").write_text(json.dumps(training))
            documents = firth.read.Files(work / "aligned.json", text_columns=["en", language])
            aligned = firth.Corpus.build(work / f"aligned-{language}-{fold}", documents, space=False)
            texts = [{"id": own[1], "text": own[2]} for own, _ in held]
            corpus = firth.Corpus.build(work / f"held-{language}-{fold}", texts, space=False)
            kinds = {
                "paragraphs": [(other[2], own[1]) for own, other in held],
                "questions": [(question, own[1]) for own, other in held for question in other[3]],
            }
            for kind, asked in kinds.items():
                for rank in ("bm25", "lsi", "best"):
                    searcher = corpus.searcher(rank, aligned=None if rank == "bm25" else aligned)
                    ranks.setdefault(kind, {}).setdefault(rank, []).extend(reciprocal_ranks(searcher, asked))
        rows += [[language, kind, *map(statistics.mean, own.values())] for kind, own in ranks.items()]
    table("RR@10 across languages", ["from", "queries", "bm25, untranslated", "lsi", "best"], rows)


def speed(work):
    """From the texts of the queries to the best ten documents of each."""
    import bm25s
    import Stemmer

    path = paragraphs(work)
    asked = [question for *_, own in xquad("en") for question in own]
    searcher = firth.Corpus.build(work / "speed.firth", firth.read.Files(path), space=False).searcher()
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    peer = bm25s.BM25(backend="numba")
    records = lines(path)
    peer.index(bm25s.tokenize([record["text"] for record in records], **options), show_progress=False)

    def with_peer():
        return peer.retrieve(bm25s.tokenize(asked, **options), k=10, n_threads=1, show_progress=False)

    os.environ["FIRTH_THREADS"] = "1"
    rounds = [(stopwatch(searcher.run, asked, 10)[0], stopwatch(with_peer)[0]) for _ in range(ROUNDS + 1)]
    singly = stopwatch(lambda: [searcher.search(question) for question in asked])[0]
    del os.environ["FIRTH_THREADS"]
    own, other = (len(asked) / statistics.median(seconds) for seconds in zip(*rounds[1:], strict=True))
    table(
        f"Queries a second on one thread: {len(asked):,} questions, {len(records):,} paragraphs",
        ["firth", "bm25s", "ratio", "firth, one at a time with snippets"],
        [[f"{own:,.0f}", f"{other:,.0f}", f"{own / other:.1f}", f"{len(asked) / singly:,.0f}"]],
    )


def indexing(work):
    """New processes, from JSON Lines to an index on disk that holds the text, and positions."""
    path = paragraphs(work)
    store = work / "indexed.firth"
    folder = work / "tantivy"
    rounds = []
    for _ in range(ROUNDS + 1):
        folder.mkdir()
        build = timed(*FIRTH, "build", store, path, "--no-space")
        first = timed(*FIRTH, "search", store, "owl")
        rounds.append((build.seconds, first.seconds, timed(sys.executable, "-c", TANTIVY, path, folder).seconds))
        shutil.rmtree(store)
        shutil.rmtree(folder)
    build, first, other = map(statistics.median, zip(*rounds[1:], strict=True))
    table(
        "Seconds to index",
        ["firth build", "its first search", "tantivy", "ratio", "ratio with the first search"],
        [[f"{number:.2f}" for number in (build, first, other, build / other, (build + first) / other)]],
    )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main([quality, questions, languages, speed, indexing])

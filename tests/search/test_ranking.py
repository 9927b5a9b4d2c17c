import math
import random
from collections import Counter

import numpy as np
import pytest

import firth
from firth.search import _engine
from firth.search._pagerank import pagerank

RANKERS = ["bm25", "tfidf", "lm", "lsi:5", "best"]


def scores(hits):
    return {hit.id: hit.score for hit in hits}


def words(record):
    return f"{record['title']} {record['text']}".split()


def shares(hits):
    return {(row.id, row.term, row.kind): row.share for row in hits.explain()}


def bm25_peer(texts, **settings):
    import bm25s

    peer = bm25s.BM25(method="lucene", **settings)
    peer.index(texts, show_progress=False)
    return peer


def test_bm25_is_that_of_bm25s(zoo, zoo_corpus):
    peer = bm25_peer(list(map(words, zoo)), k1=1.5, b=0.6)
    for query in ("owl", "ant yak yak", "bee cat dog eel"):
        peer_scores = peer.get_scores(query.split())
        expected = {record["id"]: score for record, score in zip(zoo, peer_scores, strict=True) if score}
        assert scores(zoo_corpus.searcher("bm25:k1=1.5,b=0.6").search(query, 1000)) == pytest.approx(expected, rel=1e-5)


def test_query_likelihood_is_the_textbook_formula(zoo, zoo_corpus):
    every = Counter(word for record in zoo for word in words(record))
    query = ["owl", "ant", "ant"]

    def score(text):
        chances = [every[word] / every.total() for word in query]
        return sum(
            math.log((text.count(w) + 20 * p) / (len(text) + 20) / p) for w, p in zip(query, chances, strict=True)
        )

    expected = {record["id"]: score(words(record)) for record in zoo if set(query) & set(words(record))}
    assert scores(zoo_corpus.searcher("lm:20").search(" ".join(query), 1000)) == pytest.approx(expected)


@pytest.mark.parametrize("scheme", ["lnc.ltc", "ltc", "ann.bpn", "Lnu.ltn", "bnn.nnc"])
def test_tfidf_is_the_product_of_a_document_space_and_the_query(zoo, zoo_corpus, scheme):
    names = sorted({word for record in zoo for word in words(record)})
    matrix = np.array([[words(record).count(name) for name in names] for record in zoo], float)
    having = (matrix > 0).sum(axis=0)

    def weighted(counts, letters):
        held = counts > 0
        logs = 1 + np.log(counts.clip(1))
        usual = counts.sum(axis=1, keepdims=True) / held.sum(axis=1, keepdims=True)
        local = {"l": logs, "n": counts, "b": 1, "a": 0.5 + 0.5 * counts / counts.max(axis=1, keepdims=True)}
        rarity = {"n": 1, "t": np.log(len(zoo) / having), "p": np.log((len(zoo) - having) / having).clip(0)}
        rows = held * (local | {"L": logs / (1 + np.log(usual))})[letters[0]] * rarity[letters[1]]
        pivoted = 0.75 * (matrix > 0).sum(axis=1).mean() + 0.25 * held.sum(axis=1, keepdims=True)
        return rows / {"n": 1, "c": np.linalg.norm(rows, axis=1, keepdims=True), "u": pivoted}[letters[2]]

    query = np.array([[["owl", "owl", "dog"].count(name) for name in names]], float)
    products = weighted(matrix, scheme[:3]) @ weighted(query, scheme[-3:])[0]
    expected = {record["id"]: product for record, product in zip(zoo, products, strict=True) if product}
    assert scores(zoo_corpus.searcher(f"tfidf:{scheme}").search("owl owl dog", 1000)) == pytest.approx(
        expected, rel=1e-4
    )


LATENT_TEXTS = [
    "car engine",
    "car automobile engine",
    "automobile wheel",
    "tea cup wheel",
    "tea pot cup",
    "pot lid engine",
]


def latent_vectors(dimensions):
    """Return LSI of `LATENT_TEXTS` by NumPy's SVD: each word's vector times its idf, and the texts' unit vectors."""
    names = sorted({word for text in LATENT_TEXTS for word in text.split()})
    counts = np.array([[name in text.split() for name in names] for text in LATENT_TEXTS], float)
    idf = np.log(len(LATENT_TEXTS) / counts.sum(axis=0))
    rows = counts * idf
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    projection = np.linalg.svd(rows)[2][:dimensions].T
    document_vectors = rows @ projection
    document_vectors /= np.linalg.norm(document_vectors, axis=1, keepdims=True)
    return dict(zip(names, idf[:, None] * projection, strict=True)), document_vectors


def test_lsi_is_the_cosine_after_svd(build):
    word_vectors, document_vectors = latent_vectors(dimensions=3)
    cosines = document_vectors @ word_vectors["car"] / np.linalg.norm(word_vectors["car"])
    expected = {str(n): cosine for n, cosine in enumerate(cosines, 1) if cosine > 0.001}
    assert scores(build(LATENT_TEXTS).searcher("lsi:3").search("car")) == pytest.approx(expected, abs=1e-3)
    assert "3" in scores(build(LATENT_TEXTS).searcher("lsi:2").search("car"))


def test_a_field_counts_as_often_as_its_weight(zoo, zoo_corpus, build):
    repeated = build([{"id": r["id"], "text": f"{r['title']} " * 3 + r["text"]} for r in zoo])
    weighted = zoo_corpus.searcher(fields={"Title": 3}).search("owl cat", 1000)
    assert scores(weighted) == pytest.approx(scores(repeated.search("owl cat", 1000)))
    alone = build([{"id": r["id"], "text": r["text"]} for r in zoo]).search("owl cat", 1000)
    assert scores(zoo_corpus.searcher(fields={"title": 0}).search("owl cat", 1000)) == pytest.approx(scores(alone))
    assert scores(zoo_corpus.search("text:owl text:cat", 1000)) == pytest.approx(scores(alone))


@pytest.mark.parametrize("rank", RANKERS)
def test_a_changed_store_answers_as_a_fresh_build_does(zoo, zoo_corpus, build, rank):
    fresh = build(zoo).searcher(rank)
    for query in ("owl yak emu", '+"ant bee" c?t~ -hen', "title:dog^2 year:[1900 TO *]"):
        expected = fresh.search(query, 30)
        assert len(expected) == 30
        assert zoo_corpus.searcher(rank).search(query, 30) == expected


@pytest.mark.parametrize("rank", RANKERS)
@pytest.mark.parametrize("query", ["violin cat cat", '"furry cat"~2^3 OR (+van +rust*) year:<1930', "*:*"])
def test_shares_sum_to_the_score(corpus, rank, query):
    searcher = corpus.searcher(rank, expand=2, feedback=3, pagerank=0.2, links=[("d1", "d0"), ("d2", "d0")])
    hits = searcher.search(query)
    totals = Counter()
    for share in hits.explain():
        totals[share.id] += share.share
    assert len(hits) == 10
    assert totals == pytest.approx(scores(hits), abs=1e-5)


# A score is made by summing its shares, so the test above cannot tell whether each share is right. These can.


def test_each_share_of_bm25_is_the_peers_score_for_that_word_alone(zoo, zoo_corpus):
    peer = bm25_peer(list(map(words, zoo)), k1=1.2, b=0.75)
    expected = {}
    for word, boost in {"owl": 3, "yak": 2, "ant": 1}.items():
        for record, score in zip(zoo, peer.get_scores([word]), strict=True):
            if score:
                expected[record["id"], word, "query"] = boost * score
    assert shares(zoo_corpus.search("owl^3 yak ant yak", 1000)) == pytest.approx(expected, rel=1e-5)


def test_each_share_of_query_likelihood_is_its_term_of_the_formula(build):
    hits = build(["owl owl cat", "cat dog dog dog eel"]).searcher("lm:4").search("owl cat")
    assert shares(hits) == pytest.approx(
        {
            ("1", "owl", "query"): math.log(1 + 2 / (4 * 2 / 8)),
            ("1", "cat", "query"): math.log(1 + 1 / (4 * 2 / 8)),
            ("1", "", "length"): 2 * math.log(4 / (3 + 4)),
            ("2", "cat", "query"): math.log(1 + 1 / (4 * 2 / 8)),
            ("2", "", "length"): 2 * math.log(4 / (5 + 4)),
        }
    )


def test_each_latent_share_is_that_words_part_of_the_cosine(build):
    word_vectors, document_vectors = latent_vectors(dimensions=3)
    query_length = np.linalg.norm(word_vectors["car"] + word_vectors["tea"])
    hits = build(LATENT_TEXTS).searcher("lsi:3").search("car tea")
    expected = {
        (hit.id, word, "latent"): document_vectors[int(hit.id) - 1] @ word_vectors[word] / query_length
        for hit in hits
        for word in ("car", "tea")
    }
    assert len(hits) >= 4
    assert shares(hits) == pytest.approx(expected, abs=1e-3)


def test_the_lexical_shares_of_the_blend_are_bm25_scaled_to_a_top_of_one(build):
    texts = ["owl owl cat", "owl dog", "eel fox"]
    peer_scores = bm25_peer([text.split() for text in texts], k1=1.2, b=0.6).get_scores(["owl"])
    explained = shares(build(texts).searcher("best", feedback=0).search("owl"))
    assert explained["1", "owl", "query"] == pytest.approx(1)
    assert explained["2", "owl", "query"] == pytest.approx(peer_scores[1] / peer_scores[0], rel=1e-5)


def test_the_shares_of_feedback_and_pagerank_follow_their_formulas(build):
    texts = ["barn owl hoots", "tawny owl hoots", "it hoots", "red fox"]
    peer = bm25_peer([text.split() for text in texts], k1=1.2, b=0.75)
    owl = peer.get_scores(["owl"])[0]
    # Of the first two hits' words, only owl and hoots are in two documents. They divide 0.8 by their idf.
    owl_idf = math.log(4 / 2)
    hoots_idf = math.log(4 / 3)
    owl_again = 0.8 * owl_idf / (owl_idf + hoots_idf) * owl
    hoots = 0.8 * hoots_idf / (owl_idf + hoots_idf) * peer.get_scores(["hoots"])[0]
    steps = np.array([[0.25] * 4, [1, 0, 0, 0], [0.25] * 4, [0.25] * 4])
    rank_over_mean = 4 * np.linalg.solve(np.eye(4) - 0.85 * steps.T, np.full(4, 0.15 / 4))[0]
    hits = build(texts).searcher(feedback=2, pagerank=0.2, links=[("2", "1")]).search("owl", 1)
    assert shares(hits) == pytest.approx(
        {
            ("1", "owl", "query"): owl,
            ("1", "owl", "feedback"): owl_again,
            ("1", "hoots", "feedback"): hoots,
            ("1", "", "pagerank"): 0.2 * (owl + owl_again + hoots) * rank_over_mean / (rank_over_mean + 1),
        },
        rel=1e-5,
    )


def use_compiled_search(monkeypatch):
    """Send even small batches to the compiled search, and return a list that gathers the queries which reach it."""
    compiled_bags = []
    search = _engine.contenders_of_bags

    def recording_search(collection, weighting, bags, k, allowed):
        compiled_bags.extend(bags)
        return search(collection, weighting, bags, k, allowed)

    monkeypatch.setattr(_engine, "_WORTH_COMPILING", 0)
    monkeypatch.setattr(_engine, "contenders_of_bags", recording_search)
    return compiled_bags


@pytest.mark.parametrize("k", [1, 10, 300, 5000])
@pytest.mark.parametrize("where", [(), "year<1895"])
def test_fast_top_k_is_exactly_exhaustive_scoring(zoo, zoo_corpus, monkeypatch, k, where):
    chance = random.Random(k)
    known = sorted({word for record in zoo for word in words(record)})
    queries = [" ".join(chance.choices([*known, "the", "emu", "Owls,"], k=chance.randint(0, 9))) for _ in range(60)]
    queries += ["+owl -ant", "绿茶 owl", "the"]
    searcher = zoo_corpus.searcher(fields={"title": 2.5})
    exhaustive = searcher.run(queries, k, where=where, syntax="auto")
    compiled_bags = use_compiled_search(monkeypatch)
    assert searcher.run(queries, k, where=where, syntax="auto") == exhaustive
    assert len(compiled_bags) == len(queries) - 2  # All but the one with signs and the one with characters.
    number = int(exhaustive[0].query)
    alone = searcher.search(queries[number - 1], k, where=where)
    in_batch = [row for row in exhaustive if row.query == str(number)]
    assert [(hit.id, hit.score) for hit in alone] == [(row.id, row.score) for row in in_batch]


def test_fast_top_k_on_real_text(data, tmp_path, monkeypatch):
    from firth.read._queries import read_queries

    folder = data / "retrieval" / "scifact"
    searcher = firth.Corpus.build(tmp_path / "s", folder / "corpus.jsonl.gz", space=False).searcher()
    queries = read_queries(folder / "queries.jsonl", "en")
    exhaustive = searcher.run(queries, 10)
    compiled_bags = use_compiled_search(monkeypatch)
    assert searcher.run(queries, 10) == exhaustive
    assert len(compiled_bags) == len(queries)


def test_ties_break_by_id(build):
    corpus = build([{"id": id_, "text": "owl"} for id_ in "dbca"] + [{"id": "e", "text": "cat"}])
    for rank in RANKERS:
        assert [hit.id for hit in corpus.searcher(rank).search("owl", 3)] == ["a", "b", "c"]


def test_neighbours_widen_a_query_and_are_shown(build, records):
    corpus = build([*records, {"id": "lone", "text": "cello viola flute piano"}], space=True)
    hits = corpus.searcher(expand=2).search("violin", 100)
    assert "lone" in scores(hits)
    assert "lone" not in scores(corpus.searcher(expand=2).search("+violin", 100))
    assert [added.kind for added in hits.added] == ["neighbour"] * 2
    assert {added.term for added in hits.added} < {"cello", "viola", "flute", "piano"}


def test_feedback_finds_documents_without_the_word(build):
    corpus = build(["barn owl hoots", "tawny owl hoots", "it hoots", "red fox", "old fox"])
    hits = corpus.searcher(feedback=2).search("owl")
    assert [hit.id for hit in hits] == ["1", "2", "3"]
    assert [(added.term, added.kind) for added in hits.added] == [("hoots", "feedback")]


@pytest.mark.parametrize("rank", RANKERS)
def test_more_like_this(corpus, rank):
    hits = corpus.searcher(rank).search(like="d1", k=19)
    assert {hit.metadata["topic"] for hit in hits} == {"music"}
    assert "d1" not in scores(hits)
    recent = corpus.searcher(rank).search("year:>1950", like="d1")
    assert min(hit.metadata["year"] for hit in recent) > 1950


def test_pagerank_solves_its_equation():
    links = np.array([(0, 1), (0, 2), (1, 2), (2, 0), (3, 2), (3, 2), (3, 3)])
    steps = np.array([[0, 0.5, 0.5, 0, 0], [0, 0, 1, 0, 0], [1, 0, 0, 0, 0], [0, 0, 1, 0, 0], [0.2] * 5])
    assert pagerank(*links.T, 5) == pytest.approx(np.linalg.solve(np.eye(5) - 0.85 * steps.T, np.full(5, 0.03)))


def test_pagerank_lifts_the_page_that_others_link_to(build, caplog):
    corpus = build([{"id": id_, "text": "owl", "links": ["c", "elsewhere"]} for id_ in "abc"])
    assert corpus.searcher(pagerank=0.1).search("owl")[0].id == "c"
    assert "elsewhere" in caplog.text
    assert corpus.searcher(pagerank=0.1, links=[("a", "b")]).search("owl")[0].id == "b"


@pytest.mark.parametrize("rank", ["lsi", "best"])
def test_a_query_in_one_language_finds_another(build, tmp_path, rank):
    (tmp_path / "both.csv").write_text(
        "en,de\nthe dog barks,der Hund bellt\nthe cat sleeps,die Katze schläft\nthe dog sleeps,der Hund schläft\n"
        "green tea,grüner Tee\n",
        "utf-8",
    )
    aligned = build(inputs=firth.read.Files(tmp_path / "both.csv", text_columns=["en", "de"]))
    searcher = build(["old dogs", "a cat", "hot tea"]).searcher(rank, aligned=aligned)
    assert [searcher.search(query)[0].id for query in ("Hunde", "die Katzen", "Tee")] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"rank": "bm52"}, "bm25"),
        ({"rank": "tfidf:xyz"}, "xyz"),
        ({"fields": {"body": 2}}, "no text field 'body'"),
        ({"fields": {"text": -1}}, "weight of text"),
        ({"pagerank": 0.1}, "needs links"),
        ({"pagerank": 0.1, "links": [("a", "b")]}, "not ids: a, b"),
        ({"links": [("d1", "d2")]}, "Give it a weight"),
        ({"query_language": "de"}, "--aligned"),
        ({"expand": 1, "space": "other"}, "other"),
        ({"feedback": 1000}, "100"),
    ],
)
def test_a_wrong_choice_is_refused_at_once(corpus, choices, message):
    with pytest.raises(firth.FirthError, match=message):
        corpus.searcher(**choices)

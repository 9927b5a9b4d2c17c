import csv
import io
import json

import pytest

import firth


def test_hits_are_drawn_with_their_matches(cli, build):
    store = build(
        [{"title": "Owls", "text": "A barn owl\x1b[31m hoots.", "Year": 1900}, {"text": "=cat()"}]
    ).store.folder
    outcome = cli("search", store, "owl", "hoot", "--show", "year")
    assert outcome.out.splitlines()[0].split() == ["rank", "id", "score", "year", "title"]
    assert outcome.out.splitlines()[2].split()[3] == "1900"
    assert "A barn **owl**" in outcome.out
    assert "\x1b" not in outcome.out
    assert outcome.err == "Hits 1 to 1 of 1.\n"
    (row,) = csv.DictReader(io.StringIO(cli("search", store, "-owl", "--format", "csv").out))
    assert row == {"rank": "1", "id": "2", "score": "0.0", "title": "", "snippet": "'=cat()"}


def test_a_field_is_shown_whole(rows, build):
    store = build([{"text": "owl\n" * 99, "about": {"place": "York"}}]).store.folder
    (row,) = rows("search", store, "owl", "--show", "text", "--show", "place")
    assert (row["text"], row["about.place"]) == ("owl\n" * 99, "York")


def test_rows_are_the_librarys(rows, store, corpus):
    flags = ["--rank", "lm:50", "--feedback", 2, "--expand", 1, "--field", "text=2", "--stop-words", "none"]
    searcher = corpus.searcher("lm:50", feedback=2, expand=1, fields={"text": 2}, stop_words=False)
    hits = searcher.search("the violin", 3, start=2, where="year>1910")
    asked = ["search", store, "the violin", "-k", 3, "--start", 2, "--where", "year>1910", *flags]
    assert [hit.rank for hit in hits] == [3, 4, 5]
    shown = [(row["rank"], row["id"], row["score"]) for row in rows(*asked)]
    assert shown == [(hit.rank, hit.id, hit.score) for hit in hits]
    assert sum(row["share"] for row in rows(*asked, "--explain")) == pytest.approx(sum(hit.score for hit in hits))
    assert rows("search", store, "cello", "--facet", "topic") == [{"column": "topic", "value": "music", "count": 20}]
    assert rows("search", store, "xylophone") == []


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "either a query"),
        (["cat", "--explian"], "--explain"),
        (["cat", "--field", "title"], "title=2"),
        (["cat", "--sort", "yaer"], "year"),
        (["--like", "nobody"], "nobody"),
        (["cat", "--format", "trec", "--explain"], "no place"),
    ],
)
def test_mistakes(cli, store, flags, message):
    outcome = cli("search", store, *flags)
    assert (outcome.status > 0, outcome.out) == (True, "")
    assert message in outcome.err


QUERY_FILES = {
    "beir.jsonl": '{"_id": "1", "text": "cello, -flute"}\n{"_id": 2, "text": "\\"van", "metadata": {}}\n',
    "array.json": '[\n "cello, -flute",\n "\\"van"\n]',
    "marco.tsv": '1\tcello, -flute\n2\t"van\n',
    "marco.txt": '1\tcello, -flute\n2\t"van\n',
    "named.csv": 'Our queries\n\nQuery;ID\ncello, -flute;1\n"""van";2\n',
    "foreign.csv": 'Nr,Frage\n1,"cello, -flute"\n2,van\n',
    "lines.txt": '\ufeffcello, -flute\r\n\r\n"van',
    "topics": "<top>\n<num> Number: 001\n<title> Topic: cello,\n-flute\n<desc> cat</top>\n<top><num>2</num><title>van",
}


@pytest.mark.parametrize("name", QUERY_FILES)
def test_files_of_queries_are_plain_text(cli, rows, store, corpus, tmp_path, name):
    path = tmp_path / name
    path.write_bytes(QUERY_FILES[name].encode())
    expected = corpus.searcher().run(["cello flute", "van"])
    assert {hit.query for hit in expected} == {"1", "2"}
    lines = cli("search", store, "--queries", path, "--format", "trec").out.splitlines()
    assert lines == [f"{hit.query} Q0 {hit.id} {hit.rank} {hit.score} firth" for hit in expected]
    assert [(row["query"], row["id"]) for row in rows("search", store, "--queries", path, "-k", 1)] == [
        (hit.query, hit.id) for hit in expected if hit.rank == 1
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", "1\tcat\n1\tdog\n", "line 2: the id 1 is used twice"),
        ("a.csv", "red fox,old dog\nowl,cat\n", "line 1: is not an id and then a query"),
        ("a.jsonl", '{"words": "cat"}', "line 1: a query must be"),
        ("a.txt", "\n", "holds no queries"),
        ("a.txt", "cat\n(dog AND", "Query 2: It ends too soon"),
    ],
)
def test_faulty_files_of_queries(cli, store, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    assert message in cli("search", store, "--queries", tmp_path / name, "--syntax", "lucene").err


def test_a_run_has_a_thousand_hits_and_six_columns(cli, build, tmp_path):
    store = build([{"id": f"my file {n}", "text": "owl"} for n in range(1200)]).store.folder
    assert "%20" in cli("search", store, "owl", "-o", tmp_path / "run.trec").err
    assert [len(line.split()) for line in (tmp_path / "run.trec").read_text().splitlines()] == [6] * 1000


@pytest.mark.parametrize("links", ["a,b\nc,b\n", "# edges\na b\nc b\n", "cited\tciting\nb\ta\n", "x,y,z\na,b,1\n"])
def test_links_from_a_file(rows, build, tmp_path, links):
    (tmp_path / "links.txt").write_text(links)
    store = build([{"id": id_, "text": "owl"} for id_ in "abc"]).store.folder
    assert rows("search", store, "owl", "--pagerank", 0.1, "--links", tmp_path / "links.txt")[0]["id"] == "b"


@pytest.mark.parametrize(
    ("name", "qrels"),
    [
        ("qrels.tsv", "query-id\tcorpus-id\tscore\nq\t2\t1\nq\t3\t0\nr\t1\t1\n"),
        ("qrels/test.tsv", "score\tdoc_id\tqid\n1\t2\tq\n1\t1\tr\n"),
        ("trec.qrels", "q 0 2 1\nq  0 3 0\nr 0 1 1\n"),
        ("qrels.txt", "q\tQ0\t2\t1\nr\tQ0\t1\t1\n"),
    ],
)
def test_judgements_are_scored(rows, build, tmp_path, name, qrels):
    store = build(["owl owl", "owl cat", "dog"]).store.folder
    path = tmp_path / "set" / name
    path.parent.mkdir(parents=True)
    path.write_text(qrels)
    queries = [{"_id": "q", "text": "owl"}, {"_id": "r", "text": "emu"}, {"_id": "unjudged", "text": "dog"}]
    (tmp_path / "set" / "queries.jsonl").write_text("\n".join(map(json.dumps, queries)))
    scores = {row["metric"]: row["score"] for row in rows("evaluate", store, path)}
    # One query finds its document second, and the other finds nothing.
    assert scores == pytest.approx(
        {"nDCG@10": 0.6309 / 2, "AP": 0.25, "P@10": 0.05, "R@100": 0.5, "RR": 0.25}, abs=1e-4
    )


@pytest.mark.parametrize(
    ("qrels", "metric", "message"),
    [
        ("q 0 9 1", "AP", "no relevant document is in the store"),
        ("z 0 1 1", "AP", "no judged query"),
        ("q 0 1 1\nq 0 1 2", "AP", "line 2: gives 1 a second grade"),
        ("q 0 1 1\nq 0 2 high", "AP", "line 2: needs"),
        ("q 0 1 1", "F@ll", "cannot give"),
    ],
)
def test_faulty_judgements(build, tmp_path, qrels, metric, message):
    (tmp_path / "qrels").write_text(qrels)
    with pytest.raises(firth.InputError, match=message):
        firth.evaluate.retrieval(build(["owl"]).searcher(), tmp_path / "qrels", {"q": "owl"}, metrics=metric)


def test_a_run_scores_the_same_in_ir_measures_and_best_beats_bm25(cli, rows, data, tmp_path):
    import ir_measures

    folder = data / "retrieval" / "med"
    store = tmp_path / "med.firth"
    run = tmp_path / "run.trec"
    cli("build", store, folder / "corpus.jsonl.gz", "--no-space")
    cli("search", store, "--queries", folder / "queries.jsonl", "-o", run)
    judged = [line.split() for line in (folder / "qrels.tsv").read_text().splitlines()[1:]]
    qrels = [ir_measures.Qrel(query, document, int(grade)) for query, document, grade in judged]
    expected = (ir_measures.nDCG @ 10).calc_aggregate(qrels, ir_measures.read_trec_run(str(run)))
    assert rows("evaluate", store, folder)[0]["score"] == pytest.approx(expected)
    assert rows("evaluate", store, folder, "--rank", "best")[0]["score"] > expected + 0.03 > 0.72

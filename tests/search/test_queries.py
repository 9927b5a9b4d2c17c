import random
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import firth


def ids(hits):
    return [hit.id for hit in hits]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


def test_match_sets_are_those_of_tantivy(zoo, zoo_corpus):
    import tantivy
    from tantivy import Occur, Query

    builder = tantivy.SchemaBuilder()
    for name in ("id", "title", "text"):
        builder.add_text_field(name, stored=True)
    builder.add_integer_field("year", indexed=True, fast=True)
    schema = builder.build()
    index = tantivy.Index(schema)
    writer = index.writer(num_threads=1)
    for record in zoo:
        writer.add_document(tantivy.Document.from_dict(record, schema))
    writer.commit()
    index.reload()
    peer = index.searcher()
    chance = random.Random(0)
    known = sorted({word for record in zoo for word in record["text"].split()})

    def leaf():
        """Each query is made twice: as text for firth, and as objects for the peer."""
        a, b, c = chance.sample(known, 3)
        slop = chance.randint(1, 3)
        low = chance.randrange(1890, 1920)
        text, make = chance.choice(
            [
                (a, lambda f: Query.term_query(schema, f, a)),
                (f'"{a} {b}"', lambda f: Query.phrase_query(schema, f, [a, b])),
                (f'"ant {b} ant"', lambda f: Query.phrase_query(schema, f, ["ant", b, "ant"])),
                (f'"{a} {c}"~{slop}', lambda f: Query.phrase_query(schema, f, [a, c], slop)),
                (f"{a[0]}*", lambda f: Query.regex_query(schema, f, f"{a[0]}.*")),
                (f"{a[0]}?{a[2]}", lambda f: Query.regex_query(schema, f, f"{a[0]}.{a[2]}")),
                (f"{a[1::-1]}{a[2]}~1", lambda f: Query.fuzzy_term_query(schema, f, a[1::-1] + a[2], 1)),
                (f"year:[{low} TO {low + 9}}}", None),
            ]
        )
        if not make:
            return text, Query.range_query(schema, "year", tantivy.FieldType.Integer, low, low + 9, True, False)
        field = chance.choice(["", "", "title", "text"])
        if field:
            return f"{field}:{text}", make(field)
        return text, Query.boolean_query([(Occur.Should, make("title")), (Occur.Should, make("text"))])

    def query(depth):
        if not depth or chance.random() < 0.25:
            return leaf()
        operands = [query(depth - 1) for _ in range(3)]
        pattern, roles = chance.choice(
            [
                ("{} AND {} AND {}", "+++"),
                ("{} OR {} || {}", "???"),
                ("{} && {} AND NOT {}", "++-"),
                ("+{} {} -{}", "+?-"),
                ("{} {}^2 NOT {}", "??-"),
            ]
        )
        occur = {"+": Occur.Must, "?": Occur.Should, "-": Occur.MustNot}
        texts = [text for text, _ in operands]
        clauses = [(occur[role], peer_query) for role, (_, peer_query) in zip(roles, operands, strict=True)]
        return f"({pattern.format(*texts)})", Query.boolean_query(clauses)

    sizes = []
    for _ in range(200):
        text, peer_query = query(2)
        expected = {peer.doc(address)["id"][0] for _, address in peer.search(peer_query, 1000).hits}
        assert set(ids(zoo_corpus.searcher().run([text], syntax="lucene"))) == expected, text
        sizes.append(len(expected))
    assert sum(0 < size < len(zoo) for size in sizes) > 120


@pytest.mark.parametrize(
    ("texts", "query", "expected"),
    [
        (["out of the way", "red fox"], "of the", ["out of the way"]),
        (["the owl", "the cat"], "the owl", ["the owl"]),
        (["the owl", "an owl"], "+the +owl", ["the owl"]),
        (["IT desk", "a desk", "chair"], "IT chair", ["chair", "IT desk"]),
        (["tea pot", "tea tea"], "tea", ["tea tea", "tea pot"]),
        (["running dogs", "a cat"], "the dog runs?", ["running dogs"]),
        (["我喜欢绿茶", "绿色的茶杯"], "绿茶", ["我喜欢绿茶"]),
        (["e-mail me", "mail e"], "+e-mail", ["e-mail me"]),
        (["barn owl", "owl barn"], "“barn owl”", ["barn owl"]),
        (["barn owl", "owl barn", "owl in barn"], '"barn owl"~2', ["barn owl", "owl barn"]),
        (["owl", "cat"], "-owl", ["cat"]),
        (["owl", "cat", "dog"], "owl OR NOT cat", ["owl", "dog"]),
        (["owl", "cat dog", "cat"], "owl OR cat AND dog", ["cat dog", "owl"]),
        (["owl cat", "owl dog"], "owl AND cat dog", ["owl cat"]),
        (["owl", "owl cat", "cat"], "owl &&cat", ["owl cat"]),
        (["owl", "cat", "dog"], "owl ||cat", ["owl", "cat"]),
        (["owl", "owl cat"], "subjct:owl AND NOT cat", ["owl"]),
        (["owl", "not that"], "(owl AND NOT", ["owl"]),
        (["barn owl", "owl barn"], '"barn ow*"', ["barn owl"]),
        (["我爱中国菜", "中间"], "中国*", ["我爱中国菜"]),
        (["owl 1", "cat"], "owl^-1", ["owl 1"]),
        (["owl", "cat"], "owl cat^2", ["cat", "owl"]),
        (["color", "colour", "collar"], "colour~1", ["colour", "color"]),
        (["running", "run"], "runn*", ["running"]),
        (["well known", "other"], "it is - well - known!", ["well known"]),
        (["http example org", "other"], "see http://example.org/", ["http example org"]),
        (["at 10 30", "other"], "at 10:30", ["at 10 30"]),
        (["Straße", "Weg"], "STRASSE", ["Straße"]),
    ],
)
def test_queries_as_people_type_them(found, texts, query, expected):
    assert found(texts, query) == expected


def test_case_follows_the_language(found):
    assert found(["IŞIK İZMİR", "isik"], "+ışık +izmir", language="tr") == ["IŞIK İZMİR"]


def test_stems_can_be_turned_off(found):
    assert found(["owls", "owl"], "owl", terms="word") == ["owl"]
    assert found(["mice", "cat"], "mouse", terms="lemma") == ["mice"]
    assert found(["किताब", "घर"], "किताब", language="mr") == ["किताब"]


@pytest.mark.parametrize("rank", ["bm25", "tfidf", "lm", "lsi", "best"])
@pytest.mark.parametrize(("query", "reason"), [("", "no words"), ("?!", "no words"), ("redd", "spellings: red")])
def test_no_hits_come_with_the_reason(build, caplog, rank, query, reason):
    assert build(["red fox", "old dog"]).searcher(rank).search(query) == []
    assert reason in caplog.text


def test_faulty_syntax_is_searched_as_words_unless_strict(build, caplog):
    searcher = build(["error disk full", "other"]).searcher()
    assert ids(searcher.search('error: "disk (full')) == ["1"]
    assert "plain words" in caplog.text
    with pytest.raises(firth.InputError, match=r"not closed, at character 8.\nerror: \"disk \(full\n {7}\^"):
        searcher.search('error: "disk (full', syntax="lucene")
    assert ids(searcher.run(["error -disk"])) == ["1"]


@pytest.mark.parametrize(
    ("query", "limit"),
    [
        ("(" * 40 + "+a" + ")" * 40, "32 deep"),
        ("(" * 9000 + "+a" + ")" * 9000, "32 deep"),
        ("NOT " * 4000 + "a", "32 deep"),
        ("a" + "^1" * 4000, "32 deep"),
        (" OR ".join(f"w{n}" for n in range(1100)), "1,024"),
        ("a " * 11_000, "20,000 characters"),
        ("w*", "10,000 words"),
        ('"a b"~99999', "10,000 moves"),
        ("a~3", "0, 1 or 2"),
        ("a^99999999999", "1,000,000"),
    ],
    ids=range(10),
)
def test_limits(build, query, limit):
    with pytest.raises(firth.InputError, match=limit):
        build(" ".join(f"w{n}" for n in range(10_001))).search(query)


PIECES = [*'()[]{}"~^*?:+-!\\/<>= \n', "AND", "OR", "NOT", " TO ", "owl", "title:", "year:", "1900", "0", ".5", "茶"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), st.sampled_from(["bm25", "tfidf", "lm", "best"]))
def test_any_query_gives_hits_or_a_clear_error(zoo_corpus, query, rank):
    try:
        hits = zoo_corpus.searcher(rank).search(query, 2)
    except firth.InputError as error:
        assert str(error)[-1] == "."  # noqa: PT017
    else:
        assert all(abs(hit.score) < 1e12 for hit in hits)


@pytest.fixture
def news(build):
    return build(
        [
            {"id": "a", "title": "Zeal", "text": "war", "date": "1914-08-04", "tags": ["x", "y"], "heat": -5},
            {"id": "b", "title": "arms", "text": "war war", "date": "1918-11-11", "tags": ["y"], "heat": 10},
            {"id": "c", "text": "war and peace", "paper": "Daily Herald", "heat": 9},
            {"id": "d", "title": "Peace", "text": "", "date": "1919-06-28", "paper": "Times", "tags": ["y"]},
        ]
    ).searcher()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("date:[1914 TO 1918]", "ab"),
        ("date:{1914 TO 1918-11-11]", "b"),
        ("date:[1918-11 TO *]", "bd"),
        ("date:1919", "d"),
        ("heat:[-9 TO 9]", "ac"),
        ("heat:-5", "a"),
        ("heat:>=9", "bc"),
        ("paper:herald", "c"),
        ('paper:("daily herald" OR tim*)', "cd"),
        ("war -tags:y", "c"),
        ("-title:*", "c"),
        ("id:b", "b"),
    ],
)
def test_metadata_in_a_query(news, query, expected):
    assert "".join(sorted(ids(news.search(query, syntax="lucene")))) == expected


def test_dates_in_a_column_of_text_are_not_compared_as_text(build):
    corpus = build([{"text": "owl", "when": "4 March 1850"}, {"text": "owl", "when": "1918-11"}])
    assert ids(corpus.search("when:[1914-08 TO *]")) == ["2"]
    corpus.add([{"text": "owl", "when": "c. 1918"}])
    with pytest.raises(firth.InputError, match=r"such as c\. 1918"):
        corpus.search("when:[1914-08 TO *]")


def test_an_optional_filter_is_pointed_out(news, caplog):
    assert news.search("war heat:>9").total == 3
    assert "+heat:" in caplog.text


def test_sorting_and_facets_keep_to_documents_with_the_words(corpus):
    searcher = corpus.searcher("best")
    assert searcher.search("cello").total > searcher.search("cello", sort="year").total == 20
    assert [facet.value for facet in searcher.search("cello").facets("topic")] == ["music"]
    with_flute = set(ids(corpus.search("flute", 99)))
    assert with_flute & set(ids(searcher.search("cello", 99)))
    assert not with_flute & set(ids(searcher.search("cello -flute", 99)))


def test_an_annotated_store_is_searched_by_what_its_text_shows(build, tmp_path):
    sentences = [["1-2 im", "1 in", "2 dem", "3 Jahr"], ["1-2 don't", "1 do", "2 n't"], ["1 美國", "2 總統"], ["1 in"]]
    for n, rows in enumerate(sentences):
        lines = ["\t".join([*row.split(), "_", "X", *"______"]) for row in rows]
        (tmp_path / f"{n}.conllu").write_text("\n".join(lines) + "\n\n", "utf-8")
    corpus = build(inputs=str(tmp_path / "*.conllu"))
    for query, shown in [("im", "im"), ('"im Jahr"', "im Jahr"), ("Don’t", "don't"), ("美國總統", "美國 總統")]:
        assert list(map(marked, corpus.search(query))) == [[shown]]


def test_a_filter_neither_pads_nor_changes_scores(news):
    (hit,) = news.search("war", 3, where="heat<0")
    assert (hit.id, hit.score) in [(other.id, other.score) for other in news.search("war")]


@pytest.mark.parametrize(
    ("sort", "expected"),
    [("heat", "acbd"), ("heat:desc", "bcad"), ("-date", "dbac"), ("title", "bdac"), (["tags desc", "id:desc"], "dbac")],
)
def test_sorting_and_paging(news, sort, expected):
    assert "".join(ids(news.search("*", sort=sort))) == expected
    page = news.search("*", 2, start=1, sort=sort)
    assert ([(hit.rank, hit.id) for hit in page], page.total) == ([(2, expected[1]), (3, expected[2])], 4)


def test_a_value_that_a_list_repeats_counts_once_in_a_facet(build):
    corpus = build([{"text": "owl", "tags": ["x", "x"]}, {"text": "owl", "tags": ["x"]}])
    assert [(facet.value, facet.count) for facet in corpus.search("owl").facets("tags")] == [("x", 2)]


def test_facets_count_all_matches(news):
    hits = news.search("war", 1)
    assert [(facet.value, facet.count) for facet in hits.facets("tags")] == [("y", 2), ("x", 1)]
    assert hits.facets("date", 1)[0].value == date(1914, 8, 4)


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("ёж 🦔 спит", "спит", ["спит"]),
        ("我喜欢绿茶", "绿茶", ["绿茶"]),
        ("An owl, a Barn\nOwl.", '"barn owls"', ["Barn Owl"]),
        ("owl " + "filler " * 500 + "Then an owl hooted. " + "filler " * 500, "owl hoot", ["owl hooted"]),
        ("." * 5000 + " é owl " + "é" * 5000, "ow*", ["owl"]),
        ("owl cat dog", "owl -(cat AND eel)", ["owl"]),
    ],
    ids=range(6),
)
def test_highlights_are_exact(build, text, query, expected):
    (hit,) = build([text]).search(query)
    assert marked(hit) == expected
    assert len(hit.snippet) < 700

from xml.etree import ElementTree

import pysolr
import pytest

import firth


@pytest.fixture(scope="module")
def solr(client):
    solr = pysolr.Solr(f"{client.url}/solr/topics")
    yield solr
    solr.get_session().close()


def test_hits_are_those_of_search(solr, served):
    expected = firth.Corpus.open(served).search("furry kitten", 5)
    found = solr.search("furry kitten", fl="id,score", start=2, rows=3)
    assert (found.hits, found.raw_response["response"]["maxScore"]) == (expected.total, expected[0].score)
    assert found.docs == [{"id": hit.id, "score": hit.score} for hit in expected[2:]]
    assert solr.search("furry kitten" + " " * 1100, rows=0).hits == expected.total  # pysolr posts this.


def test_filters_change_no_score(solr):
    scores = {doc["id"]: doc["score"] for doc in solr.search("anna", fl="id score", rows=99)}
    found = solr.search("anna", fq=["topic:pets", "year:[1910 TO 1920]", "-year:1915"], fl="*,score", sort="year desc")
    assert [(doc["year"], doc["score"]) for doc in found] == [(1918, scores["d18"]), (1912, scores["d12"])]


def test_facets_count_all_the_hits(solr):
    found = solr.search("*:*", rows=0, fq="year:[* TO 1904]", facet="on", **{"facet.field": ["topic", "tags"]})
    assert (found.docs, found.facets["facet_fields"]) == (
        [],
        {"topic": ["music", 2, "pets", 2, "roads", 1], "tags": []},
    )


def test_unlimited_facets_are_in_the_order_of_their_values(solr):
    found = solr.search("id:(d0 d1 d2 d5)", facet="on", **{"facet.field": "topic", "facet.limit": -1})
    assert found.facets["facet_fields"]["topic"] == ["music", 1, "pets", 1, "roads", 2]


def test_highlights_keep_text_as_text(solr):
    found = solr.search("naps alert", hl="true", df="text", **{"hl.simple.pre": "<b>", "hl.simple.post": "</b>"})
    (fragment,) = found.highlighting["markup"].pop("text")
    assert "&lt;script&gt;<b>alert</b>(2)" in fragment
    assert found.highlighting == {"markup": {}}


def test_an_update_is_refused_in_solrs_way(solr):
    with pytest.raises(pysolr.SolrError, match="firth add"):
        solr.add([{"id": "1"}])


def test_xml_has_solrs_types(client):
    asked = {"q": "ёж naps", "sort": "id asc", "wt": "xml", "facet": "true", "facet.field": "year"}
    root = ElementTree.fromstring(client.get("/solr/topics/select", params=asked).content)
    hedgehog, markup = result = root.find("result[@name='response']")
    assert (result.get("numFound"), markup.findtext("long[@name='year']")) == ("2", "1999")
    assert hedgehog.findtext("date[@name='seen']") == "2001-02-03T00:00:00Z"
    assert [tag.text for tag in hedgehog.find("arr[@name='tags']")] == ["a", "b"]
    assert root.findtext("lst[@name='facet_counts']/lst[@name='facet_fields']/lst/int[@name='1999']") == "1"


@pytest.mark.parametrize(
    ("query", "options", "cause"),
    [
        ('"cat', {}, "not closed"),
        ("colour:red", {}, "no field"),
        ("cat", {"qf": "title"}, "qf is not supported"),
        ("cat", {"q.op": "AND"}, "q.op"),
        ("cat", {"rows": 10**6}, "rows"),
        ("cat", {"fl": "name:title"}, "aliases"),
        ("{!knn}cat", {}, "Local parameters"),
    ],
)
def test_what_would_be_misread_is_refused(solr, query, options, cause):
    with pytest.raises(pysolr.SolrError, match=f"(?s)HTTP 400.*{cause}"):
        solr.search(query, **options)

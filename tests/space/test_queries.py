import os
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from gensim.models import KeyedVectors

import firth
from firth import reduce, weight
from firth.contexts import Window


def unit(vector):
    return vector / np.linalg.norm(vector)


@pytest.fixture(scope="module", params=["default", "reduced", "sparse"])
def any_space(request, corpus, space):
    steps = {"reduced": [weight.PPMI(), reduce.SVD(10)], "sparse": [weight.PPMI()]}.get(request.param)
    return corpus.count(Window(2, directed=True)).fit(*steps) if steps else space


@pytest.fixture(scope="module")
def units(space):
    return {item: unit(space.vector(item).astype(float)) for item in space.items if item in space}


def assert_ranked(found, scores, excluded):
    expected = sorted((item for item in scores if item not in excluded), key=lambda item: -scores[item])[:5]
    assert [(n.item, n.similarity) for n in found] == [(item, pytest.approx(scores[item])) for item in expected]


def test_neighbours_share_a_topic(any_space):
    assert {n.item for n in any_space.similar("Violin", 5)} == {"cello", "viola", "flute", "piano", "violins"}
    nearest = any_space.similar("cat", 1)[0]
    assert nearest.similarity == pytest.approx(any_space.similarity(nearest.item, "cat"), abs=1e-11)


def test_several_words_are_added(space, units):
    query = unit(units["cat"] + units["car"])
    assert_ranked(space.similar("cat car", 5), {w: v @ query for w, v in units.items()}, ["cat", "car"])
    assert space.similar(["cat", "car"]) == space.similar("cat AND car")


def test_negation_is_orthogonal_projection(space, units):
    unwanted = np.array([units["dog"], units["furry"]]).T
    query = unit(units["cat"] - unwanted @ np.linalg.lstsq(unwanted, units["cat"])[0])
    found = space.similar("cat NOT dog furry", 5)
    assert_ranked(found, {w: v @ query for w, v in units.items()}, ["cat", "dog", "furry"])
    assert found == space.similar(["cat", "NOT", "dog", "NOT", "furry"], 5)


def test_disjunction_is_a_subspace(space, units):
    plane = np.linalg.qr(np.array([units["cat"], units["car"]]).T)[0]
    assert_ranked(
        space.similar("cat OR car", 5), {w: np.linalg.norm(v @ plane) for w, v in units.items()}, ["cat", "car"]
    )


@pytest.mark.parametrize("query", ["", "NOT cat", "cat OR", "cat NOT Cat", "cat " * 2000])
def test_queries_that_mean_nothing(space, query):
    with pytest.raises(firth.InputError):
        space.similar(query)


def test_limits(space, caplog):
    assert {n.item for n in space.similar("cat", among=["Car", "dog", "cat", "unicorn"])} == {"car", "dog"}
    assert "unicorn" in caplog.text
    band = {item for item, frequency in zip(space.items, space.frequencies, strict=True) if 100 <= frequency <= 200}
    assert 0 < len(band) < len(space) - 1
    assert {n.item for n in space.similar("cat", 99, min_frequency=100, max_frequency=200)} == band


def test_a_word_with_no_contexts_is_never_ranked(any_space):
    found = any_space.similar("cat", 10_000)
    assert "hermit" in any_space.items
    assert "hermit" not in [n.item for n in found]
    assert np.isfinite([n.similarity for n in found]).all()
    with pytest.raises(firth.UnknownItemError, match="no contexts"):
        any_space.similarity("hermit", "cat")


def test_words_that_only_occur_alone(build):
    space = build(["ant", "bee"], space=True).space()
    assert [space.status(word) for word in space.items] == ["no contexts"] * 2


def test_an_unknown_word_is_named_with_the_reason_and_close_spellings(space):
    with pytest.raises(firth.UnknownItemError, match=r"'vyolin' has no vector: absent. Close spellings: violin"):
        space.similar("vyolin")
    with pytest.raises(firth.UnknownItemError, match=r"too rare \(1 occurrence; the minimum is 2\)"):
        space.similar("cat NOT zebra")


def test_ties_break_by_label_and_nothing_is_padded(build):
    space = build(["x c", "x a", "x d", "x b", "x d", "y z"]).count(Window(1)).fit()
    assert [n.item for n in space.similar("c", 2)] == ["a", "b"]
    assert [n.item for n in space.similar("c", 10)] == ["a", "b", "d"]


@pytest.mark.parametrize("pair", [("violin", "violins"), ("cat", "car"), ("dog", "dog")])
@pytest.mark.parametrize("k", [3, 1000])
def test_shares_sum_to_the_similarity(any_space, pair, k):
    shares = any_space.explain(*pair, k)
    assert sum(row.share for row in shares) == pytest.approx(any_space.similarity(*pair), abs=1e-12)
    assert shares[-1].kind == "remainder"
    if k == 1000:
        assert shares[-1].share == pytest.approx(0, abs=1e-5)


def test_without_reduction_a_share_is_a_term_of_the_dot_product(corpus):
    counts = corpus.count(Window(2))
    space = counts.fit(weight.PPMI())
    terms = dict(zip(counts.columns, unit(space.vector("cat")) * unit(space.vector("dog")), strict=True))
    assert {r.context: r.share for r in space.explain("cat", "dog", 99)[:-1]} == pytest.approx(
        {context: term for context, term in terms.items() if term}, abs=1e-6
    )


def test_explanations_quote_real_lines_and_mark_what_is_indirect(space, records):
    texts = {record["id"]: record["text"] for record in records}
    shares = space.explain("cat", "car", 1000)
    kinds = {row.context: row.kind for row in shares}
    assert (kinds["furry"], kinds["(spelling)"]) == ("indirect", "spelling")
    for row in shares[:-2]:
        assert (row.kind == "direct") == bool(row.line_a and row.line_b)
        assert row.line_a or row.line_b
        for word, line, id_ in (("cat", row.line_a, row.id_a), ("car", row.line_b, row.id_b)):
            if line:
                assert line in texts[id_]
                assert {word, row.context} <= set(re.findall(r"\w+", line.lower()))


def test_gensim_reads_the_export_and_agrees(space, tmp_path):
    space.export(tmp_path / "v.txt")
    peer = KeyedVectors.load_word2vec_format(tmp_path / "v.txt")
    assert peer.index_to_key == [item for item in space.items if item in space]
    assert (peer["cat"] == space.vector("cat")).all()
    expected = peer.most_similar(["furry", "car"], ["cat"], topn=5)
    found = space.analogy("cat", "furry", "car", 5)
    assert [(n.item, n.similarity) for n in found] == [(w, pytest.approx(s, abs=1e-5)) for w, s in expected]


def test_exported_keys_stay_distinct(build, tmp_path):
    terms = firth.Terms(phrases=["ice cream"])
    space = build(["cold ice cream", "warm ice_cream in Łódź"], terms=terms, space=True).space()
    space.export(tmp_path / "v.txt")
    peer = KeyedVectors.load_word2vec_format(tmp_path / "v.txt")
    assert (peer["ice_cream"] == space.vector("ice_cream")).all()
    assert (peer["ice__cream"] == space.vector("ice cream")).all()
    assert "łódź" in peer


def test_results_draw_as_tables_with_text_kept_as_text(build):
    html = build("a <script>fox</script>").concordance("fox")._repr_html_()
    assert "<script>" not in html
    assert "<td>a &lt;script&gt;</td>" in html


def fit_and_ask(corpus):
    fitted = corpus.count(Window(2)).fit(weight.PPMI(), reduce.SVD(5))
    return fitted.similar("cat"), corpus.space().explain("cat", "dog")


def test_threads_may_query_at_once(corpus):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fit_and_ask, [corpus] * 8)) == [fit_and_ask(corpus)] * 8


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_query_fork_query(corpus):
    expected = fit_and_ask(corpus)
    child = os.fork()
    if not child:
        try:
            os._exit(int(fit_and_ask(corpus) != expected))
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0

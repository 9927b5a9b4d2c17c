import itertools
import random
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import firth
from firth import documents
from firth.documents._c99 import best_edges, local_ranks
from firth.documents._questions import kind_of
from firth.documents._sentences import sentences_of
from firth.space._clustering import hierarchy


@pytest.fixture
def topics(build, records):
    return build(records)


@pytest.mark.parametrize("method", ["kmeans", "soft", "single", "complete", "average"])
def test_clusters_are_the_topics(corpus, records, method):
    rows = {row.id: row for row in documents.cluster(corpus, 3, method=method)}
    clusters = [rows[record["id"]].cluster for record in records]
    assert adjusted_rand_score([record["topic"] for record in records], clusters) == 1
    terms = set(rows["d1"].terms)
    assert len(terms) == 5
    assert terms <= set(records[1]["text"].split())
    assert not terms & set(records[0]["text"].split())
    assert rows["rare"].cluster is None


def test_a_mixed_document_is_in_two_soft_clusters(build, records):
    mixed = {"id": "mixed", "text": records[0]["text"] + " " + records[1]["text"]}
    rows = [row for row in documents.cluster(build([*records, mixed]), 3, method="soft") if row.id == "mixed"]
    assert [row.membership for row in rows] == pytest.approx([0.5, 0.5], abs=0.1)


@pytest.mark.parametrize("method", ["single", "complete", "average"])
def test_a_hierarchy_is_cut_as_scipy_cuts_it(method):
    vectors = np.random.default_rng(0).normal(size=(40, 5))
    clusters, paths = hierarchy(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), 6, method)
    assert adjusted_rand_score(clusters, fcluster(linkage(vectors, method, "cosine"), 6, "maxclust")) == 1
    assert sum(0.5 ** len(path.split(".")) for path in paths.values()) == 1


@pytest.mark.parametrize("texts", [["red fox", "red hen", "dog"], ["red fox"] * 3 + ["hen"]])
@pytest.mark.parametrize("method", ["kmeans", "soft", "average"])
def test_few_documents_all_get_a_row(build, texts, method):
    assert len({row.id for row in documents.cluster(build(texts), 5, method=method)}) == len(texts)


@pytest.mark.parametrize("method", ["linear", "centroid", "neighbours"])
def test_a_saved_model_labels_new_text(topics, method):
    learned = documents.train(topics, "m", "topic", method=method, where="year<1945")
    expected = [(topic, 15, 1) for topic in ("music", "pets", "roads")]
    assert [(row.label, row.documents, row.recall) for row in learned] == expected
    reopened = firth.Corpus.open(topics.store.folder)
    new, nothing = documents.classify(reopened, "m", ["Tuning VIOLINS", "zzz"])
    assert (new.label, nothing.label, nothing.status) == ("music", None, "no known words")
    if method == "neighbours":
        assert new.evidence[0] in [f"d{n}" for n in range(1, 45, 3)]
    else:
        assert new.evidence[0] in ("violin", "violins", "tunes")
    stored = documents.classify(reopened, "m", where="year>=1945")
    assert [row.label for row in stored] == ["pets", "music", "roads"] * 5
    (retyped,) = documents.classify(reopened, "m", reopened.document(stored[0].id)["text"])
    assert retyped.probability == stored[0].probability


def test_two_labels_and_missing_ones(build, caplog):
    corpus = build([{"text": "good fine", "y": 1}, {"text": "bad poor", "y": 0}, {"text": "good"}])
    documents.train(corpus, "m", "y")
    assert [row.label for row in documents.classify(corpus, "m")] == ["1", "0", "1"]
    assert "1 document with no y" in caplog.text
    with pytest.raises(firth.InputError, match="from 2 to"):
        documents.train(corpus, "m", "y", where="y=1")


def test_a_vague_request_gets_a_question_that_settles_it(build):
    wishes = {"cards": ("card", "pin"), "loans": ("loan", "mortgage")}
    starts = ["help with my", "a problem with the", "about a", "change my", "cancel the"]
    corpus = build(
        [{"text": f"{start} {wish}", "team": team} for team in wishes for start in starts for wish in wishes[team]]
    )
    documents.train(corpus, "m", "team")
    clear, vague = documents.route(corpus, "m", ["cancel my card", "help with a problem"])
    assert (clear.destination, vague.destination, sorted(vague.candidates)) == ("cards", None, ["cards", "loans"])
    assert set(re.findall(r"\w+", vague.question)) >= {"card", "pin", "loan", "mortgage"}
    assert documents.route(corpus, "m", "help with a problem mortgage")[0].destination == "loans"


def test_grades(corpus):
    answers = ["Anna plays the violin", "she played a cello", "Anna parks the truck", "Anna", ""]
    rows = documents.grade(corpus, answers, "Anna plays the violin.", "What does Anna do?")
    same, near, wrong, echo, empty = rows
    assert same.similarity == pytest.approx(1)
    assert near.similarity > 0.7 > 0.3 > max(wrong.similarity, echo.similarity)
    assert (near.covered, wrong.missing, empty.similarity) == (["plays", "violin ≈ cello"], ["plays", "violin"], 0)
    assert [row.predicted for row in rows] == [None] * 5
    assert documents.grade(corpus, "yes", [" "])[0].status == "no reference"


def test_calibration_gives_the_graders_scale(topics):
    words = ["red", "green", "blue", "pink"]
    chance = random.Random(0)
    right_words = [chance.sample(words, chance.randrange(5)) for _ in range(60)]
    answers = [" ".join([*right, "dog"]) for right in right_words]
    marks = [10 + 5 * len(right) for right in right_words]
    (fit,) = documents.calibrate(topics, "g", answers, " ".join(words), marks)
    assert fit.pearson > 0.98
    assert (fit.lowest, fit.highest) == (10, 30)
    scores = [row.predicted for row in documents.grade(topics, ["red blue dog", ""], " ".join(words), model="g")]
    assert scores == pytest.approx([20, 10], abs=1.5)


def test_ranks_are_chois():
    table = np.random.default_rng(0).random((14, 14))
    for row, column in ((0, 0), (7, 7), (13, 4)):
        around = table[max(0, row - 5) : row + 6, max(0, column - 5) : column + 6]
        assert local_ranks(table)[row, column] == pytest.approx((around < table[row, column]).sum() / (around.size - 1))


def test_the_best_cuts_are_found():
    worth = np.triu(np.random.default_rng(0).random((9, 9)), 1) + np.tril(np.full((9, 9), -np.inf))
    every = ([0, *cuts, 8] for cuts in itertools.combinations(range(1, 8), 3))
    assert best_edges(worth, 4).tolist() == max(every, key=lambda edges: worth[edges[:-1], edges[1:]].sum())


@pytest.mark.parametrize("method", ["c99", "texttiling"])
def test_segments_follow_topics(corpus, records, method):
    text = " ".join(record["text"] for record in records[:3])
    parts = documents.segment(corpus, text, 3, method=method)
    assert [part.first for part in parts] == pytest.approx([1, 26, 51], abs=1)
    assert parts[-1].last == 75
    assert len(parts[1].terms) == 5
    assert set(parts[1].terms) <= set(records[1]["text"].split())
    for short_text, part_count in [("", 0), ("One.", 1), (["...", "the", ""], 1)]:
        assert len(documents.segment(corpus, short_text, method=method)) == part_count


def test_sentences_keep_their_marks(corpus):
    sentences = sentences_of(corpus.store.index(), 'Dr. Ames left. "Why?" (Nobody\nknew.)\n\nЁж спит.')
    assert [sentence.text for sentence in sentences] == ["Dr. Ames left.", '"Why?"', "(Nobody knew.)", "Ёж спит."]


@pytest.mark.parametrize(
    ("question", "kind", "expected"),
    [
        ("When was the mill built?", "date", "1832"),
        ("Who built the mill?", "person", "Ada Grey"),
        ("How many workers did the mill employ?", "number", "340"),
        ("Why did the mill shut?", "reason", "the river ran dry"),
        ("What did the ferry carry?", "thing", "fresh fish"),
    ],
)
def test_short_answers(build, question, kind, expected):
    corpus = build(
        [
            "The mill was built by Ada Grey in 1832. The mill employed 340 workers. It shut because the river ran dry.",
            "The ferry carried fresh fish. It sank in 1901.",
        ]
    )
    (row,) = documents.answer(corpus, question, 1)
    assert (kind_of(question), row.answer) == (kind, expected)
    assert expected in row.passage


def test_no_answer_and_other_languages(build):
    corpus = build(["Die Mühle wurde 1832 gebaut. Sie steht noch."], language="de")
    (row,) = documents.answer(corpus, "Wann wurde die Mühle gebaut?", 1)
    assert (row.answer, row.passage) == ("", "Die Mühle wurde 1832 gebaut.")
    assert documents.answer(corpus, "zzz?") == documents.answer(corpus, "") == []


def runs_of_four_words(text):
    """A shorter text is one run, unless it is empty."""
    words = re.findall(r"\w+", text.lower())
    if not words:
        return set()
    return {tuple(words[start : start + 4]) for start in range(max(len(words) - 3, 1))}


def test_duplicates_are_those_of_exact_jaccard(build):
    chance = random.Random(0)
    texts = ["", "a b", "A, b!"]
    for _ in range(15):
        words = [f"w{chance.randrange(500)}" for _ in range(60)]
        texts += [" ".join(word if chance.random() > rate else "x" for word in words) for rate in (0, 0.02, 0.1)]
    sets = {str(number): runs_of_four_words(text) for number, text in enumerate(texts)}
    similarities = {}
    containments = {}
    for a, b in itertools.combinations(sets, 2):
        shared = len(sets[a] & sets[b])
        similarity = shared / len(sets[a] | sets[b])
        if similarity >= 0.4:
            similarities[a, b] = similarity
            containments[a, b] = shared / min(len(sets[a]), len(sets[b]))
    rows = documents.duplicates(build([{"id": number, "text": text} for number, text in enumerate(texts)]), 0.4)
    assert {(row.a, row.b): row.similarity for row in rows} == pytest.approx(similarities)
    assert {(row.a, row.b): row.containment for row in rows} == pytest.approx(containments)
    assert rows[0].passage == "a b"
    assert len({row.group for row in rows}) == 16


def test_a_reprint_inside_longer_texts(build, records):
    notice = "Lost near the old harbour, " + " ".join(f"item{n}" for n in range(20))
    pages = [{"id": "gone", "text": notice}, {"id": "a", "text": f"{records[0]['text']}\n\n{notice}"}]
    corpus = build([*pages, {"id": "b", "text": f"{notice}\n\n{records[1]['text']}"}])
    corpus.remove("gone")
    assert documents.duplicates(corpus) == []
    (row,) = documents.duplicates(corpus, paragraphs=True)
    assert (row.a, row.b, row.similarity, row.passage[:26]) == ("a#2", "b#1", 1, notice[:26])


@parametrize_with_checks([documents.Transformer(), documents.Transformer(["tfidf"])])
def test_the_transformer_is_an_estimator(estimator, check):
    check(estimator)


def test_the_transformer_follows_the_formula():
    counts = np.array([[1, 0, 2], [0, 3, 1], [1, 1, 0.0]])
    new = np.array([[4, 0, 1]])
    weights = documents.Transformer(firth.weight.TfIdf("ntn")).fit(counts).transform(new)
    assert weights.toarray() == pytest.approx(new * np.log(3 / 2))


def test_the_transformers_example_in_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "documents.md").read_text("utf-8")
    examples = re.findall(r"(?s)```python\n(.*?)```", page)
    names = {}
    exec(next(example for example in examples if "Transformer" in example), names)
    assert names["vectors"].shape == (3, 2)


def test_tables_come_back_whole(topics, rows, cli, tmp_path):
    store = topics.store.folder
    assert "accuracy is 1.000" in cli("documents", "train", store, "m", "--label-column", "topic").err
    path = tmp_path / "new.csv"
    path.write_text("n,message\n1,a sleepy kitten\n2,\n")
    for command, column in (("classify", "label"), ("route", "destination")):
        answered = rows("documents", command, store, "m", "--file", path)
        assert [(row["n"], row[column]) for row in answered] == [("1", "pets"), ("2", None)]
    graded = "fox,red fox,0\nred fox,red fox,2\n" * 5
    path.write_text(f"response,key,mark\n{graded}red fox,red fox,\n")
    assert rows("documents", "grade", store, path, "--calibrate", "g")[-1]["predicted"] == pytest.approx(2, abs=0.6)
    path.write_text("response,key,mark\nfox,fox,B+\n")
    assert "line 2: the score 'B+'" in cli("documents", "grade", store, path, "--calibrate", "g").err


def test_the_other_commands(store, rows, cli, records, tmp_path):
    assert cli("documents", "cluster", store, "--clusters", 3).out.count("\n") == 2 + 3 * 3 + 1
    path = tmp_path / "talk.txt"
    path.write_text((records[0]["text"] + " " + records[1]["text"]).replace(". ", "\n"))
    parts = rows("documents", "segment", store, "--file", path, "--lines", "--parts", 2)
    assert [part["last"] for part in parts] == [25, 50]
    assert rows("documents", "segment", store, "rare", "--parts", 1)[0]["last"] == 3
    assert rows("documents", "answer", store, "Who plays the flute?", "-k", 1)[0]["answer"] in ("Anna", "Boris", "Chen")
    assert rows("documents", "duplicates", store, "--threshold", 0.9) == []


@pytest.mark.parametrize(
    ("answer", "key", "expected"),
    [("4", "-4", 0), ("-4", "4", 0), ("It is 3,5.", "3.5", 1), ("1067", "1066", 0), ("++", "++", 1)],
)
def test_numbers_and_symbols_match_exactly(corpus, answer, key, expected):
    assert documents.grade(corpus, answer, key)[0].similarity == expected


def test_a_file_is_read_by_the_stores_own_fields(build, rows, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("subject,body,team\n" + "card,a,cards\nloan,a,loans\n" * 3)
    store = firth.Corpus.build(tmp_path / "s", firth.read.Files(path, text_columns=["subject", "body"]), space=False)
    documents.train(store, "m", "team")
    labelled = rows("documents", "classify", store.store.folder, "m", "--file", path)
    assert [row["label"] for row in labelled] == ["cards", "loans"] * 3
    path = tmp_path / "t.txt"
    path.write_text("hello\tloan\n\ncard\n")
    labelled = rows("documents", "classify", store.store.folder, "m", "--file", path)
    assert [row["label"] for row in labelled] == ["loans", None, "cards"]


def test_a_model_of_another_kind_is_neither_used_nor_lost(topics):
    documents.train(topics, "m", "topic")
    with pytest.raises(firth.InputError, match="is a document classifier, not a grader"):
        documents.grade(topics, "a", "b", model="m")
    with pytest.raises(firth.InputError, match="name of a document classifier"):
        documents.calibrate(topics, "m", ["fox", "hen", None] * 5, "fox", [1, 0, float("nan")] * 5)
    with pytest.raises(firth.InputError, match="texts themselves"):
        documents.classify(topics, "m", {"text": "cat"})
    assert documents.route(topics, "m", "the")[0].status == "unclear"

import random
import re

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import firth
from firth import words
from firth.words._committees import committees, memberships

NOUNS = {"pets": "cat dog rabbit hamster", "music": "violin cello flute piano", "roads": "car truck bus van"}
TOPIC = {word: topic for topic, nouns in NOUNS.items() for word in nouns.split()}


@pytest.fixture
def blicks(build, records, space):
    """A store that may be changed, in which *blick* stands for *cat* and *dog* and, less often, for *flute*."""
    texts = [re.sub(" (cat|dog|flute) ", " blick ", record["text"]) for record in records]
    return build(texts, space=space.recipe)


@pytest.mark.parametrize("method", ["spectral", "soft", "committee", "single", "complete", "average"])
def test_clusters_are_the_topics(corpus, method):
    *found, lacking = words.cluster(corpus, [*TOPIC, "zzz"], None if method == "committee" else 3, method=method)
    assert adjusted_rand_score([TOPIC[row.word] for row in found], [row.cluster for row in found]) == 1
    for row in found:
        assert [TOPIC[word] for word in row.central] == [TOPIC[row.word]] * 3
    assert (lacking.cluster, lacking.status) == (None, "absent")


def test_a_word_joins_a_committee_for_each_sense():
    vectors = np.eye(20)[[0] * 8 + [1] * 8 + [2] * 8] + np.random.default_rng(0).normal(0, 0.05, (24, 20))
    vectors = np.vstack([vectors, np.eye(20)[0] + 0.7 * np.eye(20)[2]])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    is_member = memberships(vectors, committees(vectors)) > 0
    assert is_member.sum(axis=1).tolist() == [1] * 24 + [2]
    assert is_member[-1].tolist() == (is_member[0] | is_member[16]).tolist()


def test_seeds_give_classes_and_orientation(corpus):
    cello, bus, lacking = words.classify(
        corpus, {"tuneful": ["violin", "flute"], "noisy": "truck"}, ["cello", "bus", "zzz"]
    )
    assert (cello.label, bus.label, bus.nearest, lacking.label) == ("tuneful", "noisy", ["truck"], None)
    assert cello.orientation == pytest.approx(np.log(cello.probability / (1 - cello.probability)), abs=1e-4)
    assert bus.orientation < 0


def test_the_surest_of_the_commonest_words_are_listed_for_each_label(corpus):
    seeds = {"roads": ["car", "bus"], "pets": ["cat", "dog"]}
    probabilities = {"roads": [], "pets": []}
    for row in words.classify(corpus, seeds):
        probabilities[row.label].append(row.probability)
    expected = [(label, chance) for label in seeds for chance in sorted(probabilities[label], reverse=True)[:2]]
    assert len(expected) == 4
    assert [(row.label, row.probability) for row in words.classify(corpus, seeds, k=2)] == expected


@pytest.mark.parametrize(
    "examples", [{"a": "cat"}, {"a": "cat", "b": "zzz"}, [("cat", "a"), ("dog", float("nan"))], ["cat"]]
)
def test_examples_that_cannot_teach_are_refused(corpus, examples):
    with pytest.raises(firth.InputError):
        words.classify(corpus, examples, "dog")


def test_saved_examples_outlast_the_space(blicks):
    words.train(blicks, "kinds", [("rabbit", "pets"), ("violin", "music"), ("car", "roads")])
    blicks.add(texts=["Anna parks the rusty van again."])
    blicks.refresh()
    assert [row.label for row in words.classify(blicks, "kinds", ["hamster", "cello", "van"])] == list(NOUNS)


def test_senses_of_a_pseudo_word(blicks, records):
    first, second = words.senses(blicks, "blick", k=1, save="senses")
    counts = [sum(record["text"].count(f" {word} ") for record in records) for word in ("cat", "dog", "flute")]
    assert second.share == pytest.approx(counts[2] / sum(counts), abs=0.02)
    assert first.words
    assert set(first.words) <= set(records[0]["text"].split())
    assert "blick" in second.line
    tagged = words.disambiguate(
        blicks, "senses", ["Chen tunes the wooden Blick", "a furry blick", "blicks", "zzz blick"]
    )
    assert [(row.sense, row.status) for row in tagged] == [
        ("2", "ok"),
        ("1", "ok"),
        (None, "lacks blick"),
        (None, "no known context"),
    ]
    assert set(tagged[0].evidence) - {"Chen", "chen", "the"} == {"tunes", "wooden"}
    assert [row.sense for row in words.disambiguate(blicks, "senses")].count("2") == counts[2]


def test_senses_are_learned_from_tagged_texts(blicks, rows, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("sense,line\nanimal,she feeds the blick\ninstrument,he plays the blick\n,a sleepy blick\n")
    answered = rows("words", "disambiguate", blicks.store.folder, "b", "--train", "blick", "--file", path)
    assert [row["sense"] for row in answered] == ["animal", "instrument", "animal"]


def test_a_rare_word_has_no_senses(corpus):
    with pytest.raises(firth.UnknownItemError, match="1 use"):
        words.senses(corpus, "zebra")


def test_spelling_goes_by_context(build):
    chance = random.Random(0)
    frames = ["{} sold their {}.", "{} left. There is a {}.", "{} says they're painting the {}."]
    corpus = build(
        [chance.choice(frames).format(chance.choice(["Ann", "Bo"]), chance.choice(["car", "hut"])) for _ in range(90)]
    )
    text = "Cy sold there boat. Their is a hole, and they’re painting the theirs."
    found = words.spell(corpus, ["their", "there", "they're"], text)
    assert [(row.found, row.suggestion, row.is_change) for row in found] == [
        ("there", "their", True),
        ("Their", "There", True),
        ("they’re", "they’re", False),
    ]
    assert found[1].start == text.index("Their")
    assert "sold _" in found[0].evidence
    with pytest.raises(firth.InputError, match="never has 'hare'"):
        words.spell(corpus, ["their", "hare"], text)


def test_suggestions_are_cosines_of_tf_idf():
    chance = random.Random(0)
    log = [(f"q{chance.randrange(8)}", f"s{chance.randrange(15)}") for _ in range(60)]
    counts = np.array([[log.count((f"q{i}", f"s{j}")) for j in range(15)] for i in range(8)])
    weights = np.where(counts, 1 + np.log(counts.clip(1)), 0) * np.log(9 / (counts > 0).sum(axis=0).clip(1))
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    found = words.suggest([*log, ("q1", None)], "Q0", 3)
    assert [row.similarity for row in found] == pytest.approx(sorted(weights[1:] @ weights[0])[::-1][:3], abs=1e-5)
    for row in found:
        shared = {context for item, context in log if item == "q0" and (row.suggestion, context) in log}
        assert row.shared == len(shared)
        assert len(shared.intersection(row.evidence)) == len(row.evidence) == min(len(shared), 3)


def test_commands(store, rows, cli, tmp_path):
    assert cli("words", "cluster", store, *TOPIC, "--clusters", 3).out.count("\n") == 5
    listed = rows("words", "classify", store, "--seeds", "a=cat, dog", "--seeds", "b=car", "-k", 2)
    assert [row["label"] for row in listed] == ["a", "a", "b", "b"]
    path = tmp_path / "t.csv"
    path.write_text("class,word\npet,cat\nroad,car\n")
    assert rows("words", "classify", store, "--examples", path, "bus")[0]["label"] == "road"
    assert len(rows("words", "senses", store, "Anna", "--senses", 3, "-k", 2)) == 6
    assert rows("words", "spell", store, "plays,parks", "Anna parks the tuneful cello")[0]["suggestion"] == "plays"
    path.write_text("session,query\n1,Cheap flights\n1,air fares\n2,cheap  flights\n")
    assert [row["suggestion"] for row in rows("words", "suggest", path)] == ["air fares", "Cheap flights"]


def test_seeds_grow_into_their_class(corpus):
    assert {row.word for row in words.expand(corpus, ["violin", "flute", "zzz"], 3)} == {"cello", "viola", "piano"}
    plain = {row.word: row.score for row in words.expand(corpus, ["cat", "car"], 99)}
    without_bus = {row.word: row.score for row in words.expand(corpus, ["cat", "car"], 99, negatives="bus")}
    assert without_bus["van"] < plain["van"] - 0.2
    assert "bus" in plain
    assert "bus" not in without_bus


def test_facts_about_words(build):
    corpus = build(["France borders Spain.", "Peru borders Chile."] * 3, space=True)
    assert [(row.x, row.y) for row in words.facts(corpus, ["peru", "mali", "france"], "X borders Y")] == [
        ("peru", "chile"),
        ("france", "spain"),
    ]


def test_words_are_placed_in_a_thesaurus(corpus):
    found = words.place(corpus, TOPIC.items(), ["lorry", "cat", "zzz"])
    assert [(row.label, row.status) for row in found] == [("roads", "ok"), ("pets", "ok"), (None, "absent")]
    assert set(found[1].nearest) == {"dog", "rabbit", "hamster"}


def unit(vector):
    return vector / np.linalg.norm(vector)


def test_blending_draws_a_class_together(blicks, cli, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("word,class\nrabbit,odd\ntruck,odd\nviolin,even\n")
    assert cli("words", "expand", blicks.store.folder, "--thesaurus", path, "--blend", "ours").status == 0
    before = blicks.space()
    after = blicks.space("ours")
    rabbit = unit(before.vector("rabbit"))
    truck = unit(before.vector("truck"))
    centre = unit(rabbit + truck)
    assert after.similarity("rabbit", "truck") == pytest.approx(unit(rabbit + centre) @ unit(truck + centre), abs=1e-4)
    assert after.similarity("violin", "van") == pytest.approx(before.similarity("violin", "van"), abs=1e-5)


def test_roles_and_frames(blicks, rows, tmp_path):
    lines = ["verb,argument,role,frame", "plays,Anna,agent,Music", "plays,violin,theme,Music"]
    path = tmp_path / "t.csv"
    path.write_text("\n".join([*lines, "parks,Boris,agent,Cars", "parks,car,theme,Cars"]))
    asking = "words", "roles", blicks.store.folder
    found = rows(*asking, "tunes", "Chen", "cello", "zzz", "--examples", path, "--save", "r")
    assert [row["role"] for row in found] == ["agent", "theme", None]
    assert found[1]["nearest"][0] == "plays + violin"
    answered = rows(*asking, "--model", "r", "--file", path)
    assert [row["role"] for row in answered] == [row["role_input"] for row in answered] == ["agent", "theme"] * 2
    assert rows(*asking, "repairs", "--examples", path)[0]["label"] == "Cars"


def test_tables_without_headers(store, rows, cli, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("cat,pet\ndog,pet\ncar,road\n")
    assert "--no-header" in cli("words", "classify", store, "--examples", path, "bus").err
    assert "--no-header" in cli("words", "suggest", path).err
    found = rows("words", "classify", store, "--examples", path, "--no-header", "bus,rabbit")
    assert [row["label"] for row in found] == ["road", "pet"]


def test_a_log_is_weighed_by_its_counts(rows, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("time,query,url,clicks\n1,a,x,1\n2,a,y,1000\n3,b,x,1\n4,c,y,1\n")
    assert [row["suggestion"] for row in rows("words", "suggest", path, "a")] == ["c", "b"]


def test_a_log_with_no_column_left_for_items_is_refused(cli, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("url,clicks\nx,1\ny,2\n")
    outcome = cli("words", "suggest", path, "--context-column", "url", "--count-column", "clicks")
    assert outcome.status == 1
    assert "No column is left for the items" in outcome.err


def test_a_mapping_from_words_to_labels_is_not_read_backwards(corpus):
    with pytest.raises(firth.InputError, match="items"):
        words.classify(corpus, TOPIC, "lorry")

import shutil

import pytest

import firth
from firth import reduce, weight
from firth.contexts import Documents, Window
from firth.contexts._context import Context
from firth.space._measures import Measure
from firth.space._step import Step


@pytest.fixture
def copy(store, tmp_path):
    return shutil.copytree(store, tmp_path / "copy.firth")


@pytest.mark.parametrize(
    ("options", "contexts", "steps"),
    [
        ("--reduce none", [Window(2)], [weight.PPMI()]),
        ("--weight none --reduce SVD:5", [Window(2)], [reduce.SVD(5)]),
        ("--reduce lda:3,passes=2", [Window(2)], [reduce.LDA(3, passes=2)]),
        (
            "--context window:3,taper,within=sentence --context document --weight ppmi:1 --weight balance:2+1 "
            "--dimensions 4",
            [Window(3, taper=True, within="sentence"), Documents()],
            [weight.PPMI(1), weight.Balance([2, 1]), reduce.SVD(4)],
        ),
        ("--rows documents --dimensions 3", [Documents()], [weight.TfIdf(), reduce.SVD(3, power=1)]),
        ("--recipe lsa --rows documents --reduce none", [Documents()], [weight.LogEntropy()]),
    ],
)
def test_specs_make_the_recipe(cli, copy, options, contexts, steps):
    assert cli("space", copy, "mine", *options.split()).status == 0
    recipe = firth.Corpus.open(copy).space("mine").recipe
    assert (list(recipe.contexts), list(recipe.steps)) == (contexts, steps)


@pytest.mark.parametrize("name", ["lsa", "hal", "random-indexing"])
def test_classic_recipes_find_a_words_topic(cli, rows, copy, name):
    assert cli("space", copy, name, "--recipe", name).status == 0
    music = "cello viola flute piano violins plays tunes practises tuneful wooden resonant"
    neighbours = {row["item"] for row in rows("similar", copy, "violin", "-k", 3, "--space", name)}
    assert len(neighbours) == 3
    assert neighbours < set(music.split())


@pytest.mark.parametrize("name", ["lin", "dependency"])
def test_syntactic_recipes_on_a_treebank(cli, rows, data, tmp_path, name):
    store = tmp_path / "ewt.firth"
    assert cli("build", store, *data.glob("treebanks/en*"), "--no-space", "--min-count", 5).status == 0
    assert cli("space", store, "words", "--recipe", name).status == 0
    assert {"great", "excellent", "nice"} & {row["item"] for row in rows("similar", store, "good")}


def test_word_lists(cli, copy, tmp_path):
    targets = tmp_path / "targets.txt"
    targets.write_text("Cat\nfurry dog\n")
    contexts = tmp_path / "contexts.txt"
    contexts.write_text("feeds\ntoday\noften\n")
    cli("space", copy, "few", "--targets", targets, "--context-words", contexts, "--reduce", "none")
    space = firth.Corpus.open(copy).space("few")
    assert (space.items, space.dimensions) == (["cat", "furry dog"], 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--context windows:2", "Choose from: "),
        ("--context window:two", "whole number"),
        ("--context window:2,tapered", "The form is window:SIZE"),
        ("--context dependency", "--annotate"),
        ("--weight svd", "no weighting 'svd'"),
        ("--weight balance", "needs a value"),
        ("--weight tfidf --weight ppmi", "needs raw counts"),
        ("--weight pmi --reduce nmf:3", "never negative"),
        ("--measure lin", "never negative"),
        ("--recipe glove", "one of: lsa"),
        ("--counts counts.csv --rows documents", "only choices"),
        ("--counts counts.csv --fold-case", "only choices"),
        ("--reduce none --dimensions 4", "needs a recipe with a reduction"),
    ],
)
def test_a_wrong_choice_is_named_and_changes_nothing(cli, copy, options, message):
    outcome = cli("space", copy, "words", *options.split())
    assert outcome.status
    assert message in outcome.err
    assert firth.Corpus.open(copy).space().dimensions == 12


def test_help_lists_every_choice(cli):
    names = {line.split()[0].partition(":")[0] for line in cli("space", "--help").out.splitlines() if line.strip()}
    assert {kind._spec for family in (Context, Step, Measure) for kind in family.kinds()} <= names


def test_a_new_size_keeps_the_recipes_power(build, records, cli):
    corpus = build(records)
    for name, base in [("a", ["--recipe", "lsa"]), ("b", ["--rows", "documents"])]:
        assert cli("space", corpus.store.folder, name, *base, "--reduce", "svd:3").status == 0
        step = corpus.space(name).recipe.steps[-1]
        assert (step.dimensions, step.power) == (3, 1)


def test_frequencies_in_a_space_of_a_sub_corpus(build, cli):
    corpus = build([{"text": "tea and tea", "year": 1800}, {"text": "tea and jazz", "year": 1950}])
    for name in ("early", "words"):
        assert cli("space", corpus.store.folder, name, "--where", "year<1900").status == 0
    assert [row.frequency for row in corpus.frequency(["tea", "jazz"], space="early")] == [2, 0]
    (row,) = corpus.frequency("jazz")
    assert (row.frequency, row.status) == (1, "outside the sub-corpus")

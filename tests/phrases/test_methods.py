import re
import shutil

import numpy as np
import pytest
from scipy.linalg import circulant

import firth
from firth import contexts, weight
from firth.phrases import Lexicon, Phrases
from firth.phrases._verbs import OBJECT, SUBJECT
from firth.phrases.grammar._network import FactoredTensor
from firth.phrases.methods import METHODS, CopyObject, CopySubject, Kronecker, Relational
from firth.space._ridge import ridge

NAMES = [method.spec_name() for method in METHODS]
LONG = [
    "the timid cat was not chased by a fierce wolf",
    "the man who sails a boat peels an apple",
    "the cat that the dog chased killed a mouse",
    "the man in the boat hunts and kills a fox",
]


def unit(vector):
    return np.ravel(vector) / np.linalg.norm(vector)


def close(expected):
    return pytest.approx(unit(expected), abs=1e-5)


@pytest.fixture(scope="module")
def word(story):
    return lambda item: unit(story.space().vector(item))


@pytest.fixture(scope="module")
def sparse(story, tmp_path_factory):
    corpus = firth.Corpus.open(shutil.copytree(story.store.folder, tmp_path_factory.mktemp("sparse") / "s.firth"))
    corpus.build_space("ppmi", firth.Recipe(contexts=contexts.Window(3), steps=weight.PPMI()))
    return corpus


def test_mixtures_follow_their_formulas(story, phrases, word):
    u = word("fierce")
    v = word("dog")
    shares = np.array([row.frequency for row in story.frequency(["fierce", "dog"])]) / story.info().tokens
    expected = {
        "additive": u + v,
        "weighted:0.2,last=0.9": 0.2 * u + 0.9 * v,
        "frequency:0.01": 0.01 / (0.01 + shares) @ [u, v],
        "dilation:4": (u @ u) * v + 3 * (u @ v) * u,
        "tensor": np.outer(u, v),
        "convolution": circulant(u) @ v,
        "binding": np.outer([0, 0, 0, 1, 0], u) + np.outer([0, 0, 0, 0, 1], v),
    }
    for method, vector in expected.items():
        assert phrases.vector("Fierce dog", method=method) == close(vector), method


def test_an_unreduced_space_is_multiplied_as_it_is(sparse):
    space = sparse.space("ppmi")
    phrases = Phrases(sparse, space="ppmi")
    assert phrases.vector("the wild dog", method="multiplicative") == close(space.vector("wild") * space.vector("dog"))
    assert phrases.similarity("dog", "cat", method="additive") == pytest.approx(
        space.similarity("dog", "cat"), abs=1e-6
    )
    assert phrases.similarity("wild dog", "fierce wolf") > phrases.similarity("wild dog", "ripe pear")


def test_compositionality_names_the_method_that_it_cannot_use(sparse):
    with pytest.raises(firth.InputError, match="multiplicative leaves the space of words"):
        Phrases(sparse, space="ppmi").compositionality("wild dog", method="multiplicative")


def test_signed_imported_vectors_are_not_multiplied(sparse, tmp_path):
    sparse.space().export(tmp_path / "v.txt")
    sparse.save_space("theirs", firth.read_vectors(tmp_path / "v.txt"))
    theirs = Phrases(sparse, space="theirs")
    with pytest.raises(firth.InputError, match="never negative"):
        theirs.similarity("wild dog", "small cat", method="multiplicative")
    pair = "dog chases cat", "wolf hunts mouse"
    assert theirs.similarity(*pair) == pytest.approx(Phrases(sparse).similarity(*pair), abs=1e-3)


@pytest.mark.parametrize("method", NAMES)
def test_similarity_is_the_product_of_the_vectors(phrases, method):
    a = "dog chases cat"
    b = "man sails boat"
    (row,) = phrases.compare([(a, b)], method=method)
    assert row.method == method
    product = phrases.vector(a, method=method) @ phrases.vector(b, method=method)
    assert row.similarity == pytest.approx(product, abs=1e-5)
    assert row.similarity == phrases.similarity(b, a, method=method)
    for phrase in (a, "dog", *LONG):
        assert phrases.similarity(phrase, phrase, method=method) == pytest.approx(1)


def test_the_default_respects_order_and_voice(phrases):
    assert phrases.similarity("dog boat", "boat dog") < 0.95
    assert phrases.similarity("dog chases man", "man chases dog") < 0.85
    assert phrases.similarity("man killed dog", "man murdered cat") > phrases.similarity(
        "man killed dog", "man killed by dog"
    )
    active = "the wolf hunted the rabbit"
    assert phrases.similarity(active, "the rabbit was hunted by the wolf") > 0.9
    assert phrases.similarity(active, "the wolf never hunted the rabbit") < 0.85


@pytest.mark.parametrize(
    "frame", ["the {} is on the {}", "a boat from the {} to the {}", "{} chased {}", "the {}'s {}"]
)
def test_order_counts_between_like_nouns(phrases, frame):
    assert phrases.similarity(frame.format("man", "cat"), frame.format("cat", "man")) < 0.95
    assert phrases.similarity("dog chased wolf", "dog hunted fox") > phrases.similarity(
        "dog chased wolf", "wolf chased dog"
    )


def test_a_perfect_similarity_is_a_float(phrases):
    assert {repr(phrases.similarity(noun, noun, method="additive")) for noun in ("dog", "cat", "pear")} == {"1.0"}


def test_contractions_are_their_words(phrases):
    assert phrases.similarity("she’s wild and doesn't sail", "she is wild and does not sail") == 1


def test_a_verb_final_lexicon(story, phrases):
    final = Phrases(story, lexicon=Lexicon({"dog": "n", "cat": "n", "chases": "n^r n^r s"}))
    assert (
        final.plausibility("dog cat chases")[0].plausibility == phrases.plausibility("dog chases cat")[0].plausibility
    )


def test_a_word_that_a_sparse_space_lacks_is_not_dropped(sparse):
    (row,) = Phrases(sparse, space="ppmi").compare([("wild dogs", "wild")], method="additive")
    assert row.method == "roles, not additive: the space lacks 'dogs'"
    assert Phrases(sparse, space="ppmi").compositionality("wild dog")[0].status == "ok"


def test_one_argument_is_not_compared_with_two(phrases):
    assert phrases.compare([("dog hunts", "dog hunts cat")], method="relational")[0].method.startswith("roles, not")


def test_shares_sum_to_the_similarity_and_quote_the_text(phrases):
    shares = phrases.explain("wild dog", "fierce wolf", 20)
    assert sum(row.share for row in shares) == pytest.approx(phrases.similarity("wild dog", "fierce wolf"))
    assert shares[-1].share == pytest.approx(0, abs=1e-6)
    (both,) = [row for row in shares if row.context == "wild dog ~ fierce wolf"]
    assert "wild dog" in both.line_a
    assert "fierce wolf" in both.line_b


@pytest.mark.parametrize("method", ["roles", "additive", "binding"])
def test_the_remainder_is_the_sum_of_the_shares_not_shown(phrases, method):
    pair = "wild dog chases cat", "fierce wolf hunts mouse"
    *every, nothing = phrases.explain(*pair, 100, method=method)
    *shown, remainder = phrases.explain(*pair, 2, method=method)
    assert nothing.share == 0
    assert remainder.share == pytest.approx(sum(row.share for row in every if row not in shown), abs=1e-8)
    assert sum(row.share for row in every) == pytest.approx(phrases.similarity(*pair, method=method), abs=1e-6)


def test_a_share_is_the_product_of_two_words(phrases, word):
    lengths = np.linalg.norm(word("wild") + word("dog")) * np.linalg.norm(word("small") + word("cat"))
    expected = {f"{a} ~ {b}": word(a) @ word(b) / lengths for a in ("wild", "dog") for b in ("small", "cat")}
    *shares, _ = phrases.explain("wild dog", "small cat", method="additive")
    assert {row.context: row.share for row in shares} == pytest.approx(expected, abs=1e-6)


def test_verb_tensors_follow_their_formulas(story, word):
    text = " ".join(story.document(id_)["text"] for id_, _ in story.store.index().places())
    noun = r"the (?:\w+ )?(\w+)"
    triples = re.findall(rf"{noun} chases {noun}\.", text)
    triples += [(s, o) for o, s in re.findall(rf"{noun} was chased by {noun}\.", text)]
    matrix = sum(np.outer(word(s), word(o)) for s, o in triples)
    phrases = Phrases(story)
    s = word("man")
    o = word("pear")
    v = sum(len(re.findall(rf"\b{form}\b", text)) ** 0.3 * word(form) for form in ("chases", "chased"))
    assert phrases.vector("man chases pear", method="copy-subject") == close(s * (matrix @ o))
    assert phrases.vector("the pear was chased by a man", method="copy-object") == close(o * (s @ matrix))
    square = np.append(0, phrases.vector("man chases pear", method="relational")).reshape(11, 11)
    assert square[1:, 1:].ravel() == close(matrix * np.outer(s, o))
    square = np.append(0, phrases.vector("man chases pear", method="kronecker")).reshape(11, 11)
    assert unit(square[1:, 1:]) == close(np.outer(v, v) * np.outer(s, o))


def test_a_modifier_is_a_weighted_mean(phrases, word):
    wild_dog = (word("dog") + 0.6 * word("wild")) / 1.6
    assert phrases.vector("the wild dog", method="relational") == close(wild_dog)
    assert phrases.vector("a wild dog in a boat", method="copy-object") == close(wild_dog + 0.6 * word("boat"))
    assert phrases.vector("dog and cat", method="kronecker") == close(word("dog") + word("cat"))
    both = phrases.vector("man hunts cat and peels pear", method="copy-subject")
    parts = np.array([phrases.vector(part, method="copy-subject") for part in ("man hunts cat", "man peels pear")])
    assert np.linalg.lstsq(parts.T, both)[0] @ parts == pytest.approx(both, abs=1e-5)


@pytest.mark.parametrize("method", [Relational(), Kronecker(), CopySubject(), CopyObject()], ids=str)
@pytest.mark.parametrize("sentence", LONG[:3])
def test_factored_contraction_equals_dense(phrases, method, sentence):
    (derivation,) = phrases.derive(sentence)
    semantics = method._semantics(phrases._evidence())
    arrays = []
    for reading in derivation._readings:
        tensor = semantics.tensor(reading)
        arrays.append(tensor.dense().reshape([11 ** len(port) for port in tensor.ports]))
    assert phrases.vector(sentence, method=method.spec_name()) == close(derivation.contract(arrays)[1:])


def test_a_shared_index_copies():
    assert FactoredTensor([(np.array([2, 3]), (0,))], [(0,), (0,)]).dense().tolist() == [[2, 0], [0, 3]]


def test_a_lexicon_gives_the_same_meaning_as_a_parse(story, phrases):
    for sentence in LONG[1:]:
        (derivation,) = phrases.derive(sentence)
        types = {}
        for word, word_type in zip(derivation.words, derivation.types, strict=True):
            types.setdefault(word, []).append(word_type)
        vector = Phrases(story, lexicon=Lexicon(types)).vector(sentence, method="copy-subject")
        assert vector == close(phrases.vector(sentence, method="copy-subject"))


def test_falling_back_is_said(phrases, caplog):
    (row,) = phrases.compare([("wild dog", "dog chases cat")], method="tensor")
    assert row.method.startswith("roles, not tensor")
    assert row.similarity == phrases.similarity("wild dog", "dog chases cat")
    assert "Fell back" in caplog.text


def test_unknown_words(phrases):
    partial, none = phrases.compare([("zxqv dog", "dog"), ("the zxqv", "dog")])
    assert (partial.status, none.status, none.similarity) == ("partial: zxqv: absent", "zxqv: absent", None)
    assert partial.similarity < 0.9
    with pytest.raises(firth.UnknownItemError):
        phrases.vector("...")


def test_ridge_solves_the_normal_equations():
    inputs, targets = np.random.default_rng(0).normal(size=(2, 30, 4))
    assert (inputs.T @ inputs + 2 * np.eye(4)) @ ridge(inputs, targets, 2) == pytest.approx(
        inputs.T @ targets, abs=1e-5
    )
    assert ridge(inputs[:0], targets[:0, :3], 2).tolist() == [[0] * 3] * 4


def test_learned_matrices_come_nearer_to_what_is_observed(phrases):
    asked = ["wild dog", "small cat", "ripe pear", "leaky boat", "hot dog"]
    fits = [
        np.mean([row.compositionality for row in phrases.compositionality(asked, method=method)])
        for method in ("additive", "full-additive:0.1", "lexical:0.1")
    ]
    assert fits == sorted(fits)
    assert fits[-1] > 0.95


def test_an_idiom_is_less_compositional(story, phrases):
    idiom, plain, absent = phrases.compositionality(["hot dog", "wild dog", "ripe dog"])
    assert idiom.compositionality < plain.compositionality
    assert (idiom.frequency, plain.frequency) == (8, len(story.concordance('"wild dog"', k=1000)))
    assert (absent.compositionality, absent.status) == (None, "absent")


def test_neighbours(phrases):
    nearest = phrases.similar("leaky boat", 2, method="additive")
    assert len({row.item for row in nearest} & {"ship", "ferry", "wooden"}) == 2
    assert phrases.similar("wild dog", 1, among="phrases")[0].item.split()[1] in ("dog", "wolf", "fox")
    listed = phrases.similar("dog chases cat", among=["cat chases dog", "wolf hunts rabbit", "zxqv"])
    assert [row.item for row in listed] == ["wolf hunts rabbit", "cat chases dog"]


def test_plausibility(phrases):
    asked = ["dog chases cat", "the cat was chased by a wild dog", "cat chases dog", "apple chases orange"]
    sound, passive, swapped, nonsense = phrases.plausibility(asked)
    assert sound.plausibility == passive.plausibility > 0.5 > 0.1 > max(swapped.plausibility, nonsense.plausibility)
    assert sound.plausibility == pytest.approx(sound.subject_fit * sound.object_fit, abs=1e-5)
    assert phrases.vector(asked[0], method="plausibility") == close([sound.plausibility, 1 - sound.plausibility])
    alone, pronoun = phrases.plausibility([(None, "chased", "cat"), "he chases cat"])
    assert alone.plausibility == pronoun.plausibility == sound.object_fit


def test_preferences(phrases):
    assert {row.item for row in phrases.preferences("peel", "object", 3)} == {"apple", "orange", "pear"}
    man, boat = phrases.preferences("sailed", "subject", fillers=["man", "boat"])
    assert man.fit > 0.5 > boat.fit
    assert (boat.frequency, "man" in man.line, "sail" in man.line) == (0, True, True)


def test_triples_come_from_another_stores_parses(story, parsed):
    other = parsed("apple/2/nsubj chases/0/root orange/2/obj", "boat/3/nsubj:pass was/3/aux:pass chased/0/root")
    uses = Phrases(story, triples=other)._evidence().verbs.uses("chase")
    items = [[story.space().items[row] for row in uses.fillers(slot)[0]] for slot in (SUBJECT, OBJECT)]
    assert list(map(sorted, items)) == [["apple"], ["boat", "orange"]]


def test_answers_follow_the_live_text_however_it_is_stored(story, build):
    texts = [story.document(id_) for id_, _ in story.store.index().places()]
    pieces = build(texts[:20], space=False)
    pieces.add(texts=[*texts[20:], {"id": "gone", "text": "the pear chases the boat. the wild dog. " * 50}])
    pieces.remove(["gone"])
    pieces.build_space("words", story.space().recipe)
    pairs = [("wild dog", "fierce fox"), ("pear chases boat", "dog chases cat")]
    for method in ("roles", "lexical", "relational"):
        expected = [row.similarity for row in Phrases(story).compare(pairs, method=method)]
        scores = [row.similarity for row in Phrases(pieces).compare(pairs, method=method)]
        assert None not in expected
        assert scores == pytest.approx(expected, abs=1e-4)


def test_another_language_goes_by_word_order(build, caplog):
    texts = ["der Hund beißt den Mann oft", "der Mann sieht den Hund nie", "die Katze beißt die Maus"] * 5
    phrases = Phrases(build(texts, language="de", space=True))
    (row,) = phrases.compare([("Hund beißt Mann", "Mann beißt Hund")])
    assert (row.syntax, row.similarity < 0.99, "order of the words" in caplog.text) == ("order", True, True)
    with pytest.raises(firth.InputError, match="only from parses"):
        phrases.plausibility("Hund beißt Mann")


@pytest.mark.parametrize("phrase", ["", None, ["a", "b"], "dog " * 201, "dog," * 201])
def test_what_is_no_phrase_is_refused(phrases, phrase):
    with pytest.raises(firth.InputError):
        phrases.vector(phrase)


def test_a_contraction_with_too_many_axes_falls_back(phrases):
    long = "dog of " * 99 + "cat"
    (row,) = phrases.compare([(long, "dog")], method="copy-object")
    assert row.method == "roles, not copy-object: The contraction needs an array with too many axes"
    assert row.similarity == phrases.similarity(long, "dog")

"""What every step must do."""

import json
import re
from dataclasses import MISSING, fields, replace

import numpy as np
import pytest
from scipy import sparse

import firth
from firth import reduce, weight
from firth._base._specs import parse_spec, usage
from firth.contexts import Window
from firth.space._step import Stage, Step, Values, check_steps

KINDS = [getattr(module, name) for module in (weight, reduce) for name in module.__all__]
CONTEXT = Window(2, directed=True)


def example(kind):
    """The step with few dimensions, after whatever it needs."""
    names = {field.name: field for field in fields(kind)}
    step = kind([1]) if any(field.default is MISSING for field in names.values()) else kind()
    step = replace(step, dimensions=4) if "dimensions" in names else step
    return [reduce.SVD(4), step] if kind.stage == Stage.BLENDING else [step]


def dense(vectors):
    return vectors.toarray() if sparse.issparse(vectors) else vectors


@pytest.fixture(scope="module")
def small_corpus(records, tmp_path_factory):
    texts = [*records[:9], {"text": "Hermit.\n\nHermit."}]
    return firth.Corpus.build(tmp_path_factory.mktemp("contract") / "a.firth", texts=texts, space=False)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_contract(small_corpus, monkeypatch, kind):
    steps = example(kind)
    counts = small_corpus.count(CONTEXT)
    before = counts.matrix
    space = counts.fit(*steps)
    vectors = dense(space.vectors)

    assert (counts.matrix != before).nnz == 0, "fitting leaves the counts alone"
    assert np.isfinite(vectors).all()
    assert vectors.any()
    assert space.status("hermit") == "no contexts"
    if check_steps(steps, 1) <= Values.NON_NEGATIVE:
        assert vectors.min() >= 0
    np.testing.assert_allclose(dense(space.project(counts)), vectors, atol=1e-5 * np.abs(vectors).max())

    monkeypatch.setenv("FIRTH_THREADS", "1")
    saved = small_corpus.build_space("saved", firth.Recipe.from_json(space.recipe.to_json()))
    assert (dense(saved.vectors) == vectors).all(), "the recipe gives the same numbers on any number of threads"
    np.testing.assert_allclose(dense(saved.project(counts)), vectors, atol=1e-5 * np.abs(vectors).max())
    small_corpus.check()

    shares = [row.share for row in saved.explain("cat", "dog", 3)]
    if saved.model.projection is None and not sparse.issparse(saved.vectors):
        assert shares == [None] * 3, "a reduction that is not linear has only evidence"
    else:
        assert sum(shares) == pytest.approx(saved.similarity("cat", "dog"))


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_settings_go_to_json_and_to_a_spec_and_are_checked(kind):
    step = example(kind)[-1]
    assert Step.from_record(json.loads(json.dumps(step.to_record()))) == step
    values = {field.name: getattr(step, field.name) for field in fields(kind)}
    typed = (f"{name}={'+'.join(map(str, v)) if isinstance(v, tuple) else v}" for name, v in values.items())
    assert parse_spec(f"{kind._spec}:{','.join(typed)}", KINDS, "step") == step
    for name in values:
        with pytest.raises(firth.InputError):
            replace(step, **{name: "nonsense"})


def test_every_step_is_public():
    assert set(Step.kinds()) == set(KINDS)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_the_spec_that_help_shows_gives_the_defaults(kind):
    if all(field.default is not MISSING for field in fields(kind)):
        without_flags = re.sub(r"\[[\w-]+\]", "", usage(kind))
        assert parse_spec(without_flags, KINDS, "step") == kind()


def test_a_value_with_no_name_is_the_constructors_first():
    assert parse_spec("t-score:expected", KINDS, "step") == weight.TScore("expected")

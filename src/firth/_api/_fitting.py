"""Counting and fitting a recipe, going on from whatever stages an interrupted run has finished."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from time import monotonic

from firth._base._report import note
from firth.contexts._count import count
from firth.contexts._recipe import Recipe
from firth.corpus._index import Index
from firth.space._model import Model
from firth.space._rows import Rows
from firth.space._step import State, Step
from firth.store._checkpoints import Checkpoint

# A stage that took fewer seconds is cheaper to repeat than to save on every build.
WORTH_SAVING = 20.0


def fit_recipe(index: Index, recipe: Recipe, store: Path) -> tuple[Model, int]:
    """Count and fit the recipe, keeping checkpoints in `store`. Return the model and the minimum count used."""
    # The counts follow from these alone, whatever steps come after.
    counting = index.fingerprint, replace(recipe, steps=(), measure="cosine").to_json()

    def learn_last(steps: Sequence[Step], rows: Rows) -> State:
        checkpoint = Checkpoint.of(store, counting, [step.to_record() for step in steps])
        started = monotonic()
        pack = checkpoint.finished()
        if pack:
            note(f"Resumed: {steps[-1].spec_name()} had been fitted already.")
            return {name: array[:] for name, array in pack.arrays.items()}
        state = steps[-1].learn(rows)
        if monotonic() - started >= WORTH_SAVING:
            checkpoint.finish(state, {})
        return state

    rows, min_count = _counted(index, recipe, Checkpoint.of(store, counting))
    return Model.fit(rows, recipe.steps, recipe.measure, learn_last), min_count


def _counted(index: Index, recipe: Recipe, checkpoint: Checkpoint) -> tuple[Rows, int]:
    pack = checkpoint.finished()
    if pack:
        note("Resumed: the contexts had been counted already.")
        rows = Rows.unpacked({name: array[:] for name, array in pack.arrays.items()}, pack.details["blocks"])
        return rows.copy(), pack.details["min_count"]
    started = monotonic()
    rows, min_count = count(index, recipe)
    if monotonic() - started >= WORTH_SAVING:
        arrays, blocks = rows.packed()
        checkpoint.finish(arrays, {"blocks": blocks, "min_count": min_count})
    return rows, min_count

"""Taking added documents into a space without counting the earlier ones again."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from firth._api._additions import Additions, added_documents
from firth._api._commit import Commit
from firth._base._errors import InputError
from firth._base._report import note, plural, some
from firth._runtime._blas import serial_blas
from firth.contexts._context import Context
from firth.contexts._recipe import UNITS, Recipe
from firth.contexts._window import Window
from firth.space._align import aligned
from firth.space._incremental import BATCH, IncrementalSVD, extended_svd
from firth.space._merge import in_common_columns, stacked, summed
from firth.space._model import Model
from firth.space._random import RandomIndexing
from firth.space._rows import Rows
from firth.space._step import Stage
from firth.space._svd import SVD

if TYPE_CHECKING:
    from firth.store._transaction import Transaction


def with_updated_space(commit: Commit, name: str, change: "Transaction") -> Commit:
    """Return the commit with the named space brought up to date, and note how. Refuse if it must be rebuilt."""
    pack = commit.space_pack(name)
    recipe = commit.recipe(name)
    index = commit.index
    if recipe is None:
        raise InputError(f"The space {name} was not counted from the store's text, so it cannot be updated.")
    if pack.details["revision"] == index.revision:
        note(f"The space {name} has all the documents already.")
        return commit
    documents_counted = dict(index.prefixes).get(pack.details["revision"])
    if documents_counted is None:
        raise _refusal(name, "documents that it counted have been removed or replaced")
    obstacle = _obstacle(recipe)
    if obstacle:
        raise _refusal(name, obstacle)
    model = Model.unpacked(pack.arrays, pack.details)
    added = added_documents(index, recipe, documents_counted)
    report = f"None of the added documents belongs in the space {name}."
    if added.document_count:
        terms = replace(recipe.terms, min_count=pack.details["min_count"])
        model, how = _taking_in(name, model, Additions.of(index, added, replace(recipe, terms=terms)))
        report = f"The space {name} took in {plural(added.document_count, 'document')} {how}"
    arrays, details = model.packed()
    is_updated = bool(added.document_count or pack.details.get("updated"))
    details = pack.details | details | {"revision": index.revision, "updated": is_updated}
    commit = commit.with_packed_space(name, arrays, details, change)
    note(report)
    return commit


def _refusal(name: str, reason: str) -> InputError:
    return InputError(f"The space {name} cannot be updated: {reason}. Rebuild it: firth spaces STORE --refresh")


def _is_additive(recipe: Recipe) -> bool:
    """Return whether the space keeps raw counts, and learns nothing from them that would be slow to learn again."""
    return all(isinstance(step, RandomIndexing) or step.stage == Stage.BLENDING for step in recipe.steps)


def _obstacle(recipe: Recipe) -> str | None:
    """Return why a space of this recipe cannot be updated, or None if it can."""
    if recipe.rows in UNITS:
        return None
    if recipe.rows != "words":
        return f"its rows are {recipe.rows}"
    if not _is_additive(recipe):
        return "new text changes every word's vector, which only random indexing with --weight none can follow"
    if any(getattr(context, "max_contexts", None) for context in recipe.contexts):
        return "it keeps only the commonest contexts, which new text changes"
    return None


def _taking_in(name: str, model: Model, additions: Additions) -> tuple[Model, str]:
    """Return the model with the additions in it, and the end of a sentence that says how they were taken in."""
    recipe = additions.recipe
    old = additions.relabelled(model.rows)
    new = additions.count()
    if recipe.rows != "words":
        grown = sorted(set(old.keys).intersection(new.keys))
        if grown:
            raise _refusal(name, f"the new documents belong to rows that it has already ({some(grown)})")
    if _is_additive(recipe):
        return _adding_counts(model, old, new, recipe)
    words = new.column_labels()
    unknown = {words[column] for column in np.unique(new.cells[0].columns[:])}.difference(old.column_labels())
    model, how = _adding_rows(model, old, aligned(new, old))
    left_out = f", and {plural(len(unknown), 'new word')} left out" if unknown else ""
    return model, f"{how}, with the weights that it had{left_out}."


def _adding_counts(model: Model, old: Rows, new: Rows, recipe: Recipe) -> tuple[Model, str]:
    pairs = [
        in_common_columns(old_block, new_block, _least_total(context, recipe))
        for old_block, new_block, context in zip(old.blocks, new.blocks, recipe.contexts, strict=True)
    ]
    widened = replace(old, blocks=[old_block for old_block, _ in pairs])
    new = replace(new, blocks=[new_block for _, new_block in pairs])
    if recipe.rows == "words":
        rows = summed(widened, new)
        new_words = len(set(new.keys).difference(old.keys))
    else:
        rows = stacked(widened, new)
        new_words = widened.width - old.width
    how = f"by adding their counts, with {plural(new_words, 'new word')}."
    if new_words and recipe.terms.min_count != 1:
        how += " A word that was too rare before is counted only in the new text."
    return Model.fit(rows, model.steps, model.measure), how


def _least_total(context: Context, recipe: Recipe) -> int:
    """Return the uses that a new column needs. As in a fresh count, one such as `dog|obj` needs the minimum count."""
    is_plain = not context.is_word or (isinstance(context, Window) and context.is_plain)
    return 0 if is_plain else recipe.terms.min_count or 0


def _adding_rows(model: Model, old: Rows, new: Rows) -> tuple[Model, str]:
    """Add new rows, weighted as the old were. A reduction, if there is one, is the last step."""
    states = list(model.states)
    last = model.steps[-1]
    with serial_blas():
        for step, state in zip(model.steps, states, strict=True):
            if step.stage == Stage.WEIGHTING:
                step.apply(state, new)
        rows = stacked(old, new)
        how = "as new rows"
        # An SVD with a `basis` learns from only so many rows, and the rest are folded in.
        rows_to_fit = min(len(new), (getattr(last, "basis", None) or len(rows)) - len(old))
        if isinstance(last, SVD | IncrementalSVD) and rows_to_fit > 0:
            assert last.dimensions
            batch = getattr(last, "batch", BATCH)
            how = "by Brand's update of its SVD"
            states[-1] = extended_svd(states[-1], new.cells, rows_to_fit, last.dimensions, last.power, batch)
            last.apply(states[-1], rows)
        elif isinstance(last, RandomIndexing):
            states[-1] = last.learn(rows)
            how = "by random indexing"
            last.apply(states[-1], rows)
        elif old.vectors is not None:
            last.apply(states[-1], new)
            assert new.vectors is not None
            rows.vectors = np.vstack([old.vectors[:], new.vectors[:]])
            how = "by folding in"
    return Model.of(rows, model.steps, states, model.measure), how

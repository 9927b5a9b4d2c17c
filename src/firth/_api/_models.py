"""Saved models: what an application has learned, kept in the store under a name.

Classifiers, graders and the rest all go through here. Each packs itself into a `SavedModel`, and unpacks from one.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from firth._api._commit import Commit, check_name
from firth._api._store import Store
from firth._base._arrays import Indexable
from firth._base._errors import InputError


@dataclass(frozen=True)
class SavedModel:
    """A model as the store keeps it.

    - `kind`: what it is, in words, such as `document classifier`.
    - `space`: the name of the word space that it needs, if any.
    - `labels`: those that it can give, if any.
    - `arrays`, `details`: all else, as plain arrays and as values for JSON.
    - `checksum`: once it is saved, what tells it from any other model, as in the key of a cache.
    """

    kind: str
    space: str | None
    labels: list[str]
    arrays: Mapping[str, Indexable]
    details: Mapping[str, Any] = field(default_factory=dict)
    checksum: str = ""


def save_model(store: Store, name: str, model: SavedModel) -> None:
    """Save a model under this name. It replaces only one of its own kind."""
    check_name(name)
    with store.changing() as (commit, change):
        old_kind = open_model(commit, name).kind if name in commit.models else model.kind
        if old_kind != model.kind:
            raise InputError(f"{name} is the name of a {old_kind}. Choose another, or delete that with firth models.")
        details = {"kind": model.kind, "space": model.space, "labels": model.labels, **model.details}
        pack = change.write("model", model.arrays, details)
        replace(commit, models={**commit.models, name: pack}).write(change)


def open_model(commit: Commit, name: str, kind: str | None = None) -> SavedModel:
    """Return the named model, which must be of this `kind` if one is given."""
    if name not in commit.models:
        fitting = [other for other, pack in commit.models.items() if kind in (None, pack.details["kind"])]
        known = f"The models are: {', '.join(fitting)}." if fitting else f"The store has no {kind or 'model'}."
        raise InputError(f"There is no model {name!r}. {known}")
    pack = commit.models[name]
    details = dict(pack.details)
    model = SavedModel(
        kind=details.pop("kind"),
        space=details.pop("space"),
        labels=details.pop("labels"),
        arrays=pack.arrays,
        details=details,
        checksum=pack.seal["checksum"],
    )
    if kind not in (None, model.kind):
        raise InputError(f"The model {name} is a {model.kind}, not a {kind}.")
    return model


def delete_model(store: Store, name: str) -> None:
    """Delete the named model, which must exist."""
    with store.changing() as (commit, change):
        open_model(commit, name)
        kept = {other: pack for other, pack in commit.models.items() if other != name}
        replace(commit, models=kept).write(change)

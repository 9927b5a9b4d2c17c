"""What a store holds at one commit: an index, named spaces and named models."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from firth._api._fitting import fitted
from firth._arrays import Indexable
from firth._errors import InputError
from firth._report import stage
from firth.contexts._recipe import Recipe
from firth.contexts._source import CorpusSource
from firth.corpus._index import Index
from firth.space._model import Model
from firth.space._source import NoText
from firth.space._space import Space
from firth.store._cache import keep_caches
from firth.store._pack import Pack
from firth.store._snapshot import Snapshot

if TYPE_CHECKING:
    from firth.store._transaction import Transaction


@dataclass(frozen=True)
class State:
    """A space's pack records the recipe as it was asked for, and the revision of the index that it counted.

    One that came from outside has neither. One that is `updated` took documents in, so a rebuild would differ.
    """

    index: Index
    spaces: Mapping[str, Pack] = field(default_factory=dict)
    models: Mapping[str, Pack] = field(default_factory=dict)

    @classmethod
    def of(cls, snapshot: Snapshot) -> "State":
        named = (
            {n: snapshot.packs[p] for n, p in snapshot.content.get(kind, {}).items()} for kind in ("spaces", "models")
        )
        return cls(Index.from_record(snapshot.content["index"], snapshot.packs), *named)

    def commit(self, change: "Transaction") -> None:
        masks = self.index.live_masks()
        live = change.write("live", masks, {}) if masks else None
        packs = [*(segment.pack for segment in self.index.segments), *self.spaces.values(), *self.models.values()]
        spaces, models = (
            {name: pack.path.name for name, pack in named.items()} for named in (self.spaces, self.models)
        )
        content = {"index": self.index.to_record(live), "spaces": spaces, "models": models}
        change.commit(content, [*packs, live] if live else packs)
        self.drop_other_caches(change.folder)

    def drop_other_caches(self, folder: Path) -> None:
        keep_caches(folder, {self.index.basis, *(segment.basis for segment in self.index.segments)})

    def pack(self, name: str) -> Pack:
        if name not in self.spaces:
            known = f"The spaces are: {', '.join(self.spaces)}." if self.spaces else ""
            raise InputError(f"There is no space {name!r}. {known or f'Make it with: firth space STORE {name}'}")
        return self.spaces[name]

    def model(self, name: str, kind: str | None = None) -> Pack:
        """A model's pack records its `kind`."""
        fitting = [own for own, pack in self.models.items() if kind in (None, pack.details["kind"])]
        if name not in fitting and name in self.models:
            raise InputError(f"The model {name} is a {self.models[name].details['kind']}, not a {kind}.")
        if name not in fitting:
            known = f"The models are: {', '.join(fitting)}." if fitting else f"The store has no {kind or 'model'}."
            raise InputError(f"There is no model {name!r}. {known}")
        return self.models[name]

    def saving_model(
        self, name: str, arrays: Mapping[str, Indexable], details: Mapping[str, Any], change: "Transaction"
    ) -> "State":
        if name in self.models and (kind := self.models[name].details["kind"]) != details["kind"]:
            raise InputError(f"{name} is the name of a {kind}. Choose another, or delete that with firth models.")
        return replace(self, models={**self.models, name: change.write("model", arrays, details)})

    def recipe(self, name: str) -> Recipe | None:
        record = self.pack(name).details.get("recipe")
        return None if record is None else Recipe._from_record(record)

    def status(self, name: str) -> str:
        if (revision := self.pack(name).details.get("revision")) is None:
            return "imported"
        if revision != self.index.revision:
            return "out of date"
        return "updated" if self.pack(name).details.get("updated") else "current"

    def space(self, name: str, current: Callable[[], Index]) -> Space:
        pack, recipe = self.pack(name), self.recipe(name)
        model = Model.unpacked(pack.arrays, pack.details)
        if recipe is None:
            return Space(model, NoText(self.index.language), model.steps, pack.path.parent)
        source = CorpusSource(current, recipe, pack.details["min_count"], pack.details["revision"])
        return Space(model, source, recipe.steps, pack.path.parent)

    def building(self, name: str, recipe: Recipe, change: "Transaction") -> "State":
        check_name(name)
        model, min_count = fitted(self.index, recipe, change.folder)
        source = CorpusSource(lambda: self.index, recipe, min_count, self.index.revision)
        return self.saving(name, Space(model, source, recipe.steps), change)

    def saving(self, name: str, space: Space, change: "Transaction") -> "State":
        arrays, details = space._model.packed()
        if isinstance(source := space._source, CorpusSource):
            recipe = replace(source.requested, steps=space._requested, measure=space._model.measure)
            details |= {"recipe": recipe._to_record(), "min_count": source.min_count, "revision": source.revision}
        return self.writing(name, arrays, details, change)

    def writing(
        self, name: str, arrays: Mapping[str, Indexable], details: Mapping[str, Any], change: "Transaction"
    ) -> "State":
        with stage("Saving"):
            return replace(self, spaces={**self.spaces, name: change.write("space", arrays, details)})


def check_name(name: str) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise InputError(f"A name is up to 100 letters, digits, dots, hyphens or underscores, not {name!r}.")

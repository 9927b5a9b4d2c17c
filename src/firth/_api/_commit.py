"""What a store holds at one commit: an index, named spaces and named models."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from firth._api._fitting import fit_recipe
from firth._base._arrays import Indexable
from firth._base._errors import InputError
from firth._base._report import stage
from firth.contexts._corpus_source import CorpusSource
from firth.contexts._recipe import Recipe
from firth.corpus._index import Index
from firth.space._model import Model
from firth.space._source import NoText
from firth.space._space import Space
from firth.store._cache import keep_caches
from firth.store._pack import Pack
from firth.store._snapshot import Snapshot

if TYPE_CHECKING:
    from firth.store._transaction import Transaction

DEFAULT_SPACE = "words"


@dataclass(frozen=True)
class Commit:
    """The index, and the pack of each space and model by its name. It never changes.

    To change a store, derive a new commit with the `with_…` methods or `dataclasses.replace`, and `write` that.

    A space's pack records the recipe as it was asked for, and the revision of the index that it counted. One that
    came from outside has neither. One that is `updated` took documents in, so a rebuild would differ.
    """

    index: Index
    spaces: Mapping[str, Pack] = field(default_factory=dict)
    models: Mapping[str, Pack] = field(default_factory=dict)

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Commit":
        """Return the commit that a snapshot's manifest describes."""

        def packs_of(section: str) -> dict[str, Pack]:
            return {name: snapshot.packs[file] for name, file in snapshot.content.get(section, {}).items()}

        index = Index.from_record(snapshot.content["index"], snapshot.packs)
        return cls(index, packs_of("spaces"), packs_of("models"))

    def write(self, change: "Transaction") -> None:
        """Make this the store's latest commit."""
        packs = [*(segment.pack for segment in self.index.segments), *self.spaces.values(), *self.models.values()]
        masks = self.index.live_masks()
        live = change.write("live", masks, {}) if masks else None
        if live:
            packs.append(live)
        content = {
            "index": self.index.to_record(live),
            "spaces": {name: pack.path.name for name, pack in self.spaces.items()},
            "models": {name: pack.path.name for name, pack in self.models.items()},
        }
        change.commit(content, packs)
        self.drop_other_caches(change.folder)

    def drop_other_caches(self, folder: Path) -> None:
        """Delete the caches in the store's `folder` that were made for other commits."""
        keep_caches(folder, {self.index.fingerprint, *(segment.fingerprint for segment in self.index.segments)})

    def space_pack(self, name: str) -> Pack:
        """Return the pack of the named space, or say which spaces there are."""
        if name in self.spaces:
            return self.spaces[name]
        if self.spaces:
            raise InputError(f"There is no space {name!r}. The spaces are: {', '.join(self.spaces)}.")
        raise InputError(f"There is no space {name!r}. Make it with: firth space STORE {name}")

    def recipe(self, name: str) -> Recipe | None:
        """Return the named space's recipe, or None if it came from outside."""
        record = self.space_pack(name).details.get("recipe")
        return None if record is None else Recipe.from_record(record)

    def status(self, name: str) -> str:
        """Return whether the named space is `current`, `updated`, `out of date` or `imported`."""
        details = self.space_pack(name).details
        if details.get("revision") is None:
            return "imported"
        if details["revision"] != self.index.revision:
            return "out of date"
        return "updated" if details.get("updated") else "current"

    def space(self, name: str, current: Callable[[], Index] | None = None) -> Space:
        """Open the named space. It quotes from the index that `current` gives, by default this commit's."""
        pack = self.space_pack(name)
        recipe = self.recipe(name)
        model = Model.unpacked(pack.arrays, pack.details)
        if recipe is None:
            return Space(model, NoText(self.index.language), model.steps, pack.path.parent)
        current = current or (lambda: self.index)
        source = CorpusSource(current, recipe, pack.details["min_count"], pack.details["revision"])
        return Space(model, source, recipe.steps, pack.path.parent)

    def with_built_space(self, name: str, recipe: Recipe, change: "Transaction") -> "Commit":
        """Count and fit the recipe, and return this commit with the result as the named space."""
        check_name(name)
        model, min_count = fit_recipe(self.index, recipe, change.folder)
        source = CorpusSource(lambda: self.index, recipe, min_count, self.index.revision)
        return self.with_space(name, Space(model, source, recipe.steps), change)

    def with_space(self, name: str, space: Space, change: "Transaction") -> "Commit":
        """Return this commit with `space` under this name, and with its recipe if it has one."""
        arrays, details = space.model.packed()
        source = space.source
        if isinstance(source, CorpusSource):
            recipe = replace(source.requested, steps=space.requested_steps, measure=space.model.measure)
            details |= {"recipe": recipe.to_record(), "min_count": source.min_count, "revision": source.revision}
        return self.with_packed_space(name, arrays, details, change)

    def with_packed_space(
        self, name: str, arrays: Mapping[str, Indexable], details: Mapping[str, Any], change: "Transaction"
    ) -> "Commit":
        """Write a space's arrays to a new pack, and return this commit with that pack under this name."""
        with stage("Saving"):
            pack = change.write("space", arrays, details)
        return replace(self, spaces={**self.spaces, name: pack})

    def without_space(self, name: str) -> "Commit":
        """Return this commit less the named space, which must exist."""
        gone = self.space_pack(name)
        return replace(self, spaces={other: pack for other, pack in self.spaces.items() if pack is not gone})


def check_name(name: str) -> None:
    """Refuse a name that a space or a model cannot have."""
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise InputError(f"A name is up to 100 letters, digits, dots, hyphens or underscores, not {name!r}.")

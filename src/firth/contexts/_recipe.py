"""Everything that decides a space, apart from the text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from firth._errors import InputError
from firth.contexts._window import Window
from firth.space._spelling import Spelling
from firth.space._step import Step, check_steps
from firth.space._svd import SVD
from firth.space._weight import PPMI, Balance
from firth.text._terms import Terms

# The wide window finds what a word is about, and the narrow one what kind of word it is.
DEFAULT_CONTEXTS = (
    Window(8, taper=True, subsample=1e-4, max_contexts=65_000),
    Window(2, taper=True, directed=True, within="sentence", max_contexts=30_000),
)
DEFAULT_STEPS = (PPMI(threshold=0.4), Balance((1, 0.8)), SVD(basis=20_000), Spelling())


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Count `terms` in `contexts`, in the documents that meet the conditions `where`; then take the `steps`.

    `Recipe()` makes the default space. Change a part with `dataclasses.replace`.
    """

    terms: Terms = field(default_factory=Terms)
    contexts: Sequence[Window] = DEFAULT_CONTEXTS
    steps: Sequence[Step] = DEFAULT_STEPS
    where: str | Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("contexts", "steps", "where"):
            value = getattr(self, name)
            object.__setattr__(self, name, tuple(value) if isinstance(value, list | tuple) else (value,))
        if not isinstance(self.terms, Terms):
            raise InputError(f"terms must be a firth.Terms, not {self.terms!r}.")
        if not self.contexts or not all(isinstance(context, Window) for context in self.contexts):
            raise InputError(f"Give one or more contexts such as contexts.Window(2), not {self.contexts!r}.")
        check_steps(self.steps, len(self.contexts))

    def to_json(self) -> str:
        return json.dumps(self._to_record(), indent=2, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Recipe":
        try:
            return cls._from_record(json.loads(text))
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise InputError(f"The recipe is not valid JSON: {error}.") from error

    def _to_record(self) -> dict[str, Any]:
        return {
            "terms": self.terms._to_record(),
            "contexts": [context._to_record() for context in self.contexts],
            "steps": [step._to_record() for step in self.steps],
            "where": list(self.where),
        }

    @classmethod
    def _from_record(cls, record: object) -> "Recipe":
        names = [part.name for part in fields(cls)]
        if not isinstance(record, Mapping) or not set(record) <= set(names):
            raise InputError(f"A recipe is a JSON object with the keys {', '.join(names)}.")
        parts = dict(record)
        if "terms" in parts:
            parts["terms"] = Terms._from_record(parts["terms"])
        for name, kind in (("contexts", Window), ("steps", Step)):
            if name in parts:
                if not isinstance(parts[name], list):
                    raise InputError(f"A recipe's {name} are a list.")
                parts[name] = list(map(kind._from_record, parts[name]))
        return cls(**parts)

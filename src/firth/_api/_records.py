"""The rows of a corpus's answers."""

from dataclasses import dataclass
from itertools import compress

from firth._api._commit import Commit
from firth._api._models import open_model
from firth.contexts._count import sub_corpus
from firth.corpus._index import Where


@dataclass(frozen=True)
class Info:
    """What a store holds. `types` counts distinct words without regard to case.

    `fields` are the named texts of a document, `layers` the annotations of tokens, and `metadata` the other columns.
    """

    documents: int
    tokens: int
    types: int
    spaces: list[str]
    language: str
    fields: list[str]
    layers: list[str]
    metadata: list[str]

    @classmethod
    def of(cls, commit: Commit, where: Where) -> "Info":
        """Describe those of the commit's documents that meet the conditions."""
        from firth.corpus._metadata import decode

        index = sub_corpus(commit.index, where)
        segments = [segment for segment in index.segments if segment.document_count]
        records = {record for segment in segments for record in compress(segment.metadata, segment.live_mask)}
        return cls(
            documents=index.document_count,
            tokens=index.token_count,
            types=index.type_count(),
            spaces=list(commit.spaces),
            language=index.language,
            fields=sorted({name for segment in segments for name in segment.fields}),
            layers=sorted({name for segment in segments for name in segment.layer_names}),
            metadata=sorted({column for record in records for column in decode(record)}),
        )


@dataclass(frozen=True)
class Frequency:
    """How often a word occurs, and in how many `documents`. `status` is `ok`, or says why it has no vector."""

    word: str
    frequency: int
    documents: int
    per_million: float
    status: str


@dataclass(frozen=True)
class SpaceInfo:
    """A saved space. `status` is `current`, `updated`, `out of date` or `imported`."""

    name: str
    items: int
    rows: str | None
    dimensions: int
    measure: str
    status: str
    where: list[str]

    @classmethod
    def of(cls, commit: Commit, name: str) -> "SpaceInfo":
        """Describe the named space."""
        space = commit.space(name)
        recipe = commit.recipe(name)
        return cls(
            name=name,
            items=len(space),
            rows=recipe.rows if recipe else None,
            dimensions=space.dimensions,
            measure=space.model.measure,
            status=commit.status(name),
            where=list(recipe.where) if recipe else [],
        )


@dataclass(frozen=True)
class ModelInfo:
    """A saved model, with the `space` that it needs and the `labels` that it gives."""

    name: str
    kind: str
    space: str | None
    labels: list[str]

    @classmethod
    def of(cls, commit: Commit, name: str) -> "ModelInfo":
        """Describe the named model."""
        model = open_model(commit, name)
        return cls(name, model.kind, model.space, model.labels)

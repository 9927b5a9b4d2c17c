"""The parameters of `select`. Solr passes over those it does not know; here that could change the answer unseen."""

import re
from collections import defaultdict
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from firth._base._errors import InputError
from firth.web._routing import MAX_REPEATS, MAX_ROWS, MAX_START, Text

Texts = Annotated[list[Text], Field(max_length=MAX_REPEATS)]
Tag = Annotated[str, Field(max_length=100)]

_REPEATED = ("fq", "fl", "facet.field", "hl.fl")
_HARMLESS = ("_", "indent", "version", "echoParams", "hl.method", "hl.encoder")
_NEWER_NAMES = {"hl.simple.pre": "hl.tag.pre", "hl.simple.post": "hl.tag.post"}


class SelectRequest(BaseModel):
    """A request to `select`, under Solr's own names for its parameters."""

    model_config = ConfigDict(extra="forbid")

    q: str = Field("", max_length=4000, description="Lucene's syntax. *:* matches everything.")
    df: Text | None = Field(None, description="The field for words that name none. Default: all text fields.")
    fq: Texts = Field([], description="A query that hits must match. It changes no score.")
    fl: Texts = Field([], description="The fields to give, with any wildcards, and score.")
    sort: Text = Field("", description="Such as: year desc, score desc")
    start: int = Field(0, ge=0, le=MAX_START)
    rows: int = Field(10, ge=0, le=MAX_ROWS)
    facet: bool = False
    facet_field: Texts = Field([], alias="facet.field")
    facet_limit: int = Field(100, ge=-1, le=10 * MAX_ROWS, alias="facet.limit")
    facet_mincount: int = Field(1, ge=0, alias="facet.mincount")
    facet_sort: Literal["count", "index"] | None = Field(None, alias="facet.sort")
    hl: bool = False
    hl_fl: Texts = Field([], alias="hl.fl")
    hl_pre: Tag = Field("<em>", alias="hl.tag.pre")
    hl_post: Tag = Field("</em>", alias="hl.tag.post")
    hl_own_field: Literal["true"] = Field("true", alias="hl.requireFieldMatch")
    operator: Literal["OR"] = Field("OR", alias="q.op")
    parser: Literal["lucene"] = Field("lucene", alias="defType")
    wt: Literal["json", "xml"] = "json"

    @classmethod
    def of(cls, parameters: list[tuple[str, str]]) -> "SelectRequest":
        """Return the request that these names and values make, or say which of them cannot be honoured."""
        values_of = defaultdict[str, list[str]](list)
        for name, value in parameters:
            may_be_blank = name.startswith(("hl.tag", "hl.simple"))
            if name not in _HARMLESS and (value.strip() or may_be_blank):
                values_of[_NEWER_NAMES.get(name, name)].append(value)
        for name, values in values_of.items():
            if name not in _REPEATED and len(set(values)) > 1:
                raise InputError(f"Give {name[:50]} only once.")
        if any(re.match(r"\s*\{!", query) for name in ("q", "fq") for query in values_of.get(name, ())):
            raise InputError("Local parameters, as in {!tag=a}, are not read.")
        if any(re.search(r"[:(\[]", names) for names in values_of.get("fl", ())):
            raise InputError("fl takes names and wildcards, but no aliases, functions or transformers.")
        fields = {name: values if name in _REPEATED else values[0] for name, values in values_of.items()}
        return cls.model_validate(fields)

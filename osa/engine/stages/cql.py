"""The stage that runs a continuous query."""

from typing import Annotated, Any, Literal

from pydantic import Field

from osa.engine.cql import script
from osa.engine.cql.grammar import parse
from osa.engine.cql.items import items_in, renamed, with_field
from osa.engine.declarations import widget
from osa.engine.plan import nodes
from osa.engine.problems import Problem, located
from osa.engine.stages.base import Context, Stage, about, stage

_SENTENCE_LENGTH = 80


@stage
class Cql(Stage):
    """Write a continuous query: SQL with windows and MATCH_RECOGNIZE. The stage before this one is called input."""

    model_config = about("CQL query", "Expert", "Would you rather write it in SQL?")

    type: Literal["cql"] = "cql"
    query: Annotated[str, Field(min_length=1), widget("cql")] = Field(title="Query")

    def lower(self, context: Context) -> list[nodes.Node]:
        with located("query"):
            try:
                return script.lower(self.query, context.schema, context.zone, context.streams, context.references)
            except Problem as problem:
                if problem.span:
                    lines = self.query[: problem.span[0]].split("\n")
                    problem.message = f"Line {len(lines)}, column {len(lines[-1]) + 1}: {problem.message}"
                raise

    def sentence(self) -> str:
        text = " ".join(self.query.split())
        return text if len(text) <= _SENTENCE_LENGTH else f"{text[: _SENTENCE_LENGTH - 1]}…"

    @classmethod
    def names_in(cls, draft: dict[str, Any]) -> list[str]:
        try:
            query = draft.get("query")
            return [name.name for name, _ in items_in(parse(query))] if isinstance(query, str) else []
        except Problem:
            return []

    @classmethod
    def with_name(cls, draft: dict[str, Any], old: str, new: str) -> dict[str, Any]:
        return draft | {"query": renamed(draft["query"], old, new)} if old in cls.names_in(draft) else draft

    @classmethod
    def with_field(cls, draft: dict[str, Any], old: str, new: str) -> dict[str, Any]:
        try:
            query = draft.get("query")
            return draft | {"query": with_field(query, old, new)} if isinstance(query, str) else draft
        except Problem:
            return draft

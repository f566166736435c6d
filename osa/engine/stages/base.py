"""What every stage declares, and the kinds of setting that stages are made of."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field, StringConstraints
from pydantic.json_schema import SkipJsonSchema

from osa.engine.declarations import Declaration, Name, widget
from osa.engine.formulas.conditions import condition_words
from osa.engine.plan.nodes import Node
from osa.engine.problems import Problem
from osa.engine.schema import EVENT_TIME, Schema

MAX_ENTRIES = 2000


def _may_be_written(name: str) -> str:
    if not name.isprintable():
        raise ValueError("a name cannot hold a tab, a line break or another invisible character")
    if name.casefold() == EVENT_TIME:
        raise ValueError(f"{EVENT_TIME} is each event's own time and cannot be set, so choose another name")
    return name


_Filled = Annotated[str, Field(min_length=1)]
FieldName = Annotated[_Filled, widget("field")]
FieldNames = Annotated[list[_Filled], Field(max_length=MAX_ENTRIES), widget("fields")]
NewField = Annotated[
    Name, StringConstraints(strip_whitespace=True), AfterValidator(_may_be_written), widget("new_field")
]
ConditionText = Annotated[_Filled, widget("condition")]
FormulaText = Annotated[_Filled, widget("formula")]
Entry = TypeVar("Entry")
Entries = Annotated[list[Entry], Field(min_length=1, max_length=MAX_ENTRIES)]


@dataclass(frozen=True)
class Context:
    """What a stage is planned against."""

    schema: Schema
    zone: str
    references: Callable[[str], Schema]


class Stage(Declaration):
    id: SkipJsonSchema[str | int | None] = None  # lets the editor follow a stage that is moved
    enabled: SkipJsonSchema[bool] = True

    @abstractmethod
    def lower(self, context: Context) -> list[Node]:
        """Checks it against its input, and gives the nodes that compute it."""

    @abstractmethod
    def sentence(self) -> str:
        """What it does, in the analyst's words."""


STAGES: dict[str, type[Stage]] = {}

S = TypeVar("S", bound=Stage)


def stage(declaration: type[S]) -> type[S]:
    STAGES[declaration.model_fields["type"].default] = declaration
    return declaration


def listed(words: list[str], most: int = 4) -> str:
    """`a, b and c`, or `a, b, c and 5 more`."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def in_words(condition: str) -> str:
    try:
        return condition_words(condition)
    except Problem:
        return condition

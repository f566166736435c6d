"""What every stage declares, and the kinds of setting that stages are made of."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StringConstraints
from pydantic.json_schema import SkipJsonSchema

from osa.engine.declarations import Declaration, FixedLength, Name, widget
from osa.engine.formulas.compiler import TYPE_WORDS
from osa.engine.formulas.conditions import condition_words
from osa.engine.plan.nodes import Node
from osa.engine.problems import Problem, located
from osa.engine.schema import EVENT_TIME, FieldType, Schema
from osa.engine.schema import Field as SchemaField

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
NUMERIC = (FieldType.INTEGER, FieldType.NUMBER)
NumberField = Annotated[_Filled, widget("field", types=NUMERIC)]
Within = Annotated[FixedLength, Field(title="Within")]
BLANK_IS_NONE = BeforeValidator(lambda value: value or None)
Entry = TypeVar("Entry")
Entries = Annotated[list[Entry], Field(min_length=1, max_length=MAX_ENTRIES)]


@dataclass(frozen=True)
class Context:
    """What a stage is planned against."""

    schema: Schema
    zone: str
    references: Callable[[str], Schema]  # raises a problem for a name that is no reference
    streams: Callable[[str], Schema | None]  # None for a name that is no stream or exploration

    def stream(self, name: str) -> Schema:
        if (schema := self.streams(name)) is None:
            raise Problem(f"There is no stream or exploration “{name}”.", code="unknown")
        return schema

    def field(self, name: str, *types: FieldType) -> SchemaField:
        """One of the input's fields, which must be of one of these types if any are given."""
        field = self.schema[name]
        if types and field.type not in types:
            wanted = " or ".join(dict.fromkeys(TYPE_WORDS[each] for each in types if each is not FieldType.INTEGER))
            raise Problem(f"This needs {wanted}, but “{field.name}” is {TYPE_WORDS[field.type]}.", code="type")
        return field


class Stage(Declaration):
    id: SkipJsonSchema[str | int | None] = None  # lets the editor follow a stage that is moved
    enabled: SkipJsonSchema[bool] = True

    @abstractmethod
    def lower(self, context: Context) -> list[Node]:
        """Checks it against its input, and gives the nodes that compute it."""

    @abstractmethod
    def sentence(self) -> str:
        """What it does, in the analyst's words."""

    @classmethod
    def names_in(cls, draft: dict[str, Any]) -> list[str]:
        """The items that a draft of it names inside a text, rather than by a setting of their own."""
        return []

    @classmethod
    def with_name(cls, draft: dict[str, Any], old: str, new: str) -> dict[str, Any]:
        """The draft, naming `new` in such a text where it named `old`."""
        return draft

    @classmethod
    def with_field(cls, draft: dict[str, Any], old: str, new: str) -> dict[str, Any]:
        """The draft, naming the field `new` in such a text where it named `old`."""
        return draft


class Keyed(Stage):
    """A stage that treats each key's events apart from the others'."""

    by: FieldNames = Field([], title="For each")
    forget_after: Annotated[FixedLength | None, BLANK_IS_NONE, widget("duration", advanced=True)] = Field(
        None, title="Forget after a silence of", description="A group with no events for this long starts anew."
    )

    def keys(self, context: Context) -> Schema:
        with located("by"):
            return Schema(context.schema[name] for name in self.by)

    @property
    def forget_micros(self) -> int | None:
        return self.forget_after.micros if self.forget_after else None

    @property
    def by_words(self) -> str:
        return f", by {listed(self.by)}" if self.by else ""


def starts(value: str | int) -> Any:
    """What the editor fills a setting with at first, from the data.

    A condition holds for a `high` or a `usual` value, or for the `first` or `second` state seen. A duration is so many
    times the usual gap between a key's events. A field is one that tells a `state`.
    """
    return Field(json_schema_extra={"x-start": value})


def about(title: str, category: str, question: str) -> ConfigDict:
    """How the gallery presents a stage."""
    return ConfigDict(title=title, json_schema_extra={"x-category": category, "x-question": question})


STAGES: dict[str, type[Stage]] = {}

S = TypeVar("S", bound=Stage)


def stage(declaration: type[S]) -> type[S]:
    STAGES[declaration.model_fields["type"].default] = declaration
    return declaration


def listed(words: list[str], most: int = 4, last: str = "and") -> str:
    """`a, b and c`, or `a, b, c and 5 more`."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def in_words(condition: str) -> str:
    try:
        return condition_words(condition)
    except Problem:
        return condition

"""One model for each kind of catalog item. Items refer to each other by name."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from osa.connectors import SINKS, SOURCES, Sink, Source
from osa.connectors.file import FileSource
from osa.connectors.generator import GeneratorSource
from osa.connectors.limits import MAX_DEPTH, MAX_FIELD_NAME, MAX_FIELDS
from osa.connectors.reading import Reading
from osa.connectors.spelling import Spelling, TimeUnit
from osa.engine.declarations import MAX_NAME, Declaration, TimeZone, declared, widget
from osa.engine.durations import Duration
from osa.engine.problems import Problem, located
from osa.engine.schema import FieldType, Schema
from osa.engine.stages import referenced, rename_reference
from osa.engine.stages.planner import MAX_STAGES

SOURCE = "source"  # the name space that these kinds share
SOURCE_KINDS = ("stream", "reference", "exploration")
Use = tuple[str, str]  # a name space and a name in it


def name_space(kind: str) -> str:
    return SOURCE if kind in SOURCE_KINDS else kind


def _one_line(name: str) -> str:
    if any(letter < " " for letter in name):
        raise ValueError("it must be one line of text")
    return name


ItemName = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME), AfterValidator(_one_line)
]


def _one_of(setting: str, choices: Mapping[str, type[Declaration]]) -> BeforeValidator:
    """Checks a setting against the declaration that its `type` names, so that an error is about that one alone."""

    def check(value: object) -> Declaration:
        with located(setting):
            return value if isinstance(value, Declaration) else declared(setting, choices, value)

    return BeforeValidator(check)


class Item(Declaration):
    kind: str
    name: ItemName = Field(title="Name", description="What it is called in the catalog.")
    description: str = Field("", max_length=5000, title="Description", description="What it is for.")
    tags: Annotated[list[ItemName], AfterValidator(lambda tags: list(dict.fromkeys(tags)))] = Field(
        [], max_length=50, title="Tags", description="Words to find it by."
    )

    def as_json(self) -> dict[str, Any]:
        """The item as a bundle holds it."""
        return self.model_dump(mode="json", exclude_none=True)

    def uses(self) -> list[Use]:
        return []

    def renamed(self, kind: str, old: str, new: str) -> Self:
        """This item, using `new` wherever it used the item of that kind called `old`."""
        return self


class _Shaped(Item):
    shape: Annotated[ItemName | None, widget("shape")] = Field(
        None, title="Shape", description="Its fields and their types. Left empty, they are taken from the data."
    )

    def uses(self) -> list[Use]:
        return [("shape", self.shape)] if self.shape else []

    def renamed(self, kind: str, old: str, new: str) -> Self:
        return self.model_copy(update={"shape": new}) if (kind, old) == ("shape", self.shape) else self


class _Read(_Shaped):
    widen: list[Annotated[str, Field(max_length=MAX_FIELD_NAME)]] = Field(
        [],
        max_length=MAX_FIELDS,
        title="Detected whole numbers",
        description="The integers of its shape that become numbers when a fraction arrives, as inferred ones do.",
        exclude_if=lambda names: not names,
    )

    @property
    def _widening(self) -> frozenset[str]:
        return frozenset(name.casefold() for name in self.widen)


class ListElement(Declaration):
    keys: list[Annotated[str, Field(pattern=r"^[^\x00]+$", max_length=MAX_FIELD_NAME)]] = Field(
        [], max_length=MAX_DEPTH, title="Keys", description="What leads to it in an object. None for a plain value."
    )
    type: FieldType = Field(title="Type", description="What kind of value it is.")
    elements: list["ListElement"] = Field([], max_length=MAX_FIELDS, title="Elements", description="Of a list.")


class ShapeField(Declaration):
    name: str = Field(min_length=1, max_length=MAX_FIELD_NAME, title="Name", description="As it is in the data.")
    type: FieldType = Field(title="Type", description="What kind of value it holds.")
    elements: list[ListElement] = Field(
        [],
        max_length=MAX_FIELDS,
        title="Elements",
        description="What a list holds. The data adds to this.",
        exclude_if=lambda elements: not elements,
    )


class Shape(Item):
    """The fields of events or rows, and their types."""

    kind: Literal["shape"] = "shape"
    fields: list[ShapeField] = Field(min_length=1, max_length=MAX_FIELDS, title="Fields", description="In order.")

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        seen: set[str] = set()
        for index, field in enumerate(self.fields):
            if field.name.casefold() in seen:
                message = f"There are two fields called “{field.name}”; letter case does not tell fields apart."
                raise Problem(message, path=("fields", index, "name"))
            seen.add(field.name.casefold())
        return self

    def as_schema(self) -> Schema:
        return Schema.from_json(field.model_dump() for field in self.fields)


def _tolerance(text: str) -> str:
    return "auto" if text.strip().lower() == "auto" else str(Duration.parse(text))


class Stream(_Read):
    """Events that keep arriving."""

    kind: Literal["stream"] = "stream"
    source: Annotated[Source, _one_of("source", SOURCES)] = Field(title="Source", description="Where they come from.")
    time_field: Annotated[str | None, widget("field")] = Field(
        None,
        min_length=1,
        title="Time field",
        description="When each event happened. Left empty, it is the time it arrived (in a file: a second apart).",
    )
    time_zone: TimeZone = Field("UTC", title="Time zone", description="For times that do not say their own.")
    time_unit: TimeUnit | None = Field(
        None,
        title="Unit of numeric times",
        description="What a number counts since 1970. Left empty, it is told by the number's size.",
        json_schema_extra={"x-labels": {"s": "Seconds", "ms": "Milliseconds", "us": "Microseconds"}},
    )
    tolerance: Annotated[str, AfterValidator(_tolerance)] = Field(
        "auto",
        title="Wait for late events",
        description="How long to wait for events that are out of order, such as 30s. “auto” follows recent delays.",
    )

    @property
    def tolerance_micros(self) -> int | None:
        """None where it follows the delays seen."""
        if self.tolerance != "auto":
            return Duration.parse(self.tolerance).micros
        return None if self.time_field else 0

    def reading(self, shape: Schema | None, *, inferred: bool = False) -> Reading:
        """How its data is read. `shape` holds the fields of the shape that it names, or those inferred before."""
        if isinstance(self.source, GeneratorSource):
            return Reading(Spelling(), self.source.shape())
        return Reading(
            self.source, shape, inferred, True, self.time_field, self.time_zone, self.time_unit, widen=self._widening
        )


class Reference(_Read):
    """A table to look things up in."""

    kind: Literal["reference"] = "reference"
    source: Annotated[FileSource, _one_of("source", {"file": FileSource})] = Field(
        title="Source", description="Where its rows come from."
    )
    time_zone: TimeZone = Field("UTC", title="Time zone", description="For times that do not say their own.")

    def reading(self, shape: Schema | None, *, inferred: bool = False) -> Reading:
        return Reading(self.source, shape, inferred, timed=False, time_zone=self.time_zone, widen=self._widening)


class Map(Item):
    """Named fences."""

    kind: Literal["map"] = "map"
    source: Annotated[FileSource, _one_of("source", {"file": FileSource})] | None = Field(
        None, title="Source", description="Where its fences come from."
    )
    name_field: str = Field("name", title="Name field", description="The property that names each fence.")


class Connection(Item):
    """The address of another system."""

    kind: Literal["connection"] = "connection"


class Target(_Shaped):
    """Where a published exploration's results go."""

    kind: Literal["target"] = "target"
    sink: Annotated[Sink, _one_of("sink", SINKS)] = Field(title="Destination", description="Where results are sent.")


class Exploration(Item):
    """Stages that turn a stream into results."""

    kind: Literal["exploration"] = "exploration"
    source: ItemName = Field(title="Source", description="The stream that it reads.")
    stages: list[dict[str, Any]] = Field(
        [], max_length=MAX_STAGES, title="Stages", description="In order. Those of a draft may be unfinished."
    )
    targets: list[ItemName] = Field([], max_length=50, title="Send to", description="The targets of its results.")
    time_zone: TimeZone | None = Field(
        None, title="Time zone", description="For days, hours and date parts. Left empty, it is the stream's."
    )
    view: dict[str, Any] = Field({}, title="View", description="How the editor shows its results.")

    def uses(self) -> list[Use]:
        sources = [(SOURCE, name) for name in (self.source, *referenced(self.stages))]
        return list(dict.fromkeys([*sources, *(("target", name) for name in self.targets)]))

    def renamed(self, kind: str, old: str, new: str) -> Self:
        if kind == "target":
            return self.model_copy(update={"targets": [new if name == old else name for name in self.targets]})
        if name_space(kind) != SOURCE:
            return self
        source = new if self.source == old else self.source
        return self.model_copy(update={"source": source, "stages": rename_reference(self.stages, old, new)})


KINDS: dict[str, type[Item]] = {
    "shape": Shape,
    "connection": Connection,
    "stream": Stream,
    "reference": Reference,
    "map": Map,
    "target": Target,
    "exploration": Exploration,
}


def parse_item(settings: object) -> Item:
    return declared("item", KINDS, settings, tag="kind")

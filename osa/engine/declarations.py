"""What stages, connectors and items are declared with: one model checks a setting and draws its form."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, TypeVar
from zoneinfo import available_timezones

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, WithJsonSchema

from osa.engine.durations import Duration
from osa.engine.problems import Problem, located, nearest, unknown

MAX_NAME = 200


class Declaration(BaseModel):
    """Settings that a user fills in. The docstring and the fields' titles and descriptions are its help."""

    model_config = ConfigDict(extra="forbid", frozen=True, populate_by_name=True, serialize_by_alias=True)


def widget(name: str, **options: Any) -> Any:
    """Names the control that edits a setting: `x-widget` in its JSON Schema, and `x-<option>` for each option."""
    return Field(json_schema_extra={"x-widget": name} | {f"x-{key}": value for key, value in options.items()})


D = TypeVar("D", bound=Declaration)


def declared(what: str, choices: Mapping[str, type[D]], settings: object, tag: str = "type") -> D:
    """Checks `settings` against the one of `choices` that its `tag` names."""
    if not isinstance(settings, dict) or not isinstance(settings.get(tag), str):
        raise Problem(f"Give this {what} a “{tag}”: one of {', '.join(choices)}.", code="incomplete", path=(tag,))
    with located(tag):
        if settings[tag] not in choices:
            raise unknown(f"{what} {tag}", settings[tag], choices)
    with located():
        return choices[settings[tag]].model_validate(settings)


def _duration(value: object) -> Duration:
    return value if isinstance(value, Duration) else Duration.parse(str(value))


def _positive(length: Duration) -> Duration:
    if not length.count:
        raise ValueError("it must be longer than zero")
    return length


def _fixed(length: Duration) -> Duration:
    if length.unit == "mo":
        raise ValueError("months differ in length, so give it in days, such as 30d")
    return length


@cache
def zones() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones() - {"localtime", "Factory"}}


def zone_named(name: str) -> str:
    if name == "UTC":  # listing the zones takes a while
        return name
    if name.casefold() not in zones():
        raise ValueError(f"“{name}” is not a time zone; write one like {nearest(name, zones().values()) or 'UTC'}")
    return zones()[name.casefold()]


AnyLength = Annotated[
    Duration, PlainValidator(_duration), PlainSerializer(str), WithJsonSchema({"type": "string"}), widget("duration")
]
Length = Annotated[AnyLength, AfterValidator(_positive)]
FixedLength = Annotated[Length, AfterValidator(_fixed)]
TimeZone = Annotated[str, AfterValidator(zone_named), widget("time_zone")]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]

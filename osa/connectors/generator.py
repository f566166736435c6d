"""Made-up events, for trying things out before a real feed is there."""

from typing import Annotated, Literal, Self

import numpy as np
import polars as pl
from pydantic import ConfigDict, Field, model_validator

from osa.engine.declarations import Declaration, Name, widget
from osa.engine.durations import SECOND
from osa.engine.schema import EVENT_TIME, FieldType, Schema
from osa.engine.schema import Field as SchemaField

MAX_RATE = 100_000
MAX_BATCH = 200_000
Bound = Annotated[float, Field(ge=-1e12, le=1e12)]


class _Made(Declaration):
    name: Annotated[Name, widget("new_field")] = Field(title="Field", description="The name of the field.")


class Choice(_Made):
    """One of a list of texts."""

    model_config = ConfigDict(title="One of a list")

    type: Literal["choice"] = "choice"
    values: list[Name] = Field(min_length=1, max_length=10_000, title="Values", description="The texts to pick from.")
    weights: list[Annotated[float, Field(gt=0, le=1e12)]] = Field(
        [], title="Weights", description="How often each value comes, in the same order. Left empty, all are as likely."
    )

    @model_validator(mode="after")
    def _a_weight_each(self) -> Self:
        if self.weights and len(self.weights) != len(self.values):
            raise ValueError(f"give “{self.name}” one weight for each of its {len(self.values)} values, or none")
        return self


class _Between(_Made):
    low: Bound = Field(0, title="From", description="The lowest value.")
    high: Bound = Field(100, title="To", description="The highest value.")
    decimals: int = Field(0, ge=0, le=9, title="Decimals", description="0 gives whole numbers.")

    @model_validator(mode="after")
    def _low_then_high(self) -> Self:
        if self.low >= self.high:
            raise ValueError(f"the lowest value of “{self.name}” must be below its highest")
        return self


class Range(_Between):
    """Any number between two bounds."""

    model_config = ConfigDict(title="Number in a range")

    type: Literal["range"] = "range"


class Walk(_Between):
    """A number that drifts in small steps, like a temperature or a price."""

    model_config = ConfigDict(title="Drifting number")

    type: Literal["walk"] = "walk"
    step: Bound = Field(1, gt=0, title="Step", description="The most that it moves from one event to the next.")
    per: str | None = Field(
        None, title="Separately for each", description="A list field above this one: each of its values drifts alone."
    )


Made = Annotated[Choice | Range | Walk, Field(discriminator="type")]
_SENSORS: list[Made] = [
    Choice(name="sensor", values=["Boiler", "Compressor", "Conveyor", "Dryer", "Mixer", "Pump"]),
    Walk(name="temperature", low=40, high=95, step=0.8, decimals=1, per="sensor"),
    Walk(name="pressure", low=1, high=6, step=0.1, decimals=2, per="sensor"),
    Range(name="units", low=1, high=20),
    Choice(name="status", values=["OK", "Warning", "Fault"], weights=[94, 5, 1]),
]


class GeneratorSource(Declaration):
    """Made-up events at a steady rate, for trying things out."""

    model_config = ConfigDict(title="Event generator")

    type: Literal["generator"] = "generator"
    rate: float = Field(10, ge=0.001, le=MAX_RATE, title="Events a second", description="How fast events are made.")
    fields: list[Made] = Field(
        _SENSORS, min_length=1, max_length=100, title="Fields", description="What each event holds."
    )

    @model_validator(mode="after")
    def _fields_fit_together(self) -> Self:
        earlier: dict[str, Made] = {}
        for field in self.fields:
            if field.name.casefold() in (*earlier, EVENT_TIME):
                raise ValueError(f"there is already a field “{field.name}”")
            if isinstance(field, Walk) and field.per and not isinstance(earlier.get(field.per.casefold()), Choice):
                raise ValueError(f"“{field.name}” drifts for each “{field.per}”, which must be a list field above it")
            earlier[field.name.casefold()] = field
        return self

    def shape(self) -> Schema:
        return Schema(SchemaField(field.name, _type_of(field)) for field in self.fields)


def _type_of(field: Made) -> FieldType:
    if isinstance(field, Choice):
        return FieldType.TEXT
    return FieldType.NUMBER if field.decimals else FieldType.INTEGER


class Generator:
    """Makes the events of a source, evenly spaced in time from `start`."""

    def __init__(self, source: GeneratorSource, start: int, seed: int | None = None) -> None:
        self._source = source
        self._start = start
        self._gap = SECOND / source.rate
        self._made = 0
        self._random = np.random.default_rng(seed)
        self._walked: dict[str, np.ndarray] = {}  # by field: where each key's walk stands, before it is folded
        self.schema = Schema.of_events(source.shape())

    def next_time(self) -> int:
        return self._start + int(self._made * self._gap)

    def take(self, now: int) -> pl.DataFrame:
        """The events due by `now` that have not been taken yet, a bounded number at a time."""
        due = int((now - self._start + 1) / self._gap) + 2
        numbers = np.arange(self._made, min(due, self._made + MAX_BATCH))
        times = self._start + (numbers * self._gap).astype(np.int64)
        times = times[times <= now]
        self._made += len(times)
        picks: dict[str, tuple[np.ndarray, int]] = {}
        columns = [self._values(field, len(times), picks).alias(field.name) for field in self._source.fields]
        return pl.DataFrame([*columns, pl.Series(EVENT_TIME, times).cast(FieldType.TIMESTAMP.dtype)])

    def _values(self, field: Made, count: int, picks: dict[str, tuple[np.ndarray, int]]) -> pl.Series:
        if isinstance(field, Choice):
            chances = np.array(field.weights) / sum(field.weights) if field.weights else None
            picked = self._random.choice(len(field.values), count, p=chances)
            picks[field.name.casefold()] = picked, len(field.values)
            return pl.Series(field.values).gather(picked)
        if isinstance(field, Range):
            half = 0.5 / 10**field.decimals  # so that the two ends are as likely as the rest
            values = self._random.uniform(field.low - half, field.high + half, count)
        else:
            values = self._walk(field, *(picks[field.per.casefold()] if field.per else (np.zeros(count, np.int64), 1)))
        return pl.Series(values.round(field.decimals).clip(field.low, field.high)).cast(_type_of(field).dtype)

    def _walk(self, field: Walk, keys: np.ndarray, key_count: int) -> np.ndarray:
        span = field.high - field.low
        if field.name not in self._walked:
            self._walked[field.name] = self._random.uniform(0.2 * span, 0.8 * span, key_count)
        walked = self._walked[field.name]
        steps = self._random.uniform(-field.step, field.step, len(keys))
        moved = pl.DataFrame({"key": keys, "step": steps}).select(pl.col("step").cum_sum().over("key"))
        free = walked[keys] + moved.to_series().to_numpy()
        walked += np.bincount(keys, steps, key_count)
        return field.high - np.abs(free % (2 * span) - span)  # folded, so that it bounces off both bounds

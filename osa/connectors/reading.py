"""What the reading of any source is told, and what it gives back."""

from dataclasses import dataclass, field
from itertools import takewhile

import polars as pl

from osa.connectors.spelling import Spelling, TimeUnit
from osa.engine.schema import EVENT_TIME, Schema

# One row for each event that was set aside (kind "event") and each value that became null (kind "value").
NOTHING_SET_ASIDE = pl.DataFrame(schema=dict.fromkeys(("kind", "place", "reason", "text"), pl.String))


@dataclass(frozen=True)
class Reading:
    spelling: Spelling = field(default_factory=Spelling)
    shape: Schema | None = None  # the fields as the data names them; None until they are inferred
    inferred: bool = False  # the shape came from data, so its integers may widen and new fields may join it
    timed: bool = True  # events, rather than the rows of a reference
    time_field: str | None = None
    time_zone: str = "UTC"
    time_unit: TimeUnit | None = None
    guessed: bool = False  # the shape came from the start of this very file, and all of the file has the last word
    widen: frozenset[str] = frozenset()  # folded: the integers of a given shape that count as inferred
    undecided: frozenset[str] = frozenset()  # folded: text until a message holds more than “NA” or the like in them

    def kept_name(self, name: str) -> str:
        """What a field of the shape is called in events: the stream's own `event_time` takes that name.

        Only the fields before it have a say, so one that joins later renames none.
        """
        if not self.timed or not name.casefold().endswith(EVENT_TIME):
            return name
        if self.time_field and self.time_field.casefold() == EVENT_TIME:
            return EVENT_TIME if name.casefold() == EVENT_TIME else name
        earlier = takewhile(lambda each: each.name.casefold() != name.casefold(), self.shape or ())
        taken = Schema.of_events([])
        for each in earlier:
            if each.name.casefold().endswith(EVENT_TIME):
                taken = Schema([*taken, each.named(taken.unused(each.name, "input_"))])
        return taken.unused(name, "input_")

    @property
    def schema(self) -> Schema:
        """The fields of what is read."""
        fields = [field.named(self.kept_name(field.name)) for field in self.shape or ()]
        return Schema.of_events(fields) if self.timed else Schema(fields)


@dataclass(frozen=True)
class Decoded:
    frame: pl.DataFrame
    set_aside: pl.DataFrame
    reading: Reading  # as the data settled it: with the shape inferred or widened

    @property
    def schema(self) -> Schema:
        return self.reading.schema

    @property
    def events_set_aside(self) -> int:
        return self.set_aside["kind"].to_list().count("event")

"""Shows what a source's data will look like, with the shape and the time field that it suggests."""

import re
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from osa.connectors.decode import read_file, read_text
from osa.connectors.file import FileSource
from osa.connectors.formats.writers import json_rows
from osa.connectors.generator import Generator, GeneratorSource
from osa.connectors.reading import NOTHING_SET_ASIDE, Decoded, Reading
from osa.connectors.values.convert import are_compact_dates
from osa.engine.durations import SECOND
from osa.engine.schema import FieldType, Schema, unnamed

ROWS = 100
_SAYS_TIME = re.compile(r"(?i)time|date|epoch|(?:^|[\W_])(?:t|ts|at|when|day)$")
_IS_TIME = re.compile(r"(?i)@?(?:event.?)?(?:time|time.?stamp|date.?time|date|ts|t)")


@dataclass(frozen=True)
class Sample:
    decoded: Decoded

    @property
    def shape(self) -> Schema:
        return self.decoded.reading.shape or Schema()

    def as_json(self) -> dict[str, Any]:
        decoded = self.decoded
        return {
            "fields": self.shape.as_json(),
            "time_field": decoded.reading.time_field,
            "time_unit": decoded.reading.time_unit,
            "rows": json_rows(decoded.frame.head(ROWS), decoded.schema),
            "total": decoded.frame.height,
            "problems": decoded.set_aside.head(ROWS).to_dicts(),
            "problem_count": decoded.set_aside.height,
        }


def sample(data: Path | bytes, reading: Reading) -> Sample:
    """Reads all of the data, since its last row may decide a type. A time field is proposed along with a shape."""
    if isinstance(reading.spelling, FileSource):
        reading = replace(reading, spelling=reading.spelling.model_copy(update={"sort": False}))

    def read(reading: Reading) -> Decoded:
        return read_file(data, reading) if isinstance(data, Path) else read_text(data, reading)

    decoded = read(reading)
    if reading.timed and reading.shape is None and not reading.time_field and (name := _time_field(decoded)):
        decoded = read(replace(reading, time_field=name))
    return Sample(decoded)


def sample_generator(source: GeneratorSource) -> Sample:
    now = time.time_ns() // 1000
    events = Generator(source, now - int((ROWS - 1) * SECOND / source.rate)).take(now)
    return Sample(Decoded(events, NOTHING_SET_ASIDE, Reading(shape=source.shape())))


def _time_field(decoded: Decoded) -> str | None:
    """The field most like the time of the events: nearly always filled, and best if it is named so."""
    scores = {}
    for field in decoded.reading.shape or ():
        values = unnamed(decoded.frame, decoded.reading.kept_name(field.name))
        if not values.count() or values.null_count() * 2 > len(values):
            continue
        named = bool(_SAYS_TIME.search(field.name))
        if field.type is FieldType.TIMESTAMP or (
            named and field.type.is_numeric and (_is_unix_time(values.median()) or are_compact_dates(values))
        ):
            filled = values.null_count() * 10 <= len(values)
            scores[field.name] = (filled, bool(_IS_TIME.fullmatch(field.name)), values.head(1000).n_unique(), named)
    return max(scores, key=scores.__getitem__, default=None)


def _is_unix_time(size: object) -> bool:
    """From 1990 to 2100, in any unit."""
    return isinstance(size, float) and any(6.3e8 < size / 1000**power < 4.1e9 for power in range(4))

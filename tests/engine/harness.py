"""Plays events through a plan in batches, as a file would be, with or without restores between them."""

import json
import math
from datetime import datetime, timedelta

import polars as pl

from osa.engine.clock import StreamClock
from osa.engine.problems import unknown
from osa.engine.schema import EVENT_TIME, Field, FieldType, Schema
from osa.engine.stages import build_plan
from osa.runner.run import Run

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "text", list: "list"}


def table(columns, rows, types=None):
    """A frame and its schema. Column `t` is a time; times and durations are given in seconds or as ISO text."""
    fields, series = [], []
    for index, name in enumerate(columns):
        values = [row[index] for row in rows]
        seen = {_TYPES[type(value)] for value in values if value is not None}
        guess = "timestamp" if name == "t" else "number" if "number" in seen else min(seen, default="text")
        fields.append(Field(name, FieldType((types or {}).get(name, guess))))
        series.append(pl.Series(name, [_stored(value, fields[-1].type) for value in values], _carrier(fields[-1].type)))
    return pl.DataFrame([each.cast(f.type.dtype) for each, f in zip(series, fields, strict=True)]), Schema(fields)


def events(columns, rows, types=None):
    frame, schema = table(columns, rows, types)
    return frame.hstack([frame["t"].alias(EVENT_TIME)]), Schema.of_events(schema)


def play(plan, frame, references=None, batch_size=1000, restore=False, tolerance=0, streams=None):
    """The inputs take turns, a batch each, and each ends by itself."""
    references, results = references or {}, []
    inputs = {None: frame} | {name: streams[name] for name in plan.streams}
    batches = {name: list(_needed(events, plan, name).iter_slices(batch_size)) for name, events in inputs.items()}
    run, clocks = Run(plan, references), {name: StreamClock(tolerance) for name in inputs}
    for turn in range(max(map(len, batches.values()))):
        for name, clock in clocks.items():
            if turn < len(batches[name]):
                late = clock.stamp(batches[name][turn][EVENT_TIME], None)
                results.append(run.step(batches[name][turn], late=late, clock=clock.value, stream=name)[-1])
            elif turn == len(batches[name]):
                results.append(run.step(end=True, stream=name)[-1])
            if restore:
                run, clocks[name] = Run(plan, references, run.snapshot()), StreamClock(tolerance, clock.state())
    so_far, last = run.peek()[-1], pl.concat([run.step(end=True, stream=name)[-1] for name in inputs])
    assert_same(plain_rows(so_far, plan.schema), plain_rows(last, plan.schema))
    assert last.schema == plan.schema.empty().schema
    return pl.concat([*results, last])


def run_stages(stages, inputs, references=None, time_zone="UTC", **options):
    """`inputs` and `references` hold a frame and its schema by name; the first input is the source."""
    references, (frame, schema) = references or {}, next(iter(inputs.values()))

    def reference(name):
        if name not in references:
            raise unknown("reference", name, references)
        return references[name][1]

    schemas = {name: schema for name, (_, schema) in inputs.items()}
    plan = build_plan(stages, schema, time_zone=time_zone, references=reference, streams=schemas.get)
    tables, streams = ({name: rows for name, (rows, _) in each.items()} for each in (references, inputs))
    return play(plan, frame, tables, streams=streams, **options), plan.schema


def chosen_rows(results, schema, columns):
    return plain_rows(pl.DataFrame([results.get_column(name) for name in columns]), schema)


def _needed(frame, plan, stream):
    needed = plan.needed_fields(stream)
    return pl.DataFrame([column for column in frame.get_columns() if column.name in needed])


def plain_rows(frame, schema):
    columns = [[_plain(value, schema[each.name].type) for value in each.to_list()] for each in frame.get_columns()]
    return [list(row) for row in zip(*columns, strict=True)]


def assert_same(got, want):
    assert len(got) == len(want), f"{got} != {want}"
    for one, other in zip(got, want, strict=True):
        assert all(_close(a, b) for a, b in zip(one, other, strict=True)), f"{one} != {other}"


def _close(a, b):
    if isinstance(a, int | float) and isinstance(b, int | float) and float in (type(a), type(b)):
        return math.isclose(a, b, rel_tol=1e-13 if abs(b) > 1e8 else 1e-9, abs_tol=1e-9)
    return a == b


def _carrier(type_):
    return pl.Int64 if type_ in (FieldType.TIMESTAMP, FieldType.DURATION) else type_.dtype


def _stored(value, type_):
    if value is None:
        return None
    if type_ in (FieldType.TIMESTAMP, FieldType.DURATION):
        return round((datetime.fromisoformat(value).timestamp() if isinstance(value, str) else value) * 1e6)
    if type_ is FieldType.LIST:
        return json.dumps(value)
    return float(value) if type_ is FieldType.NUMBER else value


def _plain(value, type_):
    if isinstance(value, datetime):
        return value.timestamp()
    if isinstance(value, timedelta):
        return value.total_seconds()
    return json.loads(value) if type_ is FieldType.LIST and value is not None else value

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from osa.connectors import SOURCES
from osa.connectors.generator import Generator, GeneratorSource
from osa.connectors.playback import Playback
from osa.engine.declarations import declared
from osa.engine.durations import SECOND
from osa.engine.problems import Problem
from osa.engine.schema import Field, FieldType, Schema

SCHEMA = Schema.of_events([Field("t", FieldType.TIMESTAMP)])


def playback(seconds, **options):
    times = (pl.Series(seconds, dtype=pl.Int64) * SECOND).cast(FieldType.TIMESTAMP.dtype)
    return Playback(pl.DataFrame({"t": times, "event_time": times}), SCHEMA, **options)


def test_a_file_with_no_speed_is_due_at_once():
    played = playback([5, 6], speed=None, loop=False)
    assert (played.due(0), played.elapsed_at(1), played.elapsed_at(2)) == (2, 0, None)


def test_a_speed_shortens_the_gaps():
    played = playback([100, 160, 220], speed=60, loop=False)
    assert [played.due(at) for at in (0, SECOND - 1, SECOND, 9 * SECOND)] == [1, 1, 2, 3]


def test_each_round_follows_the_last_in_step():
    events = playback([0, 10, 20], speed=1, loop=True).events(2, 7)
    assert (events["event_time"].to_physical() // SECOND).to_list() == [20, 30, 40, 50, 60]
    assert events["t"].equals(events["event_time"])


def test_an_empty_loop_ends():
    assert playback([], speed=1, loop=True).elapsed_at(0) is None


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(0, 50), min_size=1, max_size=8), st.floats(0.01, 1e4), st.integers(0, 40))
def test_an_event_is_due_when_it_is_said_to_be(seconds, speed, position):
    played = playback(seconds, speed=speed, loop=True)
    elapsed = played.elapsed_at(position)
    assert played.due(elapsed) > position
    assert elapsed < 3 or played.due(elapsed - 3) <= position


def test_the_generator_keeps_its_rate_however_it_is_asked():
    generator = Generator(GeneratorSource(rate=3), 0, seed=1)
    events = pl.concat(generator.take(now) for now in range(0, 100 * SECOND, 77_777))
    assert events.schema == generator.schema.empty().schema
    assert events.height == 300
    assert generator.next_time() in (100 * SECOND - 1, 100 * SECOND)


def test_a_walk_takes_small_steps_for_each_key_within_its_bounds():
    fields = [
        {"type": "choice", "name": "k", "values": ["a", "b"], "weights": [9, 1]},
        {"type": "walk", "name": "v", "low": 0, "high": 5, "step": 1, "decimals": 3, "per": "K"},
    ]
    generator = Generator(GeneratorSource(rate=100, fields=fields), 0, seed=1)
    events = pl.concat(generator.take(second * SECOND) for second in range(50))
    assert 0 <= events["v"].min() < 0.5 < 4.5 < events["v"].max() <= 5
    assert events.select(pl.col("v").diff().over("k").abs().max()).item() <= 1.001
    assert 0.85 < (events["k"] == "a").mean() < 0.95


def test_a_walk_needs_its_key():
    with pytest.raises(Problem, match="must be a list field above it"):
        declared("source", SOURCES, {"type": "generator", "fields": [{"type": "walk", "name": "v", "per": "k"}]})

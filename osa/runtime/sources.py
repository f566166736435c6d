"""The jobs that fill a stream's log from a file or a generator."""

from dataclasses import replace

import polars as pl

from osa.catalog import lookup, uploads
from osa.connectors.decode import read_again, read_file
from osa.connectors.generator import Generator
from osa.connectors.playback import Playback
from osa.connectors.reading import Decoded
from osa.engine.durations import SECOND
from osa.engine.schema import EVENT_TIME
from osa.eventlog import aside, logs
from osa.eventlog.batches import PAGE_EVENTS
from osa.eventlog.database import now
from osa.eventlog.leases import Lease
from osa.eventlog.models import Log
from osa.runtime import origins

TICK = SECOND // 10  # events that fall due within it are appended together
QUIET_TICK = SECOND  # how often the clock moves in a gap between events
MAX_PLAYED = 100_000 * TICK // SECOND  # events in a tick, so that a fast loop cannot take the whole machine


def play(lease: Lease) -> None:
    """Appends a file's events, all at once or at their pace, from wherever the log has got to."""
    log = logs.head(lease.job.spec["log"])
    decoded = _read(log)
    if lease.job.state.get("read") != log.pk:
        with lease.commit(), logs.changing(log.pk) as log:
            lease.job.state["read"] = log.pk
            log.fields = decoded.schema.as_json()
            origins.learn(log.about, decoded)
            aside.keep(log, decoded.set_aside)
    lookup.set_fields(lease.job.spec["item"], decoded.schema)
    if log.about["pace"]:
        _play_paced(lease, log, decoded)
    else:
        for part in decoded.frame[log.events :].iter_slices(PAGE_EVENTS):
            with lease.commit(), logs.changing(log.pk) as log:
                logs.append_source(log, part, decoded.schema, None)
    with lease.commit(), logs.changing(log.pk) as log:
        log.ended, lease.job.active = True, False


def _read(log: Log) -> Decoded:
    """The file, with the events that were corrected and sent again in place of those that were set aside."""
    unlearnt = origins.reading(log.about | {"learnt": {}})  # so that it is read the same after a restart
    decoded = read_file(uploads.resolve(log.about["file"]), unlearnt)
    corrections: dict[str, str] = log.about.get("corrections", {})
    if not corrections:
        return decoded
    settled = replace(decoded.reading, inferred=False)
    more = [read_again(text, settled, now(), exempt=True) for text in corrections.values()]
    frame = pl.concat([one.frame for one in (decoded, *more)])
    if origins.declared(log.about).source.sort:
        frame = frame.sort(EVENT_TIME, maintain_order=True)
    left = decoded.set_aside.filter((pl.col("kind") != "event") | ~pl.col("place").is_in(list(corrections)))
    placed = (one.set_aside.with_columns(place=pl.lit(place)) for place, one in zip(corrections, more, strict=True))
    return Decoded(frame, pl.concat([left, *placed]), decoded.reading)


def _play_paced(lease: Lease, log: Log, decoded: Decoded) -> None:
    stream, pace = origins.declared(log.about), log.about["pace"]
    playback = Playback(decoded.frame, decoded.schema, speed=pace, loop=stream.source.loop)
    started = now() - (playback.elapsed_at(log.events) or 0)
    while (next_at := playback.elapsed_at(log.events)) is not None:
        lease.recovered()
        if log.events:
            lease.wait(min(max(started + next_at, now() + TICK), now() + QUIET_TICK))
        elapsed = now() - started
        stop = min(playback.due(elapsed), log.events + MAX_PLAYED)
        with lease.commit(), logs.changing(log.pk) as log:
            if stop > log.events:
                logs.append_source(log, playback.events(log.events, stop), decoded.schema, None)
            elif stream.source.sort:
                next_time = playback.events(stop, stop + 1)[EVENT_TIME].to_physical()[0]
                logs.advance(log, next_time - int(max(next_at - elapsed, 0) * pace))


def generate(lease: Lease) -> None:
    log = logs.head(lease.job.spec["log"])
    generator = Generator(origins.declared(log.about).source, max(now(), log.clock or 0))
    while True:
        time = now()
        events = generator.take(time)
        with lease.commit(), logs.changing(log.pk) as log:
            logs.append_source(log, events, generator.schema, time)
            logs.advance(log, min(time, generator.next_time()))
        lease.recovered()
        lease.wait(min(max(generator.next_time(), time + TICK), time + QUIET_TICK))

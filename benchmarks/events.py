"""Makes the benchmark's events: JSON lines of about 140 bytes, a millisecond apart and in order."""

from pathlib import Path

import numpy as np
import polars as pl

DEVICES = 10_000
REGIONS = 20
START = 1_767_225_600_000  # 2026-01-01, in milliseconds
FIELDS = {
    "ts": "timestamp",
    "device": "text",
    "region": "text",
    "kind": "text",
    "value": "number",
    "amount": "integer",
    "lon": "number",
    "lat": "number",
}


def make_events(count: int, seed: int = 1, devices: int = DEVICES) -> pl.DataFrame:
    random = np.random.default_rng(seed)
    device = pl.Series(random.integers(0, devices, count))

    def walk(low: float, high: float, step: float) -> pl.Series:
        steps = pl.DataFrame({"id": device, "step": random.normal(0, step, count)})
        moved = steps.select(pl.col("step").cum_sum().over("id")).to_series()
        return (pl.Series(random.uniform(low, high, devices)).gather(device) + moved).clip(low, high)

    return pl.DataFrame({"id": device}).select(
        ts=(pl.int_range(pl.len()) + START).cast(pl.Datetime("ms")).dt.strftime("%Y-%m-%dT%H:%M:%S%.3fZ"),
        device="dev-" + pl.col("id").cast(pl.String).str.zfill(5),
        region="r" + (pl.col("id") % REGIONS).cast(pl.String).str.zfill(2),
        kind=pl.Series(["view", "cart", "buy"]).gather(random.choice(3, count, p=[0.6, 0.2, 0.2])),
        value=walk(0, 1000, 1).round(3),
        amount=pl.Series(random.integers(1, 1000, count)),
        lon=walk(-98, -97, 0.001).round(6),
        lat=walk(30, 31, 0.001).round(6),
    )


def events_file(folder: Path, count: int) -> Path:
    """The file of that many events, made if it is not there yet."""
    path = folder / f"events-{count}.jsonl"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        make_events(count).write_ndjson(path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)
    return path

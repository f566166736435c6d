"""Runs one SQL query in Flink and prints the seconds that its job took. It runs in Flink's own environment."""

import sys
import time

from pyflink.table import EnvironmentSettings, TableEnvironment

_JSON = "'connector' = 'filesystem', 'format' = 'json', 'json.timestamp-format.standard' = 'ISO-8601'"


def main(query: str, events: str, output: str, parallelism: str) -> None:
    tables = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
    settings = tables.get_config()
    settings.set("parallelism.default", parallelism)
    settings.set("pipeline.object-reuse", "true")
    settings.set("table.local-time-zone", "UTC")
    tables.execute_sql(
        f"""CREATE TABLE events (
              ts TIMESTAMP_LTZ(3), device STRING, region STRING, kind STRING, `value` DOUBLE, amount BIGINT,
              lon DOUBLE, lat DOUBLE, WATERMARK FOR ts AS ts - INTERVAL '1' SECOND
            ) WITH ({_JSON}, 'path' = '{events}')"""
    )
    started = time.perf_counter()
    tables.execute_sql(f"CREATE TABLE results WITH ({_JSON}, 'path' = '{output}') AS {query}").wait()
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])

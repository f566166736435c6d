"""Keeps the events and values that were set aside, with their reasons."""

from collections.abc import Collection

import polars as pl
from django.db import connections

from osa.eventlog.database import ALIAS, now
from osa.eventlog.models import Log, SetAside

_COLUMNS = ("kind", "place", "reason", "text")


def keep(log: Log, rows: pl.DataFrame) -> None:
    """Call it while the log is `changing`. A file can bring a million rows, too many to make a model of each."""
    if rows.is_empty():
        return
    insert = f"INSERT INTO {SetAside._meta.db_table} (log_id, at, {', '.join(_COLUMNS)}) VALUES ({'%s, ' * 5}%s)"
    values = rows.select(pl.lit(log.pk).alias("log"), pl.lit(now()).alias("at"), pl.col(_COLUMNS).fill_null(""))
    with connections[ALIAS].cursor() as cursor:
        cursor.executemany(insert, values.iter_rows())  # type: ignore[arg-type]
    log.set_aside += rows.height


def newest(log: Log, before: int | None, limit: int) -> list[SetAside]:
    kept = SetAside.objects.filter(log=log).order_by("-pk")
    return list((kept if before is None else kept.filter(pk__lt=before))[:limit])


def by_id(log: Log, ids: Collection[int]) -> dict[int, SetAside]:
    return SetAside.objects.filter(log=log).in_bulk(ids)


def remove(log: Log, ids: Collection[int]) -> int:
    """Call it while the log is `changing`. Gives how many were still there."""
    removed = SetAside.objects.filter(log=log, pk__in=ids).delete()[0]
    log.set_aside -= removed
    return removed

"""Times as the API and the WebSockets give them."""

from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIRST, _LAST = (
    (limit.replace(tzinfo=UTC) - _EPOCH) // timedelta(microseconds=1) for limit in (datetime.min, datetime.max)
)


def iso(time: int | None) -> str | None:
    if time is None:
        return None
    moment = _EPOCH + timedelta(microseconds=min(max(time, _FIRST), _LAST))
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")

"""The ways in which a query writes a length of time."""

import re
from datetime import timedelta

from osa.engine.durations import LONGEST
from osa.engine.formulas.syntax import Constant, Span, seconds
from osa.engine.problems import Problem

_MICROSECOND = timedelta(microseconds=1)
_DAY_TO_SECOND = re.compile(r"\s*([0-9]{1,5}) +([0-9]{1,2}):([0-5]?[0-9]):([0-5]?[0-9])(?:[.:]([0-9]{1,9}))?\s*")


def micros_of(length: Constant) -> int:
    """A bare number is in seconds."""
    return (length.value if isinstance(length.value, timedelta) else seconds(length)) // _MICROSECOND


def day_to_second(text: str, span: Span) -> timedelta:
    if not (found := _DAY_TO_SECOND.fullmatch(text)):
        raise Problem(f"“{text}” is not an interval of days to seconds. Write one like '0 00:00:05.00'.", span=span)
    days, hours, minutes, whole = map(int, found.groups()[:4])
    length = timedelta(days, hours=hours, minutes=minutes, seconds=whole + float(f"0.{found[5] or 0}"))
    if length // _MICROSECOND > LONGEST:
        raise Problem(f"“{text}” is longer than the limit of 100 years.", span=span)
    return length

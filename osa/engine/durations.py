"""Lengths of time as users write them: `250ms`, `30s`, `5m`, `2h`, `1d`, `1w`, `1mo`."""

import re
from dataclasses import dataclass
from decimal import Decimal

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
LONGEST = 36_600 * DAY

# A month's length here only ranks it among the others: months always follow the calendar.
_UNITS = {
    "us": (1, "microsecond"),
    "ms": (1000, "millisecond"),
    "s": (SECOND, "second"),
    "m": (MINUTE, "minute"),
    "h": (HOUR, "hour"),
    "d": (DAY, "day"),
    "w": (7 * DAY, "week"),
    "mo": (31 * DAY, "month"),
}
_SPELLINGS = {"sec": "s", "min": "m"} | {
    spelling: unit for unit, (_, word) in _UNITS.items() for spelling in (unit, word, f"{word}s")
}
_PATTERN = re.compile(r"\s*([0-9]{1,18}(?:\.[0-9]{1,9})?)\s*([a-z]+)\s*")


@dataclass(frozen=True)
class Duration:
    count: int
    unit: str

    @classmethod
    def parse(cls, text: str) -> "Duration":
        """Raises ValueError, with a reason for the user."""
        found = _PATTERN.fullmatch(text.lower())
        if not found or found[2] not in _SPELLINGS:
            raise ValueError(f"“{text}” is not a length of time; write one like 250ms, 30s, 5m, 2h, 1d, 1w or 1mo")
        count, unit = Decimal(found[1]), _SPELLINGS[found[2]]
        micros = count * _UNITS[unit][0]
        if micros > LONGEST:
            raise ValueError(f"“{text}” is longer than the limit of 100 years")
        if count == int(count):
            return cls(int(count), unit)
        if unit == "mo" or micros != int(micros):
            raise ValueError(f"“{text}” needs a whole number")
        unit = next(unit for unit in ("h", "m", "s", "ms", "us") if micros % _UNITS[unit][0] == 0)
        return cls(int(micros) // _UNITS[unit][0], unit)

    def __str__(self) -> str:
        return f"{self.count}{self.unit}"

    @property
    def micros(self) -> int:
        return self.count * _UNITS[self.unit][0]

    @property
    def follows_calendar(self) -> bool:
        return self.unit in ("d", "w", "mo")

    @property
    def words(self) -> str:
        """As it reads after "every" or "the last": `hour`, `5 minutes`."""
        return self.amount.removeprefix("1 ")

    @property
    def amount(self) -> str:
        """As it reads after "within": `1 hour`, `5 minutes`."""
        return f"{self.count} {_UNITS[self.unit][1]}{'s' * (self.count != 1)}"

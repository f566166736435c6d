"""Row patterns, and the automaton that a pattern becomes: one state for each place where it takes an event."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations

from osa.engine.problems import Problem

MAX_VARIABLES = 60  # a set of them is the bits of one integer
MAX_STATES = 10_000
MAX_MOVES = 500_000
MAX_NESTING = 50

EXIT = -1  # among the moves: the pattern, or the part being built, may end here


@dataclass(frozen=True)
class Row:
    """The parts, one after another. A part that is a name takes one event, as that variable."""

    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Either:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class AnyOrder:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repeat:
    part: "Pattern"
    least: int
    most: int | None = None
    greedy: bool = True


Pattern = str | Row | Either | AnyOrder | Repeat


@dataclass(frozen=True)
class Automaton:
    """By state: the variable that took the last event, and the moves from there, the preferred first.

    State 0 is the beginning, and has no variable. The variables are numbered as the pattern first names them.
    """

    names: tuple[str, ...]
    variables: tuple[int, ...]
    moves: tuple[tuple[int, ...], ...]

    @classmethod
    def of(cls, pattern: Pattern) -> "Automaton":
        names: dict[str, str] = {}
        for name in _names(pattern, 0):
            names.setdefault(name.casefold(), name)
        if len(names) > MAX_VARIABLES:
            raise Problem(f"A pattern has at most {MAX_VARIABLES} different variables.", code="limit")
        builder = _Builder(list(names))
        builder.moves[0] = builder.build(pattern).entries
        return cls(tuple(names.values()), tuple(builder.variables), tuple(map(tuple, builder.moves)))

    def earliest(self, variables: frozenset[int]) -> int:
        """The fewest events that a match has before one that these variables take."""
        seen, states, count = {0, EXIT}, {0}, 0
        while states := {move for state in states for move in self.moves[state]} - seen:
            if any(self.variables[state] in variables for state in states):
                break
            seen |= states
            count += 1
        return count

    def distance(self, variable: int, earlier: frozenset[int], offset: int) -> int | None:
        """How many events before one of `variable` the last of `earlier` lies, less `offset`, if that never varies."""
        states = {state for state, own in enumerate(self.variables) if own == variable}
        for distance in range(MAX_NESTING):
            among = {self.variables[state] in earlier for state in states}
            if 0 in states or len(among) != 1:
                break
            offset -= among.pop()
            if offset < 0:
                return distance
            states = {state for state, moves in enumerate(self.moves) if not states.isdisjoint(moves)}
        return None


def _names(pattern: Pattern, depth: int) -> Iterator[str]:
    if depth > MAX_NESTING:
        raise Problem(f"The pattern nests more than {MAX_NESTING} deep.", code="limit")
    if isinstance(pattern, str):
        yield pattern
    else:
        for part in [pattern.part] if isinstance(pattern, Repeat) else pattern.parts:
            yield from _names(part, depth + 1)


@dataclass
class _Part:
    entries: list[int]
    last: list[int]  # its states that have the move EXIT


class _Builder:
    def __init__(self, names: list[str]) -> None:
        self._names = names
        self.variables = [-1]
        self.moves: list[list[int]] = [[]]
        self._work = 0

    def build(self, pattern: Pattern) -> _Part:
        self._spend(1)
        match pattern:
            case str():
                self.variables.append(self._names.index(pattern.casefold()))
                self.moves.append([EXIT])
                return _Part([len(self.moves) - 1], [len(self.moves) - 1])
            case Row(parts):
                return self._before(reversed(parts), _Part([EXIT], []))
            case Either(parts):
                return self._either(parts)
            case AnyOrder(parts):
                return self._either(map(Row, permutations(parts)))
            case Repeat(part, least):
                return self._before((part for _ in range(least)), self._optional(pattern))

    def _before(self, backwards: Iterable[Pattern], rest: _Part) -> _Part:
        for pattern in backwards:
            part = self.build(pattern)
            self._lead(part, rest)
            rest.entries = self._continued(part.entries, rest.entries)
        return rest

    def _either(self, patterns: Iterable[Pattern]) -> _Part:
        parts = [self.build(pattern) for pattern in patterns]
        entries = dict.fromkeys(entry for part in parts for entry in part.entries)
        return _Part(list(entries), [state for part in parts for state in part.last])

    def _optional(self, repeat: Repeat) -> _Part:
        """The rounds beyond the least number. One that takes no event is the last."""
        rest = _Part([EXIT], [])
        for _ in range(1 if repeat.most is None else repeat.most - repeat.least):
            part = self.build(repeat.part)
            entries = list(dict.fromkeys([*part.entries, EXIT] if repeat.greedy else [EXIT, *part.entries]))
            if repeat.most is None:
                rest.entries = entries
            self._lead(part, rest)
            rest.entries = entries
        return rest

    def _lead(self, part: _Part, rest: _Part) -> None:
        """Makes the part go on into the rest."""
        for state in part.last:
            self.moves[state] = self._continued(self.moves[state], rest.entries)
        if EXIT in rest.entries:
            rest.last += part.last

    def _continued(self, moves: list[int], entries: list[int]) -> list[int]:
        self._spend(len(moves) + len(entries))
        return list(dict.fromkeys(each for move in moves for each in (entries if move == EXIT else [move])))

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_MOVES or len(self.moves) > MAX_STATES:
            raise Problem(
                f"Written out, the pattern has more than {MAX_STATES:,} variables or {MAX_MOVES:,} links between them. "
                "Use smaller counts, or fewer parts in PERMUTE.",
                code="limit",
            )

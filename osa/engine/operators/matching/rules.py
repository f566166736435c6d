"""Lays out a match's automaton and settings for the kernel."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from osa.engine.operators.kernels import match_tables as t
from osa.engine.plan.automaton import EXIT
from osa.engine.plan.match import Match, Place

NO_LIMIT = 2**62

_ENDINGS = {"preferred": t.PREFERRED, "every": t.EVERY, "timer": t.TIMER}


class Rules(NamedTuple):
    rules: np.ndarray
    states: np.ndarray
    moves: np.ndarray


def rules_of(node: Match) -> Rules:
    rules = np.zeros(t.RULE_COUNT, np.int64)
    rules[t.ENDING], rules[t.TAKES_TURNS] = _ENDINGS[node.ending], node.takes_turns
    rules[t.SPAN] = NO_LIMIT if node.span is None else node.span
    if isinstance(node.skip, Place):
        rules[t.SKIP], rules[t.SKIP_TO] = t.TO_LAST if node.skip.last else t.TO_FIRST, as_bits(node.skip.variables)
    else:
        rules[t.SKIP] = t.PAST if node.skip == "past" else t.TO_NEXT
    rules[t.SHARES] = node.ending == "preferred" and node.skip == "past" and node.span is None
    rules[t.FLIPS] = 1 << node.partner.variable if node.partner else 0
    # Settled threads are not searched for twins. Where sharing keeps the threads few, that would be a loss.
    settles = not rules[t.SHARES] or bool(node.cells)

    variables = node.automaton.variables
    states = np.zeros((len(variables), t.STATE_WIDTH), np.int64)
    moves: list[int] = []
    for state, (variable, own) in enumerate(zip(variables, node.automaton.moves, strict=True)):
        accepts = EXIT in own and (state > 0 or node.ending == "preferred")
        if accepts and node.ending == "preferred":
            own = own[: own.index(EXIT)]  # the others could only give a match that is liked less
        onward = [move for move in own if move != EXIT]
        states[state, : t.LOOP_NEED] = variable, accepts, len(moves), len(moves) + len(onward)
        moves += onward
        if settles and state in onward and not node.variables[variable].program:
            need = 0 if accepts and node.ending != "timer" else 1 << variable
            states[state, t.LOOP_NEED :] = need, as_bits(variables[move] for move in onward if move != state)
    return Rules(rules, states, np.array(moves, np.int64))


def as_bits(variables: Iterable[int]) -> int:
    return sum(1 << variable for variable in set(variables))

"""Checks a MATCH_RECOGNIZE clause against its input, and gives the nodes that compute it."""

from typing import Literal

from osa.engine.cql.lengths import micros_of
from osa.engine.cql.recognize import Clause
from osa.engine.cql.recognize_definitions import Definitions
from osa.engine.cql.recognize_reads import Reads
from osa.engine.formulas import Formula, Scope
from osa.engine.formulas.syntax import span_of
from osa.engine.plan import nodes
from osa.engine.plan.automaton import Automaton
from osa.engine.plan.match import MATCH_NUMBER, Match, Measure, Place
from osa.engine.problems import Problem
from osa.engine.schema import EVENT_TIME, Field, FieldType, Schema


def lower(clause: Clause, scope: Scope, text: str) -> list[nodes.Node]:
    try:
        reads = Reads(text, scope, Automaton.of(clause.pattern))
    except Problem as problem:
        problem.span = clause.pattern_span
        raise
    by = Schema(map(reads.field, clause.by))
    if clause.order and reads.field(clause.order).type is not FieldType.TIMESTAMP:
        message = "Events are matched in time order. Order by the stream's time field, or leave ORDER BY out."
        raise Problem(message, span=clause.order.span)
    _add_subsets(clause, reads)
    measures, definitions = _measures(clause, reads), _definitions(clause, reads)
    variables = definitions.variables()

    used = {name for formula in measures.values() for name in formula.fields}
    taken = [read for name, read in reads.found.items() if name in used]
    for read in taken:
        reads.use(read.tree, read.place.variables)
    rest = [field for field in scope.schema if clause.all_rows and field.name not in by]
    numbers = [MATCH_NUMBER] if MATCH_NUMBER.name in used else []
    ending, span = _ending(clause)
    match = Match(
        Schema.of_events([*by, *rest, *numbers, *(read.field for read in taken)]),
        by,
        None,
        reads.automaton,
        variables,
        tuple(Measure(read.field.name, read.formula, read.place, read.tallies, read.final) for read in taken),
        gives="each" if clause.all_rows else "first",
        skip=_skip(clause, reads),
        ending=ending,
        span=span,
        lags=reads.lags,
        lookback=reads.lookback,
        operands=definitions.operands,
        cells=tuple(definitions.cells),
        omits_empty=clause.omits_empty,
    )
    fields = [Field(name, formula.type or FieldType.TEXT, formula.elements) for name, formula in measures.items()]
    named = Schema(fields)
    result = Schema.of_events([*by, *fields, *(field for field in rest if field.name not in named)])
    assignments = (nodes.Assignment(field, measures[field.name], None) for field in fields)
    return [match, nodes.Assign(result, tuple(assignments))]


def _add_subsets(clause: Clause, reads: Reads) -> None:
    for name, *members in clause.subsets:
        if name.name.casefold() in reads.variables:
            raise Problem(f"There is already a variable “{name.name}”. Give the subset another name.", span=name.span)
        reads.variables[name.name.casefold()] = frozenset().union(*map(reads.named, members))


def _measures(clause: Clause, reads: Reads) -> dict[str, Formula]:
    measures: dict[str, Formula] = {}
    for formula, name in clause.measures:
        if name.name.casefold() in map(str.casefold, (*measures, EVENT_TIME)):
            raise Problem(f"A match already has a field “{name.name}”. Choose another name.", span=name.span)
        if not name.name.isprintable() or not name.name:
            raise Problem("A name cannot be empty, or hold an invisible character.", span=name.span)
        tree = reads.rewritten(formula)
        measures[name.name] = reads.scope.compile(reads.text, tree)
    return measures


def _definitions(clause: Clause, reads: Reads) -> Definitions:
    definitions, undefined = Definitions(reads), [name.casefold() for name in reads.automaton.names]
    for name, condition in clause.definitions:
        variables = reads.named(name)
        if name.name.casefold() not in undefined:
            raise Problem(f"“{name.name}” is defined already. Join its conditions with AND.", span=name.span)
        undefined.remove(name.name.casefold())
        definitions.define(min(variables), condition)
    return definitions


def _skip(clause: Clause, reads: Reads) -> Literal["past", "next"] | Place:
    if "ALL" in clause.modes:
        if clause.skip and clause.skip.to != "next":
            raise Problem("ALL MATCHES skips none. Leave out AFTER MATCH SKIP.", span=clause.modes["ALL"])
        return "next"
    if clause.skip and clause.skip.variable:
        return Place(reads.named(clause.skip.variable), last=clause.skip.to == "last")
    return "next" if clause.skip and clause.skip.to == "next" else "past"


def _ending(clause: Clause) -> tuple[Literal["preferred", "every", "timer"], int | None]:
    if len(clause.limits) > 1:
        raise Problem("A pattern takes one WITHIN or one DURATION.", span=span_of(clause.limits[1].kind))
    limit = clause.limits[0] if clause.limits else None
    timed = limit is not None and limit.kind.type == "DURATION"
    if "INCLUDE" in clause.modes and not timed:
        raise Problem("INCLUDE TIMER EVENTS needs a DURATION after the pattern.", span=clause.modes["INCLUDE"])
    span = micros_of(limit.length) + limit.inclusive if limit else None
    if limit and timed and "INCLUDE" not in clause.modes:
        raise Problem("DURATION needs INCLUDE TIMER EVENTS before PATTERN.", span=span_of(limit.kind))
    if limit and not span:
        raise Problem("This length of time must be more than zero.", span=limit.length.span)
    return "timer" if timed else "every" if "ALL" in clause.modes else "preferred", span

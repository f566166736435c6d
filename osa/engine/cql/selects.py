"""Plans queries: each clause of a SELECT in SQL's order, and what combines and orders them."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import cast

from osa.engine.cql import algebra, joins, tree
from osa.engine.cql.columns import Output, outputs_of, sorted_by, with_outputs
from osa.engine.cql.graph import Graph, Relation
from osa.engine.cql.names import Names, fields_in, is_summary, reading, refuse_summaries, subqueries_in
from osa.engine.cql.sources import Sources
from osa.engine.cql.windows import count_of
from osa.engine.formulas import syntax
from osa.engine.formulas.syntax import Constant, FieldName, Node, call_of, tests_in
from osa.engine.plan import relations
from osa.engine.problems import Problem


class Planner:
    def __init__(self, graph: Graph, sources: Sources) -> None:
        self._graph, self._sources = graph, sources

    def relation(self, query: tree.Query) -> Relation:
        match query:
            case tree.Streamed():
                return algebra.streamed(self._graph, query.kind, self.relation(query.query))
            case tree.Combination():
                return algebra.combined(self._graph, query, self.relation(query.left), self.relation(query.right))
            case tree.Ordered(query=tree.Select() as select):
                return self._select(select, query.order)
            case tree.Ordered():
                relation = self.relation(query.query)
                names, place = Names(relation.columns), query.order.sorts[0].formula
                outputs = [Output(column.name, reading(column, place)) for column in relation.columns]
                return self._shaped(relation, outputs, sorted_by(query.order, outputs, names), query.order, False)
        return self._select(query, None)

    def _select(self, select: tree.Select, order: tree.Order | None) -> Relation:
        source = self._from(select.sources)
        names = Names(source.columns)
        relation = self._where(source, _tests(select.where, names, "WHERE"))
        outputs = outputs_of(self._graph, select, names)
        sorts = sorted_by(order, outputs, names) if order else []
        if _is_grouped(select, sorts):
            relation, outputs, sorts = self._grouped(relation, select, names, outputs, sorts)
        return self._shaped(relation, outputs, sorts, order, select.distinct)

    def _from(self, source: tree.Source | tree.Join) -> joins.Pending | Relation:
        if isinstance(source, tree.Source):
            origin = source.origin
            relation = self._sources.named(origin) if isinstance(origin, FieldName) else self.relation(origin)
            return self._sources.use(source, relation)
        left, right = self._from(source.left), self._from(source.right)
        if source.on and (found := subqueries_in(source.on)):
            raise Problem("A subquery cannot be used in ON. Move this test to WHERE.", span=found[0].span)
        tests = _tests(source.on, Names(left.columns + right.columns), "ON")
        return joins.Pending(cast(relations.JoinKind, source.kind), left, right, tests)

    def _where(self, source: joins.Pending | Relation, tests: list[Node]) -> Relation:
        graph = self._graph
        relation = joins.built(graph, source, [test for test in tests if not subqueries_in(test)])
        for test in filter(subqueries_in, tests):
            if isinstance(test, tree.Subquery) and len(subqueries_in(test)) == 1:
                rows, correlation, value = self._subquery(test, relation)
                equal = [call_of("=", [*test.arguments, value], test.span)] if value else []
                relation = joins.partnered(graph, "semi", relation, rows, correlation + equal)
            else:
                relation, test = self._marked(relation, test)
                relation = algebra.filtered(graph, relation, [test])
        return relation

    def _marked(self, relation: Relation, formula: Node) -> tuple[Relation, Node]:
        """Adds the columns that answer a formula's subqueries, and gives the formula that reads those instead."""
        while found := subqueries_in(formula):
            test, span = found[-1], found[-1].span
            rows, correlation, value = self._subquery(test, relation)
            cases: list[list[Node]] = [[]]
            if value:  # with no equal value, IN is unknown if there is a null on either side
                sides = [test.arguments[0], value]
                cases = [[call_of("=", sides, span)]]
                cases += [[call_of("is_null", [side], span)] for side in sides]
            marks: list[Node] = []
            for case in cases:
                relation = joins.partnered(self._graph, "mark", relation, rows, correlation + case)
                marks.append(reading(relation.columns[-1], test))
            answer = marks[0]
            if value:
                unknown = call_of("and", [call_of("or", marks[1:], span), Constant(None, span=span)], span)
                answer = call_of("or", [answer, unknown], span)
            formula = _swapped(formula, span, answer)
        return relation, formula

    def _subquery(self, test: tree.Subquery, outer: Relation) -> tuple[Relation, list[Node], Node | None]:
        """Its rows, the tests that tie them to a row of the outer query, and the value that IN compares with."""
        query, correlation = test.query, []
        if isinstance(query, tree.Select) and not _is_grouped(query, []):
            source = self._from(query.sources)
            names = Names(source.columns, Names([column for column in outer.columns if column.name]))
            tests, around = _tests(query.where, names, "WHERE"), {field.name for field in outer.fields}
            rows = self._where(source, [each for each in tests if not fields_in(each) & around])
            correlation = [each for each in tests if fields_in(each) & around]
            values = [output.formula for output in outputs_of(self._graph, query, names)]
            if nested := [found for each in correlation + values for found in subqueries_in(each)]:
                raise Problem("This subquery is too deep inside another. Make it a view.", span=nested[0].span)
        else:
            rows = self.relation(query)
            values = [reading(column, test) for column in rows.columns]
        if test.arguments and len(values) != 1:
            raise Problem(f"The subquery of IN must select one field, and not {len(values)}.", span=test.span)
        return rows, correlation, values[0] if test.arguments else None

    def _grouped(
        self, relation: Relation, select: tree.Select, names: Names, outputs: list[Output], sorts: list[Node]
    ) -> tuple[Relation, list[Output], list[Node]]:
        """The groups that pass HAVING, with the outputs and sort keys rewritten to read them."""
        keys = [refuse_summaries(with_outputs(key, outputs, names), "GROUP BY") for key in select.groups]
        having = with_outputs(select.having, outputs, names) if select.having else None
        formulas = [*(output.formula for output in outputs), *sorts, *filter(None, [having])]
        found = [each for formula in formulas for each in syntax.walk(formula) if is_summary(each)]
        keys, found = (list({_meaning(each): each for each in some}.values()) for some in (keys, found))
        for summary in found:
            for argument in cast(syntax.Call, summary).arguments:
                refuse_summaries(argument, "another summary")
        parts: list[Node] = []
        for each in keys + found:
            relation, marked = self._marked(relation, each)
            parts.append(marked)
        groups = algebra.summarized(self._graph, relation, parts[: len(keys)], parts[len(keys) :])
        columns = dict(zip(map(_meaning, keys + found), groups.columns, strict=True))

        def stand_in(node: Node) -> Node | None:
            if column := columns.get(_meaning(node)):
                return reading(column, node)
            if isinstance(node, FieldName):
                name = next(each.name for each in names.columns if each.field.name == node.name)
                message = f"A group has many values of “{name}”. Add it to GROUP BY, or summarize it, as in last(…)."
                raise Problem(message, code="type", span=node.span)
            return None

        # A subquery in HAVING reads a key by the name that it had in FROM.
        known = {_meaning(FieldName(column.field.name, span=select.span)): column for column in names.columns}
        named = [replace(known[key], field=new.field) if key in known else new for key, new in columns.items()]
        groups = replace(groups, columns=tuple(named))
        outputs = [Output(output.name, syntax.rewritten(output.formula, stand_in)) for output in outputs]
        groups = self._where(groups, list(tests_in(having and syntax.rewritten(having, stand_in))))
        return groups, outputs, [syntax.rewritten(sort, stand_in) for sort in sorts]

    def _shaped(
        self, relation: Relation, outputs: list[Output], sorts: list[Node], order: tree.Order | None, distinct: bool
    ) -> Relation:
        """Selects the outputs, then takes one of each row if it is to be `distinct`, and then the first few."""
        graph, selected = self._graph, {_meaning(output.formula) for output in outputs}
        if distinct and (unselected := [sort for sort in sorts if _meaning(sort) not in selected]):
            raise Problem("With DISTINCT, ORDER BY can use only what is selected.", span=unselected[0].span)
        columns = []
        for output in [*outputs, *(Output("", sort) for sort in sorts)]:
            relation, formula = self._marked(relation, output.formula)
            columns.append(algebra.computed(graph, output.name, graph.formula(formula, relation.schema)))
        relation = algebra.projected(graph, relation, columns, f"Select {', '.join(each.name for each in outputs)}")
        relation = algebra.distinct(graph, relation) if distinct else relation
        if order is None:
            return relation
        if order.rows is None:
            raise Problem("Rows have no order of their own. Say how many to keep: ORDER BY … ROWS 10.", span=order.span)
        keys = zip(relation.fields[len(outputs) :], order.sorts, strict=True)
        by, rows = [relations.Sort(f, sort.descending, sort.nulls_first) for f, sort in keys], count_of(order.rows)
        relation = algebra.best(graph, relation, by, rows, f"Keep the first {rows:,}: {graph.quote(order.span)}")
        return replace(relation, columns=relation.columns[: len(outputs)])


def _tests(condition: Node | None, names: Names, clause: str) -> list[Node]:
    return [names.resolved(refuse_summaries(test, clause)) for test in tests_in(condition)]


def _is_grouped(select: tree.Select, sorts: Sequence[Node]) -> bool:
    formulas = [*(column.formula for column in select.columns if isinstance(column, tree.Column)), *sorts]
    return bool(select.groups or select.having) or any(is_summary(n) for each in formulas for n in syntax.walk(each))


def _meaning(formula: Node) -> Hashable:
    """Equal for two formulas that give the same."""
    return syntax.shape(formula), tuple(each.span for each in subqueries_in(formula))


def _swapped(formula: Node, span: syntax.Span, answer: Node) -> Node:
    return syntax.rewritten(formula, lambda n: answer if isinstance(n, tree.Subquery) and n.span == span else None)

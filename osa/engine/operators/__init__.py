"""The operators, one for each kind of plan node. Those with kernels are imported only by plans that need them."""

from collections.abc import Mapping

import polars as pl

from osa.engine.operators import stateless
from osa.engine.operators.base import Operator
from osa.engine.operators.expand import Expand
from osa.engine.operators.merge import Merge
from osa.engine.operators.order import Order
from osa.engine.plan import keyed, nodes, windows
from osa.engine.plan import relations as queries  # here, `relations` is the package of their operators
from osa.engine.plan.match import Match


def operator_for(node: nodes.Node, references: Mapping[str, pl.DataFrame]) -> Operator:
    match node:
        case nodes.Merge():
            return Merge(node)
        case keyed.Recall():
            from osa.engine.operators.recall import Ago, Latest

            return Ago(node) if node.ago else Latest(node)
        case keyed.Gate():
            from osa.engine.operators.gate import Gate

            return Gate(node)
        case keyed.Timers():
            from osa.engine.operators.timers import Timers

            return Timers(node, references[node.expected] if node.expected else None)
        case keyed.Join():
            from osa.engine.operators.join import Join

            return Join(node)
        case keyed.Best():
            from osa.engine.operators.summaries.best import BestOfWindow

            return BestOfWindow(node)
        case Match():
            from osa.engine.operators.matching.matcher import Matcher

            return Matcher(node)
        case queries.Query():
            from osa.engine.operators.relations.query import Query

            return Query(node, references, operator_for)
        case nodes.Order():
            return Order()
        case nodes.Filter():
            return stateless.Filter(node)
        case nodes.Assign():
            return stateless.Assign(node)
        case nodes.Select():
            return stateless.Select(node)
        case nodes.Expand():
            return Expand(node)
        case nodes.Lookup():
            from osa.engine.operators.lookup import Lookup

            return Lookup(node, references[node.reference])
        case nodes.Summary(window=windows.Tumbling() | windows.Hopping() as window):
            from osa.engine.operators.summaries.periods import PeriodSummary

            return PeriodSummary(node, window)
        case nodes.Summary(window=windows.Session() as session):
            from osa.engine.operators.summaries.sessions import SessionSummary

            return SessionSummary(node, session)
        case nodes.Summary():
            from osa.engine.operators.summaries.per_event import PerEventSummary

            return PerEventSummary(node)
    raise TypeError(f"no operator computes {type(node).__name__}")

"""The operators, one for each kind of plan node. Those with kernels are imported only by plans that need them."""

from collections.abc import Mapping

import polars as pl

from osa.engine.operators import stateless
from osa.engine.operators.base import Operator
from osa.engine.operators.order import Order
from osa.engine.plan import nodes, windows


def operator_for(node: nodes.Node, references: Mapping[str, pl.DataFrame]) -> Operator:
    match node:
        case nodes.Order():
            return Order()
        case nodes.Filter():
            return stateless.Filter(node)
        case nodes.Assign():
            return stateless.Assign(node)
        case nodes.Select():
            return stateless.Select(node)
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

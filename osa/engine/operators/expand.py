"""The operator that makes an event of each element of a list."""

from itertools import chain, islice

import numpy as np
import polars as pl

from osa.engine.formulas.elements import as_type, first_filled, texts_of
from osa.engine.operators.base import Operator, arranged, runs
from osa.engine.plan import nodes
from osa.engine.problems import Problem

MAX_VALUES_AT_ONCE = 100_000_000

_ADVICE = "Filter out the events with the longest lists first."


class Expand(Operator):
    def __init__(self, node: nodes.Expand) -> None:
        self._node = node
        self._elements = list(chain.from_iterable(node.parts.values()))
        self._typed = [
            as_type(pl.col(str(index)), spellings[0].type, node.zone).alias(str(index))
            for index, spellings in enumerate(node.parts.values())
        ]

    def push(self, events: pl.DataFrame) -> pl.DataFrame:
        node, lists = self._node, events.get_column(self._node.source)
        self._check_size(lists)
        lengths, found = texts_of(lists, self._elements)
        owners, positions = runs(np.ones(len(lists), np.int64), lengths.cast(pl.Int64).to_numpy(), _ADVICE)
        rest = iter(found)
        texts = {str(at): first_filled(list(islice(rest, len(each)))) for at, each in enumerate(node.parts.values())}
        kept = pl.DataFrame({name: events.get_column(old) for name, old in node.kept.items() if old in events})
        columns = dict(zip(kept.columns, kept[owners], strict=True)) | {nodes.POSITION: pl.Series(positions)}
        columns |= zip(node.parts, pl.DataFrame(texts).select(self._typed), strict=True)
        return arranged(columns, node.schema)

    def _check_size(self, lists: pl.Series) -> None:
        """Each object gets every field, so objects with ever new keys would take far more room than their text."""
        fields = len(self._elements)
        if lists.estimated_size() * fields < MAX_VALUES_AT_ONCE:
            return
        if int(lists.str.count_matches("},{", literal=True).cast(pl.Int64).sum()) * fields > MAX_VALUES_AT_ONCE:
            message = f"A stage would give more than {MAX_VALUES_AT_ONCE:,} values at once. {_ADVICE}"
            raise Problem(message, code="limit")

"""What a query says, as it was written. Its formulas are those of `formulas.syntax`."""

from dataclasses import dataclass, field
from typing import Any

from osa.engine.formulas.syntax import Call, Constant, FieldName, Node, Span


@dataclass(frozen=True)
class Window:
    span: Span
    by: tuple[FieldName, ...] = ()
    rows: Constant | None = None
    range: Constant | None = None
    slide: Constant | None = None
    on: FieldName | None = None


@dataclass(frozen=True)
class Source:
    """One thing that FROM reads."""

    origin: "FieldName | Query"
    recognize: Any
    window: Window | None
    alias: FieldName | None


@dataclass(frozen=True)
class Join:
    kind: str  # inner, left, right or full
    left: "Source | Join"
    right: "Source | Join"
    on: Node | None


@dataclass(frozen=True)
class Column:
    formula: Node
    name: FieldName | None


@dataclass(frozen=True)
class Star:
    alias: str | None
    span: Span


@dataclass(frozen=True)
class Sort:
    formula: Node
    descending: bool
    nulls_first: bool


@dataclass(frozen=True)
class Order:
    sorts: tuple[Sort, ...]
    rows: Constant | None
    span: Span


@dataclass(frozen=True)
class Select:
    distinct: bool
    columns: tuple[Column | Star, ...]
    sources: Source | Join
    where: Node | None
    groups: tuple[Node, ...]
    having: Node | None
    span: Span


@dataclass(frozen=True)
class Combination:
    kind: str  # union, except or intersect
    keeps_copies: bool
    left: "Query"
    right: "Query"
    span: Span


@dataclass(frozen=True)
class Ordered:
    query: "Query"
    order: Order


@dataclass(frozen=True)
class Streamed:
    kind: str  # istream, dstream or rstream
    query: "Query"


Query = Select | Combination | Ordered | Streamed


@dataclass(frozen=True)
class Subquery(Call):
    """EXISTS, which has no argument, or IN, whose argument is the value to look for."""

    query: Query = field(kw_only=True)


@dataclass(frozen=True)
class View:
    name: FieldName
    columns: tuple[FieldName, ...]
    query: Query


@dataclass(frozen=True)
class Script:
    views: tuple[View, ...]
    query: Query

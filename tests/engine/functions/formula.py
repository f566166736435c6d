"""Evaluates a formula on columns of Python values."""

import json
from datetime import datetime, timedelta

import polars as pl

from osa.connectors.values.elements import described
from osa.engine.formulas import Scope
from osa.engine.schema import Field, FieldType, Schema

_TYPES = {str: "text", int: "integer", float: "number", bool: "boolean", datetime: "timestamp", timedelta: "duration"}


def values_of(formula, zone="UTC", **columns):
    fields, series = [], []
    for name, values in (columns or {"nothing": [0]}).items():
        type_ = FieldType(_TYPES.get(type(next(each for each in values if each is not None)), "list"))
        is_list = type_ is FieldType.LIST
        stored = [each if each is None else json.dumps(each) for each in values] if is_list else values
        series.append(pl.Series(name, stored, type_.dtype))
        fields.append(Field(name, type_, described(series[-1], (), is_whole=True)[0] if is_list else ()))
    compiled = Scope(Schema(fields), zone).compile(formula)
    values = compiled.evaluate(pl.DataFrame(series)).to_list()
    return [each and json.loads(each) for each in values] if compiled.type is FieldType.LIST else values


def value_of(formula, zone="UTC"):
    return values_of(formula, zone)[0]


def modelled(model, *columns):
    """What a Python function gives for each row. Null goes in and comes out, and what fails is null."""

    def value(row):
        try:
            return None if None in row else model(*row)
        except (ValueError, IndexError, ArithmeticError):
            return None

    return [value(row) for row in zip(*columns, strict=True)]

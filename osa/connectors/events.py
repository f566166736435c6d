"""The one path from raw values to typed events, for every format and every source."""

from dataclasses import replace

import polars as pl

from osa.connectors.formats.raw import Column, Raw, nulls
from osa.connectors.limits import MAX_FIELD_NAME, check_field_count
from osa.connectors.reading import NOTHING_SET_ASIDE, Decoded, Reading
from osa.connectors.values.convert import WORDS, are_compact_dates, convert, misfits, unix_numbers
from osa.connectors.values.elements import described
from osa.connectors.values.habits import Habits, Typed
from osa.connectors.values.infer import digit_codes, has_fractions, infer_type, shows_no_type
from osa.connectors.values.times import unit_of
from osa.engine.clock import FUTURE_LIMIT
from osa.engine.durations import MINUTE, SECOND
from osa.engine.problems import Problem, located, unknown
from osa.engine.schema import EVENT_TIME, Field, FieldType, Schema

_SHOWN = 80  # characters of a value in a reason
_SPREADSHEET_DAYS = (36_526, 54_789)  # the years 2000 to 2049


class Typist:
    """Types one input. A file is judged whole, and may be refused; of a message, all that is wrong is set aside."""

    def __init__(self, raw: Raw, reading: Reading, *, is_file: bool) -> None:
        self._raw = raw
        self._reading = reading
        self._is_file = is_file
        self._habits = Habits(reading.spelling, reading.time_zone, reading.time_unit, raw.separator, raw.first_cells)
        self._columns = {name.casefold(): column for name, column in raw.columns.items()}
        self._count = len(raw.positions)
        self._kept: pl.Series | None = None  # the raw rows still in play, once some are set aside
        self._reports: list[pl.DataFrame] = []

    def decode(self, start: int, *, only: set[str] | None = None, latest: int | None = None) -> Decoded:
        """Events with no time field are stamped from `start`. Those after `latest` are set aside."""
        if self._raw.unreadable:
            positions, reasons, texts = map(pl.Series, zip(*self._raw.unreadable, strict=True))
            self._report("event", positions, reasons, texts)
        times = self._event_times(start, latest) if self._reading.timed else None
        if self._open:
            self._reading = self._with_inferred_shape()
        columns, fields = {}, []
        for field in self._reading.shape or ():
            name = self._reading.kept_name(field.name)
            if times is not None and name == EVENT_TIME:
                field = Field(field.name, FieldType.TIMESTAMP)
            elif only is None or name in only:
                if times is not None and self._is_time_field(field.name) and field.type is FieldType.TIMESTAMP:
                    columns[name] = times
                else:
                    field, columns[name] = self._values(field)
            fields.append(field)
        if times is not None:
            columns[EVENT_TIME] = times
        frame = pl.DataFrame([values.alias(name) for name, values in columns.items()])
        return Decoded(frame, self._set_aside(), replace(self._reading, shape=Schema(fields)))

    @property
    def _open(self) -> bool:
        return self._reading.shape is None or self._reading.inferred

    def _is_time_field(self, name: str) -> bool:
        return name.casefold() == (self._reading.time_field or "").casefold()

    def _with_inferred_shape(self) -> Reading:
        known, undecided = self._reading.shape or Schema(), set(self._reading.undecided)
        fields = list(known)
        for name in self._raw.columns:
            if name in known and not self._reading.guessed and name.casefold() not in undecided:
                continue
            if len(name) > MAX_FIELD_NAME:
                message = (
                    f"The field name “{name[:_SHOWN]}…” is longer than the limit of {MAX_FIELD_NAME:,} characters."
                )
                raise Problem(message, code="limit")
            # Rows with no time, such as units or totals, have no say in a type, unless a file has no others.
            column = self._columns[name.casefold()] if self._count or not self._is_file else self._raw.columns[name]
            kind = FieldType.TIMESTAMP if self._is_time_field(name) else infer_type(column, self._habits)
            if kind or self._is_file:  # a later message may yet show the type of a field that is null in this one
                fields.append(Field(known[name].name if name in known else name, kind or FieldType.TEXT))
                undecided.discard(name.casefold())
                if kind is FieldType.TEXT and not self._is_file and shows_no_type(column):
                    undecided.add(name.casefold())
        shape = Schema(fields)
        check_field_count(len(shape))
        return replace(self._reading, shape=shape, inferred=True, undecided=frozenset(undecided))

    def _values(self, field: Field) -> tuple[Field, pl.Series]:
        column = self._columns.get(field.name.casefold())
        if column is None:
            if self._count and self._is_file and not self._open:
                reason = pl.Series([f"The data has no field “{field.name}”, so it was left empty."])
                self._report("value", self._positions(pl.Series([0])), reason, pl.Series([""]))
            return field, nulls(field.type, self._count)
        widens = field.type is FieldType.INTEGER and (self._open or field.name.casefold() in self._reading.widen)
        if widens and not (self._is_file and self._open):  # else its type came from these very values
            column = self._without_codes(field, column)
        typed = convert(column, field.type, self._habits)
        if widens and has_fractions(column, self._habits, typed.values):
            field = Field(field.name, FieldType.NUMBER)
            typed = convert(column, field.type, self._habits)
        if field.type is not FieldType.TEXT and (unfit := misfits(column, typed.values)):
            rows, text = unfit
            reasons = self._reasons(field, typed, rows, text, ", so it was left empty.")
            self._report("value", self._positions(rows), reasons, text)
        return self._with_elements(field, typed.values) if field.type is FieldType.LIST else field, typed.values

    def _without_codes(self, field: Field, column: Column) -> Column:
        """Nobody chose to read this field as a number, so “08123” must not lose its zero unseen."""
        if column.text is None or (codes := digit_codes(column)) is None:
            return column
        text = column.text.filter(codes)
        reasons = (
            "“"
            + text.str.slice(0, _SHOWN)
            + f"” in “{field.name}” has digits that a whole number would not keep, so it was left empty. "
            + "Choose the field's type in the shape: text keeps them all."
        )
        self._report("value", self._positions(codes.arg_true()), reasons, text)
        return replace(column, text=column.text.set(codes, None))

    def _with_elements(self, field: Field, lists: pl.Series) -> Field:
        """A list's elements are learnt from the data, also where its shape is fixed."""
        elements, unfit = described(lists, field.elements, is_whole=self._is_file)
        for element, rows, text in unfit:
            inside = Field(f"{field.name}.{element.name}".removesuffix("."), element.type)
            reasons = self._reasons(inside, Typed(text), rows, text, ", so it reads as empty.")
            self._report("value", self._positions(rows), reasons, text)
        return replace(field, elements=elements)

    def _reasons(self, field: Field, typed: Typed, rows: pl.Series, text: pl.Series, ending: str) -> pl.Series:
        value = "“" + text.str.slice(0, _SHOWN) + f"” in “{field.name}” "
        reasons = value + f"is not {WORDS[field.type]}{ending}"
        if question := typed.question:
            if self._is_file:
                first = question.rows.head(1)
                place = f"{self._raw.counted_in} {self._positions(first)[0]}"
                raise question.problem(
                    place, field.name, self._columns[field.name.casefold()].gather(first).as_text()[0]
                )
            return (value + question.advice).zip_with(rows.is_in(question.rows.implode()), reasons)
        return reasons

    def _event_times(self, start: int, latest: int | None) -> pl.Series:
        name = self._reading.time_field
        if not name:
            step = SECOND if self._is_file else 0
            micros = pl.int_range(self._count, eager=True) * step + start if step else pl.Series([start] * self._count)
            return micros.cast(pl.Int64).cast(FieldType.TIMESTAMP.dtype)
        column = self._columns.get(name.casefold())
        if column is None:
            if self._is_file and (self._count or self._columns):
                with located("time_field"):
                    raise unknown("time field", name, self._raw.columns)
            column = Column(nulls(FieldType.TEXT, self._count))
        self._settle_unit(name, column)
        typed = convert(column, FieldType.TIMESTAMP, self._habits)
        times = typed.values
        if times.has_nulls():
            rows = times.is_null().arg_true()
            text = column.gather(rows).as_text()
            reasons = self._reasons(Field(name, FieldType.TIMESTAMP), typed, rows, text, ".")
            times = self._drop(times, rows, reasons.fill_null(f"It has no time: “{name}” is empty or missing."))
        newest = times.to_physical().max()
        if latest is not None and isinstance(newest, int) and newest > latest:
            rows = (times.to_physical() > latest).arg_true()
            reasons = (
                "Its time, "
                + times.gather(rows).dt.strftime("%Y-%m-%d %H:%M:%S")
                + f" UTC, is more than {FUTURE_LIMIT // MINUTE} minutes in the future. "
                + f"Check the sender's clock and the stream's time zone ({self._reading.time_zone})."
            )
            times = self._drop(times, rows, reasons)
        return times

    def _settle_unit(self, name: str, column: Column) -> None:
        if self._reading.time_unit or (column.numbers is None and not _starts_with_a_number(column)):
            return
        numbers = unix_numbers(column, self._habits)
        if self._is_file and self._raw.separator and numbers.count() and numbers.is_between(*_SPREADSHEET_DAYS).all():
            raise Problem(
                f"The times in “{name}”, such as {numbers.drop_nulls()[0]}, look like a spreadsheet's day numbers. "
                "Format that column as dates and save again or, if they are Unix time, choose the unit of numeric "
                "times (“time_unit” in a bundle).",
                code="ambiguous",
                path=("time_unit",),
            )
        # One odd message must not fix the unit for all that follow it.
        if self._is_file and numbers.count() and not are_compact_dates(numbers):
            self._reading = replace(self._reading, time_unit=unit_of(numbers))

    def _drop(self, times: pl.Series, rows: pl.Series, reasons: pl.Series) -> pl.Series:
        raw_rows = rows if self._kept is None else self._kept.gather(rows)
        self._report("event", self._positions(rows), reasons, pl.Series(self._raw.texts(raw_rows.to_list())))
        kept = pl.repeat(True, self._count, eager=True).scatter(rows, False).arg_true()
        self._columns = {name: column.gather(kept) for name, column in self._columns.items()}
        self._kept = kept if self._kept is None else self._kept.gather(kept)
        self._count = len(kept)
        return times.gather(kept)

    def _positions(self, rows: pl.Series) -> pl.Series:
        positions = pl.Series(self._raw.positions)
        return positions.gather(rows if self._kept is None else self._kept.gather(rows))

    def _report(self, kind: str, positions: pl.Series, reasons: pl.Series, texts: pl.Series) -> None:
        report = pl.DataFrame({"position": positions.cast(pl.Int64), "reason": reasons, "text": texts})
        self._reports.append(report.with_columns(kind=pl.lit(kind)))

    def _set_aside(self) -> pl.DataFrame:
        if not self._reports:
            return NOTHING_SET_ASIDE
        place = pl.format(f"{self._raw.counted_in} {{}}", "position").alias("place")
        return pl.concat(self._reports).sort("position", maintain_order=True).select("kind", place, "reason", "text")


def _starts_with_a_number(column: Column) -> bool:
    return column.text is not None and column.text.head(20).cast(pl.Float64, strict=False).count() > 0

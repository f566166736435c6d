"""The settings that say how a source spells its text, dates and numbers."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from osa.engine.declarations import Declaration, widget

TimeUnit = Literal["s", "ms", "us"]


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f"“{name}” is not an encoding; write one like utf-8, windows-1252 or utf-16") from None
    return name


class Spelling(Declaration):
    encoding: Annotated[str, AfterValidator(_encoding), widget("text", advanced=True)] = Field(
        "utf-8",
        title="Text encoding",
        description="Excel's plain CSV is usually windows-1252, and its Unicode text is utf-16.",
        examples=["utf-8", "windows-1252", "utf-16", "iso-8859-1", "shift_jis", "gb18030"],
    )
    separator: Annotated[Literal[",", ";", "\t", "|"] | None, widget("select", advanced=True)] = Field(
        None,
        title="Column separator",
        description="For CSV. Left empty, it is read from the data.",
        json_schema_extra={"x-labels": {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar"}},
    )
    header_line: Annotated[Annotated[int, Field(ge=0)] | None, widget("number", advanced=True)] = Field(
        None,
        title="Line of the column names",
        description="For CSV; 0 if the columns have no names. Left empty, it is found below any title.",
    )
    day_first: Annotated[bool | None, widget("select", advanced=True)] = Field(
        None,
        title="Order of day and month",
        description="Needed only where dates such as 01/02/2026 could be read either way.",
        json_schema_extra={"x-labels": {"true": "Day first (31/12/2026)", "false": "Month first (12/31/2026)"}},
    )
    decimal_comma: Annotated[bool | None, widget("select", advanced=True)] = Field(
        None,
        title="Decimal mark",
        description="Needed only where numbers such as 1,234 could be read either way.",
        json_schema_extra={"x-labels": {"true": "Comma (1.234,5)", "false": "Point (1,234.5)"}},
    )

"""How large an input may be."""

from osa.engine.problems import Problem

MAX_LINE = 16 * 1024 * 1024  # bytes in one line or row
MAX_DEPTH = 32  # objects or elements inside each other
MAX_FIELDS = 2000
MAX_FIELD_NAME = 1000
TOO_LONG = f"It is longer than the limit of {MAX_LINE >> 20} MB."


def check_field_count(count: int) -> None:
    if count > MAX_FIELDS:
        message = f"The data has more than {MAX_FIELDS:,} different fields, which is the limit."
        raise Problem(message, code="limit")

"""The one error that users are shown: what is wrong, where, and how it might be put right."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

Step = str | int


def location_of(path: Iterable[Step]) -> str:
    """A path as text: `stages[1].fields[0].formula`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")


class Problem(Exception):
    """A mistake in what a user wrote or sent. The message is a sentence that an analyst can act on."""

    def __init__(
        self,
        message: str,
        *,
        code: str = "invalid",
        path: tuple[Step, ...] = (),
        span: tuple[int, int] | None = None,
        suggestion: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.path = path
        self.span = span  # the characters at fault, where the value at `path` is a formula
        self.suggestion = suggestion  # what to put in place of the span, or else of the whole value

    def __str__(self) -> str:
        return self.message

    @property
    def location(self) -> str | None:
        return location_of(self.path) or None

    def as_json(self) -> dict[str, Any]:
        details = {"span": self.span, "suggestion": self.suggestion}
        answer = {"code": self.code, "message": self.message, "location": self.location}
        return answer | {key: value for key, value in details.items() if value is not None}


@contextmanager
def located(*path: Step, prefix: str = "") -> Iterator[None]:
    """Places the problems raised inside under `path`. A Pydantic error becomes a problem too."""
    try:
        try:
            yield
        except ValidationError as error:
            raise _first_problem(error) from None
    except Problem as problem:
        problem.path = (*path, *problem.path)
        problem.message = prefix + problem.message
        raise


def _first_problem(error: ValidationError) -> Problem:
    first = error.errors(include_url=False)[0]
    path = first["loc"]
    setting = next((f"“{step}”" for step in reversed(path) if isinstance(step, str)), "the value")
    blank = first["input"] in ("", [], None)
    if first["type"] == "missing" or blank:
        return Problem(f"Fill in {setting}.", code="incomplete", path=path)
    if first["type"] == "extra_forbidden":
        return Problem(f"There is no setting {setting}.", path=path)
    reason = first["msg"].removeprefix("Value error, ").rstrip(".")
    return Problem(f"Check {setting}: {reason[0].lower()}{reason[1:]}.", path=path)


def nearest(name: str, choices: Iterable[str]) -> str | None:
    """The choice that `name` is most likely a misspelling of."""
    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(name.casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else None


def unknown(what: str, name: str, choices: Iterable[str]) -> Problem:
    """The problem of naming something that does not exist. It offers the nearest thing that does."""
    names = list(choices)
    close = nearest(name, names)
    listed = ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
    hint = f" Did you mean “{close}”?" if close else f" Choose from: {listed}." if names else ""
    return Problem(f"There is no {what} “{name}”.{hint}", code="unknown", suggestion=close)

"""The functions and operators that formulas know. Each is a Python function whose annotations give its types."""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar, get_args

import polars as pl

from osa.engine.schema import Elements, FieldType


@dataclass(frozen=True)
class Written:
    """Text that is written out in the formula. `read` checks it while editing, and the function gets its answer."""

    read: Callable[[str], object]


# Beside the field types and written text, a parameter may take:
#   same      any type, the same for all such parameters; a result of it has that type too
#   compared  likewise, for a second set of parameters
#   whole     a number, whose fraction is dropped
#   shown     any type, turned into text
#   constant  a number that is written out in the formula
Kind = FieldType | Written | Literal["same", "compared", "whole", "shown", "constant"]
SHARED: tuple[Kind, ...] = ("same", "compared")

Text = Annotated[pl.Expr, FieldType.TEXT]
Integer = Annotated[pl.Expr, FieldType.INTEGER]
Number = Annotated[pl.Expr, FieldType.NUMBER]
Boolean = Annotated[pl.Expr, FieldType.BOOLEAN]
Timestamp = Annotated[pl.Expr, FieldType.TIMESTAMP]
Length = Annotated[pl.Expr, FieldType.DURATION]
List = Annotated[pl.Expr, FieldType.LIST]
Same = Annotated[pl.Expr, "same"]
Compared = Annotated[pl.Expr, "compared"]
Whole = Annotated[pl.Expr, "whole"]
Shown = Annotated[pl.Expr, "shown"]
ConstantNumber = Annotated[float, "constant"]
WrittenText = Annotated[str, Written(str)]
# Pairs, in turn. A last value may stand by itself.
Branches = Annotated[pl.Expr, FieldType.BOOLEAN, "same"]
Cases = Annotated[pl.Expr, "compared", "same"]


@dataclass(frozen=True)
class Typed:
    """A value with its type: an argument of a field type, or a result whose type depends on the arguments."""

    expr: pl.Expr
    type: FieldType
    elements: Elements = ()


@dataclass(frozen=True)
class Form:
    """One way to call a function. The compiler supplies a keyword-only `zone`, `tally` or `given` (Typed arguments)."""

    build: Callable[..., pl.Expr | Typed]

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self.build, eval_str=True)

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        return [each for each in self._signature.parameters.values() if each.kind is not each.KEYWORD_ONLY]

    @cached_property
    def supplied(self) -> list[str]:
        return [each.name for each in self._signature.parameters.values() if each.kind is each.KEYWORD_ONLY]

    @property
    def result(self) -> Kind:
        return get_args(self._signature.return_annotation)[1]

    def kinds(self, count: int) -> list[Kind] | None:
        """What each of `count` arguments must be, or None if it does not take that many."""
        kinds: list[Kind] = []
        for parameter in self.parameters:
            own = get_args(parameter.annotation)[1:]
            if parameter.kind is parameter.VAR_POSITIONAL:
                rounds, rest = divmod(max(count - len(kinds), 0), len(own))
                kinds += own * rounds + own[-1:] * rest
            elif len(kinds) < count or parameter.default is parameter.empty:
                kinds += own
        return kinds if len(kinds) == count else None

    @property
    def usage(self) -> list[str]:
        def shown(each: inspect.Parameter) -> str:
            if each.kind is each.VAR_POSITIONAL:
                return "…"
            return each.name if each.default is each.empty else f"[{each.name}]"

        return list(map(shown, self.parameters))


Build = TypeVar("Build", bound=Callable[..., pl.Expr | Typed])


@dataclass
class Function:
    name: str
    aliases: list[str]
    category: str
    help: str
    example: str
    gives: object
    forms: list[Form] = field(default_factory=list)

    @property
    def is_summary(self) -> bool:
        return "tally" in self.forms[0].supplied

    @property
    def is_operator(self) -> bool:
        return self.category == "Operators"

    @property
    def signature(self) -> str:
        """Its first form, with what other forms add to that as optional."""
        first = self.forms[0].usage
        longest = max((form.usage for form in self.forms if form.usage[: len(first)] == first), key=len)
        optional = [f"[{name.strip('[]')}]" for name in longest[len(first) :]]
        return f"{self.name}({', '.join(first + optional)})"

    @property
    def result(self) -> str:
        """What its example gives, as a person would write it."""
        if isinstance(self.gives, str):
            return f"'{self.gives}'"
        if isinstance(self.gives, float):
            return f"{self.gives:.12g}"
        if isinstance(self.gives, datetime):
            return self.gives.strftime("%Y-%m-%d %H:%M")
        if isinstance(self.gives, timedelta):
            return pl.Series([self.gives]).dt.to_string("polars").item()
        return json.dumps(self.gives, ensure_ascii=False, default=str)

    def as_json(self) -> dict[str, Any]:
        first = {get_args(form.parameters[0].annotation)[1] for form in self.forms if form.parameters}
        numeric = bool(first & {FieldType.NUMBER, "whole"})
        takes = [each for each in FieldType if first & {each, *SHARED, "shown"} or (numeric and each.is_numeric)]
        return {
            "name": self.name,
            "aliases": self.aliases,
            "signature": self.signature,
            "category": self.category,
            "help": self.help,
            "example": self.example,
            "result": self.result,
            "summary": self.is_summary,
            "takes": [each.value for each in takes],
        }


FUNCTIONS: dict[str, Function] = {}


def function(category: str, names: str, example: str, gives: object, help: str = "") -> Callable[[Build], Build]:
    """Registers a function under `names`, its own first. The docstring is its help; a test runs the example."""

    def register(build: Build) -> Build:
        name, *aliases = spellings = names.casefold().split()
        if taken := FUNCTIONS.keys() & spellings:
            raise ValueError(f"there is already a function {min(taken)}")
        words = " ".join((help or build.__doc__ or "").split())
        entry = Function(name, aliases, category, words, example, gives, [Form(build)])
        FUNCTIONS.update(dict.fromkeys(spellings, entry))
        return build

    return register


def also(name: str) -> Callable[[Build], Build]:
    """Registers one more form of a function. The first form that fits the arguments is used."""

    def register(build: Build) -> Build:
        FUNCTIONS[name].forms.append(Form(build))
        return build

    return register

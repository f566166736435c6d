"""The stages that find values which stand out from those around them."""

from typing import Annotated, Literal

from pydantic import Field

from osa.engine.declarations import widget
from osa.engine.formulas.syntax import quoted
from osa.engine.plan import keyed, nodes, windows
from osa.engine.plan.nodes import hidden
from osa.engine.problems import located
from osa.engine.schema import FieldType
from osa.engine.stages.base import NUMERIC, Context, FieldNames, Keyed, NumberField, Within, about, listed, stage
from osa.engine.stages.steps import Steps, ref

Deviations = Annotated[float, Field(title="Standard deviations", gt=0, le=1e6, examples=[3])]

_BASELINES = {
    "first": "The first value in that time",
    "mean": "The average of that time",
    "last": "The value just before",
}
_DIRECTIONS = {"both": "Up or down", "up": "Up", "down": "Down"}
_LAST_DIGIT = 2.0**-51  # how far the average of equal values may be from them
_SLACK = 1 - 1e-12  # a value exactly at a threshold counts, whichever way its last digit was rounded


class _OfOneField(Keyed):
    field: NumberField = Field(title="Field")

    def value(self, context: Context) -> str:
        with located("field"):
            return quoted(context.field(self.field, *NUMERIC).name)


@stage
class Fluctuation(_OfOneField):
    """The events whose value is far, in percent, from where it was a short time ago."""

    model_config = about("Fluctuation", "Trends", "Which prices jumped or dropped by 2 %?")

    type: Literal["fluctuation"] = "fluctuation"
    percent: float = Field(title="By at least (%)", ge=0, le=1e12, examples=[10])
    within: Within
    direction: Annotated[Literal["both", "up", "down"], widget("select", labels=_DIRECTIONS)] = Field(
        "both", title="Direction"
    )
    against: Annotated[Literal["first", "mean", "last"], widget("select", labels=_BASELINES)] = Field(
        "first", title="Compared with"
    )

    def lower(self, context: Context) -> list[nodes.Node]:
        steps, value, baseline, change = Steps(context), self.value(context), ref("baseline"), ref("change")
        steps.summarize_earlier(self, windows.Sliding(size=self.within), baseline=f"{self.against}({value})")
        steps.calculate(change=f"({value} * 1.0 - {baseline}) * 100 / abs({baseline} * 1.0)")
        size = {"both": f"abs({change})", "up": change, "down": f"-{change}"}[self.direction]
        steps.filter(f"{size} >= {self.percent * _SLACK!r}")
        return steps.finish({"baseline": hidden("baseline"), "change_percent": hidden("change")})

    def sentence(self) -> str:
        moves = {"both": "moves", "up": "rises", "down": "falls"}[self.direction]
        against = {"first": "", "mean": " from its average", "last": " at one step"}[self.against]
        return f"When {self.field} {moves} {self.percent:g} %{against} within {self.within.amount}{self.by_words}"


@stage
class Anomaly(_OfOneField):
    """The events whose value is far from the average of the values before it, given how much those vary."""

    model_config = about("Anomaly", "Anomalies", "Which readings are out of the ordinary?")

    type: Literal["anomaly"] = "anomaly"
    history: int = Field(title="Values to compare with", ge=2, le=10**9, examples=[100])
    deviations: Deviations

    def lower(self, context: Context) -> list[nodes.Node]:
        steps, value = Steps(context), self.value(context)
        summaries = {"count": "count(*)", "baseline": f"avg({value})", "spread": f"stddev({value})"}
        steps.summarize_earlier(self, windows.Rows(size=self.history), f"{value} is not null", **summaries)
        offset = f"({value} - {ref('baseline')})"
        steps.calculate(score=f"{offset} / {ref('spread')}")
        differs = f"abs({offset}) > abs({value}) * {_LAST_DIGIT!r}"
        far = f"if({ref('spread')} = 0, {differs}, abs({ref('score')}) >= {self.deviations * _SLACK!r})"
        steps.filter(f"{ref('count')} = {self.history} and {far}")
        return steps.finish({"baseline": hidden("baseline"), "score": hidden("score")})

    def sentence(self) -> str:
        return (
            f"When {self.field} is {self.deviations:g} deviations from its last {self.history:,} values{self.by_words}"
        )


@stage
class KMeansAnomaly(Keyed):
    """Group each period's events into clusters by several fields, and keep those that are far from their cluster."""

    model_config = about("Cluster outliers", "Anomalies", "Which events are like no usual group?")

    type: Literal["kmeans_anomaly"] = "kmeans_anomaly"
    fields: Annotated[FieldNames, widget("fields", types=NUMERIC)] = Field(title="Fields", min_length=1, max_length=50)
    clusters: int = Field(title="Clusters", ge=1, le=50, examples=[3])
    window: windows.PeriodicWindow = Field(title="When")
    deviations: Deviations

    def lower(self, context: Context) -> list[nodes.Node]:
        steps = Steps(context)
        with located("fields"):
            names = tuple(context.field(name, *NUMERIC).name for name in self.fields)
        steps.filter(" and ".join(f"{quoted(name)} is not null" for name in names))
        added = {keyed.CLUSTER: FieldType.INTEGER, keyed.DISTANCE: FieldType.NUMBER, keyed.SPREAD: FieldType.NUMBER}
        common, clustering = (
            (steps.widened(added), self.keys(context), None, ()),
            keyed.Clustering(names, self.clusters),
        )
        steps.add(keyed.Best(*common, window=self.window, zone=context.zone, clustering=clustering))
        distance = quoted(keyed.DISTANCE)
        steps.filter(f"{distance} > 1e-9 and {distance} >= {self.deviations!r} * {quoted(keyed.SPREAD)}")
        return steps.finish({"cluster": keyed.CLUSTER, "distance": keyed.DISTANCE})

    def sentence(self) -> str:
        return f"{self.window.words}{self.by_words}: outliers among {self.clusters} clusters of {listed(self.fields)}"

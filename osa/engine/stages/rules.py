"""The stage that sets fields of the events that meet conditions."""

from typing import Literal

from pydantic import Field

from osa.engine.declarations import Declaration
from osa.engine.formulas import Scope
from osa.engine.plan import nodes
from osa.engine.problems import located
from osa.engine.stages.base import ConditionText, Context, Entries, Stage, about, in_words, listed, stage
from osa.engine.stages.calculate import Calculation, assign


class Rule(Declaration):
    name: str = Field("", title="Rule name")
    when: ConditionText = Field(title="When")
    set: Entries[Calculation] = Field(title="Set")


@stage
class Rules(Stage):
    """Label or change the events that meet conditions. Every rule that holds applies, in order."""

    model_config = about("Rules", "Basics", "Which label does each event deserve?")

    type: Literal["rules"] = "rules"
    rules: Entries[Rule] = Field(title="Rules")

    def lower(self, context: Context) -> list[nodes.Node]:
        steps: list[nodes.Node] = []
        for index, rule in enumerate(self.rules):
            scope = Scope(steps[-1].schema if steps else context.schema, context.zone)
            with located("rules", index, "when"):
                when = scope.condition(rule.when)
            with located("rules", index, "set"):
                steps.append(assign(rule.set, scope, when))
        return steps

    def sentence(self) -> str:
        names = listed(list(dict.fromkeys(each.name for rule in self.rules for each in rule.set)))
        if len(self.rules) == 1:
            return f"Set {names} when {in_words(self.rules[0].when)}"
        return f"Set {names} by {len(self.rules)} rules"

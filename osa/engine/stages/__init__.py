"""The stages of an exploration. Importing a stage's module registers it; menus list them in this order."""

from importlib import import_module

from osa.engine.stages.drafts import referenced, rename_field, rename_reference, stage_types
from osa.engine.stages.planner import Outline, StageOutline, build_plan, outline

for _name in (
    "filter",
    "summarize",
    "calculate",
    "rules",
    "lookup",
    "select",
    "expand",
    "join",
    "union",
    "previous",
    "trends",
    "followed_by",
    "ranking",
    "outliers",
    "duplicates",
    "absence",
    "alarms",
    "statistics",
    "cql",
):
    import_module(f"{__name__}.{_name}")

__all__ = [
    "Outline",
    "StageOutline",
    "build_plan",
    "outline",
    "referenced",
    "rename_field",
    "rename_reference",
    "stage_types",
]

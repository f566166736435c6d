"""What the editor may ask of the preview."""

from typing import Any, Literal

from pydantic import Field

from osa.definitions.items import MAX_STAGES
from osa.engine.declarations import Declaration, TimeZone
from osa.runtime.drawings import Chart


class PreviewRequest(Declaration):
    type: Literal["preview"]
    request: int
    source: str
    stages: list[dict[str, Any]] = Field([], max_length=MAX_STAGES)
    time_zone: TimeZone | None = None
    stage: int | None = Field(None, ge=0)  # by default, the last
    history: str = "all"


class ValuesRequest(Declaration):
    type: Literal["values"]
    request: int
    stage: int = Field(ge=0)
    field: str
    q: str = ""


class ChartRequest(Declaration):
    type: Literal["chart"]
    request: int
    stage: int = Field(ge=0)
    chart: Chart
    so_far: bool = True


Question = ValuesRequest | ChartRequest  # about the current preview, and answered once
REQUESTS: dict[str, type[PreviewRequest | Question]] = {
    "preview": PreviewRequest,
    "values": ValuesRequest,
    "chart": ChartRequest,
}

"""What the editor may ask of the preview."""

from typing import Any, Literal

from pydantic import Field

from osa.definitions.items import MAX_STAGES
from osa.engine.declarations import Declaration, TimeZone
from osa.runtime.drawings import Chart
from osa.runtime.marks import Marking
from osa.runtime.samples import Trial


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


class MarksRequest(Declaration):
    type: Literal["marks"]
    request: int
    stage: int = Field(ge=1)
    marking: Marking


class ProfileRequest(Declaration):
    type: Literal["profile"]
    request: int
    stage: int = Field(ge=0)


class SampleRequest(Declaration):
    type: Literal["sample"]
    request: int
    stage: int = Field(ge=0)
    trial: Trial


# About the current preview, and answered once.
Question = ValuesRequest | ChartRequest | MarksRequest | ProfileRequest | SampleRequest
REQUESTS: dict[str, type[PreviewRequest | Question]] = {
    "preview": PreviewRequest,
    "values": ValuesRequest,
    "chart": ChartRequest,
    "marks": MarksRequest,
    "profile": ProfileRequest,
    "sample": SampleRequest,
}

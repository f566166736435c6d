"""A file as the source of a stream or a reference."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from osa.connectors.spelling import Spelling
from osa.engine.declarations import widget


class FileSource(Spelling):
    """A CSV, JSON Lines or JSON file."""

    model_config = ConfigDict(title="File")

    type: Literal["file"] = "file"
    path: Annotated[str, widget("file")] = Field(min_length=1, title="File", description="CSV, JSON Lines or JSON.")
    speed: Annotated[float | None, widget("number", placeholder="All at once")] = Field(
        None,
        gt=0,
        le=1e9,
        title="Playing speed",
        description="1 is real time; at 60, an hour of events takes a minute.",
    )
    loop: bool = Field(
        False, title="Play in a loop", description="Starts again at the end, with the times moved on each round."
    )
    sort: Annotated[bool, widget("switch", advanced=True)] = Field(
        True, title="Sort by time", description="Switch it off to play the rows in the file's own order."
    )

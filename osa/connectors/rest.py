"""Events that other programs post."""

from typing import Literal

from pydantic import ConfigDict

from osa.connectors.spelling import Spelling


class RestSource(Spelling):
    """Other programs post events to the stream's address, as JSON, CSV or XML."""

    model_config = ConfigDict(title="REST")

    type: Literal["rest"] = "rest"

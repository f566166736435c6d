import pytest

from osa.connectors.decode import read_file
from osa.connectors.file import FileSource
from osa.connectors.formats.writers import json_rows
from osa.connectors.reading import Reading
from osa.engine.schema import Schema


class Read:
    """What a reader gave, in the form that users see."""

    def __init__(self, decoded):
        self.decoded = decoded
        self.rows = json_rows(decoded.frame, decoded.schema)
        self.types = {field.name: field.type.value for field in decoded.schema}
        self.problems = decoded.set_aside.to_dicts()

    def __getitem__(self, name):
        return [row[name] for row in self.rows]


@pytest.fixture(scope="session")
def seen():
    return Read


@pytest.fixture(scope="session")
def reading():
    def make(shape=None, *, inferred=False, timed=True, time_field=None, time_zone="UTC", time_unit=None, **source):
        fields = shape and Schema.from_json({"name": name, "type": kind} for name, kind in shape.items())
        return Reading(FileSource(path="data", **source), fields, inferred, timed, time_field, time_zone, time_unit)

    return make


@pytest.fixture(scope="session")
def read(tmp_path_factory, reading):
    """Reads a text as a file with no suffix, so that its format is told by its content."""
    path = tmp_path_factory.mktemp("files") / "data"

    def run(content, shape=None, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Read(read_file(path, reading(shape, **options)))

    return run

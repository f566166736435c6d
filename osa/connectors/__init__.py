"""Where events come from and where results go. A source or sink is declared once, form and all."""

from osa.connectors.csv_sink import CsvSink
from osa.connectors.file import FileSource
from osa.connectors.generator import GeneratorSource
from osa.connectors.rest import RestSource
from osa.engine.declarations import Declaration

Source = FileSource | RestSource | GeneratorSource
Sink = CsvSink

SOURCES: dict[str, type[Declaration]] = {"file": FileSource, "rest": RestSource, "generator": GeneratorSource}
SINKS: dict[str, type[Declaration]] = {"csv": CsvSink}

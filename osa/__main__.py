"""`python -m osa` is the `osa` command."""

from osa.cli import app

app(prog_name="osa")

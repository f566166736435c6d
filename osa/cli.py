"""The `osa` command. Each subcommand imports only what it needs, so `osa run` never loads Django."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer(
    help="Open Stream Analytics. Its data is kept in the folder that OSA_DATA_DIR names.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class Role(StrEnum):
    ADMIN = "admin"
    ANALYST = "analyst"
    VIEWER = "viewer"


@contextmanager
def _plain_errors() -> Iterator[None]:
    from osa.engine.problems import Problem

    try:
        yield
    except Problem as problem:
        typer.echo(problem.message, err=True)
        raise typer.Exit(2) from None


@app.command()
def serve(
    host: Annotated[str, Option(help="The address to listen on. 0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on. 0 picks a free one.")] = 8000,
) -> None:
    """Serve the pages and the API, and run what is published."""
    from osa.config import startup

    with _plain_errors():
        startup.serve(host, port)


@app.command()
def worker() -> None:
    """Run one more worker. It needs the broker that OSA_BROKER_URL names."""
    from osa.config import startup

    with _plain_errors():
        startup.work()


@app.command()
def adduser(
    name: str,
    role: Annotated[Role, Option(help="Viewers read; analysts build and publish; admins also manage users.")],
    no_password: Annotated[bool, Option("--no-password", help="For a user who only has API tokens.")] = False,
) -> None:
    """Add a user. The password is asked for, or read from standard input."""
    from osa.config import startup

    with _plain_errors():
        startup.prepare()
        from osa.accounts import users

        user = users.add(name, role.value, None if no_password else _password())
    typer.echo(f"Added {user.name} as {role.value}.")


def _password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))


@app.command()
def token(name: Annotated[str, Argument(help="The user whose rights it has.")]) -> None:
    """Print a new API token."""
    from osa.config import startup

    with _plain_errors():
        startup.prepare()
        from osa.accounts import tokens, users

        _, secret = tokens.issue(users.named(name), "Command line")
    typer.echo(secret)


@app.command()
def run(
    bundle: Annotated[Path, Argument(help="The bundle's JSON file.")],
    exploration: Annotated[str | None, Option(metavar="NAME", help="Which one to run. By default, the last.")] = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="A .jsonl, .csv, .xlsx or .parquet file.")] = None,
    batch_size: Annotated[int | None, Option(min=1, metavar="N", help="Events a step. It changes no result.")] = None,
) -> None:
    """Run an exploration over files, with no server, and print its results as JSON Lines."""
    from osa.runner.files import run_bundle

    raise typer.Exit(run_bundle(bundle, exploration, output, batch_size))

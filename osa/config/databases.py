"""Keeps the logs in a database of their own, so that a flood of events never delays an edit."""

from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model


def _alias(app_label: str) -> str:
    return "eventlog" if app_label == "eventlog" else "default"


class Router:
    def db_for_read(self, model: type[Model], **hints: Any) -> str:
        return _alias(model._meta.app_label)

    db_for_write = db_for_read

    def allow_migrate(self, db: str, app_label: str, **hints: Any) -> bool:
        return db == _alias(app_label)


def migrate() -> None:
    """Brings both databases up to date. It is quick when they are."""
    for alias in settings.DATABASES:
        executor = MigrationExecutor(connections[alias])
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", database=alias, verbosity=0, skip_checks=True)

"""The databases."""

import pytest
from django.core.management import call_command
from django.db import connections


@pytest.mark.django_db(databases="__all__")
def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out


@pytest.mark.django_db(databases="__all__")
def test_the_logs_have_a_synced_database_of_their_own():
    def apps_in(alias):
        return {table.split("_")[0] for table in connections[alias].introspection.table_names()}

    assert apps_in("eventlog") == {"django", "eventlog"}
    assert "eventlog" not in apps_in("default")
    with connections["eventlog"].cursor() as cursor:
        assert cursor.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)

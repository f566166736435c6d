"""The Celery task. The lease decides who runs a job, so a lost or repeated message is harmless."""

from celery import shared_task
from django.db import connections

from osa.eventlog import leases
from osa.eventlog.database import sharing_a_commit
from osa.runtime import jobs


@shared_task(name="osa.run_job")
def run_job(name: str) -> None:
    try:
        if lease := sharing_a_commit(lambda: leases.claim(name)):
            jobs.run(lease)
    finally:
        connections.close_all()

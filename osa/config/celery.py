"""The Celery application. With no broker named, its messages stay inside this process."""

from celery import Celery
from django.conf import settings

app = Celery("osa", include=["osa.runtime.tasks"])
app.conf.update(
    broker_url=settings.BROKER_URL or "memory://localhost/",
    broker_transport_options={} if settings.BROKER_URL else {"polling_interval": 0.05},
    broker_connection_retry_on_startup=True,
    task_acks_late=True,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
)
app.set_default()  # or other threads would send their tasks through an application with no worker

"""Makes the logs and jobs follow the catalog. The two are separate databases, so each step is safe to repeat."""

import logging
import shutil

from osa.catalog.models import Item
from osa.eventlog import leases, logs
from osa.eventlog.database import writing
from osa.eventlog.models import Log
from osa.runtime import deliver, publishing, streams, wiring
from osa.runtime.names import item_of, job_name, log_name, shelf_name

logger = logging.getLogger(__name__)


def saved(item: Item) -> None:
    """Call it once the catalog's transaction is committed."""
    if item.kind in ("stream", "reference"):
        streams.open_log(item)
    elif item.kind == "target":
        with writing():
            item.refresh_from_db()
            job = leases.find(job_name(item.pk))
            if job and job.spec != wiring.target_spec(item):
                wiring.open_target(item)


def deleted(item_id: int) -> None:
    with writing():
        logs.rename(log_name(item_id), None)
        logs.rename(shelf_name(item_id), None)
        wiring.stop(item_id)
    shutil.rmtree(deliver.folder_of(item_id), ignore_errors=True)


def reconcile() -> None:
    """Finishes whatever a crash left undone between a change to the catalog and its effect."""
    logged = {item_of(name) for name in Log.objects.values_list("name", flat=True) if name}
    for item_id in logged - set(Item.objects.values_list("pk", flat=True)):
        deleted(item_id)
    for item in Item.objects.filter(kind__in=("stream", "reference", "target", "exploration")).order_by("pk"):
        try:
            if item.kind != "exploration":
                saved(item)
            elif item.published_id or item.pk in logged:
                publishing.put_in_force(item.pk)
        except Item.DoesNotExist:
            pass  # deleted meanwhile
        except Exception:
            logger.exception("“%s” could not be opened", item.name)

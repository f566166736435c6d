"""Publishes and unpublishes. The catalog records the version, and the jobs are then made to match it."""

from osa.accounts.models import User
from osa.catalog import lookup, plans, versions
from osa.catalog.models import Item
from osa.engine.problems import Problem, located
from osa.engine.schema import Schema
from osa.eventlog import leases
from osa.eventlog.database import writing
from osa.runtime import streams, wiring
from osa.runtime.names import job_name


def publish(item_id: int, user: User) -> None:
    _check_targets(Item.objects.get(pk=item_id))
    versions.publish(item_id, user)
    put_in_force(item_id)


def unpublish(item_id: int) -> None:
    versions.unpublish(item_id)
    put_in_force(item_id)


def _check_targets(item: Item) -> None:
    """A target with a shape would be left with empty columns by results that lack its fields."""
    draft = item.declared
    for index, name in enumerate(draft.targets):
        with located("targets", index):
            shape = lookup.shape_of(lookup.named("target", name))
        fields = plans.checked_fields(draft) if shape else None
        missing = [field.name for field in shape or () if fields and field.name not in Schema.from_json(fields)]
        if missing:
            message = f"The target “{name}” needs the field “{missing[0]}”. Add it to the results, or change the shape."
            raise Problem(message, path=("targets", index))


def put_in_force(item_id: int) -> None:
    """Starts the published version unless it runs already, or stops the job if there is none."""
    if version := Item.objects.get(pk=item_id).published:
        used_ids = [version.source_id, *version.stream_ids.values(), *version.reference_ids.values()]
        for used in Item.objects.filter(pk__in=used_ids):
            if used.kind != "exploration":
                streams.log_of(used)
    with writing():
        item, job = Item.objects.get(pk=item_id), leases.find(job_name(item_id))
        version = item.published
        if version is None:
            if job:
                wiring.stop(item_id)
        elif job is None or job.spec["version"] != version.number:
            spec = {
                "work": "explore",
                "item": item_id,
                "version": version.number,
                "source": version.source_id,
                "streams": version.stream_ids,
                "stages": version.definition.get("stages", []),
                "time_zone": lookup.time_zone_of(item),
                "references": version.reference_ids,
                "targets": version.target_ids,
            }
            wiring.start(spec, None if version.fields is None else Schema.from_json(version.fields))

"""Follows the results of published explorations back to the logs that they come from."""

from collections.abc import Iterable, Iterator

from osa.catalog.models import Item
from osa.eventlog.models import Job, Log
from osa.runtime.names import INPUT_ROLES, item_of, job_name


def upstream(inputs: Iterable[Log]) -> Iterator[tuple[Log, list[Log]]]:
    """These logs and all that lead to them, the nearest first, each with those that are read to write it."""
    found = list(dict.fromkeys(inputs))
    for log in found:
        read = []
        if log.name and "settings" not in log.about and not log.ended:
            read = list(Log.objects.filter(reader__job__name=job_name(item_of(log.name)), reader__role__in=INPUT_ROLES))
        found += [each for each in read if each not in found]
        yield log, read


def roots(inputs: Iterable[Log]) -> list[Log]:
    return [log for log, read in upstream(inputs) if not read]


def name_of(log: Log | None) -> str | None:
    """That of its item."""
    if log is None or log.name is None:
        return None
    return Item.objects.filter(pk=item_of(log.name)).values_list("name", flat=True).first()


def trouble(inputs: Iterable[Log]) -> str | None:
    """Why no more will come from one of these logs for now."""
    inputs = list(inputs)
    for log, read in upstream(inputs):
        if log.name is None or log.ended or log.about.get("type") == "rest":
            continue
        verb = "reads" if log in inputs else "depends on"
        if not read and "settings" not in log.about:
            return f"It {verb} “{name_of(log)}”, which is not published."
        if error := Job.objects.filter(name=job_name(item_of(log.name))).values_list("error", flat=True).first():
            return f"It {verb} “{name_of(log)}”, which has stopped. {error}"
    return None

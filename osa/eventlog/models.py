"""The tables of the event log's database. Every time is in microseconds since 1970, UTC."""

from django.db import models

from osa.engine.schema import Schema
from osa.eventlog.database import now

FORMAT = 1


class Log(models.Model):
    """The head of a log. A position counts the events before it."""

    name = models.CharField(max_length=100, unique=True, null=True)  # a retired log has none
    format = models.PositiveSmallIntegerField(default=FORMAT)
    created_at = models.BigIntegerField(default=now)
    about = models.JSONField(default=dict)  # its writer's notes
    fields = models.JSONField(null=True)
    era = models.IntegerField(default=0)  # goes up when stored events get new times
    events = models.BigIntegerField(default=0)
    appends = models.BigIntegerField(default=0)
    newest = models.BigIntegerField(null=True)
    arrived_at = models.BigIntegerField(null=True)
    clock = models.BigIntegerField(null=True)
    tolerance = models.BigIntegerField(null=True)  # None follows the delays seen
    clock_state = models.JSONField(null=True)
    ended = models.BooleanField(default=False)
    late = models.BigIntegerField(default=0)
    set_aside = models.BigIntegerField(default=0)

    @property
    def schema(self) -> Schema | None:
        """The fields of its newest events. Each batch has its own."""
        return None if self.fields is None else Schema.from_json(self.fields)

    @property
    def identity(self) -> str:
        """Stays the same for as long as what was read from it, in its newest fields, stays true."""
        return f"{self.pk} {self.created_at} {self.era} {self.fields}"


class Batch(models.Model):
    """The events from position `start` up to `stop`."""

    log = models.ForeignKey(Log, models.CASCADE, db_index=False)
    start = models.BigIntegerField()
    stop = models.BigIntegerField()
    earliest = models.BigIntegerField(null=True)
    latest = models.BigIntegerField(null=True)
    arrived_at = models.BigIntegerField()
    clock = models.BigIntegerField(null=True)  # after its last event
    origin = models.TextField()
    fields = models.JSONField()
    late = models.BinaryField(null=True)  # a bit for each event, unless none is late
    data = models.BinaryField()  # an Arrow IPC stream, compressed with LZ4

    class Meta:
        constraints = [models.UniqueConstraint(fields=["log", "stop"], name="batch_position")]


class Receipt(models.Model):
    """The answer given to an append that carried an idempotency key."""

    log = models.ForeignKey(Log, models.CASCADE, db_index=False)
    key = models.TextField()
    at = models.BigIntegerField()
    answer = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["log", "key"], name="receipt_key")]


class SetAside(models.Model):
    """An event that could not be used, or a value that became null."""

    log = models.ForeignKey(Log, models.CASCADE)
    at = models.BigIntegerField()
    kind = models.CharField(max_length=10)
    place = models.TextField()
    reason = models.TextField()
    text = models.TextField()


class Worker(models.Model):
    """A process that runs jobs. Its leases last for as long as it keeps `seen_at` fresh."""

    name = models.CharField(max_length=64, primary_key=True)
    seen_at = models.BigIntegerField()


class Job(models.Model):
    """Work that should be running. Only the holder of its latest `fence` may write for it."""

    name = models.CharField(max_length=100, unique=True)
    spec = models.JSONField(default=dict)  # what to do; it changes only along with the fence
    state = models.JSONField(default=dict)  # the job's own notes
    active = models.BooleanField(default=True, db_index=True)
    fence = models.BigIntegerField(default=0)
    holder = models.CharField(max_length=64, default="")
    error = models.TextField(null=True)
    failures = models.IntegerField(default=0)
    retry_at = models.BigIntegerField(default=0)


class Reader(models.Model):
    """How far a job has read a log. A retired log is kept for as long as it has a reader."""

    job = models.ForeignKey(Job, models.CASCADE)
    log = models.ForeignKey(Log, models.PROTECT)
    role = models.TextField()
    start = models.BigIntegerField(default=0)
    position = models.BigIntegerField(default=0)
    until = models.BigIntegerField(null=True)
    clock = models.BigIntegerField(null=True)
    ended = models.BooleanField(default=False)  # it has learnt that the log has
    late = models.BigIntegerField(default=0)  # the late events that it left out


class Snapshot(models.Model):
    """A job's state, kept with the reader of its source, and valid for the plan that `identity` describes."""

    reader = models.OneToOneField(Reader, models.CASCADE, primary_key=True)
    identity = models.TextField()
    places = models.JSONField()  # by the id of the log: the position, the clock, and whether it had ended
    data = models.BinaryField()

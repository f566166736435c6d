"""What the catalog stores. An item's definition is the truth; the other tables index it."""

from typing import Any

from django.conf import settings
from django.db import models

from osa import definitions
from osa.engine.schema import Schema

# The settings of an exploration that decide its results, and so are what publishing fixes.
LOGIC = ("source", "stages", "targets", "time_zone")


class Kind(models.TextChoices):
    STREAM = "stream"
    REFERENCE = "reference"
    MAP = "map"
    CONNECTION = "connection"
    TARGET = "target"
    SHAPE = "shape"
    EXPLORATION = "exploration"


def key_of(kind: str, name: str) -> str:
    """What a name is unique by. `kind` may be a name space."""
    return f"{definitions.name_space(kind)}:{name}"


class Item(models.Model):
    kind = models.CharField(max_length=20, choices=Kind)
    name = models.TextField()
    key = models.TextField(unique=True)
    words = models.TextField()  # what a search looks in, case-folded
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(db_index=True)
    revision = models.PositiveIntegerField(default=0)
    favourite_of = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")
    published = models.OneToOneField("Version", models.SET_NULL, null=True, related_name="+")
    made_for = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # a shape that a wizard made
    definition = models.JSONField()
    fields = models.JSONField(null=True)  # what it gives, once that is known

    @property
    def declared(self) -> Any:
        """The definition, as the `osa.definitions` model of its kind."""
        return definitions.parse_item(self.definition)

    @property
    def schema(self) -> Schema | None:
        return None if self.fields is None else Schema.from_json(self.fields)

    @property
    def draft_changed(self) -> bool:
        """Whether it is published, and its draft has been edited since."""
        version = self.published
        return version is not None and any(self.definition.get(key) != version.restated.get(key) for key in LOGIC)


class Version(models.Model):
    """An exploration as it was published. It holds its inputs by id, so that no rename can change its results."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    published_at = models.DateTimeField(auto_now_add=True)
    published_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    definition = models.JSONField()
    restated = models.JSONField()  # the definition with the names that items have now
    fields = models.JSONField(null=True)  # null if its stream had no fields yet
    source_id = models.BigIntegerField()
    stream_ids = models.JSONField()  # of the other streams and explorations, by the names in `definition`
    reference_ids = models.JSONField()  # likewise
    target_ids = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("item", "number", name="one_version_a_number")]

    @property
    def declared(self) -> definitions.Exploration:
        return definitions.Exploration.model_validate(self.definition)


class Tag(models.Model):
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    name = models.TextField(db_index=True)


class Use(models.Model):
    """An item names another item, or an upload. A draft may name one that does not exist yet."""

    user = models.ForeignKey(Item, models.CASCADE, related_name="uses")
    key = models.TextField(db_index=True)
    published_only = models.BooleanField()

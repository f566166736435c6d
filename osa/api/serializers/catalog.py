"""Items, their versions and relations, and what their forms are drawn from."""

from rest_framework import serializers as s

from osa.api.serializers.common import FIELD_TYPES, Form, JsonObject, Page, PageQuery, field_list
from osa.catalog.models import Kind
from osa.connectors.limits import MAX_FIELDS
from osa.definitions.items import MAX_STAGES

_DEFINITION = "The item as a bundle holds it. An exploration’s is its draft."


class ItemNameSerializer(Form):
    id = s.IntegerField()
    kind = s.ChoiceField(Kind.choices)
    name = s.CharField()


class ItemSerializer(ItemNameSerializer):
    description = s.CharField(source="definition.description")
    tags = s.ListField(child=s.CharField(), source="definition.tags")
    owner = s.CharField(source="owner.name", allow_null=True)
    created_at = s.DateTimeField()
    updated_at = s.DateTimeField()
    favourite = s.BooleanField()
    revision = s.IntegerField()
    definition = JsonObject(help_text=_DEFINITION)
    fields = field_list(
        allow_null=True, help_text="What it gives; for an exploration, what its published version gives."
    )
    published_version = s.IntegerField(source="published.number", allow_null=True)
    draft_changed = s.BooleanField(help_text="It is published, and its draft has been edited since.")


class ItemPageSerializer(Page):
    results = ItemSerializer(many=True)


class ItemQuery(PageQuery):
    kind = s.ListField(child=s.ChoiceField(Kind.choices), required=False, help_text="Of any of these kinds.")
    tag = s.ListField(child=s.CharField(), required=False, max_length=50, help_text="With all of these tags.")
    q = s.CharField(
        required=False, max_length=500, help_text="With all of these words in its name, description or tags."
    )
    favourite = s.BooleanField(default=False, help_text="Only your favourites.")


class NewItemSerializer(Form):
    definition = JsonObject(help_text=_DEFINITION)
    fields = field_list(
        source="own_fields",
        required=False,
        allow_null=True,
        max_length=MAX_FIELDS,
        help_text="A shape of the item’s own, in place of one that it names or that is inferred.",
    )
    sample = s.CharField(
        required=False,
        allow_null=True,
        allow_blank=True,
        trim_whitespace=False,
        help_text="Examples of a REST stream’s events, to infer its first fields from. They are not stored.",
    )


class ItemChangeSerializer(NewItemSerializer):
    revision = s.IntegerField(help_text="The one that was edited. If it is no longer the latest, the answer is 409.")


class ImportedSerializer(Form):
    items = ItemNameSerializer(many=True)


class TagSerializer(Form):
    tag = s.CharField()
    count = s.IntegerField()


class TagListSerializer(Form):
    results = TagSerializer(many=True)


class TopologyQuery(Form):
    family = s.ChoiceField(["immediate", "extended"], default="immediate")


class EdgeSerializer(Form):
    """Data flows from the item `source` to the item `target`."""

    source = s.IntegerField()  # type: ignore[assignment]
    target = s.IntegerField()


class TopologySerializer(Form):
    nodes = ItemNameSerializer(many=True)
    edges = EdgeSerializer(many=True)


class VersionSerializer(Form):
    version = s.IntegerField(source="number")
    definition = JsonObject(source="restated")
    published_at = s.DateTimeField()
    published_by = s.CharField(source="published_by.name", allow_null=True)


class StagesSerializer(Form):
    stages = s.ListField(child=JsonObject(), max_length=MAX_STAGES)


class FieldRenameSerializer(StagesSerializer):
    start = s.IntegerField(min_value=0, help_text="The first stage to rewrite, from 0.")
    old = s.CharField(trim_whitespace=False)
    new = s.CharField(trim_whitespace=False)


class DeclaredSerializer(Form):
    type = s.CharField()
    title = s.CharField()
    description = s.CharField()
    schema = JsonObject(help_text="The JSON Schema of its settings.")


class FunctionHelpSerializer(Form):
    name = s.CharField()
    aliases = s.ListField(child=s.CharField(), help_text="Other names that it goes by.")
    signature = s.CharField()
    category = s.CharField()
    help = s.CharField()
    example = s.CharField()
    result = s.CharField(help_text="What the example gives.")
    summary = s.BooleanField()
    takes = s.ListField(child=s.ChoiceField(FIELD_TYPES), help_text="The types that its first argument can have.")


class DeclarationsSerializer(Form):
    stages = DeclaredSerializer(many=True)
    sources = DeclaredSerializer(many=True)
    sinks = DeclaredSerializer(many=True)
    functions = FunctionHelpSerializer(many=True)

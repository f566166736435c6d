"""What several groups of calls share."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from osa.engine.schema import FieldType

FIELD_TYPES = [field_type.value for field_type in FieldType]
SET_ASIDE_KINDS = ["event", "value"]
MAX_POSITION = 2**62


class Form(s.Serializer[Any]):
    pass


@extend_schema_field({"type": "object", "additionalProperties": True})
class JsonObject(s.DictField):
    """An object that is passed on as it is."""

    def to_representation(self, value: Any) -> Any:
        return value


class FieldSerializer(Form):
    name = s.CharField(trim_whitespace=False)
    type = s.ChoiceField(FIELD_TYPES)
    elements = s.ListField(
        child=JsonObject(), required=False, help_text="What a list holds: `{keys, type}` for each value in an element."
    )


def field_list(**options: Any) -> Any:
    """Untyped, because a serializer has a `fields` of its own. That one comes back once the class is built."""
    return FieldSerializer(many=True, **options)


class ProblemSerializer(Form):
    code = s.CharField()
    message = s.CharField(help_text="A sentence that an analyst can act on.")
    location = s.CharField(allow_null=True, help_text="The setting at fault, such as `stages[1].where`.")
    span = s.ListField(child=s.IntegerField(), required=False, help_text="The characters at fault in a formula.")
    suggestion = s.CharField(required=False, help_text="What to put in place of the span, or of the whole value.")


class PageQuery(Form):
    cursor = s.CharField(required=False, help_text="Follow `next` rather than set this.")
    limit = s.IntegerField(min_value=1, max_value=1000, default=100)


class Page(Form):
    next = s.URLField(allow_null=True, help_text="The address of the next page.")

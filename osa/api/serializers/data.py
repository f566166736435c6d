"""Files, events, results and health."""

from rest_framework import serializers as s

from osa.api.serializers.common import MAX_POSITION, SET_ASIDE_KINDS, Form, JsonObject, field_list


class FileSerializer(Form):
    file = s.FileField(allow_empty_file=True)


class UploadSerializer(Form):
    path = s.CharField(help_text="A handle, to give as a file source’s `path`.")
    name = s.CharField()
    size = s.IntegerField()


class SampleProblemSerializer(Form):
    kind = s.ChoiceField(SET_ASIDE_KINDS, help_text="A whole event was left out, or one value became null.")
    place = s.CharField()
    reason = s.CharField()
    text = s.CharField()


class SampleSerializer(Form):
    fields = field_list()
    time_field = s.CharField(allow_null=True)
    time_unit = s.CharField(allow_null=True)
    rows = s.ListField(child=JsonObject())
    total = s.IntegerField(help_text="All the rows that were read. The first 100 are given.")
    problems = SampleProblemSerializer(many=True)
    problem_count = s.IntegerField()


class SetAsideSerializer(SampleProblemSerializer):
    id = s.IntegerField()
    at = s.DateTimeField()


class SetAsideQuery(Form):
    before = s.IntegerField(min_value=0, max_value=MAX_POSITION, required=False, help_text="The last page’s `next`.")
    limit = s.IntegerField(min_value=1, max_value=1000, default=100)


class SetAsidePageSerializer(Form):
    results = SetAsideSerializer(many=True)
    next = s.IntegerField(allow_null=True)
    count = s.IntegerField()


class ResentEventSerializer(Form):
    id = s.IntegerField(min_value=0, max_value=MAX_POSITION)
    text = s.CharField(required=False, trim_whitespace=False, help_text="To send in place of what was set aside.")


class ResendSerializer(Form):
    events = s.ListField(child=ResentEventSerializer(), min_length=1, max_length=1000)


class AcceptedSerializer(Form):
    accepted = s.IntegerField()
    set_aside = s.IntegerField()


class RowsQuery(Form):
    limit = s.IntegerField(min_value=1, max_value=10_000, default=100)


class RowsSerializer(Form):
    fields = field_list()
    rows = s.ListField(child=JsonObject())
    total = s.IntegerField()
    time_zone = s.CharField()


class ValuesQuery(Form):
    field = s.CharField(trim_whitespace=False)
    q = s.CharField(default="", max_length=500, help_text="Only values that hold this text.")


class ValueCountSerializer(Form):
    value = s.JSONField()
    count = s.IntegerField()


class ValuesSerializer(Form):
    results = ValueCountSerializer(many=True)


class ResultsQuery(Form):
    after = s.IntegerField(min_value=0, max_value=MAX_POSITION, default=0, help_text="How many results to skip.")
    limit = s.IntegerField(min_value=1, max_value=10_000, default=1000)


class ResultsSerializer(Form):
    events = s.ListField(child=JsonObject())
    next = s.IntegerField(help_text="The `after` of the next call.")


class DownloadQuery(Form):
    published = s.BooleanField(default=False, help_text="All the published results, rather than the draft’s.")
    stage = s.IntegerField(min_value=0, required=False, help_text="0 is the source. By default, the last stage.")
    history = s.CharField(default="all", help_text="How far back from the newest event, such as `1h`, or `all`.")


_HELD_BY = "The input of an exploration that holds its clock back, if one does."


class StatusSerializer(Form):
    state = s.CharField()
    error = s.CharField(allow_null=True)
    events = s.IntegerField()
    last_event_at = s.DateTimeField(allow_null=True)
    backlog = s.IntegerField()
    set_aside = s.IntegerField()
    late = s.IntegerField()
    held_by = s.CharField(allow_null=True, help_text=_HELD_BY)


class DiagnosticsSerializer(Form):
    state = s.CharField()
    error = s.CharField(allow_null=True)
    version = s.IntegerField(allow_null=True)
    incoming = s.IntegerField(help_text="Events that its inputs have had for it.")
    consumed = s.IntegerField(help_text="Events that it has read.")
    produced = s.IntegerField(help_text="Results.")
    outgoing = s.IntegerField(help_text="Results delivered to targets.")
    backlog = s.IntegerField()
    late = s.IntegerField()
    held_by = s.CharField(allow_null=True, help_text=_HELD_BY)


class HealthSerializer(Form):
    status = s.CharField()

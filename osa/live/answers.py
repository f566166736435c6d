"""Works out one connection's answers. Its calls block, so the consumer makes them in a thread, one at a time."""

import json
from dataclasses import dataclass
from typing import Any

import polars as pl

from osa.connectors.formats.writers import json_array
from osa.engine.problems import Problem
from osa.eventlog import leases
from osa.live.requests import MarksRequest, PreviewRequest, ProfileRequest, Question, SampleRequest, ValuesRequest
from osa.runtime import drafts, origins, profiles, samples
from osa.runtime.drawings import draw
from osa.runtime.marks import mark
from osa.runtime.names import item_of, job_name
from osa.runtime.preview import Preview
from osa.runtime.values import counted

FIRST_ROWS = 5000
MORE_ROWS = 1000


def message(kind: str, request: int | None, content: dict[str, Any], **written: bytes) -> str:
    """`written` are members that are JSON already."""
    members = "".join(f',"{name}":{text.decode()}' for name, text in written.items())
    return f"{json.dumps({'type': kind, 'request': request} | content)[:-1]}{members}}}"


def outline_message(request: PreviewRequest, draft: drafts.Draft) -> str:
    source = {"fields": draft.outline.plan.source.as_json()}
    stages = draft.outline.as_json()
    return message("outline", request.request, {"time_zone": draft.time_zone, "source": source, "stages": stages})


@dataclass
class _Sent:
    total: int
    news: object  # what else the last message depended on


class Answers:
    def __init__(self) -> None:
        self._preview: Preview | None = None
        self._made_for: object = None
        self._sent: _Sent | None = None

    def begin(self, request: PreviewRequest, draft: drafts.Draft, *, afresh: bool) -> None:
        """Keeps the work done so far where the sound stages are the same, as when only the selection has changed."""
        sound = request.stages[: len(draft.outline.plan.stages)]
        made_for = (json.dumps(sound), draft.time_zone, request.history, draft.seen)
        if afresh or made_for != self._made_for:
            self._preview = self._made_for = None
            self._preview = Preview(draft, drafts.history_length(request.history))
        self._made_for, self._sent = made_for, None

    def step(self) -> bool:
        try:
            return self._preview is not None and self._preview.step()
        except BaseException:
            self._preview = self._made_for = None
            raise

    def follow(self) -> bool:
        """Looks for news. False if it has to begin again."""
        if self._preview is None:
            return False
        seen = self._preview.draft.seen
        found = {name: log for name in seen if (log := drafts.current(name))}
        if {name: found[name].identity if name in found else None for name in seen} != seen:
            return False
        for name, log in found.items():
            if origins.is_loading(log) and (job := leases.find(job_name(item_of(name)))) and job.error:
                raise Problem(job.error)
        heads = {log.pk: log for log in found.values()}
        if following := self._preview.can_follow(heads):
            self._preview.follow(heads)
        return following

    def results(self, request: PreviewRequest) -> tuple[str | None, int | None]:
        """The next message, unless nothing has changed, and the wall time at which to look again."""
        preview = self._preview
        assert preview is not None
        last = len(preview.tallies) - 1
        stage = last if request.stage is None else min(request.stage, last)
        tally, inputs, sent = preview.tallies[stage], preview.inputs, self._sent
        self._sent = _Sent(tally.total, (inputs.places, inputs.source.set_aside, preview.trouble()))
        if sent == self._sent:
            return None, preview.keep_time()
        content = {
            "reset": sent is None,
            "stage": stage,
            "fields": tally.schema.as_json(),
            "total": tally.total,
            "counts": [one.total for one in preview.tallies] + [None] * (len(request.stages) - last),
            "histogram": tally.histogram(preview.newest),
            "status": preview.status(),
        }
        rows = tally.latest(FIRST_ROWS if sent is None else min(tally.total - sent.total, MORE_ROWS))
        so_far = preview.so_far(stage).head(MORE_ROWS)
        written = {"rows": json_array(rows, tally.schema), "so_far": json_array(so_far, tally.schema)}
        return message("results", request.request, content, **written), preview.keep_time()

    def answer(self, question: Question) -> str:
        """There is nothing for a faulty stage or a field that it lacks, as may be so in the midst of an edit."""
        preview = self._preview
        tally = preview.tallies[question.stage] if preview and question.stage < len(preview.tallies) else None
        if isinstance(question, ValuesRequest):
            found = []
            if tally and question.field in tally.schema:
                found = counted(tally.frames, tally.schema[question.field], question.q)
            return message("values", question.request, {"results": found})
        if isinstance(question, ProfileRequest):
            profile = tally and profiles.profile(tally.latest(profiles.ROWS), tally.schema)
            return message("profile", question.request, {"profile": profile})
        if isinstance(question, SampleRequest):
            tried = None
            if preview and tally:
                events = pl.concat([tally.latest(samples.ROWS), preview.so_far(question.stage)]).tail(samples.ROWS)
                tried = samples.sample(events, tally.schema, preview.draft.time_zone, question.trial)
            return message("sample", question.request, {"sample": tried})
        if isinstance(question, MarksRequest):
            marked = preview and tally and mark(preview.tallies[question.stage - 1], tally, question.marking)
            return message("marks", question.request, {"marked": marked})
        drawing = None
        if preview and tally:
            so_far = [preview.so_far(question.stage)] if question.so_far else []
            drawing = draw([*tally.frames, *so_far], tally.schema, question.chart)
        return message("chart", question.request, {"drawing": drawing})

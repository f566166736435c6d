"""A field's name never changes a result, though Polars reads some names as patterns."""

import json

import pytest

from osa.runner.files import run_bundle

SUMMARIES = ["sum([<v>])", "avg([<v>])", "median([<v>])", "count_distinct([<k>])", "last([<k>])", "list([<k>])"]
SUMMARIES += ["min([<k>])", "max([<v>])", "stddev([<v>])"]
WINDOWS = [
    {"type": "tumbling", "size": "2s"},
    {"type": "hopping", "size": "4s", "every": "2s"},
    {"type": "sliding", "size": "2s"},
    {"type": "session", "gap": "2s"},
    {"type": "rows", "size": 2},
]
FIELDS = [{"name": f"<s>{index}$", "formula": formula} for index, formula in enumerate(SUMMARIES)]
STAGES = {
    window["type"]: {"type": "summarize", "by": ["<k>"], "window": window, "fields": FIELDS} for window in WINDOWS
}
STAGES["filter"] = {"type": "filter", "where": "[<v>] > 1 and [<k>] != 'c'"}
STAGES["calculate"] = {"type": "calculate", "fields": [{"name": "<s>$", "formula": "[<v>] / 0"}]}
STAGES["lookup"] = {"type": "lookup", "reference": "names", "on": [{"left": "<k>", "right": "<k>"}]}
NAMES = {"<t>": "^t$", "<k>": "^k$", "<v>": "^v$", "<s>": "^s", "<n>": "*"}


def run(folder, stage, names, suffix):
    def named(text):
        for mark, name in names.items():
            text = text.replace(mark, name)
        return text

    items = [
        {"kind": "stream", "name": "events", "time_field": "<t>", "source": {"type": "file", "path": "events.csv"}},
        {"kind": "reference", "name": "names", "source": {"type": "file", "path": "names.csv"}},
        {"kind": "exploration", "name": "All", "source": "events", "stages": [stage]},
    ]
    (folder / "events.csv").write_text(named("<t>,<k>,<v>\n2,a,1\n1,b,2.5\n3,a,\n9,,4\n"))
    (folder / "names.csv").write_text(named("<k>,<n>\na,Ann\nb,Bo\n"))
    (folder / "bundle.json").write_text(named(json.dumps({"format": 1, "items": items})))
    assert run_bundle(folder / "bundle.json", None, folder / f"out{suffix}", 2) == 0
    return (folder / f"out{suffix}").read_bytes()


@pytest.mark.parametrize("stage", STAGES.values(), ids=STAGES)
def test_names_like_patterns_give_the_same_rows(tmp_path, stage):
    rows = run(tmp_path, stage, {}, ".csv").splitlines()[1:]
    assert rows
    assert run(tmp_path, stage, NAMES, ".csv").splitlines()[1:] == rows


@pytest.mark.parametrize("suffix", [".jsonl", ".xlsx", ".parquet"])
def test_every_format_writes_them(tmp_path, suffix):
    assert run(tmp_path, STAGES["lookup"], NAMES, suffix)

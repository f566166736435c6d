import json
import subprocess
import sys

import pytest

from osa.runner import tables
from osa.runner.files import run_bundle
from tests.support.api import as_fields

COUNT = {
    "type": "summarize",
    "window": {"type": "tumbling", "size": "10s"},
    "fields": [{"name": "n", "formula": "count(*)"}, {"name": "total", "formula": "sum(v)"}],
}


@pytest.fixture
def bundle(tmp_path):
    def write(data, stages, *others, source=None, **stream):
        (tmp_path / "events").write_text(data)
        source = source or {"type": "file", "path": "events"}
        items = [
            {"kind": "stream", "name": "events", "time_field": "t", "source": source} | stream,
            {"kind": "exploration", "name": "First", "source": "events", "stages": stages},
            *others,
        ]
        (tmp_path / "bundle.json").write_text(json.dumps({"format": 1, "items": items}))
        return tmp_path / "bundle.json"

    return write


@pytest.fixture
def run(capfd):
    def call(*arguments, **options):
        status = run_bundle(*arguments, **options)
        out, err = capfd.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return call


@pytest.mark.parametrize("batch_size", [1, None])
def test_a_file_is_sorted_and_what_was_set_aside_is_reported(bundle, run, batch_size):
    status, rows, err = run(bundle("t,v\n12,1\n1,2\nsoon,4\n3,8\n4,?\n", [COUNT]), batch_size=batch_size)
    assert (status, [(row["n"], row["total"]) for row in rows]) == (0, [(3, 10), (1, 1)])
    assert rows[0]["event_time"] == "1970-01-01T00:00:09.999999Z"
    assert "1 event of “events” set aside:\n  line 4: “soon” in “t” is not a date or time.  soon,4" in err
    assert "1 value of “events” left empty:\n  line 6: “?” in “v”" in err


@pytest.mark.parametrize("batch_size", [1, None])
def test_a_single_pass_sets_late_events_aside(bundle, run, batch_size):
    source = {"type": "file", "path": "events", "sort": False}
    _, rows, err = run(bundle("t,v\n1,1\n100,2\n2,4\n", [COUNT], source=source, tolerance="5s"), batch_size=batch_size)
    assert [row["total"] for row in rows] == [1, 2]
    assert "1 event of “events” set aside as late, stamped 1970-01-01T00:00:02Z" in err


def test_the_last_exploration_runs_unless_one_is_named(bundle, run, tmp_path):
    (tmp_path / "names.csv").write_text("v,name\n1,one\n")
    lookup = {"type": "lookup", "reference": "names", "on": [{"left": "v", "right": "v"}]}
    second = {"kind": "exploration", "name": "Second", "source": "events", "stages": [lookup]}
    names = {"kind": "reference", "name": "names", "source": {"type": "file", "path": "names.csv"}}
    path = bundle("t,v\n1,1\n", [COUNT], second, names)
    assert run(path)[1][0]["name"] == "one"
    assert run(path, "First")[1][0]["n"] == 1


@pytest.mark.parametrize("batch_size", [1, None])
@pytest.mark.parametrize("sort", [True, False])
@pytest.mark.parametrize("first", [[COUNT], [{"type": "filter", "where": "v < 8"}]])
def test_a_chain_gives_what_its_stages_give_in_one_exploration(bundle, run, first, sort, batch_size):
    then = [{"type": "missing_event", "within": "15s"}]
    chain = {"kind": "exploration", "name": "Chain", "source": "First", "stages": then}
    whole = {"kind": "exploration", "name": "Whole", "source": "events", "stages": first + then}
    source = {"type": "file", "path": "events", "sort": sort}
    path = bundle("t,v\n1,1\n40,2\n20,3\n41,4\n58,9\n", first, chain, whole, source=source, tolerance="5s")
    assert run(path, "Chain", batch_size=batch_size) == run(path, "Whole")
    assert run(path, "Whole")[1]


@pytest.mark.parametrize("batch_size", [1, None])
def test_a_file_that_two_explorations_read_is_decoded_once_and_in_part(bundle, run, monkeypatch, batch_size):
    reads, read_file = [], tables.read_file
    monkeypatch.setattr(tables, "read_file", lambda *given, only: reads.append(only) or read_file(*given, only=only))
    join = {"type": "join", "stream": "First", "on": [], "within": "5s"}
    stages = [{"type": "filter", "where": "v < 0"}, join, {"type": "select", "fields": [{"field": "First_v"}]}]
    types = {"t": "timestamp", "v": "integer", "note": "text"}
    shape = {"kind": "shape", "name": "shape", "fields": [{"name": n, "type": t} for n, t in types.items()]}
    pairs = {"kind": "exploration", "name": "Pairs", "source": "events", "stages": stages}
    data = "t,v,note\n1,1,a\n3,-1,b\n7,2,c\n8,3,d\n"
    path = bundle(data, [{"type": "filter", "where": "v > 0"}], shape, pairs, shape="shape")
    assert [row["First_v"] for row in run(path, batch_size=batch_size)[1]] == [1, 2]
    assert reads == [{"v", "event_time"}]


def test_the_longest_chain_runs(bundle, run):
    union = [[{"type": "union", "stream": f"{n - 1}" if n else "First"}] for n in range(49)]
    chain = [{"kind": "exploration", "name": f"{n}", "source": "events", "stages": union[n]} for n in range(49)]
    assert len(run(bundle("t,v\n1,1\n", [], *chain))[1]) == 50


def test_an_output_file_takes_the_results(bundle, run, tmp_path):
    stages = [{"type": "select", "fields": [{"field": "v"}]}]
    assert run(bundle("t,v\n1,5\n", stages), output=tmp_path / "out.CSV") == (0, [], "")
    assert (tmp_path / "out.CSV").read_text() == "v,event_time\n5,1970-01-01T00:00:01.000Z\n"


@pytest.mark.parametrize(("last", "formula", "total"), [({"v": 0.5}, "sum(v)", 100_000.5), ({"w": 3}, "sum(w)", 3)])
def test_the_end_of_a_large_file_has_a_say_in_its_shape(bundle, run, last, formula, total):
    lines = '{"t": 1, "v": 1, "other": "text"}\n' * 100_000 + json.dumps({"t": 2} | last)
    stage = COUNT | {"fields": [{"name": "total", "formula": formula}]}
    assert [row["total"] for row in run(bundle(lines, [stage]))[1]] == [total]


def test_mistakes_exit_with_2_and_a_plain_message(bundle, run, tmp_path):
    def refusal(*arguments, **options):
        status, rows, err = run(*arguments, **options)
        assert (status, rows) == (2, [])
        return err

    data = "t,speed\n1,1\n"
    chain = [{"kind": "exploration", "name": f"{n}", "source": f"{n - 1}" if n else "First"} for n in range(50)]
    assert "“nowhere.json” cannot be read: no such file" in refusal(tmp_path / "nowhere.json")
    assert "Did you mean “speed”" in refusal(bundle(data, [{"type": "filter", "where": "sped > 1"}]))
    assert "has no rows to tell" in refusal(bundle("t,speed\n", [{"type": "filter", "where": "speed > 1"}]))
    assert "Did you mean “First”" in refusal(bundle(data, []), "Frist")
    assert ".jsonl, .csv, .xlsx, .parquet" in refusal(bundle(data, []), output=tmp_path / "out.txt")
    assert "Stream “events”: The file “gone.csv”" in refusal(
        bundle(data, [], source={"type": "file", "path": "gone.csv"})
    )
    assert "reads only files" in refusal(bundle(data, [], source={"type": "rest"}))
    assert "a chain of more than 50 explorations" in refusal(bundle(data, [], *chain))


def test_a_small_run_loads_no_server_and_no_bulk_decoder(bundle):
    script = (
        "import sys, pathlib; from osa.runner.files import run_bundle; run_bundle(pathlib.Path(sys.argv[1]));"
        "print(sorted({'django', 'duckdb', 'pyarrow'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", script, bundle("t,v\n1,1\n", [])], capture_output=True, text=True)
    assert done.stdout.splitlines()[1:] == ["[]"]


def test_an_integer_that_may_widen_does(bundle, run):
    shape = {"kind": "shape", "name": "s", "fields": as_fields({"t": "timestamp", "v": "integer"})}
    status, rows, _ = run(bundle("t,v\n1,2\n3,0.5\n", [COUNT], shape, shape="s", widen=["v"]))
    assert (status, rows[0]["total"]) == (0, 2.5)

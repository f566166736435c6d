import pytest

from osa.connectors.decode import read_again, read_body
from osa.connectors.generator import GeneratorSource
from osa.connectors.samples import sample, sample_generator
from osa.engine.problems import Problem

NOW = 1_767_225_600_000_000  # 2026-01-01
BODIES = {
    "application/json": '[{"id": 1, "engine": {"temp": 9.5}}, {"ID": 2, "engine.temp": 7}]',
    "application/x-ndjson": '{"id": 1, "engine": {"temp": 9.5}}\n\n{"id": 2, "Engine": {"temp": 7}}',
    "text/csv": "id,engine.temp\n1,9.5\n2,7",
    "application/xml": '<all xmlns="urn:a"><e id="1"><engine temp="9.5"/></e><e id="2"><engine temp="7"/></e></all>',
}


@pytest.fixture
def post(reading, seen):
    def run(body, content_type="", shape=None, **options):
        data = body.encode() if isinstance(body, str) else body
        return seen(read_body(data, content_type, reading(shape, **options), NOW))

    return run


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("content_type", BODIES)
def test_every_format_gives_the_same_events(post, content_type, named):
    assert post(BODIES[content_type], content_type if named else "").rows == [
        {"id": 1, "engine.temp": 9.5, "event_time": "2026-01-01T00:00:00.000Z"},
        {"id": 2, "engine.temp": 7.0, "event_time": "2026-01-01T00:00:00.000Z"},
    ]


@pytest.mark.parametrize(
    ("xml", "values"),
    [
        ("<e><v>1</v></e>", [1]),
        ('<e v="1"/>', [1]),
        ("<events><event><v>1</v></event></events>", [1]),
        ("<reply><rows><row><v>1</v></row><row><v>2</v></row></rows></reply>", [1, 2]),
        ('<feed made="today"><title>x</title><entry v="1"/><entry v="2"/></feed>', [1, 2]),
        ('<order><v>1</v><line sku="a"/><line sku="b"/></order>', [1]),
    ],
)
def test_which_xml_elements_are_events(post, xml, values):
    assert post(xml, shape={"v": "integer"})["v"] == values


@pytest.mark.parametrize(
    ("body", "content_type", "words"),
    [
        ('{"a": 1', "application/json", "not valid JSON: it breaks off at line 1"),
        ("[" * 1000, "application/json", "nested more than 200 deep"),
        ("<a><b></a>", "text/xml", "not valid XML: mismatched tag"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', "text/xml", "entities"),
        ("<a b='1'>" + "<a>" * 100 + "</a>" * 100 + "<c/></a>", "text/xml", "nested more than 32 deep"),
        ("a\n1", "text/csv; charset=nonsense", "not an encoding"),
    ],
)
def test_a_body_that_cannot_be_read_is_refused(post, body, content_type, words):
    with pytest.raises(Problem, match=words):
        post(body, content_type)


def test_a_bad_line_costs_only_itself(post):
    result = post(b'{"a": 1}\n{"a": \n[2]\n{"a": "caf\xe9"}\n{"a": 5}', "application/x-ndjson")
    assert result["a"] == [1, 5]
    assert [one["place"] for one in result.problems] == ["line 2", "line 3", "line 4"]
    assert result.problems[2]["text"] == '{"a": "caf\\xe9"}'
    assert result.decoded.events_set_aside == 3


def test_a_charset_is_obeyed(post):
    assert post("a\ncafé".encode("latin-1"), "text/csv; charset=ISO-8859-1")["a"] == ["café"]


def test_an_inferred_shape_widens_and_grows_and_a_given_one_does_not(post):
    body, shape = '{"v": 20.5, "new": "x", "unknown_yet": null}', {"v": "integer"}
    assert post(body, shape=shape, inferred=True).types == {"v": "number", "new": "text", "event_time": "timestamp"}
    given = post(body, shape=shape)
    assert (given["v"], list(given.types), given.problems[0]["text"]) == ([None], ["v", "event_time"], "20.5")


def test_json_values_keep_their_meaning(post):
    shape = {"n": "integer", "big": "integer", "s": "text", "o": "text", "x": "number"}
    result = post('{"n": true, "big": 9007199254740993, "s": 12, "o": {"a": [1]}, "x": {"a": 1}}', shape=shape)
    assert list(result.rows[0].values())[:5] == [None, 9007199254740993, "12", '{"a":[1]}', None]
    assert [one["text"] for one in result.problems] == ["true", '{"a":1}']


def test_keys_that_differ_only_in_case_lose_no_value(post):
    row = post('{"e": "trade", "E": 5}').rows[0]
    assert (row["e"], row["E_2"]) == ("trade", 5)
    assert post('{"e": "trade", "E": 5}', shape={"E": "integer"})["E"] == [5]


@pytest.mark.parametrize(
    "body",
    [
        '[{"t": "2026-01-01T00:05:00", "v": 1}, {"t": "2026-01-01T00:05:01", "v": 2}]',
        "Report\n\nt;v\n2026-01-01T00:05:00;1\n2026-01-01T00:05:01;2\n",
        '<all><e t="2026-01-01T00:05:00" v="1"/><e t="2026-01-01T00:05:01" v="2"/></all>',
    ],
)
def test_an_event_from_the_future_is_set_aside_and_can_be_sent_again(post, reading, seen, body):
    result = post(body, time_field="t")
    assert result["v"] == [1]
    assert "time zone" in result.problems[0]["reason"]
    again = seen(read_again(result.problems[0]["text"], reading(time_field="t", time_zone="Europe/Oslo"), NOW))
    assert (again["v"], again["t"]) == ([2], ["2025-12-31T23:05:01.000Z"])


def test_an_ambiguous_date_in_a_message_is_set_aside_with_the_setting_to_make(post):
    result = post('{"t": "01/02/2025"}', time_field="t")
    assert result.rows == []
    assert "“day_first”" in result.problems[0]["reason"]


def test_a_sample_proposes_the_time_field_and_its_unit(reading, shared):
    found = sample(shared / "data/nginx_status/status.jsonl", reading()).as_json()
    assert (found["time_field"], found["time_unit"], found["problems"]) == ("timestamp", "ms", [])
    assert found["rows"][0]["server_zones.hg.nginx.org.responses.2xx"] == 179026
    assert found["rows"][0]["upstreams.trac-backend.peers"][1]["state"] == "unhealthy"


def test_a_sample_proposes_no_time_where_there_is_none(reading):
    assert sample(b'{"id": 1767225600, "time_taken": 12}', reading()).as_json()["time_field"] is None


def test_a_generator_has_a_sample():
    assert len(sample_generator(GeneratorSource()).as_json()["rows"]) == 100


@pytest.mark.parametrize("body", ['{"zip": "08123"}', "zip\n08123", '<e zip="08123"/>'])
def test_a_code_does_not_lose_its_zero_in_an_inferred_integer(post, body):
    inferred = post(body, shape={"zip": "integer"}, inferred=True)
    assert (inferred["zip"], [one["text"] for one in inferred.problems]) == ([None], ["08123"])
    assert post(body, shape={"zip": "integer"})["zip"] == [8123]


@pytest.mark.parametrize("inferred", [True, False])
@pytest.mark.parametrize("body", ["a,9", "a,9\nb,8", "k=a&v=3"])
def test_a_row_is_not_taken_for_column_names(post, body, inferred):
    with pytest.raises(Problem, match="does not name the stream's fields"):
        post(body, shape={"k": "text", "v": "integer"}, inferred=inferred)


def test_column_names_alone_or_all_new_are_no_fault(post):
    assert post("k,v\n", shape={"k": "text"}).rows == []
    assert post("x,y\n1,2", shape={"k": "text"}, inferred=True)["y"] == [2]

"""Events in and results out, as HTTP carries them."""

import socket

from tests.support.api import ok, refusal


def total(api, stream):
    return ok(api.get(f"items/{stream['id']}/rows/"))["total"]


def raw_post(server, stream, headers, body):
    """A connection on which a request has been begun."""
    link = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    head = f"POST /api/streams/{stream['id']}/events/ HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/csv\r\n"
    link.sendall(f"{head}Authorization: Bearer {server.api.token}\r\n{headers}\r\n\r\n{body}".encode())
    return link


def test_results_are_paged_and_downloaded(api, orders):
    big = api.publish(
        api.create("exploration", 'Big "€"', source="orders", stages=[{"type": "filter", "where": "id > 1"}])
    )
    for _ in range(2):
        headers = {"Content-Type": "text/csv", "Idempotency-Key": "first"}
        response = api.post(f"streams/{orders['id']}/events/", content="id\n1\n2\n3\n4\n", headers=headers)
        assert (response.status_code, response.json()) == (202, {"accepted": 4, "set_aside": 0})
    api.results(big, at_least=3)
    page = ok(api.get(f"explorations/{big['id']}/results/?after=1&limit=1"))
    assert ([event["id"] for event in page["events"]], page["next"]) == ([3], 2)
    assert refusal(api.get(f"explorations/{big['id']}/results/?limit=10001"), 400)["location"] == "limit"

    for query, ids in (("published=true", "234"), ("stage=0&history=1h", "1234"), ("", "234")):
        download = api.get(f"explorations/{big['id']}/download/?{query}", headers={"Accept": "text/csv"})
        assert [line[0] for line in download.text.splitlines()[1:]] == list(ids)
        assert download.headers["Content-Disposition"] == "attachment; filename*=utf-8''Big%20%22%E2%82%AC%22.csv"
    for query in ("history=soon", "stage=9"):
        refusal(api.get(f"explorations/{big['id']}/download/?{query}"), 400)


def test_a_stream_with_no_shape_can_be_published_before_its_first_event(api):
    stream = api.create("stream", "s", source={"type": "rest"})
    hot = api.publish(api.create("exploration", "Hot", source="s", stages=[{"type": "filter", "where": "t > 30"}]))
    api.post_events(stream, [{"t": 20}, {"t": 35}])
    assert [event["t"] for event in api.results(hot, at_least=1)] == [35]
    assert ok(api.change(stream, description="Edited"))["fields"][0] == {"name": "t", "type": "integer"}


def test_pasted_events_give_a_stream_fields_that_can_still_widen(api):
    body = {"definition": {"kind": "stream", "name": "s", "source": {"type": "rest"}}, "sample": '{"t": 20, "u": null}'}
    stream = ok(api.post("items/", json=body))
    assert stream["fields"][0] == {"name": "t", "type": "integer"}
    assert ok(api.change(stream, time_zone="Europe/Oslo"))["fields"] == stream["fields"]
    api.post_events(stream, {"t": 20.5})
    assert [row["t"] for row in ok(api.get(f"items/{stream['id']}/rows/"))["rows"]] == [20.5]


def test_a_chunked_body_is_read_whole(api, orders):
    lines = (f'{{"id": {number}}}\n'.encode() for number in range(1000))
    headers = {"Content-Type": "application/x-ndjson"}
    assert ok(api.post(f"streams/{orders['id']}/events/", content=lines, headers=headers))["accepted"] == 1000


def test_nothing_is_stored_of_a_body_that_is_cut_off(running, api, orders):
    for headers, body in (("Content-Length: 100", "id\n1\n2"), ("Transfer-Encoding: chunked", "6\r\nid\n1\n2\r\n")):
        with raw_post(running, orders, headers, body) as link:
            total(api, orders)  # by now the server is waiting for the rest
            link.shutdown(socket.SHUT_WR)
            assert link.recv(100) == b""
    api.post_events(orders, {"id": 3})
    assert total(api, orders) == 1


def test_too_large_a_body_is_refused_before_it_is_sent(running, api, orders):
    with raw_post(running, orders, f"Content-Length: {10**12}", "") as link:
        assert link.recv(100).startswith(b"HTTP/1.1 413")

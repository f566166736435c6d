"""What holds for every route: who may call it, how it fails, and that the OpenAPI document describes it."""

import re

import jsonschema
import pytest
from django.core.management import call_command

from osa.api.urls import urlpatterns
from tests.support.api import ok, refusal

ROLES = [None, "viewer", "analyst", "admin"]
ROUTES = [
    (method.upper(), str(route.pattern))
    for route in urlpatterns
    for method in ("get", "post", "put", "patch", "delete")
    if hasattr(route.callback.view_class, method)
]
NO_SUCH_ID = "999999"


def least_role(method, route):
    if route in ("session/", "setup/"):
        return None
    if route.startswith("users/"):
        return "admin"
    return "viewer" if method == "GET" or route.startswith("tokens/") or "favourite" in route else "analyst"


@pytest.mark.parametrize(("method", "route"), ROUTES)
def test_each_role_may_do_just_what_it_should(running, api, analyst, viewer, method, route):
    path, needed = route.replace("<int:id>", NO_SUCH_ID), ROLES.index(least_role(method, route))
    clients = [(running.client(), 0), (running.client("osa_wrong"), 0), (viewer, 1), (analyst, 2), (api, 3)]
    for client, rank in clients:
        response = client.request(method, path)
        if rank < needed:
            refusal(response, 403 if rank else 401)
        elif not response.is_success:
            refusal(response, 404 if response.status_code == 404 else 400)


@pytest.mark.parametrize(("method", "route"), [(method, route) for method, route in ROUTES if method != "GET"])
def test_no_odd_body_is_a_server_error(api, method, route):
    item = api.create("connection", "c")
    path = route.replace("<int:id>", NO_SUCH_ID if route.startswith(("users", "tokens")) else str(item["id"]))
    for body in (b"null", b"[]", b'"text"', b"{", b"\xff", b'{"definition": 1, "name": {}}', b"[" * 5000):
        response = api.request(method, path, content=body, headers={"Content-Type": "application/json"})
        if not response.is_success:
            assert response.status_code < 500
            refusal(response, response.status_code)


def test_only_admins_manage_connections(api, analyst):
    connection = api.create("connection", "Broker")
    refusal(analyst.post("items/", json={"definition": {"kind": "connection", "name": "Mine"}}), 403)
    refusal(analyst.post("bundles/", json={"format": 1, "items": [{"kind": "connection", "name": "Mine"}]}), 403)
    refusal(analyst.change(connection, name="Mine"), 403)
    refusal(analyst.post(f"items/{connection['id']}/duplicate/"), 403)
    refusal(analyst.delete(f"items/{connection['id']}/"), 403)
    assert analyst.item(connection)["name"] == "Broker"


def test_every_failure_has_the_one_form(api, orders):
    as_json = {"Content-Type": "application/json"}
    assert "slash" in refusal(api.get("items"), 404)["message"]
    refusal(api.get(f"items/{10**30}/"), 404)
    assert "is a stream" in refusal(api.post(f"explorations/{orders['id']}/publish/"), 404)["message"]
    assert "GET, POST" in refusal(api.put("items/"), 405)["message"]
    assert "application/json" in refusal(api.post("items/", data={"name": "x"}), 415)["message"]
    assert "line 2" in refusal(api.post("items/", content='{"a": 1,\n}', headers=as_json), 400)["message"]
    assert "8 MB" in refusal(api.post("items/", content=b" " * (8 * 2**20 + 1), headers=as_json), 413)["message"]
    assert refusal(api.get("items/?kind=stream&kind=river"), 400)["location"] == "kind[1]"
    assert refusal(api.get("items/?limit=0"), 400)["location"] == "limit"
    refusal(api.get("items/?cursor=nonsense"), 400)
    refusal(api.get("items/?cursor=cD14"), 400)  # well formed, but its position is no time
    refusal(api.get("users/?" + "a=1&" * 2000), 400)
    refusal(api.post("uploads/", content=b"x", headers={"Content-Type": "multipart/form-data"}), 400)


def test_a_fault_of_ours_is_logged_and_not_shown(client, monkeypatch, caplog):
    monkeypatch.setattr("osa.api.views.server.Health.get", lambda *_: {}["private detail"])
    client.raise_request_exception = False
    response = client.get("/healthz")
    assert (response.status_code, response.json()["code"]) == (500, "server_error")
    assert "private detail" not in response.text
    assert "private detail" in caplog.text


@pytest.mark.parametrize("value", ["NaN", r'"\ud800"', "[" * 300 + "]" * 300], ids=["NaN", "surrogate", "deep"])
def test_json_that_cannot_be_stored_is_refused(api, orders, value):
    item = f'{{"kind": "exploration", "name": "x", "source": "orders", "view": {{"a": {value}}}}}'
    for path, body in (("items/", f'{{"definition": {item}}}'), ("bundles/", f'{{"format": 1, "items": [{item}]}}')):
        refusal(api.post(path, content=body, headers={"Content-Type": "application/json"}), 400)


def test_only_our_own_host_names_are_answered(running):
    client = running.client()
    for host in ("localhost:8000", "192.168.1.20", "[::1]:8000"):
        ok(client.get(f"{running.url}/healthz", headers={"Host": host}))
    refusal(client.get(f"{running.url}/healthz", headers={"Host": "elsewhere.example"}), 400, "unknown_host")


def test_the_openapi_document_has_no_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "openapi.yaml")
    assert (tmp_path / "openapi.yaml").read_text().count("operationId") == len(ROUTES) - 2 + 1  # not its own; healthz


def test_answers_are_as_the_openapi_document_says(api, orders, shops):
    document = ok(api.get("schema/"))
    report = api.create("target", "report", sink={"type": "csv", "file_name": "report.csv"})
    exploration = api.publish(api.create("exploration", "All", source="orders", targets=["report"], tags=["a"]))
    api.post_events(orders, [{"id": 1, "shop": "a", "total": "many"}])
    api.results(exploration, at_least=1)
    for component in document["components"]["schemas"].values():
        component["additionalProperties"] = False
    sample = ok(api.post("samples/", json={"definition": shops["definition"]}))
    jsonschema.validate(sample, {"$ref": "#/components/schemas/Sample"} | document)
    checked = 0
    for path, methods in document["paths"].items():
        content = methods.get("get", {}).get("responses", {}).get("200", {}).get("content", {})
        for item in (orders, shops, report, exploration) if "application/json" in content else ():
            response = api.get(".." + path.replace("{id}", str(item["id"])), params={"field": "shop"})
            if response.status_code != 404:
                jsonschema.validate(ok(response), content["application/json"]["schema"] | document)
                checked += 1
    assert checked > 40


def test_the_docs_page_needs_no_other_host(api):
    page = api.get("docs/").text
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(addresses) >= 3
    for address in addresses:
        assert address.startswith("/static/")
        assert api.get(f"..{address}").status_code == 200

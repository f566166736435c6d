"""A client of the REST API, with short forms of the calls that tests make most."""

from pathlib import Path

import httpx

from tests.support.needs import wait_for


def ok(response):
    """The JSON of an answer that must be a success."""
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json() if response.content else None


def refusal(response, status, code=None):
    """The error in an answer that must have that status, and the one form that all errors have."""
    assert response.status_code == status, f"{response.status_code} {response.text}"
    error = response.json()
    assert {"code", "message", "location"} <= set(error)
    assert code in (None, error["code"]), error
    return error


class Api(httpx.Client):
    """Paths are relative to /api/, such as `items/3/`."""

    def __init__(self, url, token=None, **options):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(base_url=f"{url}/api/", headers=headers, timeout=60, trust_env=False, **options)
        self.token = token

    def sign_in(self, name, password):
        """Starts a session, as the pages do."""
        session = ok(self.post("session/", json={"name": name, "password": password}))
        self.headers["X-CSRFToken"] = self.cookies["csrftoken"]
        return session

    def upload(self, content, name="data.csv"):
        """Uploads a Path, text or bytes, and gives the file source that reads it."""
        if isinstance(content, Path):
            name, content = content.name, content.read_bytes()
        data = content.encode() if isinstance(content, str) else content
        return {"type": "file", "path": ok(self.post("uploads/", files={"file": (name, data)}))["path"]}

    def create(self, kind, name, own_fields=None, **settings):
        """`own_fields` gives the item a shape of its own: {name: type}."""
        body = {"definition": {"kind": kind, "name": name, **settings}, "fields": as_fields(own_fields)}
        return ok(self.post("items/", json=body))

    def item(self, item):
        return ok(self.get(f"items/{item['id']}/"))

    def change(self, item, own_fields=None, **settings):
        """Saves these settings over the item as it is now. It returns the response, which may be a refusal."""
        now = self.item(item)
        body = {
            "definition": now["definition"] | settings,
            "revision": now["revision"],
            "fields": as_fields(own_fields),
        }
        return self.put(f"items/{item['id']}/", json=body)

    def post_events(self, stream, events):
        return ok(self.post(f"streams/{stream['id']}/events/", json=events))

    def publish(self, exploration):
        return ok(self.post(f"explorations/{exploration['id']}/publish/"))

    def results(self, exploration, at_least=0):
        """All the published results, once there are that many."""
        events, path = [], f"explorations/{exploration['id']}/results/"

        def enough():
            while more := ok(self.get(path, params={"after": len(events), "limit": 10_000}))["events"]:
                events.extend(more)
            return len(events) >= at_least

        wait_for(enough)
        return events


def as_fields(types):
    return None if types is None else [{"name": name, "type": type_} for name, type_ in types.items()]

"""Signing in, the first admin, users, tokens, and what a viewer is shown."""

from playwright.sync_api import expect

from tests.support.api import ok
from tests.support.server import ADMIN, PASSWORD


def enter(page, name, password):
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    page.keyboard.press("Enter")


def test_the_printed_link_makes_the_first_admin(new_server, open_page):
    page = open_page(new_server.start())
    page.goto("/")
    expect(page.get_by_text("No one has an account yet")).to_be_visible()

    page.goto(new_server.setup_url)
    enter(page, "ada", "short")
    expect(page.get_by_role("alert")).to_contain_text("8 characters")
    enter(page, "ada", PASSWORD)
    expect(page.get_by_text("Drop a file here to explore it")).to_be_visible()
    assert "token" not in page.url


def test_signing_in_leads_to_the_page_that_was_asked_for(module_server, open_page):
    page = open_page(module_server)
    page.goto("/tokens")
    enter(page, ADMIN, "not the password")
    expect(page.get_by_role("alert")).to_contain_text("password")
    enter(page, ADMIN, PASSWORD)
    expect(page.get_by_role("heading", name="API tokens")).to_be_visible()

    page.get_by_role("button", name="Account: ada").click()
    page.get_by_role("menuitem", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert page.request.get("/api/items/").status == 401


def test_a_session_that_has_ended_asks_to_sign_in_again(module_server, open_page):
    page = open_page(module_server, ADMIN)
    page.goto("/catalog")
    expect(page.get_by_role("heading", name="Catalog")).to_be_visible()
    page.context.clear_cookies()
    page.get_by_role("button", name="Streams").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_an_admin_adds_changes_and_removes_a_user(module_server, open_page):
    page = open_page(module_server, ADMIN)
    page.goto("/users")
    page.get_by_role("button", name="Add user").click()
    enter(page, "grace", PASSWORD)
    row = page.get_by_role("row").filter(has_text="grace")
    expect(row).to_contain_text("Analyst")

    row.get_by_role("button", name="Edit").click()
    page.get_by_role("radio", name="Viewer").check()
    page.get_by_role("button", name="Save").click()
    expect(row).to_contain_text("Viewer")
    assert module_server.client().sign_in("grace", PASSWORD)["user"]["role"] == "viewer"

    row.get_by_role("button", name="Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(row).to_have_count(0)


def test_a_token_is_shown_once_and_works_until_it_is_revoked(module_server, open_page):
    page = open_page(module_server, ADMIN)
    page.goto("/tokens")
    page.get_by_role("button", name="New token").click()
    page.get_by_label("Name").fill("Till")
    page.keyboard.press("Enter")
    client = module_server.client(page.get_by_label("Token", exact=True).inner_text())
    ok(client.get("items/"))

    page.reload()
    row = page.get_by_role("row").filter(has_text="Till")
    row.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text(client.token)).to_have_count(0)
    page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(row).to_have_count(0)
    assert client.get("items/").status_code == 401


def test_a_viewer_is_offered_nothing_that_changes_things(module_server, open_page):
    stream = module_server.api.create("stream", "doors", source={"type": "rest"})
    module_server.add_user("vera", "viewer")
    page = open_page(module_server, "vera")
    for path, shown in [("/", "doors"), (f"/items/{stream['id']}", "POST events here")]:
        page.goto(path)
        expect(page.get_by_text(shown)).to_be_visible()
        for name in ("New", "Import", "Explore", "Actions for", "Send test event"):
            expect(page.get_by_role("button", name=name)).to_have_count(0)
        expect(page.get_by_role("link", name="Edit")).to_have_count(0)
    for path in ("/new/stream", f"/items/{stream['id']}/edit", "/users"):
        page.goto(path)
        expect(page.get_by_text("Your role does not allow this")).to_be_visible()

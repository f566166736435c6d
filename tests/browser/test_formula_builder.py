"""Writing a formula with the function browser and its sample, and expanding a list."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.editing import Editor, file_stream, rest_stream
from tests.support.server import ADMIN


@pytest.fixture
def api(module_server):
    return module_server.api


@pytest.fixture
def editor(module_server, open_page):
    return Editor(open_page(module_server, ADMIN, viewport={"width": 1920, "height": 1080}))


def calculate(*formulas):
    return {"type": "calculate", "fields": [{"name": f"f{n}", "formula": text} for n, text in enumerate(formulas, 1)]}


def box(editor, label="Formula"):
    return editor.page.get_by_role("textbox", name=label, exact=True).last


def sample(editor, name="Sample"):
    return editor.page.get_by_role("table", name=name, exact=True).last


def test_a_function_is_found_read_about_and_inserted_at_the_cursor(api, editor):
    page = editor.open(api, file_stream(api), calculate("1 + ")).page
    editor.press("Browse functions")
    dialog = page.get_by_role("dialog")
    expect(editor.button("Summaries", dialog)).to_have_count(0)
    editor.button("Distributions", dialog).click()
    dialog.get_by_role("option", name="norm.inv", exact=True).click()
    expect(dialog.get_by_role("region")).to_contain_text("norm.inv(0.975, 100, 15)→ 129.3995")

    dialog.get_by_role("searchbox").fill("zzz")
    editor.says("No function matches “zzz”")
    dialog.get_by_role("searchbox").fill("LEN")
    expect(dialog.get_by_role("option").first).to_contain_text("The number of characters")
    page.keyboard.press("Enter")
    expect(box(editor)).to_be_focused()
    page.keyboard.type("shop")
    expect(box(editor)).to_have_text("1 + length(shop)")
    editor.shows("f1", "6", "6", "6", "6", "5")

    page.keyboard.press("Control+a")
    editor.press("Browse functions")
    dialog.get_by_role("searchbox").fill("square root")
    editor.confirm("Insert sqrt")
    expect(box(editor)).to_have_text("sqrt(1 + length(shop))")


def test_other_names_are_completed_and_a_wrong_pattern_is_underlined(api, editor):
    page = editor.open(api, file_stream(api), calculate("")).page
    box(editor).press_sequentially("NORMSD")
    page.get_by_role("option", name="normsdist(z, [cumulative])").click()
    editor.says("The normal distribution with mean 0")
    editor.formula("regex_match(shop, '(N')")
    editor.says("not a valid regular expression: unclosed group")
    expect(page.locator(".cm-lintRange-error")).to_have_text("'(N'")


def test_the_sample_follows_the_formula_and_the_events(api, editor):
    stream = rest_stream(api, n="integer")
    api.post_events(stream, [{"n": 2}])
    editor.open(api, stream, calculate("n * 10", ""))
    editor.formula("f1 / (n - 3)")
    expect(sample(editor).get_by_role("cell")).to_have_text(["2", "20", "-20"])
    api.post_events(stream, [{"n": 3}])
    expect(sample(editor).get_by_role("cell")).to_have_text(["2", "20", "-20", "3", "30", "empty"])
    editor.formula("f1 / ")
    expect(sample(editor, "Earlier sample")).to_be_visible()


def test_a_summary_has_a_sample_too(api, editor):
    fields = [{"name": "spread", "formula": "max(amount) - min(amount)"}]
    editor.open(api, file_stream(api), {"type": "summarize", "window": {"type": "running"}, "fields": fields})
    box(editor, "Summary formula").click()
    expect(sample(editor)).to_have_text("Over the latest 5 events30")


def test_a_list_is_expanded_with_no_code(api, editor):
    baskets = [[{"sku": "tea", "price": {"net": 2.5}}, {"sku": "jam"}], [], [{"sku": "oat", "price": {"net": 4}}]]
    text = "\n".join(json.dumps({"at": f"2026-01-05T09:0{n}:00Z", "lines": each}) for n, each in enumerate(baskets))
    editor.open(api, api.create("stream", "baskets", source=api.upload(text, "baskets.jsonl"), time_field="at"))
    editor.add("Expand a list")
    editor.says("One event for each element of lines")
    editor.shows("lines.sku", "tea", "jam", "oat")
    editor.shows("position", "1", "2", "1")

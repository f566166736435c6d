"""The editor as its tests drive it: by the roles and labels that a user sees."""

import csv
import re
from itertools import count

from playwright.sync_api import expect

from tests.support.needs import wait_for

ORDERS = """at,shop,status,amount,paid
2026-01-05 09:00,North,Open,10,true
2026-01-05 09:20,South,Closed,20.5,false
2026-01-05 09:40,North,Closed,30,true
2026-01-05 10:10,North,Open,40,false
2026-01-05 15:00,West,Open,,true
"""

_numbers = count(1)
_READ_COLUMN = """(body, name) => [...body.querySelectorAll("[role=columnheader]")]
    .filter((header) => header.querySelector(`[title="${CSS.escape(name)}"]`))
    .flatMap((header) => [...body.querySelectorAll(`[role=gridcell][aria-colindex="${header.ariaColIndex}"]`)])
    .map((cell) => [Number(cell.closest("[row-index]").getAttribute("row-index")), cell.textContent])
    .sort((one, other) => other[0] - one[0])
    .map(([, text]) => text)"""


def file_stream(api, text=ORDERS, **settings):
    return api.create("stream", f"orders {next(_numbers)}", source=api.upload(text), time_field="at", **settings)


def rest_stream(api, **fields):
    return api.create("stream", f"feed {next(_numbers)}", own_fields=fields or None, source={"type": "rest"})


class Editor:
    def __init__(self, page):
        self.page = page

    def open(self, api, stream, *stages, query="", **settings):
        """Makes an exploration of `stream` and opens it."""
        name = f"Exploration {next(_numbers)}"
        self.item = api.create("exploration", name, source=stream["name"], stages=stages, **settings)
        return self.visit(self.item, query)

    def visit(self, item, query=""):
        self.page.goto(f"/explorations/{item['id']}{query}")
        expect(self.page.locator("[aria-busy=false]")).to_be_visible()
        return self

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).last.click()

    def confirm(self, name):
        self.button(name, self.page.get_by_role("dialog")).click()
        expect(self.page.get_by_role("dialog")).to_be_hidden()

    def pick(self, start):
        """Clicks the menu item that starts with these words."""
        self.page.get_by_role("menuitem", name=re.compile(f"^{re.escape(start)}")).click()
        expect(self.page.get_by_role("menu")).to_have_count(0)

    def key_in_menu(self, key):
        """A menu takes the focus a moment after it opens."""
        expect(self.page.locator("[role=menu]:focus-within")).to_be_visible()
        self.page.keyboard.press(key)

    def box(self, label):
        return self.page.get_by_role("combobox", name=label, exact=True).last

    def choose(self, label, option):
        self.box(label).click()
        self.page.get_by_role("option", name=re.compile(f"^{re.escape(option)}")).first.click()
        self.box(label).blur()
        expect(self.page.get_by_role("listbox")).to_have_count(0)

    def options(self, label):
        self.box(label).click()
        expect(self.page.get_by_role("option").first).to_be_visible()
        texts = self.page.get_by_role("option").all_text_contents()
        self.box(label).blur()
        expect(self.page.get_by_role("listbox")).to_have_count(0)
        return texts

    def fill(self, label, text):
        self.box(label).fill(text)
        self.box(label).blur()

    def formula(self, text, label="Formula"):
        box = self.page.get_by_role("textbox", name=label, exact=True).last
        box.fill(text)
        box.blur()

    def add(self, title, by="Add a stage"):
        stages = self.page.get_by_role("region", name=re.compile(r"^Stage \d+$"))
        before = stages.count()
        self.press(by)
        self.confirm(title)
        expect(stages).to_have_count(before + 1)

    def stage(self, number):
        return self.page.get_by_role("region", name=f"Stage {number}", exact=True)

    def select(self, number):
        self.stage(number).get_by_role("button").first.click()

    def act(self, number, action):
        self.press(f"Actions for stage {number}")
        self.pick(action)

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def header(self, name):
        return self.page.get_by_role("columnheader").filter(has=self.page.get_by_text(name, exact=True))

    def cell(self, text):
        return self.page.get_by_role("gridcell", name=text, exact=True).first

    def column(self, name):
        """The cells in sight, oldest first."""
        return self.page.locator("body").evaluate(_READ_COLUMN, name)

    def shows(self, name, *cells):
        try:
            wait_for(lambda: self.column(name) == list(cells), 15)
        except AssertionError:
            assert self.column(name) == list(cells)

    def says(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def saved(self, api):
        """The draft as the server has it."""
        self.says("Draft, saved")
        return api.item(self.item)["definition"]

    def download(self, control):
        with self.page.expect_download() as download:
            control.click()
        with download.value.path().open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

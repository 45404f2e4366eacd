"""One server and one browser for all browser tests; each test gets its own project.

They share a tab too, which loads the page afresh but keeps its compiled scripts.

Nothing here waits for the page to rest between actions, since a person does not. A test waits only
for what a person would look for: a control, a text, or through ``until`` the saved project.
"""

import time
from contextlib import suppress
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from benchmarks import browser as driver
from workbench.examples.example import load_example
from workbench.project.workspace import Workspace

expect.set_options(timeout=45_000)

_LAGGING = """lag => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    const copy = message.slice();
    setTimeout(() => send.call(this, copy), lag);
  };
}"""


class App:
    def __init__(self, address, workspace, page):
        self.address, self.workspace, self.page = address, workspace, page

    def open(self, name, example=None, **parts):
        """Make a project of an example's parts and these, and show one page of it."""
        given = {**(load_example(example).parts if example else {}), **parts}
        self._project = self.workspace.create("Test", given)
        driver.visit(self.page, f"{self.address}/{name}?project={quote(self._project.folder.name)}")
        return self.page

    @property
    def project(self):
        """The project as it is on disk now."""
        self._project.refresh()
        return self._project

    def until(self, holds):
        """Wait until something holds of the saved project, and give the project."""
        deadline = time.monotonic() + 45
        while time.monotonic() < deadline:
            with suppress(AttributeError, LookupError, TypeError):  # The part is not there yet.
                if holds(self.project):
                    break
            self.page.wait_for_timeout(50)
        assert holds(self.project)
        return self._project

    def settle(self):
        """Only before checking that nothing more has happened."""
        driver.settle(self.page)

    def lag(self, seconds=0.6):
        """From now on the page answers this late, so that the next action meets it unchanged."""
        self.page.evaluate(_LAGGING, seconds * 1000)

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()

    def go(self, title):
        """Follow a link in the sidebar."""
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).first.click()
        if title != "Home":
            expect(self.page.get_by_role("heading", level=1, name=title)).to_be_visible()

    def choose(self, label, option):
        """Pick an option in a select box or a multiselect."""
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()

    def type(self, label, text):
        """Click a box and type over its text, without Enter."""
        self.page.get_by_role("textbox", name=label, exact=True).click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(text, delay=15)

    def upload(self, *paths):
        self.page.locator("input[type=file]").first.set_input_files(paths)

    def cell(self, row, column):
        return self.page.locator(f"[data-place='{row},{column}']")

    def node(self, title):
        return (
            self.page.locator("[data-node]").and_(self.page.get_by_label(title, exact=True)).first
        )

    def bar(self, title, state):
        return self.node(title).get_by_label(state, exact=True)

    def field(self, title):
        """A node's part of the form on What if."""
        return self.page.get_by_role("group", name=title, exact=True)

    def link(self, parent, child):
        self.node(parent).drag_to(self.node(child), steps=4)

    def download(self, name):
        """Click a download button and give the path of the file, under its own name."""
        with self.page.expect_download() as waiting:
            self.page.get_by_role("button", name=name).first.click()
        path = self.workspace.folder / ".downloads" / waiting.value.suggested_filename
        waiting.value.save_as(path)
        return path


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    if not driver.CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    home = tmp_path_factory.mktemp("home")
    with driver.serving(home) as address:
        yield address, Workspace(home)


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    return tmp_path_factory.mktemp("chromium")


@pytest.fixture(scope="package")
def window(server, profile):
    """Not for the session: Playwright's event loop would trouble the notebook and Dask tests."""
    with driver.lean_window(profile) as opened:
        yield opened


@pytest.fixture
def app(server, window):
    """The tab. The test fails if a page crashes or anything is requested from another address."""
    address, workspace = server
    log = workspace.folder / "server.log"
    start, page, requested = log.stat().st_size, window.pages[0], []

    def note(request):
        requested.append(request.url)

    page.on("request", note)
    page.set_viewport_size({"width": 1440, "height": 900})
    yield App(address, workspace, page)
    page.remove_listener("request", note)
    if page.url.startswith(address):
        page.evaluate("localStorage.clear()")  # It remembers a folded sidebar.
    for tab in window.pages[1:]:
        tab.close()
    assert b"A page failed" not in (written := log.read_bytes()[start:]), written.decode()
    assert [url for url in requested if not url.startswith((address, "blob:", "data:"))] == []

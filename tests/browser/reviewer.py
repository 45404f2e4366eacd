"""The review step as a person meets it. Nothing here waits for the page to come to rest."""

import shutil
from urllib.parse import quote

from playwright.sync_api import expect

import workbench as wb


class Reviewer:
    def __init__(self, app):
        self.app, self.page = app, app.page
        self.question = app.page.locator(".review .question")
        self.rows = app.page.locator(".review tbody tr")

    def button(self, name):
        return self.page.locator(".review").get_by_role("button", name=name, exact=True)

    def row(self, text):
        return self.rows.filter(has_text=text).first

    def decide(self, text, verdict):
        """Click a row and at once a button, and see the row go."""
        self.row(text).click()
        self.button(verdict).click()
        expect(self.rows.filter(has_text=text)).to_have_count(0)

    def press(self, name, role="button"):
        self.page.get_by_test_id("stMain").get_by_role(role, name=name).first.click()

    def show(self, view):
        self.page.get_by_test_id("stButtonGroup").get_by_text(view, exact=True).click()

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label)
        box.fill(text)
        box.press("Enter")

    def undo(self, step):
        expect(self.page.get_by_text(f"Undo: {step}")).to_be_visible()
        self.page.get_by_role("button", name="Undo").click()

    def sees(self, text):
        expect(self.page.get_by_test_id("stMain").get_by_text(text).first).to_be_visible()

    def restart(self, name):
        """Open a copy of the project, of which the server has nothing in memory."""
        folder = self.app.project.folder
        copy = shutil.copytree(folder, folder.with_name(f"{folder.name}-again"))
        self.app._project = wb.Project(copy)
        self.page.goto(f"{self.app.address}/{name}?project={quote(copy.name)}")

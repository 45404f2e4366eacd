"""Costs typed into the grids become a decision."""

from playwright.sync_api import expect

import workbench as wb


def enter(app, row, column, text):
    app.cell(row, column).click()
    app.page.keyboard.type(text, delay=15)
    app.page.keyboard.press("Enter")


def test_costs_typed_on_what_if_give_an_action_and_are_edited_on_design(app):
    page = app.open("what_if", "cancer")
    app.click("What to do", role="tab")
    for row, column, cost in ((0, 1, "1"), (0, 2, "1"), (1, 1, "4"), (1, 2, "0")):
        enter(app, row, column, cost)
    app.click("Save costs")
    expect(page.get_by_text("from 'wait' to 'act' at 25%")).to_be_visible()
    app.go("Design")
    app.node("Payoff").click()
    enter(app, 2, 2, "-50")
    app.until(lambda project: wb.decide(project.network).action == "act")

"""Nodes for what a patient's visits show, added by choosing."""

from playwright.sync_api import expect


def test_an_aggregate_and_an_expression_are_added_without_a_path(app):
    page = app.open("design", "visits")
    app.click("From the ontology", "tab")
    app.choose("Classes and properties", "complication")
    page.keyboard.press("Escape")
    app.choose("The question is about", "complication")
    page.get_by_text("Count, measure or describe").click()
    app.choose("Look at a case's", "visits")
    app.choose("Work out", "The highest")
    app.choose("Of the value", "glucose")
    app.choose("Among", "emergency visits")
    expect(app.node("Highest glucose of any emergency visit")).to_be_visible()
    app.type("Or write it", "hasVisit min 2 Emergncy")
    page.keyboard.press("Enter")
    expect(page.get_by_text("There is no class called")).to_be_visible()
    app.type("Or write it", "hasVisit min 2 emergency visit")
    page.keyboard.press("Enter")
    expect(app.node("Has at least 2 emergency visits")).to_be_visible()
    app.click("Add to the network")
    net = app.until(lambda project: len(project.network) == 3).network
    assert set(net.children("Complication")) == {
        "hasVisit min 2 EmergencyVisit",
        "maximum(hasVisit[EmergencyVisit], glucose)",
    }

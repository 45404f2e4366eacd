from playwright.sync_api import expect

import workbench as wb
from tests.browser.reviewer import Reviewer


def given(project):
    return [record["row"]["answer"] for record in project.get("review:exploration", {}).values()]


def test_answer_slip_restart_and_apply(app):
    reviewer, choices = Reviewer(app), {"about": "Bird", "attributes": ["EggLayer", "Flier"]}
    page = app.open("completeness", example="wildlife", exploration=choices)
    reviewer.sees("a fuzzy fact counts as true from the degree 0.5")
    reviewer.press("Ask the expert", "tab")
    reviewer.sees("Is every Bird also an EggLayer?")
    page.get_by_role("button", name="Yes, always").hover()
    for count in (1, 2):  # A slow double click, whose second half meets the next question.
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        reviewer.sees("Is every Bird also a Flier?")
    reviewer.press("No, there is an exception")
    app.type("Or name another", "Falcon")
    reviewer.press("Record the exception")
    reviewer.sees("The ontology says: Falcon is a Flier.")
    app.type("Or name another", "Kiwi")
    reviewer.press("Record the exception")
    reviewer.sees("either known or refuted")
    assert given(app.project) == ["yes", "no"]

    reviewer.restart("completeness")
    reviewer.press("Ask the expert", "tab")
    reviewer.press("Apply 2 to the ontology")
    reviewer.sees("All applied")
    assert wb.Reasoner(app.project.ontology).degree("Kiwi", "EggLayer") == 1
    reviewer.decide("Kiwi is a Bird", "Take back")
    expect(page.get_by_role("heading", name="Is every Bird also a Flier?")).to_be_visible()
    reviewer.press("More", "tab")
    reviewer.press("Lattice", "tab")
    app.choose("Relation", "Types of individuals")
    expect(page.get_by_text("LargeAnimal ≥ 0.4").first).to_be_attached()

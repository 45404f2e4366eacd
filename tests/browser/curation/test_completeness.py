import numpy as np
import pandas as pd
from playwright.sync_api import expect

import workbench as wb
from tests.browser.reviewer import Reviewer
from tests.turtle import ontology
from workbench.examples.wildlife import GAPS

JAGUAR = "“Jaguar” is a “Predator”"
CROSSES = pd.DataFrame(np.random.default_rng(0).random((40, 11)) < 0.6).rename(columns="m{}".format)


def verdicts(project):
    records = project.get("review:completeness", {}).values()
    return {record["row"]["statement"]: record["verdict"] for record in records}


def test_a_press_decides_the_row_that_was_marked_and_no_other(app):
    reviewer = Reviewer(app)
    page = app.open("completeness", example="wildlife")
    reviewer.sees("Checking the ontology “wildlife”")
    first, second = reviewer.rows.locator("td.text").all_inner_texts()[:2]
    reviewer.button("Accept").hover()
    for count in (1, 2):  # A slow double click, whose second half may come after the new list.
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(350)
    expect(reviewer.question).to_contain_text(second)
    app.lag()
    reviewer.decide(JAGUAR, "Reject")
    for text in ("“Trout” is a", "“Owl” is an"):
        reviewer.row(text).get_by_role("checkbox").click()
    reviewer.button("Accept 2").dblclick()
    reviewer.sees("3 accepted · 1 rejected")
    accepted = [first, "“Trout” is a “Swimmer”", "“Owl” is an “EggLayer”"]
    assert verdicts(app.project) == {JAGUAR: "rejected"} | dict.fromkeys(accepted, "accepted")

    reviewer.restart("completeness")
    reviewer.sees("3 accepted · 1 rejected")
    reviewer.press("More", "tab")
    exported = set(pd.read_csv(app.download("suggestions, as CSV")).statement)
    assert exported & {JAGUAR, second} == {second}


def test_accept_undo_apply_and_take_back(app):
    reviewer = Reviewer(app)
    app.open("completeness", example="wildlife")
    size = len(app.project.ontology)
    reviewer.decide(JAGUAR, "Accept")
    reviewer.undo("Accept")
    reviewer.decide(JAGUAR, "Accept")
    assert len(app.project.ontology) == size
    assert GAPS[1] in wb.load_ontology(app.download("Accepted, as Turtle"))
    reviewer.press("Apply 1 to the ontology")
    app.until(lambda project: GAPS[1] in project.ontology)

    reviewer.restart("completeness")
    reviewer.show("Accepted")
    expect(reviewer.row(JAGUAR)).to_contain_text("Applied")
    reviewer.decide(JAGUAR, "Take back")
    app.until(lambda project: len(project.ontology) == size)
    reviewer.undo("Take back")
    expect(reviewer.row(JAGUAR)).to_contain_text("Applied")
    reviewer.press("More", "tab")
    reviewer.press("Earlier version", "tab")
    reviewer.sees("facts were added and 0 removed")


def test_nothing_seems_missing_and_advice_cannot_be_accepted(app):
    reviewer = Reviewer(app)
    app.open("completeness", example="cancer")
    reviewer.sees("Nothing seems missing")
    expect(reviewer.rows).to_have_count(0)
    pets = ":eats a owl:ObjectProperty . :rex a :Dog ; :eats :meat . :tom a :Cat ."
    app.open("completeness", ontology=ontology(pets), completeness={"relation": "properties"})
    app.page.get_by_text("Long shots too").click()
    expect(reviewer.question).to_contain_text("Advice")
    expect(reviewer.button("Accept")).to_be_hidden()
    expect(reviewer.button("Dismiss")).to_be_visible()


def test_a_cross_table_says_what_is_whole_and_what_is_a_part(app, tmp_path):
    reviewer = Reviewer(app)
    (tmp_path / "bad.cxt").write_text("B\n\n3\n")
    CROSSES.rename_axis("name").rename("<i>g{}</i>".format).to_csv(tmp_path / "crosses.csv")
    context, page = wb.Context(CROSSES), app.open("completeness")
    page.locator("input[type=file]").set_input_files(tmp_path / "bad.cxt")
    expect(page.get_by_test_id("stAlert").filter(has_text="bad.cxt")).to_be_visible()
    page.locator("input[type=file]").set_input_files(tmp_path / "crosses.csv")
    reviewer.sees("Checking the cross table “crosses.csv”")

    reviewer.press("More", "tab")
    reviewer.press("Cross table", "tab")
    arrows = len(wb.check_completeness(context).arrows)
    reviewer.sees(f"arrows in {arrows} cells")
    assert len(pd.read_csv(app.download("Arrows, as CSV"))) == arrows
    assert wb.load_context(app.download("as .cxt")).crosses.nnz == context.crosses.nnz
    reviewer.press("Lattice", "tab")
    reviewer.sees(f"The lattice has {len(wb.lattice(context))} concepts. Only the")
    page.locator("[data-node] circle").first.click()
    expect(page.get_by_test_id("stDataFrame")).to_have_count(2)
    reviewer.press("Implications", "tab")
    page.get_by_text("Always", exact=True).click()
    reviewer.sees(f"The canonical basis has {len(wb.implications(context))} implications")
    reviewer.type("For at least", "3")
    reviewer.sees("only a part of the canonical basis")

"""Edits made faster than the page answers are all kept, and none is invented."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import workbench as wb
from workbench.project.questions import WhatIf

_PASTE = """(input, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""

_HOLD = """() => {
  const send = WebSocket.prototype.send;
  window.held = [];
  WebSocket.prototype.send = function (message) {
    const copy = message.slice();
    held.push(() => send.call(this, copy));
  };
}"""


def small_network():
    cause = wb.Node("cause", ["a", "b", "c", "d", "e", "f"])
    return wb.Network([cause, wb.Node("effect", ["yes", "no"], ["cause"])], target="effect")


def evidence(project):
    return dict(WhatIf.of(project, project.network).evidence)


def test_edits_without_enter_are_all_saved_and_undone(app):
    page = app.open("design", network=small_network())
    app.node("effect").click()
    app.type("Node", "cause")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Another node is called 'cause'")).to_be_visible()

    app.lag()
    app.type("Node", "rash")
    app.type("Description", "Red patches that itch, typed while the renaming comes back")
    page.get_by_text("Latent: never observed").click()
    node = app.until(lambda project: project.network.nodes["rash"].latent).network.nodes["rash"]
    assert node.comment == "Red patches that itch, typed while the renaming comes back"

    page.get_by_role("button", name="Undo").click(click_count=3, delay=30)
    expect(page.get_by_role("textbox", name="Node", exact=True)).to_have_value("effect")
    expect(page.get_by_role("textbox", name="Description")).to_have_value("")
    expect(page.get_by_role("checkbox", name="Latent")).not_to_be_checked()
    app.settle()
    assert app.project.network == small_network()
    assert app.project.redo_note() == "Renamed 'effect' to 'rash'"


def test_a_late_page_stays_connected_when_undo_brings_back_an_old_drawing(app):
    page = app.open("design", network=(before := wb.load_example("tumour").network))
    app.node("Diagnosis").click()
    expect(page.get_by_role("textbox", name="Node", exact=True)).to_have_value("Diagnosis")
    app.type("Node", "A")
    page.keyboard.press("Enter")
    expect(app.node("A")).to_be_visible()
    page.evaluate(_HOLD)
    for name in "BCD":
        app.type("Node", name)
        page.keyboard.press("Enter")
    page.get_by_role("button", name="Undo").click(click_count=4, delay=30)
    page.wait_for_function("held.length === 7")
    for name in "BCD":  # Each is drawn, so that the browser forgets the first drawing.
        page.evaluate("held.shift()()")
        expect(app.node(name)).to_be_visible()
    page.evaluate("held.forEach((send) => send())")
    expect(app.node("Diagnosis")).to_be_visible(timeout=20_000)
    expect(page.get_by_role("textbox", name="Description")).to_be_enabled()
    assert app.project.network == before


def test_the_table_types_and_pastes_like_a_spreadsheet(app):
    page = app.open("design", network=small_network())
    app.node("effect").click()
    app.cell(0, 1).click()
    app.lag(0.3)
    page.keyboard.type(".25\n35\n30%\n-0.2\n0,3\n0.0125\n", delay=60)
    typed = [0.25, 0.5, 0.3, 0.5, 0.3, 0.0125]
    app.until(lambda project: project.network.nodes["effect"].cpt[:, 0] == pytest.approx(typed))
    expect(page.get_by_test_id("stAlert")).to_contain_text("For 35 in 100, type 35%")
    expect(page.get_by_test_id("stAlert")).to_contain_text("“-0.2” is below 0")
    expect(app.cell(5, 1)).to_have_text("0.0125")
    expect(app.cell(5, 2)).to_have_text("0.9875")

    app.cell(4, 1).click()
    page.locator(".sheet input").evaluate(_PASTE, "0.1\t0.9\r\n0.2\t0.8\r\n0.3\t0.7\r\n")
    expect(page.get_by_test_id("stAlert")).to_contain_text("past the edge")
    app.cell(1, 1).click()
    page.locator(".sheet input").evaluate(_PASTE, "0,1\t0,9\r\n1/5\t80%\r\n")
    typed[1:3] = 0.1, 0.2
    app.until(lambda project: project.network.nodes["effect"].cpt[:, 0] == pytest.approx(typed))

    app.click("States", "tab")
    page.get_by_role("gridcell", name="yes", exact=True).click()
    page.keyboard.type("present\n\nunsure", delay=30)
    page.get_by_role("button", name="Save states").dblclick()
    app.until(lambda p: p.network.nodes["effect"].states == ("present", "no", "unsure"))


def test_quick_clicks_on_the_board_all_count_and_invent_nothing(app):
    page = app.open("what_if", example="tumour", what_if={"name": ""})
    net = app.project.network
    fuzzy = [node for node in net.nodes.values() if node.fuzzy][:4]
    clicked = {node.name: node.states[-1] for node in fuzzy}
    for node in fuzzy:
        app.bar(node.title, node.states[-1]).click()
        page.wait_for_timeout(500)
    app.until(lambda project: evidence(project) == clicked)

    app.lag()
    for node in fuzzy[1:]:
        app.bar(node.title, node.states[0]).dblclick()
        clicked[node.name] = node.states[0]
    app.until(lambda project: evidence(project) == clicked)

    box = app.field(fuzzy[-1].title).get_by_role("textbox")
    value = round(float(np.mean(fuzzy[-1].memberships[0].knots)), 3) + 0.0001
    box.fill(f"{value:.4f}".replace(".", ","))
    app.bar(fuzzy[0].title, clicked.pop(fuzzy[0].name)).click()
    clicked[fuzzy[-1].name] = pytest.approx(value)
    app.until(lambda project: evidence(project) == clicked)
    app.settle()
    assert evidence(app.project) == clicked


def test_each_table_is_scored_and_named_also_after_a_refused_file(app, tmp_path):
    net = wb.load_example("cancer").network
    page = app.open("what_if", network=net)
    app.click("More", "tab")
    expect(page.get_by_text("A table to score", exact=True)).to_be_visible()
    (tmp_path / "empty.csv").write_bytes(b"")
    app.upload(tmp_path / "empty.csv")
    expect(page.get_by_test_id("stAlert")).to_contain_text("empty.csv")
    for rows in (2, 3, 4):
        pd.DataFrame({"coma": ["yes"] * rows}).to_csv(tmp_path / f"ward{rows}.csv", index=False)
        app.upload(tmp_path / f"ward{rows}.csv")
        assert len(pd.read_csv(app.download(f"Download the scores of ward{rows}.csv"))) == rows
        expect(page.get_by_text(f"In use: ward{rows}.csv")).to_be_visible()


def test_a_refused_ontology_is_followed_by_a_good_one_and_a_typed_query_stays(app, tmp_path):
    page = app.open("ontology")
    (tmp_path / "broken.ttl").write_text("@prefix : <http://example.org/> .\n:a :b")
    wb.save_ontology(wb.load_example("wine").ontology, tmp_path / "wine.ttl")
    app.upload(tmp_path / "broken.ttl")
    expect(page.get_by_text("Cannot read broken.ttl")).to_be_visible()
    app.upload(tmp_path / "wine.ttl")

    app.click("SPARQL", "tab")
    app.type("Query", "SELECT ?s { ?s ?p 2 }")
    app.click("Ask", "tab")
    app.type("And also, in Manchester syntax", "light")
    page.keyboard.press("Enter")
    expect(page.get_by_text("some light").first).to_be_visible()
    app.click("SPARQL", "tab")
    expect(page.get_by_role("textbox", name="Query")).to_have_value("SELECT ?s { ?s ?p 2 }")


def test_the_individual_that_is_typed_is_picked_and_kept(app):
    page = app.open("probabilities", example="tumour")
    for name in ("Sample 14", "Sample 1", "Sample 140"):
        page.get_by_role("combobox", name="Individual").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(f"{name}\n", delay=40)
        expect(page.get_by_role("heading", level=3)).to_contain_text(f"{name} ")
    app.click("Download", "tab")
    expect(page.get_by_text("One OWL file holds")).to_be_visible()
    app.click("Ask about an individual", "tab")
    expect(page.get_by_role("heading", level=3)).to_contain_text("Sample 140 ")


def test_settings_typed_in_a_row_are_learned_with(app):
    page = app.open("learn", example="cancer")
    app.click("Settings")
    app.lag()
    app.type("Smoothing", "0,25")
    app.type("Most iterations", "many")
    app.type("Seed", "7")
    page.keyboard.press("Tab")
    expect(page.get_by_text("“many” is not a number")).to_be_visible()
    app.until(lambda project: project.get("learning")["options"] == {"smoothing": 0.25, "seed": 7})
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Learn").and_(page.locator("[kind=primary]")).dblclick()
    expect(page.get_by_text("The table before and after learning")).to_be_visible()
    expect(page.locator(".st-key-learn-convergence .scatterlayer .trace").first).to_be_attached()
    assert app.project.undo_note() == "Learned the tables"

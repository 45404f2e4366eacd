import hashlib

from playwright.sync_api import expect

import workbench as wb
from tests.browser.reviewer import Reviewer
from tests.turtle import ontology


def add_pair(reviewer, source, target):
    for number, name in enumerate((source, target)):
        reviewer.page.get_by_role("textbox", name="Name in").nth(number).fill(name)
    reviewer.press("Add this pair")


def test_review_export_and_score_the_example(app):
    reviewer = Reviewer(app)
    page = app.open("matching", example="clinics")
    reviewer.sees("18 correspondences (16 equal, 1 narrower, 1 broader).")
    app.link("GeneralPractitioner", "GP")
    reviewer.sees("1 broader); 1 accepted")
    reviewer.press("Review", "tab")
    reviewer.button("Reject").dblclick()
    reviewer.sees("1 accepted and 1 rejected")

    reviewer.restart("matching")
    reviewer.press("List and export", "tab")
    saved = wb.load_alignment(app.download("SSSOM table")).records.set_index("source_label").status
    assert saved["GeneralPractitioner"] == "accepted"
    assert saved.value_counts()[["accepted", "rejected"]].tolist() == [1, 1]
    reviewer.press("Quality", "tab")
    expect(page.get_by_test_id("stMetric").filter(has_text="Precision")).to_contain_text("100%")
    reviewer.press("Score individuals", "tab")
    expect(page.get_by_test_id("stDataFrame").filter(has_text="visitor_1")).to_be_visible()


def test_any_pair_can_be_rejected_and_an_entity_keeps_one_match(app):
    reviewer = Reviewer(app)
    names = ["N" + hashlib.md5(bytes([n])).hexdigest()[:9] + "x1" for n in range(250)]
    body = " ".join(f":{name} a owl:Class ." for name in names)
    other = ontology(body, "http://example.org/other#")
    app.open("matching", ontology=ontology(body), other_ontology=other)
    reviewer.sees("250 correspondences")
    reviewer.press("Review", "tab")
    for count in (100, 200):
        expect(reviewer.rows).to_have_count(count)
        reviewer.button("List more").click()
    expect(reviewer.rows).not_to_have_count(200)
    last = reviewer.rows.nth(249).locator("td.text").first.inner_text()
    reviewer.rows.nth(249).click()
    reviewer.button("Reject").click()
    reviewer.sees("249 correspondences")
    (record,) = app.project.get("review:matching").values()
    assert record["row"]["source_label"] == last

    add_pair(reviewer, names[0], names[1])
    reviewer.sees("1 accepted and")
    add_pair(reviewer, names[0], names[2])
    expect(app.page.get_by_text("Taken back in its place")).to_be_visible()
    reviewer.sees("1 accepted and")


def test_an_uploaded_ontology_with_markup_in_its_labels(app, tmp_path):
    reviewer = Reviewer(app)
    label = f"**ship** ![x]({app.address}/probe.png) <img src='{app.address}/probe.png'>"
    body = f':Ship a owl:Class ; rdfs:label "{label}" .'
    wb.save_ontology(ontology(body, "http://example.org/other#"), tmp_path / "other.ttl")
    requests = []
    app.page.on("request", lambda request: requests.append(request.url))
    page = app.open("matching", ontology=ontology(body))
    page.locator("input[type=file]").set_input_files(tmp_path / "other.ttl")
    reviewer.sees("1 correspondence.")
    reviewer.press("Review", "tab")
    reviewer.sees("Is “**ship** ![x]")
    reviewer.button("Accept").click()
    reviewer.sees("1 accepted and")
    assert not [url for url in requests if "probe" in url]

from playwright.sync_api import expect

import workbench as wb
from tests.turtle import EX, ontology
from workbench.examples.example import DATA
from workbench.fuzzy.states import property_states


def test_open_ask_make_fuzzy_and_download(app):
    page = app.open("ontology")
    page.locator("input[type=file]").set_input_files(DATA / "wine.ttl")
    expect(page.get_by_text("Individuals: 25")).to_be_visible()
    app.click("cheap wine")
    expect(page.get_by_text("wine and (price some cheap)")).to_be_visible()

    app.click("Fuzzy terms", "tab")
    app.choose("Numeric property", "age")
    expect(page.get_by_text("age is crisp")).to_be_visible()
    app.choose("Placed by", "Even steps")
    app.click("Propose")
    expect(page.get_by_test_id("stSliderThumbValue").nth(1)).to_have_text("8.0")
    page.get_by_label("State 1").fill("young")
    page.get_by_role("slider").nth(1).press("ArrowRight")
    expect(page.get_by_test_id("stSliderThumbValue").nth(2)).to_have_text("8.1")
    app.click("Save in the ontology")
    app.until(lambda project: property_states(project.ontology, "age"))
    young, medium, _ = property_states(app.project.ontology, "age").values()
    assert (young.parameters, medium.parameters) == ((1, 8.1), (1, 8.1, 15))

    app.click("Ask", "tab")
    page.get_by_label("And also, in Manchester syntax", exact=True).fill(
        "age some young and red wine"
    )
    page.keyboard.press("Enter")
    expect(page.get_by_text("The best is Cherry Lane, at 0.688")).to_be_visible()
    expect(page.get_by_text("Cherry Lane age 2")).to_be_visible()

    app.click("Download")
    app.choose("Ontology format", "RDF/XML")
    saved = wb.load_ontology(app.download("Download as RDF/XML"))
    assert wb.Reasoner(saved).degree("Market Day", "young age") == 1


def test_opening_an_enriched_ontology_restores_its_network(app, tmp_path):
    example = wb.load_example("tumour")
    wb.save_ontology(wb.embed_network(example.ontology, example.network), tmp_path / "all.ttl")
    page = app.open("ontology")
    page.locator("input[type=file]").set_input_files(tmp_path / "all.ttl")
    expect(page.get_by_text("Individuals: 569")).to_be_visible()
    assert app.project.network.fingerprint == example.network.fingerprint


def test_an_obo_file_comes_back_as_obo(app, tmp_path):
    text = "format-version: 1.2\n\n[Term]\nid: T:1\nname: salt\nis_a: T:2\nrelationship: loose\n"
    (tmp_path / "salts.obo").write_text(text)
    page = app.open("ontology")
    page.locator("input[type=file]").set_input_files(tmp_path / "salts.obo")
    expect(page.get_by_text("Classes: 2")).to_be_visible()
    app.click("Download")
    assert app.download("Download as OBO").read_text() == text


def test_a_fault_is_explained_and_mended_and_cannot_be_typed_back(app):
    said = ":Benign owl:disjointWith :Malignant . :Borderline rdfs:subClassOf :Benign, :Malignant ."
    page = app.open("ontology", ontology=ontology(said))
    app.click("1 empty class")
    expect(page.get_by_text("Every Borderline is a Malignant.").first).to_be_visible()
    app.click("Remove")
    expect(page.get_by_role("button", name="Consistent")).to_be_visible()

    app.click("Browse", "tab")
    app.click("Benign")
    page.get_by_text("Edit its axioms").click()
    app.type("In Manchester syntax", "Borderline SubClassOf Benign")
    app.click("Add the axiom")
    expect(page.get_by_text("It would leave Borderline without any possible")).to_be_visible()

    app.click("New class")
    app.type("Name of the class", "Cyst")
    app.click("Add the class")
    project = app.until(lambda project: project.ontology.id(EX.Cyst) >= 0)
    assert wb.Reasoner(project.ontology).subsumption("Cyst", "Benign") == 1
    assert wb.check_logic(project.ontology).unsatisfiable == []

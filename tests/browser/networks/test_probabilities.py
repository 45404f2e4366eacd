import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.bridge.storage.test_fukushige import NEUROLOGY, ONCOLOGY, partition, source
from workbench.bridge.storage.vocabulary import PROB

STATED = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<Variable rdf:ID="v"><hasClass>cancer.Elderly</hasClass></Variable>
<Proposition rdf:ID="a"><hasVariable>v</hasVariable><hasState>True</hasState></Proposition>
<Probability rdf:ID="p"><hasProposition>a</hasProposition><hasValue>0.3</hasValue></Probability>
</rdf:RDF>"""


def test_ask_write_back_and_download(app):
    page = app.open("probabilities", example="cancer")
    expect(page.get_by_role("heading", name="Patient 1")).to_contain_text("9.7%")
    app.choose("Individual", "Patient 3")
    expect(page.get_by_role("heading", name="Patient 3")).to_contain_text("80.0%")

    app.click("Query everyone", "tab")
    expect(page.get_by_role("heading", name="1 found")).to_be_visible()
    app.click("Keep the posteriors")
    app.click("Download", "tab")
    app.choose("Vocabulary", "Probabilistic relations")
    saved = wb.load_ontology(app.download("in Probabilistic relations"))
    assert saved.subjects(PROB.case)
    assert len(saved) >= len(wb.project_ontology(app.project, "prob")) > len(app.project.ontology)
    assert wb.extract_network(saved) == app.project.network


def test_merge_files_and_translate_the_taxonomy(app, tmp_path):
    sources = [ONCOLOGY, NEUROLOGY, source("rival", partition("cancer", 0.3))]
    paths = [tmp_path / f"{onto.name}.ttl" for onto in sources]
    for onto, path in zip(sources, paths, strict=True):
        wb.save_ontology(onto, path)
    page = app.open("probabilities", ontology=wb.load_example("cancer").ontology)
    app.click("Restore or merge", "tab")
    page.locator("input[type=file]").first.set_input_files(paths)
    expect(page.get_by_role("heading", name="5 nodes")).to_contain_text("1 disagreement")
    app.click("Use this network")
    app.until(lambda project: project.network.nodes["cancer"].cpt.tolist() == [0.2, 0.8])

    app.click("From the taxonomy", "tab")
    expect(page.get_by_role("heading", name="fitted to 6 individuals")).to_be_visible()
    page.get_by_text("Probabilities that I state").click()
    expect(page.get_by_text("A BayesOWL file of probabilities", exact=True)).to_be_visible()
    (stated := tmp_path / "stated.owl").write_text(STATED)
    page.locator("input[type=file]").first.set_input_files(stated)
    expect(page.get_by_role("heading", name="fitted to 1 stated")).to_be_visible()
    app.click("Use this network")
    app.until(lambda project: "Elderly" in project.network.nodes)
    assert wb.query(app.project.network)["Elderly"]["yes"] == pytest.approx(0.3)

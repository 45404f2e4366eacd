"""The paper's figures, and the counts of contexts that other tools have counted."""

import pytest

import workbench as wb
from tests.shared_data import each_shared, shared


@pytest.mark.parametrize("relation", ["rdf:type", "class-kind"])
def test_the_papers_supports_threshold_and_indicator(relation):
    context = wb.relation_context(wb.load_example("animals").ontology, relation)
    report = wb.check_completeness(context)
    printed = {
        ("Bobby", "Dog"): ({"Dan"}, {"Chord", "Predatory", "Mammals"}),
        ("Katy", "Dog"): ({"Dan"}, {"Chord"}),
        ("Dan", "Turtle"): (set(), {"Mammals"}),
        ("Bobby", "Turtle"): (set(), {"Mammals"}),
        ("Ellis", "Dog"): (set(), {"Mammals"}),
    }
    assert {cell: tuple(map(set, report.supports(*cell)[:2])) for cell in printed} == printed
    assert report.supports("Bobby", "Dog").importance == 6
    assert report.table.iloc[0, :2].tolist() == ["Bobby", "Dog"]
    assert report.table["probability"][0] > 5 * report.table["probability"][1]
    assert (report.threshold, report.indicator) == (2.125, 9)
    assert wb.check_completeness(context, threshold=4).indicator == 6
    assert "“Dan” has everything “Bobby” has, and is a “Dog”." in report.explain("Bobby", "Dog")
    assert report.cross_table().loc["Bobby", ["Dog", "Chord"]].tolist() == ["↕", "×"]


@pytest.mark.parametrize("path", each_shared("contexts/*.cxt", "contexts/*.csv"))
def test_published_counts(path):
    lines = shared("contexts/SOURCES.md").read_text().splitlines()
    row = next(line for line in lines if line.startswith(f"|{path.name}|"))
    size, concepts, covers, basis, arrows = row.split("|")[2:7]
    context = wb.load_context(path)
    lattice, found = wb.lattice(context), wb.check_completeness(context, top=0).arrows
    assert "{}x{}".format(*context.shape) == size
    assert (len(lattice), len(lattice.covers)) == (int(concepts), int(covers))
    assert f"{found.down.sum()}/{found.up.sum()}/{(found.down & found.up).sum()}" == arrows
    if basis:
        assert len(wb.implications(context)) == int(basis)

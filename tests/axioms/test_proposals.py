"""The result: its ranking, its cases, its OWL, and what imperfect axioms become."""

import numpy as np
import pyhornedowl
import pytest
from pyhornedowl import model as m

import workbench as wb
from benchmarks.inputs.hidden_axioms import hide, recovered_ends
from benchmarks.inputs.link_prediction import filtered_mrr, load_splits
from tests.shared_data import shared
from tests.turtle import ontology
from workbench.axioms.counting.graph import Graph
from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.axioms.plots import plot_proposals
from workbench.axioms.transe import Centres, train_transe
from workbench.core.progress import silent
from workbench.ontology.terms import RDF
from workbench.project.axioms import rules as imperfect

SMOKING = "hasDiagnosis some LungDisease SubClassOf Smoker"


@pytest.fixture(scope="module")
def wards():
    return wb.load_example("wards").ontology


@pytest.fixture(scope="module")
def proposals(wards):
    return wb.learn_axioms(wards)


@pytest.fixture(scope="module")
def ntnames():
    return wb.load_ontology(shared("graphs/ntnames/kb.owl.gz"))


def row_of(proposals, axiom):
    return proposals.table.set_index("axiom", drop=False).loc[axiom]


def test_the_example_shows_every_pattern_best_first(proposals):
    table = proposals.table
    assert set(table.pattern) == set(PATTERNS)
    assert table.score.is_monotonic_decreasing
    assert table.score.between(0, 1).all()
    assert row_of(proposals, "ledBy Range Nurse").sentence == "Every value of “led by” is a nurse."
    assert sum(sum(bar.x) for bar in plot_proposals(table).data) == len(table)


def horned_axiom(file, pattern, terms):
    kinds = PATTERNS[pattern].kinds
    a, b, c, d, *_ = [
        (file.class_ if kind == "c" else file.object_property)(term)
        for kind, term in zip(kinds, terms, strict=True)
    ] + [None] * 2
    some, both = m.ObjectSomeValuesFrom, m.ObjectIntersectionOf
    return {
        "P1": lambda: m.SubClassOf(a, b),
        "P2": lambda: m.EquivalentClasses([a, b]),
        "P3": lambda: m.SubObjectPropertyOf(a, b),
        "P4": lambda: m.EquivalentObjectProperties([a, b]),
        "P5": lambda: m.ObjectPropertyDomain(a, b),
        "P6": lambda: m.ObjectPropertyRange(a, b),
        "P7": lambda: m.SubObjectPropertyOf([a, b], c),
        "P8": lambda: m.SubClassOf(some(a, b), c),
        "P9": lambda: m.EquivalentClasses([a, both([b, c])]),
        "P10": lambda: m.EquivalentClasses([a, both([b, some(c, d)])]),
        "P11": lambda: m.SubClassOf(a, some(b, some(c, d))),
        "P12": lambda: m.InverseObjectProperties(a, b),
    }[pattern]()


def test_the_export_parses_back_to_the_same_axioms(proposals, tmp_path):
    wb.save_ontology(proposals.to_ontology(), tmp_path / "axioms.owl")
    file = pyhornedowl.open_ontology_from_file(str(tmp_path / "axioms.owl"), "rdf")
    read = [str(axiom.component) for axiom in file.get_axioms()]
    expected = [horned_axiom(file, row.pattern, row.terms) for row in proposals.table.itertuples()]
    assert sorted(a for a in read if not a.startswith("Declaration")) == sorted(map(str, expected))


def test_what_was_applied_is_not_proposed_again(proposals):
    best = proposals.table.groupby("pattern").head(1)
    assert set(best.axiom).isdisjoint(wb.learn_axioms(proposals.apply(best)).table.axiom)
    with pytest.raises(wb.WorkbenchError, match="Did you mean 'ledBy Range Nurse'"):
        proposals.apply("ledBy Range Nurs")


def test_examples_and_counter_examples_are_real(wards, proposals):
    cases, row = proposals.cases(SMOKING, most=1000), row_of(proposals, SMOKING)
    smokers = set(wards.subjects(RDF.type, row.terms[-1]))
    assert list(cases.verdict == "example") == [iris[0] in smokers for iris in cases.iris]
    assert (cases.verdict == "example").mean() == row.sc < 1
    assert " → " in proposals.cases("treatedBy InverseOf treats").case[0]


def test_odd_names_stay_text():
    facts = " ".join(f":x{n} a <http://x/{{b}}> ; :p :y{n} ." for n in range(9)).replace(
        "{b}", "%7Bb%7D"
    )
    proposals = wb.learn_axioms(ontology(facts + ':p rdfs:label "<i>{0}" .'), "P5")
    assert proposals.table.sentence[0] == "Whatever has a value for “<i>{0}” is a {b}."
    assert "<i>" not in proposals._repr_html_()


def test_an_imperfect_axiom_becomes_a_statement_that_asserts_nothing(wards, proposals):
    row = row_of(proposals, SMOKING)
    stated = wards.edit(add=imperfect.statement_triples(row))
    query = "SELECT ?p { ?s <urn:pfo-workbench:prob#value> ?p }"
    assert float(wb.sparql(stated, query).p[0]) == pytest.approx(row.pca, abs=1e-4)
    assert SMOKING in set(wb.learn_axioms(stated, ["P8"]).table.axiom)


def test_an_imperfect_axiom_becomes_an_arc_once(wards, proposals):
    row = row_of(proposals, SMOKING)
    network = imperfect.with_axiom_arcs(wards, None, row)
    (parent,) = network.nodes["Smoker"].parents
    assert network.nodes[parent].binding.path == row.terms[:1]
    assert imperfect.with_axiom_arcs(wards, network, row).fingerprint == network.fingerprint


def test_four_classifiers_are_tried_and_the_best_ranks(ntnames):
    given = hide(ntnames, 0, {"P5": 0.5})
    proposals = wb.learn_axioms(given, ["P5", "P9"])
    trials = proposals.classifiers
    assert set(trials.classifier) == {
        "gradient boosting",
        "SVM",
        "decision tree",
        "nearest neighbours",
    }
    assert set(trials.samples) == {"existing axioms"}
    assert trials[trials.chosen].auc.item() == trials.auc.max() > 0.85
    assert "Ranked by counts alone: P9" in proposals.notes[-1]
    assert proposals.table.equals(wb.learn_axioms(given, ["P5", "P9"]).table)
    assert wb.learn_axioms(given, ["P5"], evidence="embeddings").classifiers.auc.max() > 0.7


@pytest.mark.parametrize("removed", [0, 0.4])
def test_hidden_domains_and_ranges_come_back(ntnames, removed):
    given = hide(ntnames, 1, {"P5": 1, "P6": 1}, types=removed)
    found, _, declared = recovered_ends(ntnames, given, wb.learn_axioms(given, ["P5", "P6"]).table)
    assert found >= 0.9 * declared > 30


def test_no_axiom_reaches_the_embedding(ntnames):
    bare = hide(ntnames, 0, {"P5": 1, "P6": 1})
    vectors = [Centres(Graph(onto), 0, silent) for onto in (ntnames, bare)]
    assert np.array_equal(vectors[0].properties, vectors[1].properties)


def test_transe_predicts_links_and_repeats_itself():
    train, valid, test = load_splits(shared("graphs/linkpred/umls"))
    first, second = (train_transe(train, 135, 46, negatives=16) for _ in range(2))
    assert np.array_equal(first.entities, second.entities)
    assert filtered_mrr(first, test, np.vstack([train, valid, test])) > 0.55


def test_progress_rises_and_can_stop_the_job(wards):
    shares = []
    wb.learn_axioms(wards, progress=lambda share, step: shares.append(share))
    assert shares == sorted(shares)
    assert 0.7 < shares[-1] <= 1

    def stop(share, step):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        wb.learn_axioms(wards, progress=stop)

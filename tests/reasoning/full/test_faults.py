import random
from itertools import combinations

import pytest

import workbench as wb
from tests.shared_data import shared
from tests.turtle import EX, ontology
from workbench.cli import main
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.triples import axiom_triples, with_axioms
from workbench.ontology.terms import OWL, RDF, RDFS, local_name
from workbench.project.reviews import Review
from workbench.reasoning.editing import axioms_about, with_axiom, with_class, without_axiom
from workbench.reasoning.full import changes
from workbench.reasoning.full.changes import vet_triples
from workbench.reasoning.full.rustdl_calls import OutOfTime
from workbench.reasoning.neighbourhood import draw_neighbourhood

APART = ":Benign owl:disjointWith :Malignant . "
BROKEN = APART + ":Mixed rdfs:subClassOf :Benign, :Malignant . :Cyst rdfs:subClassOf :Mixed ."


def test_roots_come_first_and_each_repair_mends():
    logic = wb.check_logic(ontology(BROKEN))
    assert (logic.consistent, logic.unsatisfiable) == (True, [EX.Mixed, EX.Cyst])
    assert "Nothing is both a Benign and a Malignant." in logic.explain("Cyst").sentences
    assert len(logic.repairs) == 3
    assert not any(wb.check_logic(repair.apply()).unsatisfiable for repair in logic.repairs)
    with pytest.raises(wb.WorkbenchError, match="nothing to explain"):
        logic.explain("Benign")


def test_a_repair_takes_only_one_pair_from_a_list_of_disjoint_classes():
    said = "[] a owl:AllDisjointClasses; owl:members (:A :B :C) . :X rdfs:subClassOf :A, :B ."
    (repair,) = [repair for repair in wb.check_logic(ontology(said)).repairs if repair.add]
    mended = repair.apply()
    assert not wb.check_logic(mended).unsatisfiable
    assert wb.check_logic(mended.edit(add=(EX.X, RDFS.subClassOf, EX.C))).unsatisfiable == [EX.X]


def test_pizzas_justifications_are_minimal():
    onto = wb.load_ontology(shared("ontologies/crisp/pizza.owl"))
    logic, nothing = wb.check_logic(onto), wb.Ontology.from_triples([])
    assert list(map(local_name, logic.roots)) == ["CheeseyVegetableTopping", "IceCream"]
    for iri in logic.roots:
        axioms = logic.explain(iri).axioms
        assert iri in wb.check_logic(with_axioms(nothing, axioms)).unsatisfiable
        for fewer in combinations(axioms, len(axioms) - 1):
            assert not wb.check_logic(with_axioms(nothing, fewer)).unsatisfiable


def test_a_circle_of_subclasses_is_an_equivalence_nobody_stated():
    said = ":A rdfs:subClassOf :B . :B rdfs:subClassOf :A . :C owl:equivalentClass :D ."
    assert wb.check_logic(ontology(said)).equivalences == [[EX.A, EX.B]]


def empty_by_hand(axioms):
    links = {(a.sub, a.sup) for a in axioms if isinstance(a, ax.SubClassOf)}
    links |= {(EX[f"C{i}"],) * 2 for i in range(9)}
    while more := {(a, d) for a, b in links for c, d in links if b == c} - links:
        links |= more
    apart = [a.members for a in axioms if isinstance(a, ax.DisjointClasses)]
    return {c for c, _ in links for a, b in apart if {(c, a), (c, b)} <= links}


@pytest.mark.parametrize("seed", range(12))
def test_exactly_the_harmful_changes_are_held_back(seed):
    draw, names = random.Random(seed), [EX[f"C{i}"] for i in range(9)]
    pairs = draw.sample(list(combinations(names, 2)), 16)
    axioms = [ax.DisjointClasses(p) if draw.random() < 0.25 else ax.SubClassOf(*p) for p in pairs]
    old, new = axioms[:8], axioms[8:]
    onto = with_axioms(wb.Ontology.from_triples([]), old)
    held = vet_triples(onto, [axiom_triples(onto, axiom) for axiom in new]).held
    kept = old + [axiom for place, axiom in enumerate(new) if place not in held]
    assert empty_by_hand(kept) == empty_by_hand(old)
    assert all(empty_by_hand([*kept, new[place]]) > empty_by_hand(old) for place in held)


def test_an_old_contradiction_blocks_nothing_and_hides_no_new_one():
    onto = ontology(APART + ":x a :Benign, :Malignant . :y a :Benign .")
    changes = [[(EX.z, RDF.type, EX.Malignant)], [(EX.y, RDF.type, EX.Malignant)]]
    assert list(vet_triples(onto, changes).held) == [1]


def test_a_review_applies_the_harmless_changes(tmp_path):
    import pandas as pd

    project = wb.Project.create(tmp_path / "p", parts={"ontology": ontology(APART)})
    review, rows = (
        Review(project, "gaps", ["kind"]),
        pd.DataFrame({"kind": [EX.Benign, EX.Malignant]}),
    )
    review.decide(rows, "accepted", lambda row: [(EX.x, RDF.type, row.kind)])
    assert review.apply() == 1
    assert project.ontology.objects(EX.x, RDF.type) == [EX.Benign]
    assert "contradiction" in review.standing().held_back[EX.Malignant]


def test_applied_suggestions_and_axioms_leave_the_ontology_sound():
    onto = wb.load_example("wildlife").ontology
    found, proposals = wb.check_ontology(onto), wb.learn_axioms(onto)
    report = found.reports["rdf:type"]
    for changed in (
        found.apply(found.suggestions[:5]),
        report.apply(report.table[:2]),
        proposals.apply(proposals.table),
    ):
        assert len(changed) > len(onto)
        assert not wb.check_logic(changed).faults


def test_one_value_is_not_stated_of_a_property_that_has_two():
    onto = ontology(":size a owl:DatatypeProperty . :a :size 1, 2 . :b :size 5 . :c :size 9 .")
    with pytest.warns(wb.HeldBack, match="contradiction"):
        fuzzy = wb.make_fuzzy(onto, "size", functional=True)
    assert wb.property_states(fuzzy, "size")
    assert (EX.size, RDF.type, OWL.FunctionalProperty) not in fuzzy


def test_a_match_and_its_bridge_are_coherent():
    paths = [shared(f"matching/conference/{name}.owl") for name in ("cmt", "confOf")]
    sides = tuple(map(wb.load_ontology, paths))
    found = wb.match(*sides)
    both = wb.load_ontology(paths).edit(add=wb.bridge_axioms(found).triples())
    assert not wb.check_logic(both).faults
    harmful = [("http://cmt#Person", f"http://confOf#{name}") for name in ("Person", "Event")]
    with pytest.warns(wb.HeldBack):
        bridge = wb.bridge_axioms(wb.Alignment(harmful), between=sides)
    assert bridge.objects("http://cmt#Person", OWL.equivalentClass) == ["http://confOf#Person"]


def test_edits_keep_notes_and_classes_and_refuse_harm():
    note = (
        "[] a owl:Axiom; owl:annotatedSource :Cyst; owl:annotatedProperty rdfs:subClassOf; "
        'owl:annotatedTarget :Benign; rdfs:comment "checked" .'
    )
    onto = ontology(APART + ":Cyst rdfs:subClassOf :Benign . " + note)
    with pytest.raises(wb.WorkbenchError, match="leave Cyst without"):
        with_axiom(onto, "Cyst SubClassOf Malignant")
    (old,) = axioms_about(onto, EX.Cyst)
    changed, _ = with_axiom(onto, "Cyst SubClassOf Malignant", old)
    assert changed.objects(None, OWL.annotatedTarget) == [EX.Malignant]
    assert changed.objects(None, RDFS.comment) == ['"checked"']
    assert without_axiom(onto, old).triples(EX.Cyst) == [(EX.Cyst, RDF.type, OWL.Class)]
    wider, iri = with_class(onto, "simple cyst", EX.Cyst)
    drawn = draw_neighbourhood(wider, EX.Cyst)
    assert {node.id for node in drawn.nodes} == {EX.Cyst, EX.Benign, iri}
    assert iri == EX.SimpleCyst
    with pytest.raises(wb.WorkbenchError, match="already"):
        with_class(wider, "Simple Cyst")


def test_the_command_fails_a_build_on_a_fault(tmp_path, capsys):
    wb.save_ontology(ontology(BROKEN), bad := tmp_path / "bad.ttl")
    wb.save_ontology(ontology(APART), good := tmp_path / "good.ttl")
    assert (main(["check", str(good)]), main(["check", str(bad)])) == (0, 1)
    assert "Every Mixed is a Benign." in capsys.readouterr().out


@pytest.mark.parametrize("change", [":C rdfs:subClassOf :A, :B .", ":x a :A, :B ."])
def test_harm_whose_cause_is_not_found_in_time_is_held_back(monkeypatch, change):
    def too_slow(*_, **__):
        raise OutOfTime

    monkeypatch.setattr(changes, "justify", too_slow)
    apart = ":A owl:disjointWith :B . "
    assert list(changes.vet_edit(ontology(apart), ontology(apart + change)).held) == [0]
    broken = f"{apart} :y a :A, :B . "
    assert not changes.vet_edit(ontology(broken), ontology(f"{broken} :z a :A .")).held

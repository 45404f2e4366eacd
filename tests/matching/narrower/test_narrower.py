"""Narrower and broader rows: found, kept coherent, reviewed, scored and saved."""

import random

import numpy as np
import pytest

import workbench as wb
from benchmarks.tuning.matching_prior import SPLITS
from tests.matching.evidence.test_lookalikes import under
from tests.matching.pairs import A, B, both
from tests.shared_data import shared
from workbench.bayes.model.network import Network, Node
from workbench.core.errors import WorkbenchError
from workbench.matching.alignment import claims_of
from workbench.matching.evidence.structure import structure
from workbench.matching.inventory import inventory
from workbench.matching.narrower.transfer import Transfer
from workbench.ontology.interning import merge
from workbench.ontology.terms import RDFS, SKOS, local_name


def claims(alignment):
    return {f"{local_name(a)} {sign} {local_name(b)}" for a, b, sign in claims_of(alignment.table)}


@pytest.fixture(scope="module")
def found():
    left = under(Place="DentalClinic EyeClinic School")
    right = under(Place="Clinic School", School="DrivingSchool")
    return wb.match(*both(left, right), subsumption=True)


def test_each_class_without_an_equal_gets_its_nearest_broader_class(found):
    assert claims(found) == {
        *("Place = Place", "School = School", "DentalClinic < Clinic", "EyeClinic < Clinic"),
        *("School > DrivingSchool", "Place > Clinic"),
    }
    assert found.summary == "6 correspondences (2 equal, 2 narrower, 2 broader)."
    assert claims(found.matcher.align()) == {"Place = Place", "School = School"}
    assert not found.rivals


def test_verdicts_on_a_relation(found):
    denied = found.answer("EyeClinic", "Clinic", False, "<")
    assert "EyeClinic < Place" in claims(denied)
    assert claims_of(denied.rejected) == [(A + "EyeClinic", B + "Clinic", "<")]

    narrower = found.answer("School", "School", True, "<")
    assert {"School < School"} == claims(narrower) & {"School < School", "School = School"}
    assert narrower.rejected.empty
    again = narrower.answer("School", "School", True)
    assert claims(again) == claims(found)
    with pytest.raises(WorkbenchError, match="both 'School = School' and 'School < School'"):
        found.matcher.align(answers={("School", "School"): True, ("School", "School", "<"): True})


def test_accepted_rows_that_clash_are_listed():
    ontologies = both(under(Plant="Oak"), ":Rock owl:disjointWith :Tree .")
    answers = {("Oak", "Rock", "<"): True, ("Plant", "Tree", "<"): True}
    (conflict,) = wb.match(*ontologies, answers=answers).conflicts
    assert set(conflict) == {(A + "Oak", B + "Rock"), (A + "Plant", B + "Tree")}
    answers = {("Oak", "Rock", ">"): True, ("Plant", "Tree", ">"): True}
    assert wb.match(*ontologies, answers=answers).conflicts == []


@pytest.mark.parametrize("ending", [".sssom.tsv", ".rdf", ".logmap.txt"])
def test_files_keep_the_direction_and_serve_as_seeds(found, tmp_path, ending):
    wb.save_alignment(found, path := tmp_path / f"saved{ending}")
    loaded = wb.load_alignment(path)
    assert claims(loaded) == claims(found)
    seeded = found.matcher.align(subsumption=True, seed=loaded.reversed())
    assert sorted(claims_of(seeded.table)) == sorted(claims_of(found.table))


def test_axioms_run_from_the_narrower_to_the_broader(found):
    owl, skos = wb.bridge_axioms(found), wb.bridge_axioms(found, "skos")
    assert owl.objects(A + "EyeClinic", RDFS.subClassOf) == [B + "Clinic"]
    assert owl.objects(B + "DrivingSchool", RDFS.subClassOf) == [A + "School"]
    assert skos.objects(A + "EyeClinic", SKOS.broadMatch) == [B + "Clinic"]
    assert skos.objects(A + "School", SKOS.narrowMatch) == [B + "DrivingSchool"]
    drawing = wb.draw_alignment(*(side.onto for side in found.matcher.sides), found)
    assert len(drawing.edges) == 6


def test_a_reference_judges_only_the_relations_that_it_has(found):
    equal = [(A + "Place", B + "Place"), (A + "School", B + "School")]
    scored = wb.evaluate_alignment(found, wb.Alignment(equal))
    assert (scored.f1, scored.unjudged) == (1, 4)
    scored = wb.evaluate_alignment(found, wb.Alignment([*equal, (A + "EyeClinic", B + "Clinic")]))
    assert (scored.count("wrong"), scored.count("missed"), scored.unjudged) == (1, 1, 3)
    ways = [(A + "EyeClinic", B + "Clinic", "<"), (A + "DentalClinic", B + "Clinic", ">")]
    scored = wb.evaluate_alignment(found, wb.Alignment([*equal, *ways]).reversed())
    assert [scored.count(outcome) for outcome in ("correct", "wrong", "missed")] == [3, 3, 1]


def merged(ontologies, alignment):
    return merge([*ontologies, wb.bridge_axioms(wb.Alignment(alignment.table))])


def test_a_row_that_only_the_reasoner_can_fault_is_held_back():
    only = "[ a owl:Restriction ; owl:onProperty :treats ; owl:allValuesFrom :Person ]"
    some = "[ a owl:Restriction ; owl:onProperty :treats ; owl:someValuesFrom :Pet ]"
    common = ":Person owl:disjointWith :Pet . :treats a owl:ObjectProperty ."
    ontologies = both(
        f"{common} {under(Place='AnimalClinic EyeClinic')} :AnimalClinic rdfs:subClassOf {some} .",
        f"{common} {under(Place='Clinic')} :Clinic rdfs:subClassOf {only} .",
    )
    found = wb.match(*ontologies, subsumption=True)
    assert list(found.held_back) == [(A + "AnimalClinic", B + "Clinic")]
    assert "EyeClinic < Clinic" in claims(found)
    assert not wb.check_logic(merged(ontologies, found)).unsatisfiable


@pytest.mark.parametrize("seed", range(3))
def test_no_class_is_emptied_however_the_hierarchies_disagree(seed):
    chance, heads = random.Random(seed), ["Oak", "Elm", "Fir", "Yew"]

    def side():
        kinds = [f"{word}{head}" for word in ("Red", "Tall", "Wild", "Dwarf") for head in heads]
        links = [under(**{chance.choice(heads): kind}) for kind in chance.sample(kinds, 7)]
        return " ".join(links) + ":Oak owl:disjointWith :Elm, :Fir . :Yew a owl:Class ."

    found = wb.match(*(ontologies := both(side(), side())), subsumption=True)
    assert (found.table.relation != "=").any()
    assert not wb.check_logic(merged(ontologies, found)).unsatisfiable


def test_the_transfer_is_jeffreys_rule_between_two_networks():
    left = under(Animal="Pet Wild", Pet="Dog Cat", Wild="Wolf")
    right = under(Beast="Canine Feline", Canine="Hound Lupus", Hound="Pug", Feline="Moggy")
    pairs = {"Animal": "Beast", "Dog": "Hound", "Cat": "Moggy", "Wolf": "Lupus"}
    shapes = [structure(onto) for onto in both(left, right)]
    names = [inventory(onto).labels.tolist() for onto in both(left, right)]
    ends = [np.array([n.index(c) for c in cs]) for n, cs in zip(names, zip(*pairs.items()))]  # noqa: B905

    def network(shape, own, linked):
        """A node for a thing's lowest class, and from it one for each class and for its link."""
        above = shape.ancestors.toarray()
        link = [
            max(range(len(linked)), key=lambda k: up[linked[k]] * above[linked[k]].sum())
            for up in above
        ]
        nodes = [Node("lowest", tuple(own), cpt=np.full(len(own), 1 / len(own)))]
        nodes += [
            Node(c, ("no", "yes"), ("lowest",), np.eye(2)[1 * above[:, n]])
            for n, c in enumerate(own)
        ]
        return Network([*nodes, Node("link", tuple(pairs), ("lowest",), np.eye(len(pairs))[link])])

    first, second = map(network, shapes, names, ends)
    given = {link: wb.query(second, {"link": link}) for link in pairs}
    for i, narrow in enumerate(names[0]):
        soft = wb.query(first, {narrow: "yes"})["link"]
        expected = [sum(soft[k] * given[k][wide]["yes"] for k in pairs) for wide in names[1]]
        wides = np.arange(len(names[1]))
        got = Transfer(*shapes, *ends).within(np.full(len(wides), i), wides)
        assert got == pytest.approx(expected, abs=1e-6)


def test_a_place_is_not_repeated_for_a_class_below():
    left, right = under(Place="School"), under(Place="School Harbour", Harbour="Marina")
    found = wb.match(*both(left, right), subsumption=True)
    assert claims(found) == {"Place = Place", "School = School", "Place > Harbour"}


def test_ontologies_on_other_subjects_get_no_rows():
    units, ontology = (wb.load_ontology(shared(SPLITS[name])) for name in ("units", "diseases"))
    assert wb.match(units, ontology, subsumption=True).table.empty

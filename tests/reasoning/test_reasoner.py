import csv
from functools import cache
from random import Random

import owlrl
import pytest
import rdflib

import workbench as wb
from tests.fuzzy.writing import between, build, datatype, graded, labelled, some
from tests.reasoning.models import LOGICS
from tests.shared_data import each_shared, shared
from tests.turtle import EX
from workbench import limits
from workbench.core.errors import TooLarge
from workbench.examples.example import load_example
from workbench.ontology.entities import entities
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, local_name

THREE = [graded(":x", "rdf:type", f":{c}", d) for c, d in {"A": 0.9, "B": 0.3, "C": 0.6}.items()]
NAMES = "<Names><Name>A</Name><Name>B</Name><Name>C</Name></Names>"
VERY = labelled(":very", '<Modifier type="linear" c="0.8"/>', "rdfs:Datatype")


def terms(*weights):
    pairs = zip("ABC", weights, strict=True)
    return "".join(f'<Concept type="weighted" value="{w}" base="{c}"/>' for c, w in pairs)


def listed(*weights):
    return f"<Weights>{''.join(f'<Weight>{w}</Weight>' for w in weights)}</Weights>{NAMES}"


@pytest.fixture(scope="module")
def wines():
    return wb.Reasoner(load_example("wine").ontology)


def test_the_reference_degrees_hold():
    folder = shared("ontologies")
    reasoner = cache(lambda name, logic: wb.Reasoner(wb.load_ontology(folder / name), logic))
    rows = list(csv.DictReader((folder / "reference_degrees.csv").read_text().splitlines()))
    found = [
        reasoner(r["ontology"], r["logic"]).degree(r["individual"], r["concept"]) for r in rows
    ]
    assert len(rows) == 45
    assert found == pytest.approx([float(row["degree"]) for row in rows], abs=1e-3)


@pytest.mark.parametrize(
    ("name", "beyond_rl"),
    [
        ("graphs/family/kb.owl.gz", set()),
        ("graphs/formats/family.owl.gz", {"Jack ChildlessPerson"}),
    ],
)
def test_crisp_memberships_agree_with_owlrl(name, beyond_rl):
    onto = wb.load_ontology(shared(name))
    graph, found = onto.graph, entities(onto)
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph)
    individuals, classes = set(onto.terms[found.individuals]), set(onto.terms[found.classes])
    typed = {(str(s), str(o)) for s, o in graph.subject_objects(rdflib.RDF.type)}
    theirs = {(s, o, 1.0) for s, o in typed if s in individuals and o in classes}
    ours = set(map(tuple, wb.Reasoner(onto).table.to_numpy()))
    assert theirs <= ours
    assert {f"{local_name(s)} {local_name(o)}" for s, o, _ in ours - theirs} == beyond_rl


@pytest.mark.parametrize("path", each_shared("ontologies/fuzzy/*", "ontologies/crisp/*"))
def test_published_ontologies_have_no_clash_and_nothing_skipped(path):
    reasoner = wb.Reasoner(wb.load_ontology(path))
    assert reasoner.clashes.empty
    assert "none" not in set(reasoner.unused["use"])


def test_pizzas_are_classified_by_their_definitions():
    reasoner = wb.Reasoner(wb.load_ontology(shared("ontologies/crisp/pizza.owl")))
    above = set(map(local_name, reasoner.superclasses("Margherita")["superclass"]))
    assert {"CheeseyPizza", "VegetarianPizzaEquivalent1"} <= above
    assert not above & {"MeatyPizza", "SpicyPizza"}
    assert reasoner.subsumption("AmericanHot", "SpicyPizza") == 1


@pytest.mark.parametrize(
    ("attributes", "inside", "zadeh", "lukasiewicz"),
    [
        ('type="weightedSum"', terms(0.5, 0.3, 0.2), 0.66, 0.66),
        ('type="weightedSumZero"', terms(0.5, 0.3, 0.2), 0.66, 0.66),
        ('type="weightedMaximum"', terms(0.5, 1, 0.2), 0.5, 0.5),
        ('type="weightedMinimum"', terms(1, 0.6, 0.2), 0.4, 0.4),
        ('type="owa"', listed(0.5, 0.3, 0.2), 0.69, 0.69),
        ('type="qowa" quantifier="most"', NAMES, 0.5, 0.5),
        ('type="choquet"', listed(0.2, 0.5, 1), 0.51, 0.51),
        ('type="sugeno"', listed(0.4, 1, 0.3), 0.6, 0.6),
        ('type="quasisugeno"', listed(0.3, 1, 0.5), 0.4, 0.4),
        ('type="weighted" value="0.5" base="C"', "", 0.3, 0.3),
        ('type="modified" modifier="very" base="A"', "", 0.92, 0.92),
        ('type="nominal" value="0.75" individual="x"', "", 0.75, 0.75),
    ],
)
def test_labelled_concepts_have_their_worked_values(attributes, inside, zadeh, lukasiewicz):
    concept = labelled(":D", f"<Concept {attributes}>{inside}</Concept>")
    onto = build(*THREE, VERY, datatype(":most", "rightshoulder", 0.4, 0.8), concept)
    assert onto.problems.empty
    found = [wb.Reasoner(onto, logic).degree("x", "D") for logic in LOGICS]
    assert found == pytest.approx([zadeh, lukasiewicz])
    assert wb.Reasoner(onto).explain("x", "D").degree == pytest.approx(zadeh)


def test_a_triangular_modifier_needs_both_bounds():
    onto = build(
        labelled(":about", '<Modifier type="triangular" a="0" b="0.5" c="1"/>', "rdfs:Datatype"),
        labelled(":Middling", '<Concept type="modified" modifier="about" base="Old"/>'),
        datatype(":old", "rightshoulder", 0, 100),
        f":age a owl:FunctionalProperty . :Old owl:equivalentClass {some(':age', ':old')} .",
        ":measured :age 40 .",
        graded(":rumoured", "rdf:type", ":Old", 0.4),
    )
    reasoner = wb.Reasoner(onto)
    assert reasoner.degree("measured", "Middling") == pytest.approx(0.8)
    assert reasoner.degree("measured", "not Middling") == pytest.approx(0.2)
    assert reasoner.degree("rumoured", "Middling") == 0


def test_a_modified_role_and_a_graded_sub_property():
    onto = build(
        VERY,
        labelled(":adores", '<Role type="modified" modifier="very" base="likes"/>', "rdf:Property"),
        graded(":a", ":likes", ":b", 0.9),
        graded(":likes", "rdfs:subPropertyOf", ":knows", 0.8),
    )
    reasoner = wb.Reasoner(onto)
    assert reasoner.degree("a", "adores value b") == pytest.approx(0.92)
    assert reasoner.degree("b", "inverse knows value a") == pytest.approx(0.7)


def test_the_answers_that_fuzzydl_publishes():
    onto = build(
        VERY,
        datatype(":high", "rightshoulder", 180, 250),
        labelled(
            ":fast", '<Datatype type="modified" modifier="very" base="high"/>', "rdfs:Datatype"
        ),
        datatype(":exactly243", "crisp", 243, 243),
        datatype(":lowAge", "leftshoulder", 10, 30),
        ":speed a owl:DatatypeProperty . :age a owl:DatatypeProperty .",
        f":audi a :Car, {some(':speed', ':exactly243')} .",
        f":Minor owl:equivalentClass [ owl:intersectionOf (:P {some(':age', between(0, 18))}) ] .",
        f":Young owl:equivalentClass [ owl:intersectionOf (:P {some(':age', ':lowAge')}) ] .",
        ":P a owl:Class .",
    )
    for logic in LOGICS:
        reasoner = wb.Reasoner(onto, logic)
        assert reasoner.degree("audi", "Car and speed some fast") == pytest.approx(0.92)
        assert reasoner.subsumption("Minor", "Young") == pytest.approx(0.6)
        links = reasoner.subclass_links.query("inferred").set_index(["subclass", "superclass"])
        assert links["degree"].to_dict() == {(EX.Minor, EX.Young): pytest.approx(0.6)}


def test_a_graded_inclusion_counts_only_in_lukasiewicz_logic():
    header = labelled("<urn:x:o>", '<Fuzzylogic logic="lukasiewicz"/>', "owl:Ontology")
    onto = build(header, THREE[0], graded(":A", "rdfs:subClassOf", ":B", 0.8))
    assert wb.Reasoner(onto).degree("x", "B") == pytest.approx(0.7)
    assert wb.Reasoner(onto, "Zadeh").degree("x", "B") == pytest.approx(0.9)
    with pytest.raises(wb.WorkbenchError, match="zadeh"):
        wb.Reasoner(onto, "goedel")


@pytest.mark.parametrize(
    ("concept", "members"),
    [
        ("n value 5", "ab"),
        ("n some xsd:integer[> 5]", "c"),
        ("n some (double[< 6] and not integer)", "d"),
        ("n min 2", "c"),
        ('t some string[pattern "a.c"]', "a"),
        ("t some string[minLength 4]", "b"),
        ('t value "long"@en', "b"),
        ('d some dateTime[>= "2020-01-01T00:00:00Z"^^xsd:dateTime]', "b"),
        ("n some Small", "abd"),
        ("flag value true", "a"),
    ],
)
def test_data_ranges(concept, members):
    onto = build(
        ':a :n 5, 5.0 ; :t "abc" ; :d "2019-12-31T23:00:00Z"^^xsd:dateTime .',
        ':b :n 5e0 ; :t "long"@en ; :d "2019-12-31T23:00:00-02:00"^^xsd:dateTime .',
        ':c :n 7, 8 . :e :n "x" . :a :flag "1"^^xsd:boolean .',
        f":Small a rdfs:Datatype ; owl:equivalentClass {between(0, 6)} .",
        "<urn:x:d> :n 2.5 .",
    )
    assert (
        "".join(sorted(map(local_name, wb.Reasoner(onto).instances(concept).individuals)))
        == members
    )


def test_a_value_given_only_as_a_fuzzy_term():
    onto = build(datatype(":young", "leftshoulder", 10, 30), ':ann :age ""^^:young .')
    assert wb.Reasoner(onto).degree("ann", "age some young") == 1


def test_names_of_one_individual_share_their_degrees():
    reasoner = wb.Reasoner(
        build(THREE[0], ":y owl:sameAs :x . :z :r :y . :r a owl:FunctionalProperty .")
    )
    assert reasoner.degree("y", "A") == reasoner.degree("z", "r only A") == 0.9
    assert reasoner.links("r").nnz == 2
    assert sorted(reasoner.table["individual"]) == [EX.x, EX.y]


@pytest.mark.parametrize(
    ("turtle", "kind", "named"),
    [
        (f":A owl:disjointWith :B . {THREE[0]} {THREE[1]}", "disjoint classes", "B (0.3)"),
        (":p a owl:FunctionalProperty . :x :p 1, 2 .", "several values", "p allows one"),
        (":p a owl:InverseFunctionalProperty . :a :p :x . :b :p :x .", "several values", "a, b"),
        (f":p rdfs:range {between(80, 600)} . :x :p 0 .", "value out of range", "p 0"),
        (":x a :A, [ owl:complementOf :A ] .", "contradiction", "not A"),
        (
            ":x a [ owl:onProperty :p ; owl:maxCardinality 1 ] ; :p :a, :b .",
            "contradiction",
            "max 1",
        ),
        (":p a owl:IrreflexiveProperty . :x :p :x .", "forbidden link", "Irreflexive"),
        (":x owl:sameAs :y . :y owl:differentFrom :x .", "contradiction", "different from y"),
        (
            ":x :p :a . [] owl:sourceIndividual :x ; owl:assertionProperty :p ;"
            " owl:targetIndividual :a .",
            "contradiction",
            "p value a",
        ),
    ],
)
def test_clashes_name_the_individual_and_the_cause(turtle, kind, named):
    ((found, individual, reason),) = wb.Reasoner(build(turtle)).clashes.to_numpy()
    assert (found, individual) == (kind, EX.x)
    assert named in reason


def test_one_value_written_two_ways_is_no_clash():
    assert wb.Reasoner(build(":p a owl:FunctionalProperty . :x :p 1, 1.0 .")).clashes.empty


def test_unused_axioms_are_listed():
    onto = build(
        ":A owl:hasKey (:p) ; rdfs:subClassOf [ owl:unionOf (:B :C) ], [ owl:onProperty :p ] .",
        ":B rdfs:subClassOf _:loop . _:loop owl:complementOf _:loop .",
    )
    assert wb.Reasoner(onto).unused.set_index("axiom")["use"].to_dict() == {
        "A SubClassOf …": "none",
        "B SubClassOf …": "none",
        "A HasKey p": "none",
        "A SubClassOf B or C": "partial",
    }


def test_retrieval_is_ranked(wines):
    members = wines.instances("cheap wine and light wine", at_least=0.5)
    assert "to a degree of at least 0.5." in members.summary
    found = members.table
    ranked = [(local_name(iri), degree) for iri, degree in found.to_numpy()]
    assert ranked[:2] == [("MorningDew", 0.8875), ("HarvestMoon", 0.8)]
    assert sorted(ranked[2:]) == [("CherryLane", 0.6), ("GreenGate", 0.6)]


def test_an_explanation_leads_to_the_stated_values(wines):
    steps = wines.explain("Cherry Lane", "cool-climate wine and light wine").table
    stated = steps[steps["reason"] == "stated"].set_index("statement")["degree"].to_dict()
    assert stated == {
        "Cherry Lane comes from Mist Hills": 1,
        "Mist Hills is cool region": 0.6,
        "Cherry Lane is red wine": 1,
        "Cherry Lane alcohol 12": 1,
    }


def test_a_degree_of_zero_shows_what_is_lacking(wines):
    assert "0  58 is cheap" in str(wines.explain("Black Thorn", "cheap wine"))


def test_explanations_keep_text_as_text():
    reasoner = wb.Reasoner(build(':x a :A ; rdfs:label "<img src=x>" .'))
    assert "<img" not in reasoner.explain("x", "A")._repr_html_()


def test_values_bounds_and_fuzziness(wines):
    lower, upper = wines.bounds("price some cheap")
    prices = wines.values("price")
    expected = ((16 - prices["number"]) / 8).clip(0, 1)
    assert lower[prices["individual"]] == pytest.approx(expected)
    assert upper[prices["individual"]] == pytest.approx(expected)
    assert [wines.is_fuzzy(c) for c in ("bargain", "cool region", "wine")] == [True, True, False]


def test_long_chains_of_classes_and_links():
    classes = "".join(f":C{i} rdfs:subClassOf :C{i + 1} . " for i in range(1200))
    links = "".join(f":x{i} :next :x{i + 1} . " for i in range(300))
    onto = build(
        classes, links, ":x0 a :C0 . :next a owl:TransitiveProperty ; owl:inverseOf :back ."
    )
    reasoner = wb.Reasoner(onto)
    assert reasoner.degree("x300", "back some C1200") == 1
    assert reasoner.links("back").nnz == 300 * 301 // 2
    assert reasoner.explain("x0", "C1200").steps[-1].reason == "further steps left out"


def test_too_many_entailments_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ENTAILMENTS", 1000)
    links = "".join(f":x{i} :next :x{i + 1} . " for i in range(100))
    with pytest.raises(TooLarge, match="ENTAILMENTS"):
        wb.Reasoner(build(links, ":next a owl:TransitiveProperty ."))


def test_a_refused_question_leaves_no_half_answer(monkeypatch):
    reasoner, concept = wb.Reasoner(load_example("wine").ontology), "not (dry wine and cheap wine)"
    with monkeypatch.context() as patch:
        patch.setattr(limits, "ENTAILMENTS", 10)
        with pytest.raises(TooLarge):
            reasoner.instances(concept)
    assert reasoner.degree("Black Thorn", concept) == 1


def test_an_empty_ontology():
    reasoner = wb.Reasoner(Ontology.from_triples([]))
    assert reasoner.instances("Thing").table.empty
    assert all(t.empty for t in (reasoner.table, reasoner.subclass_links, reasoner.clashes))


@pytest.mark.parametrize("seed", range(10))
def test_a_scrambled_ontology_is_still_reasoned_over(wines, seed):
    random, triples = Random(seed), wines.ontology.triples()
    objects = [term for triple in triples for term in triple] + [OWL.Thing, OWL.Nothing, RDF.nil]
    subjects = [s for s, _, _ in triples]
    predicates = [p for _, p, _ in triples] + [RDFS.range, OWL.inverseOf, OWL.sameAs, OWL.oneOf]
    predicates += [OWL.hasValue, OWL.allValuesFrom, OWL.complementOf, RDFS.subPropertyOf] * 9
    add = [tuple(map(random.choice, (subjects, predicates, objects))) for _ in range(80)]
    onto = wines.ontology.edit(add=add, remove=random.sample(triples, 10))
    reasoner = wb.Reasoner(onto, random.choice(LOGICS))
    tables = onto.problems, reasoner.clashes, reasoner.unused, reasoner.subclass_links
    assert any(len(table) for table in tables)
    for individual, concept, degree in reasoner.table.sample(5, random_state=seed).to_numpy():
        assert reasoner.explain(individual, concept).degree == degree
        assert 0 < degree <= 1
        reasoner.bounds(concept)

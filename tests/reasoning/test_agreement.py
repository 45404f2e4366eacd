"""On random small ontologies, no feature disagrees with the reasoner, however an axiom is put."""

from random import Random

import pytest

import workbench as wb
from tests.turtle import EX, ontology
from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.bridge.binding.population import populations
from workbench.ontology.axioms import model as ax
from workbench.ontology.terms import local_name
from workbench.reasoning.conflicts import conflicts
from workbench.reasoning.entailment import Entailment
from workbench.reasoning.facts import extension, links, types

ANY = "[ owl:onProperty {0} ; owl:someValuesFrom owl:Thing ]"
BACK = "[ owl:inverseOf {0} ]"
SPELLINGS = {
    "subclass": [
        "{0} rdfs:subClassOf {1}",
        "{0} rdfs:subClassOf [ owl:intersectionOf ({1} owl:Thing) ]",
        "[ owl:unionOf ({0} :Spare) ] rdfs:subClassOf {1}",
    ],
    "disjoint": [
        "{0} owl:disjointWith {1}",
        "[] a owl:AllDisjointClasses ; owl:members ({1} :Unused {0})",
        "{0} rdfs:subClassOf [ owl:complementOf {1} ]",
        "[ owl:intersectionOf ({0} {1}) ] rdfs:subClassOf owl:Nothing",
        ":Whole owl:disjointUnionOf ({0} {1})",
        "{1} rdfs:subClassOf [ owl:intersectionOf (owl:Thing [ owl:complementOf {0} ]) ]",
    ],
    "domain": [
        "{0} rdfs:domain {1}",
        ANY + " rdfs:subClassOf {1}",
        BACK + " rdfs:range {1}",
        "{0} rdfs:domain [ owl:intersectionOf ({1} owl:Thing) ]",
    ],
    "range": [
        "{0} rdfs:range {1}",
        "owl:Thing rdfs:subClassOf [ owl:onProperty {0} ; owl:allValuesFrom {1} ]",
        BACK + " rdfs:domain {1}",
    ],
    "functional": [
        "{0} a owl:FunctionalProperty",
        "owl:Thing rdfs:subClassOf [ owl:onProperty {0} ; owl:maxCardinality 1 ]",
        "[ owl:inverseOf {0} ; a owl:InverseFunctionalProperty ]",
    ],
    "disjoint properties": [
        "{0} owl:propertyDisjointWith {1}",
        "[] a owl:AllDisjointProperties ; owl:members ({1} :idle {0})",
        BACK + " owl:propertyDisjointWith [ owl:inverseOf {1} ]",
    ],
    "asymmetric": ["{0} a owl:AsymmetricProperty", "{0} owl:propertyDisjointWith " + BACK],
    "inverse": ["{0} owl:inverseOf {1}", "{1} owl:equivalentProperty " + BACK],
    "denial": [
        "[] owl:sourceIndividual {0} ; owl:assertionProperty {1} ; owl:targetIndividual {2}",
        "{0} a [ owl:complementOf [ owl:onProperty {1} ; owl:hasValue {2} ] ]",
    ],
    "definition": [
        "{0} owl:equivalentClass [ owl:onProperty {1} ; owl:someValuesFrom {2} ]",
        "{0} owl:onProperty {1} ; owl:someValuesFrom {2}",
    ],
}
WAYS = range(max(map(len, SPELLINGS.values())))
CASES = [(way + 1, way) for way in WAYS]


def world(seed, way):
    """Facts with strong regularities, whose few exceptions the axioms insist on."""
    random = Random(seed)
    odd, lone, barred, denied, other = (f":a{n}" for n in random.sample(range(12), 5))
    facts = [f":{role} a owl:ObjectProperty" for role in ["p", "q", "r", "s", "t", "u", "idle"]]
    for n in range(12):
        a = f":a{n}"
        facts += [f"{a} a :A ; :s :b{n % 3}", f"{a} a {':Odd' if a == odd else ':B'}"]
        facts += [f"{a} a :C"] * (a != odd and random.random() < 0.8)
        facts += [f"{a} :p :b0, :b1", f"{a} {':q' if a == barred else ':p'} :b2"]
        facts += [f"{a} :p :b3"] * (a != denied) + [f"{a} :r :b0"] * (a != odd)
        facts += [f"{a} :t :b{int(a == lone)}", f"{a} :u :a{(n + 1) % 12}"]
        facts += [f":a{(n + 1) % 12} :v {a}"] * (a != other)
    facts += [f":b{n} a :D" for n in range(4)]
    told = [
        ("subclass", ":C", ":B"),
        ("disjoint", ":Odd", ":B"),
        ("disjoint", ":A", ":D"),
        ("domain", ":r", ":B"),
        ("range", random.choice([":p", ":s"]), ":D"),
        ("functional", ":t"),
        ("disjoint properties", ":p", ":q"),
        ("asymmetric", ":u"),
        ("inverse", ":s", ":w"),
        ("denial", denied, ":p", ":b3"),
        ("definition", ":Defined", ":t", ":D"),
    ]
    said = [SPELLINGS[kind][way % len(SPELLINGS[kind])].format(*terms) for kind, *terms in told]
    return " . ".join(facts + said) + " ."


def assert_new_and_harmless(onto, proposed):
    assert proposed
    follows = Entailment(onto).holds(proposed)
    assert not [axiom for axiom, known in zip(proposed, follows, strict=True) if known]
    assert not culprits(onto, proposed)


def culprits(onto, proposed):
    """Those that conflict by themselves. A group that is harmless together holds none."""
    if not conflicts(onto, proposed):
        return []
    half = len(proposed) // 2
    return culprits(onto, proposed[:half]) + culprits(onto, proposed[half:]) if half else proposed


@pytest.mark.parametrize(("seed", "way"), CASES)
def test_every_allowed_gap_could_be_filled(seed, way):
    onto, proposed = ontology(world(seed, way)), []
    assert wb.Reasoner(onto).clashes.empty
    for relation in ("rdf:type", "rdfs:subClassOf", "p", "r", "t", "u"):
        context = wb.relation_context(onto, relation)
        rules = context.meaning
        crosses = rules.crosses()
        rows, columns = (~crosses.toarray()).nonzero()
        allowed = rules.allows(crosses, rows, columns)
        cells = list(zip(rows[allowed], columns[allowed], strict=True))
        if relation in ("rdfs:subClassOf", "u"):  # Most of these conflict with each other.
            cells = Random(seed).sample(cells, 3)
        for s, p, o in (rules.triples(*cell)[0] for cell in cells):
            kinds = {"rdf:type": ax.ClassAssertion, "rdfs:subClassOf": ax.SubClassOf}
            link = ax.PropertyAssertion(s, p, o)
            proposed.append(kinds[relation](s, o) if relation in kinds else link)
    assert_new_and_harmless(onto, proposed)


@pytest.mark.parametrize("way", WAYS)
def test_a_learned_axiom_is_new_and_harmless(way):
    onto = ontology(world(way, way))
    table = wb.learn_axioms(onto, evidence="counts", top=4).table
    rows = zip(table.pattern, table.terms, strict=True)
    assert_new_and_harmless(onto, [PATTERNS[name].axiom(*terms) for name, terms in rows])


@pytest.mark.parametrize(("seed", "way"), CASES)
def test_types_populations_and_cases_are_the_reasoners(seed, way):
    onto = ontology(world(seed, way))
    reasoner, usual = wb.Reasoner(onto), wb.Reasoner(ontology(world(seed, 0)))
    assert (types(onto) != (reasoner.degree_matrix > 0)).nnz == 0
    assert (links(onto, EX.w) != (reasoner.links("w") > 0)).nnz == 0
    counts = populations(onto).set_index("class")["individuals"]
    for name in ("B", "D", "Defined"):
        members = set(reasoner.instances(name).individuals)
        assert members == set(usual.instances(name).individuals)
        assert counts[EX[name]] == extension(onto, EX[name]).sum() == len(members) > 0
    network = wb.bind_network(onto, ["B", "Defined"], population="A")
    cases = wb.case_table(onto, network, closed_world=True)
    for name in ("B", "Defined"):
        expected = {local_name(iri) for iri in reasoner.instances(name).individuals}
        assert set(map(local_name, cases.index[cases[name] == "yes"])) == expected


@pytest.mark.parametrize("way", WAYS)
def test_an_alignment_empties_no_class(way):
    random = Random(way)
    a, b, c, d = (f":{name}" for name in random.sample(["Heart", "Lung", "Liver", "Kidney"], 4))
    under, apart = (SPELLINGS[k][way % len(SPELLINGS[k])].format for k in ("subclass", "disjoint"))
    here = ontology(f"{under(a, b)} . {under(c, d)} .")
    there = ontology(f"{apart(a, b)} . {under(c, d)} .", base="http://example.org/other#")
    table = wb.match(here, there).table
    pairs = [ax.EquivalentClasses(*pair) for pair in zip(table.source, table.target, strict=True)]
    apart_from_there = [
        (s.replace("_:", "_:x"), p, o.replace("_:", "_:x")) for s, p, o in there.triples()
    ]
    assert {c, d} <= {f":{local_name(pair.first)}" for pair in pairs}
    assert not conflicts(here.edit(add=apart_from_there), pairs)

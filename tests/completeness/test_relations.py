import numpy as np
import pytest

import workbench as wb
from tests.turtle import EX, ontology
from workbench.completeness.gap_rules import GapRules
from workbench.completeness.overview import check_ontology, compare_versions
from workbench.fuzzy.authoring import graded_triples
from workbench.ontology.terms import RDF


def some(role, filler, kind="some"):
    return f"[ a owl:Restriction ; owl:onProperty :{role} ; owl:{kind}ValuesFrom {filler} ]"


def crosses(onto, relation, **options):
    cells = wb.relation_context(onto, relation, **options).table.stack()
    return {" ".join(cell) for cell in cells[cells].index}


def suggested(onto, relation):
    table = wb.check_completeness(wb.relation_context(onto, relation), None).table
    return {f"{g} {m}" for g, m in zip(table.object, table.attribute, strict=True)}


PETS = f"""
:Dog rdfs:subClassOf :Pet, {some("eats", ":Meat")} .
:Cat rdfs:subClassOf :Pet ; owl:disjointWith :Dog .
:Pug rdfs:subClassOf :Dog . :Meat rdfs:subClassOf :Food .
:Pet rdfs:subClassOf {some("eats", ":Food")} .
:owns a owl:ObjectProperty ; rdfs:domain :Person . :eats a owl:ObjectProperty .
:DogOwner owl:equivalentClass {some("owns", ":Dog")} .
:rex a :Pug . :tom a :Cat . :ann :owns :rex .
"""


def test_what_is_entailed_is_a_cross():
    onto = ontology(PETS)
    types = {"rex Pug", "rex Dog", "rex Pet", "tom Cat", "tom Pet", "ann Person", "ann DogOwner"}
    assert crosses(onto, "rdf:type") == crosses(onto, RDF.type) == types
    assert {"Pug Pet", "Pug Pug", "DogOwner Person"} < crosses(onto, "rdfs:subClassOf")
    assert crosses(onto, "class-kind") == types | {"Meat Food"}
    assert crosses(onto, "owns") == {"ann rex"}
    assert crosses(onto, "properties") == {"Person owns", "DogOwner owns"}
    restrictions = crosses(onto, "restrictions")
    assert {"Pug eats some Meat", "Cat eats some Food", "DogOwner owns some Dog"} < restrictions
    for relation in ("rdf:type", "rdfs:subClassOf", "class-kind", "restrictions"):
        assert not suggested(onto, relation) & crosses(onto, relation)


def test_disjoint_classes_and_cycles_are_never_suggested():
    onto = ontology(PETS + ":Tabby rdfs:subClassOf :Cat, :Striped . :tom a :Lazy .")
    assert "rex Lazy" in suggested(onto, "rdf:type")
    assert not {"rex Cat", "rex Tabby", "tom Pug"} & suggested(onto, "rdf:type")
    assert "tom Dog" not in suggested(onto, "class-kind")
    links = suggested(onto, "rdfs:subClassOf")
    assert "Striped Pet" in links
    assert not {"Pug Cat", "Tabby Pug", "Striped Dog", "Lazy Dog", "Pet Cat", "Food Meat"} & links


@pytest.mark.parametrize(
    ("axioms", "ruled_out"),
    [
        (":p a owl:FunctionalProperty .", "a y"),
        (":p a owl:InverseFunctionalProperty .", "c x"),
        (":p owl:inverseOf :q . :q a owl:InverseFunctionalProperty .", "a y"),
        (":p rdfs:subPropertyOf :q . :q a owl:FunctionalProperty . :c :q :z .", "c x"),
        (":p rdfs:domain :D . :D owl:disjointWith :E . :c a :E .", "c x"),
        (":p owl:propertyDisjointWith :q . :a :q :y .", "a y"),
        (":p a owl:AsymmetricProperty . :x :p :b . :y :p :a .", "a y"),
        (
            "[] a owl:NegativePropertyAssertion ; owl:sourceIndividual :a ;"
            " owl:assertionProperty :p ; owl:targetIndividual :y .",
            "a y",
        ),
    ],
)
def test_contradictory_links_are_never_suggested(axioms, ruled_out):
    facts = ":p a owl:ObjectProperty . :a a :T ; :p :x . :b a :T ; :p :y . :c a :T . "
    assert ruled_out in suggested(ontology(facts), "p")
    assert ruled_out not in suggested(ontology(facts + axioms), "p")


def contradictory(onto, relation, report, cells):
    """Whether accepting the first cell rules out the second."""
    first, second = cells
    after = wb.relation_context(onto.edit(add=report.triples(*first)), relation)
    row, column = np.array([after.row(second[0])]), np.array([after.column(second[1])])
    return not (
        after.crosses[row, column][0] or after.meaning.allows(after.crosses, row, column)[0]
    )


LINKS = ":p a owl:ObjectProperty . :a a :T ; :p :b . :b a :T . :c a :T ; :p :d . :d a :T . "
LINKS += ":e a :T . :f a :T . :g a :T . "
KINDS = ":a a :Pug . :b a :Cat . :c a :Pet . :Pug rdfs:subClassOf :Dog . "
TOPS = f""":top a owl:ObjectProperty . :Ham owl:disjointWith :Egg . :Bare a owl:Class .
:Plain rdfs:subClassOf {some("top", ":Egg")} . :Rich rdfs:subClassOf {some("top", ":Ham")} . """


@pytest.mark.parametrize(
    ("relation", "facts", "axioms", "rivals"),
    [
        ("p", LINKS, ":p a owl:FunctionalProperty .", {"e b", "e d"}),
        ("p", LINKS, ":p a owl:InverseFunctionalProperty .", {"a e", "c e"}),
        ("p", LINKS, ":p a owl:AsymmetricProperty .", {"e f", "f e"}),
        ("p", LINKS, ":p a owl:FunctionalProperty, owl:SymmetricProperty .", {"e f", "f g"}),
        ("rdf:type", KINDS, ":Cat owl:disjointWith :Dog .", {"c Pug", "c Cat"}),
        ("class-kind", KINDS, ":Cat owl:disjointWith :Dog .", {"c Pug", "c Cat"}),
        ("rdfs:subClassOf", KINDS, ":Cat owl:disjointWith :Dog .", {"Pet Pug", "Pet Cat"}),
        (
            "restrictions",
            TOPS,
            ":top a owl:FunctionalProperty .",
            {"Bare top some Egg", "Bare top some Ham"},
        ),
    ],
)
def test_only_the_better_of_two_rivals_is_listed(relation, facts, axioms, rivals, monkeypatch):
    onto = ontology(facts + axioms)
    context = wb.relation_context(onto, relation)
    listed = suggested(onto, relation)
    monkeypatch.setattr(type(context.meaning), "unrivalled", GapRules.unrivalled)
    report = wb.check_completeness(context, None)
    every = list(zip(report.table.object, report.table.attribute, strict=True))
    assert rivals <= set(map(" ".join, every))
    assert not rivals <= listed
    kept = []
    for cell in every:
        if " ".join(cell) in listed:
            kept.append(cell)
        else:
            better = (other for other in kept if set(other) & set(cell))
            assert any(contradictory(onto, relation, report, (other, cell)) for other in better)


def test_symmetric_transitive_and_inverse_links():
    facts = ":a :p :b . :b :p :c . :d :p :e . "
    assert crosses(ontology(facts + ":q owl:inverseOf :p ."), "q") == {"b a", "c b", "e d"}
    assert "a c" in crosses(ontology(facts + ":p a owl:TransitiveProperty ."), "p")
    symmetric = ontology(facts + ":p a owl:SymmetricProperty .")
    assert len(crosses(symmetric, "p")) == 6
    assert len(suggested(symmetric, "p")) == 10 - 3


@pytest.mark.parametrize(
    "axioms",
    [
        ":top a owl:FunctionalProperty .",
        f":Plain rdfs:subClassOf {some('top', '[ owl:unionOf (:Cheese :Tomato) ]', 'all')} .",
    ],
)
def test_contradictory_restrictions_are_never_suggested(axioms):
    facts = f""":top a owl:ObjectProperty . :Ham owl:disjointWith :Cheese, :Tomato .
    :Plain rdfs:subClassOf {some("top", ":Cheese")} .
    :Rich rdfs:subClassOf {some("top", ":Ham")} . """
    assert "Plain top some Ham" in suggested(ontology(facts), "restrictions")
    assert "Plain top some Ham" not in suggested(ontology(facts + axioms), "restrictions")


def test_restrictions_that_follow_by_transitivity_are_crosses():
    onto = ontology(f""":in a owl:TransitiveProperty . :Toe rdfs:subClassOf {some("in", ":Foot")} .
    :Foot rdfs:subClassOf {some("in", ":Leg")} .""")
    assert "Toe in some Leg" in crosses(onto, "restrictions") - suggested(onto, "restrictions")


def test_degrees_are_cut_at_alpha():
    onto = ontology(":Tall rdfs:subClassOf :Seen . :knows a owl:ObjectProperty . :bo a :Tall .")
    onto = onto.edit(add=graded_triples(onto, (EX.al, RDF.type, EX.Tall), 0.3))
    onto = onto.edit(add=graded_triples(onto, (EX.al, EX.knows, EX.bo), 0.6))
    assert crosses(onto, "rdf:type") == {"bo Tall", "bo Seen"}
    assert crosses(onto, "rdf:type", alpha=0.3) == {"al Tall", "al Seen", "bo Tall", "bo Seen"}
    assert (crosses(onto, "knows"), crosses(onto, "knows", alpha=0.7)) == ({"al bo"}, set())
    assert not suggested(onto, "rdf:type")


@pytest.mark.parametrize(
    "relation", ["rdf:type", "rdfs:subClassOf", "class-kind", "restrictions", "owns"]
)
def test_accepting_a_suggestion_makes_it_a_cross(relation):
    onto = ontology(PETS + ":bob :owns :tom .")
    report = wb.check_completeness(wb.relation_context(onto, relation))
    best = report.table.iloc[0]
    triples = report.triples(best.object_iri, best.attribute_iri)
    assert f"{best.object} {best.attribute}" in crosses(onto.edit(add=triples), relation)


def test_terms_with_one_label_stay_apart():
    onto = ontology(':a a :C ; rdfs:label "Sam" . :b a :D ; rdfs:label "Sam" .')
    assert crosses(onto, "rdf:type") == {":a C", ":b D"}


def test_unknown_relations_and_empty_ontologies():
    with pytest.raises(wb.WorkbenchError, match="Did you mean 'owns'"):
        wb.relation_context(ontology(PETS), "own")
    empty = ontology("<urn:x:o> a owl:Ontology .")
    assert "nothing to check" in check_ontology(empty).summary
    everything = ["rdf:type", "rdfs:subClassOf", "class-kind", "properties", "restrictions"]
    assert check_ontology(empty, everything).suggestions.empty


def test_comparing_versions_counts_entailed_facts():
    earlier, later = (
        check_ontology(ontology(PETS + more), "rdf:type") for more in ("", ":tom a :Meat .")
    )
    changes = compare_versions(earlier, later).iloc[0]
    assert changes[["added", "removed", "foreseen"]].tolist() == [2, 0, 2]

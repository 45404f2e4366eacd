"""What is proposed, and what is not."""

import pytest

import workbench as wb
from benchmarks.inputs.generated_graphs import GEN, PLANTED, planted_graph
from tests.turtle import EX, ontology
from workbench.fuzzy.authoring import graded_triples
from workbench.ontology.terms import RDF


def each(template, count=20):
    return " ".join(template.replace("#", str(number)) for number in range(count)) + " "


def proposed(turtle, *patterns):
    return list(wb.learn_axioms(ontology(turtle), patterns or None).table.axiom)


DOGS = each(":rex# a :Dog ; :owner :ann# . :ann# a :Person .")
CHAIN = each(":x# :p :y# ; :s :z# . :y# :q :z# .")
PARALLEL = each(":x# :p :y# ; :q :y# . :u# :q :v# .")
SOME = "[ a owl:Restriction ; owl:onProperty :{} ; owl:someValuesFrom {} ]"


@pytest.mark.parametrize("pattern", PLANTED)
def test_a_planted_axiom_comes_first_with_a_fifth_of_the_facts_removed(pattern):
    table = wb.learn_axioms(planted_graph(pattern, seed=21)).table
    best = table[table.pattern == pattern].terms.iloc[0]
    assert best == tuple(GEN[name] for name in PLANTED[pattern].split())


def test_only_the_most_specific_domain_is_proposed():
    schema = ":Dog rdfs:subClassOf :Mammal . :Cat rdfs:subClassOf :Mammal . "
    schema += ":Mammal rdfs:subClassOf :Animal ."
    assert proposed(DOGS + schema, "P5") == ["owner Domain Dog"]
    cats = each(":tom# a :Cat ; :owner :ann# .")
    assert proposed(DOGS + cats + schema, "P5") == ["owner Domain Mammal"]


def test_a_data_property_has_a_domain():
    assert proposed(each(":rex# a :Dog ; :age # . :ann# a :Person ."), "P5", "P6") == [
        "age Domain Dog"
    ]


@pytest.mark.parametrize(
    ("facts", "axiom", "schema"),
    [
        (DOGS, "owner Domain Dog", ":owner rdfs:subPropertyOf :p . :p rdfs:domain :Dog ."),
        (DOGS, "owner Range Person", ":owns owl:inverseOf :owner ; rdfs:domain :Person ."),
        (DOGS, "owner Domain Dog", SOME.format("owner", "owl:Thing") + " rdfs:subClassOf :Dog ."),
        (CHAIN, "p o q SubPropertyOf s", ":s owl:propertyChainAxiom (:p :q) ."),
        (
            CHAIN,
            "p o q SubPropertyOf s",
            ":p rdfs:subPropertyOf :s . :q rdfs:subPropertyOf :s . :s a owl:TransitiveProperty .",
        ),
        (PARALLEL, "p SubPropertyOf q", ":p rdfs:subPropertyOf :m . :m rdfs:subPropertyOf :q ."),
        (
            each(":x# a :A ; :p :y# . :y# :q :z# . :z# a :D ."),
            "A SubClassOf p some (q some D)",
            f":A rdfs:subClassOf {SOME.format('p', ':B')} . "
            f":B rdfs:subClassOf {SOME.format('q', ':D')} .",
        ),
        (
            each(":x# a :A , :B . :y# a :B . :z# a :E ."),
            "A SubClassOf B",
            f":A rdfs:subClassOf {SOME.format('p', ':E')} . "
            f":B owl:equivalentClass {SOME.format('p', ':E')} .",
        ),
    ],
)
def test_what_is_entailed_is_not_proposed(facts, axiom, schema):
    assert axiom in proposed(facts)
    assert axiom not in proposed(facts + schema)


@pytest.mark.parametrize(
    ("facts", "axiom", "schema"),
    [
        (DOGS + ":tom a :Cat ; :owner :ann1 .", "owner Domain Dog", ":Cat owl:disjointWith :Dog ."),
        (
            each(":x# a :A , :B . :y# a :B ."),
            "A SubClassOf B",
            ":Rare rdfs:subClassOf :A ; owl:disjointWith :B .",
        ),
        (CHAIN, "p o q SubPropertyOf s", ":s a owl:FunctionalProperty ."),
        (CHAIN, "p o q SubPropertyOf s", ":s rdfs:subPropertyOf :p ."),
        (PARALLEL, "p SubPropertyOf q", ":p owl:propertyDisjointWith :q ."),
        (PARALLEL + ":u1 :p :y1 .", "p SubPropertyOf q", ":q a owl:FunctionalProperty ."),
        (
            PARALLEL + ":odd a :Cat ; :p :y1 .",
            "p SubPropertyOf q",
            ":q rdfs:domain :Dog . :Cat owl:disjointWith :Dog .",
        ),
        (each(":x# :p :y# . :y# :p :x# ."), "p InverseOf p", ":p a owl:AsymmetricProperty ."),
    ],
)
def test_what_conflicts_is_not_proposed(facts, axiom, schema):
    assert axiom in proposed(facts)
    assert axiom not in proposed(facts + schema)


def test_a_conflicting_class_gives_way_to_its_superclass():
    schema = ":Dog rdfs:subClassOf :Pet . :Cat rdfs:subClassOf :Pet ; owl:disjointWith :Dog ."
    facts = each(":rex# a :Dog ; :owner :ann# .", 200) + ":tom a :Cat ; :owner :ann1 ."
    assert proposed(facts + schema, "P5") == ["owner Domain Pet"]


def test_an_equivalence_stands_for_its_halves_and_a_path_for_its_shortcut():
    assert proposed(each(":x# a :A , :B . :y# a :C ."), "P1", "P2") == ["A EquivalentTo B"]
    nested = each(":x# a :A , :B , :C .", 60) + each(":y# a :B , :C . :z# a :C . :w# a :Z .", 200)
    assert sorted(proposed(nested, "P1"))[:2] == ["A SubClassOf B", "B SubClassOf C"]
    assert "A SubClassOf C" not in proposed(nested, "P1")


@pytest.mark.parametrize(
    "facts",
    [
        each(":x# :p :y# ; :s :x# . :y# :q :x# ."),
        each(":x# :p :x# ; :q :z# ; :s :z# ."),
        each(":x# :p :z# ; :s :z# . :z# :q :z# ."),
        each(":x# a :A ; :p :y# . :y# :q :x# ."),
    ],
)
def test_a_chain_that_holds_only_because_two_variables_are_one_is_not_proposed(facts):
    assert len(wb.count_axioms(ontology(facts), ["P7", "P11"]).table) > 0
    assert proposed(facts, "P7", "P11") == []


@pytest.mark.parametrize(
    ("turtle", "axiom"),
    [
        (each(":x# a :BloodTest . :y# a :Test ."), "BloodTest SubClassOf Test"),
        (
            each(":x# a :Surgeon ; :treats :y# .") + ":treats rdfs:domain :Doctor .",
            "Surgeon SubClassOf Doctor",
        ),
        (
            each(":x# a :Cat ; :eats :f# . :y# a :Dog ; :eats :f# . :z# a :Cow ; :eats :f# .")
            + ":Dog rdfs:subClassOf :Animal . :Cow rdfs:subClassOf :Animal .",
            "Cat SubClassOf Animal",
        ),
    ],
)
def test_subclasses_are_found_from_most_specific_types_alone(turtle, axiom):
    assert proposed(turtle, "P1")[0] == axiom


def test_a_true_axiom_keeps_a_high_score_when_many_facts_are_missing():
    proposals = wb.learn_axioms(planted_graph("P1", seed=3, missing=0.4, size=1000), ["P1"])
    best = proposals.table.iloc[0]
    assert proposals.completeness == pytest.approx(0.6, abs=0.07)
    assert best.axiom == "C SubClassOf D"
    assert best.sc < 0.7 < 0.85 < best.score
    assert (proposals.table.score[1:] < 0.7).all()


def test_a_fuzzy_fact_counts_from_degree_one_half():
    onto = ontology(each(":rex# :owner :ann# ."))
    for number in range(20):
        for kind, degree in ((EX.Dog, 0.8), (EX.Wolf, 0.2)):
            onto = onto.edit(add=graded_triples(onto, (EX[f"rex{number}"], RDF.type, kind), degree))
    assert list(wb.learn_axioms(onto, ["P5"]).table.axiom) == ["owner Domain Dog"]


def test_ten_facts_give_proposals_or_name_the_threshold():
    assert "owner Domain Dog" in proposed(each(":rex# a :Dog ; :owner :ann# .", 5))
    scattered = wb.learn_axioms(ontology(each(":x# :p# :y# .", 10)))
    assert scattered.table.empty
    assert "support of 2" in scattered.summary
    assert "min_support=1" in scattered.summary


@pytest.mark.parametrize("turtle", ["", ":A rdfs:subClassOf :B .", ":x a :A .", ':x :name "X" .'])
def test_next_to_nothing_gives_an_empty_table(turtle):
    table = wb.learn_axioms(ontology(turtle)).table
    assert table.empty
    assert list(table)[:8] == ["pattern", "axiom", "terms", "score", "support", "sc", "hc", "pca"]


@pytest.mark.parametrize(
    ("arguments", "culprit"),
    [
        ({"patterns": ["P13"]}, "P13"),
        ({"patterns": []}, "No pattern"),
        ({"evidence": "count"}, "counts"),
        ({"min_support": 0}, "min_support"),
        ({"top": "all"}, "top"),
    ],
)
def test_a_bad_argument_is_named(arguments, culprit):
    with pytest.raises(wb.WorkbenchError, match=culprit):
        wb.learn_axioms(ontology(DOGS), **arguments)


def test_an_individual_that_clashes_already_blocks_nothing():
    facts = DOGS + ":Cat owl:disjointWith :Dog . :tom a :Cat , :Dog ; :owner :ann1 ."
    assert "owner Domain Dog" in proposed(facts)

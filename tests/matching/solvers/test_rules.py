"""Structure, cardinality and coherence, through every method."""

import random

import networkx as nx
import pytest

import workbench as wb
from tests.matching.pairs import A, B, both, candidate, classes, labelled, matched
from workbench.matching.alignment import Alignment
from workbench.matching.solvers.solution import METHODS
from workbench.ontology.terms import OWL, RDFS

each_method = pytest.mark.parametrize("method", METHODS)


@each_method
def test_writer_and_creator_raise_the_belief_in_text_and_work(method):
    def side(author, link, product):
        ends = f"rdfs:domain :{author} ; rdfs:range :{product}"
        return f":{link} a owl:ObjectProperty ; {ends} ."

    ontologies = both(side("Writer", "hasWritten", "Text"), side("Creator", "author", "Work"))
    unsure = wb.match(
        *ontologies, method=method, seed=Alignment([(A + "Writer", B + "Creator", "=", 0.6)])
    )
    sure = unsure.answer("Writer", "Creator", True)
    before, after = (candidate(matching, "Text", "Work") for matching in (unsure, sure))
    assert before.prior < before.probability < after.probability
    assert after.probability > 4 * after.prior
    assert "“Writer” and “Creator”, match" in after.reasons


@each_method
def test_one_to_one_can_be_relaxed(method):
    sides = labelled("car"), labelled("car", "cars")
    assert len(matched(*sides, method=method)) == 1
    assert len(matched(*sides, method=method, one_to_one=False)) == 2


@each_method
def test_a_homonym_in_a_disjoint_branch_is_dropped_with_its_reason(method):
    shared = """:Animal owl:disjointWith :Tool .
        :Dog rdfs:subClassOf :Animal . :Saw rdfs:subClassOf :Tool ."""
    ontologies = both(
        f"{shared} :Crane rdfs:subClassOf :Animal .", f"{shared} :Crane rdfs:subClassOf :Tool ."
    )
    matching = wb.match(*ontologies, method=method)
    assert len(matching) == 4
    assert not candidate(matching, "Crane", "Crane").chosen
    assert "disjointness" in candidate(matching, "Crane", "Crane").reasons


@each_method
def test_disjoint_domains_keep_properties_apart(method):
    def side(domain):
        length = f":length a owl:DatatypeProperty ; rdfs:domain :{domain} ."
        return f":Ship owl:disjointWith :Song . {length}"

    assert ("length", "length") not in matched(side("Ship"), side("Song"), method=method)


def empty_classes(ontologies, pairs):
    """By plain graph search: the classes under two disjoint ones."""
    graph, disjoint = nx.DiGraph([*pairs, *(pair[::-1] for pair in pairs)]), []
    for onto in ontologies:
        graph.add_edges_from((s, o) for s, _, o in onto.triples(p=RDFS.subClassOf))
        disjoint += [{s, o} for s, _, o in onto.triples(p=OWL.disjointWith)]
    above = {node: {node} | nx.descendants(graph, node) for node in graph}
    return {node for node in graph if any(pair <= above[node] for pair in disjoint)}


@each_method
@pytest.mark.parametrize("seed", range(6))
def test_no_class_is_emptied_however_the_hierarchies_disagree(method, seed):
    chance = random.Random(seed)
    names = [f"{kind}wood" for kind in ("oak", "elm", "fir", "yew", "ash", "box", "dog", "red")]
    names += ["Birch", "Cedar", "Maple", "Poplar", "Willow", "Spruce"]

    def side():
        order = chance.sample(names, len(names))
        links = [f":{order[n]} rdfs:subClassOf :{chance.choice(order[:n])} ." for n in range(3, 14)]
        links.append(f":{order[-1]} rdfs:subClassOf :{chance.choice(order[:-1])} .")
        links.append(f":{order[0]} owl:disjointWith :{order[1]} .")
        return " ".join([*map(classes, names), *links])

    ontologies = both(side(), side())
    pairs = wb.match(*ontologies, method=method, one_to_one=seed % 2 == 0).pairs()
    by_name = [(A + name, B + name) for name in names]
    assert empty_classes(ontologies, by_name) > empty_classes(ontologies, [])
    assert empty_classes(ontologies, pairs) == empty_classes(ontologies, [])
    assert len(pairs) >= 5


def test_a_cycle_in_a_hierarchy_does_no_harm():
    cycle = ":Oak rdfs:subClassOf :Elm . :Elm rdfs:subClassOf :Oak ; owl:disjointWith :Fir ."
    assert len(matched(cycle, cycle)) == 3

import random
from difflib import unified_diff

import pytest

import workbench as wb
from tests.ontology.documents import reloaded
from tests.shared_data import shared
from tests.turtle import ontology
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import stated
from workbench.ontology.axioms.triples import with_axioms
from workbench.ontology.expressions import Not
from workbench.ontology.files.writing import FORMATS, ontology_bytes
from workbench.ontology.terms import is_blank


@pytest.mark.parametrize("suffix", FORMATS)
def test_saving_again_gives_the_same_bytes_and_an_edit_a_small_diff(suffix):
    onto = wb.load_ontology(shared("ontologies/fuzzy/matchmaking.owl"))
    saved, again = ontology_bytes(onto, suffix), reloaded(onto, suffix)
    assert ontology_bytes(again, suffix) == saved
    link = stated(onto, ax.SubClassOf)[0]
    edited = ontology_bytes(with_axioms(again, [ax.SubClassOf(link.sub, Not(link.sub))]), suffix)
    diff = list(unified_diff(saved.decode().splitlines(), edited.decode().splitlines(), n=0))
    assert 0 < len(diff) < 20
    assert sum(map(len, diff)) < len(saved) / 10 or suffix == ".obo"


def test_the_order_of_triples_and_the_names_of_blank_nodes_do_not_matter():
    onto = ontology(
        ":a :p [ :q [ :r 1 ] ] , [ :q [ :r 1 ] ] , ( 1 1 [] ) . :b :p _:s . :c :p _:s ."
        "_:x :next _:y ; :r 1 . _:y :next _:z . _:z :next _:x ."
    )
    saved = set()
    for rng in map(random.Random, range(5)):
        names = {term: f"_:x{rng.getrandbits(30)}" for term in onto.terms if is_blank(term)}
        triples = [tuple(names.get(term, term) for term in triple) for triple in onto.triples()]
        rng.shuffle(triples)
        saved.add(ontology_bytes(wb.Ontology.from_triples(triples), ".nt"))
    assert [content.count(b"\n") for content in saved] == [len(onto)]

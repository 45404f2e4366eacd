"""Compile the kernels of axiom learning."""

from workbench.axioms.classes.learner import learn_class
from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import Search
from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.axioms.ranking.scoring import with_scores
from workbench.axioms.transe import Centres
from workbench.core.progress import silent
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF


def warm_up() -> None:
    links = [(f"urn:x:{i}", "urn:x:next", f"urn:x:{(i + 1) % 4}") for i in range(4)]
    types = [(f"urn:x:{i}", RDF.type, f"urn:x:{kind}") for i in range(4) for kind in "ABC"]
    graph = Graph(Ontology.from_triples(links + types))
    for pattern in PATTERNS.values():
        search = Search(graph)
        with_scores(graph, pattern, pattern.admitted(search, pattern.count(search)), 1)
    Centres(graph, 0, silent)
    learn_class(graph.onto.edit(remove=types[:1]), ["urn:x:1", "urn:x:2"], folds=0)

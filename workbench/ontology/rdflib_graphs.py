"""Reading rdflib's graphs."""

import rdflib

from workbench.core.errors import WorkbenchError
from workbench.ontology.interning import BadTerm, Interner
from workbench.ontology.store import Ontology


def from_graph(graph: rdflib.Graph) -> Ontology:
    """The triples of a graph, or of all graphs in a dataset, and the prefixes that they use."""
    interner = Interner("file:///ontology")
    quads = graph.quads() if isinstance(graph, rdflib.ConjunctiveGraph) else graph
    try:
        interner.add_written(term for quad in quads for term in _written(quad[:3], interner))
    except (BadTerm, UnicodeError) as error:
        raise WorkbenchError(f"Cannot read the graph: {error.reason}") from error  # type: ignore[union-attr]
    # rdflib binds some thirty prefixes of its own to every graph.
    unasked = set(rdflib.Graph().namespaces())
    bound = {key: str(iri) for key, iri in graph.namespaces() if (key, iri) not in unasked}
    return interner.ontology(prefixes=bound)


def _written(triple: tuple[object, ...], interner: Interner) -> list[str]:
    written = []
    for place, node in enumerate(triple):
        if isinstance(node, rdflib.URIRef):
            written.append(interner.iri(str(node)))
        elif isinstance(node, rdflib.BNode) and place != 1:
            written.append(f"_:{node}")
        elif isinstance(node, rdflib.Literal) and place == 2:
            datatype = node.datatype and str(node.datatype)
            written.append(interner.literal(str(node), datatype, node.language))
        else:
            role = ("subject", "predicate", "object")[place]
            raise BadTerm(f"{node!r} cannot be a {role} in RDF. Remove that triple.", "")
    return written

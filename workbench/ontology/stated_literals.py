"""SPARQL that looks at how a literal was written.

pyoxigraph stores ``"5"^^xsd:int`` and ``"1.50"^^xsd:double`` as values, which is right for
matching and arithmetic. A query that asks for such a literal's text or type goes to rdflib.
"""

from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox

from workbench.core.errors import WorkbenchError
from workbench.ontology.entities import literal_mask
from workbench.ontology.store import Ontology, per_ontology, rdflib_graph

_ANY = ox.NamedNode("urn:x:any")


@per_ontology
def respelled(onto: Ontology) -> set[Any]:
    """The literals that pyoxigraph gives back in place of those that were stated."""
    typed = [term for term in onto.terms[literal_mask(onto)] if term[-1] == ">"]
    lines = "".join(f"<urn:x:{n}> {_ANY} {term} .\n" for n, term in enumerate(typed))
    store = ox.Store()
    store.bulk_extend(ox.parse(lines, ox.RdfFormat.N_TRIPLES, lenient=True))
    return {q.object for q in store if str(q.object) != typed[int(q.subject.value[6:])]}


def exact_answer(onto: Ontology, query: str, prefixes: dict[str, str]) -> Iterator[Any]:
    """The rows of a valid query, in pyoxigraph's terms. ASK gives a row if it holds."""
    from rdflib.plugins.sparql import algebra, prepareQuery

    def local(part: Any) -> None:
        if getattr(part, "name", "") == "ServiceGraphPattern":
            raise WorkbenchError("SERVICE is not available. Remove it.")

    try:
        prepared = prepareQuery(query, initNs=prefixes)
        algebra.traverse(prepared.algebra, visitPre=local)
        prepared.algebra["datasetClause"] = None
        answer = _graph(onto).query(prepared)
        if answer.type == "ASK":
            yield from [[]] * bool(answer.askAnswer)
        elif answer.type == "SELECT":
            yield from ({str(v): _term(t) for v, t in row.items()} for row in answer.bindings)
        else:
            yield from ([_term(node) for node in row] for row in answer)
    except WorkbenchError:
        raise
    except Exception as error:  # rdflib raises bare exceptions.
        raise WorkbenchError(f"The query failed: {str(error)[:200]}.") from error


@per_ontology
def _graph(onto: Ontology) -> Any:
    return rdflib_graph(onto, exact=True)


def _term(node: Any) -> Any:
    import rdflib

    if isinstance(node, rdflib.Literal):
        datatype = ox.NamedNode(str(node.datatype)) if node.datatype else None
        return ox.Literal(str(node), datatype=datatype, language=node.language)
    if isinstance(node, rdflib.BNode):
        return f"_:{node}"
    return None if node is None else str(node)

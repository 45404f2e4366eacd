"""SPARQL that looks at how a literal was written.

pyoxigraph stores ``"5"^^xsd:int`` and ``"1.50"^^xsd:double`` as values, which is right for
matching and arithmetic. A query that asks for such a literal's text or type goes to rdflib.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import pyoxigraph as ox

from workbench.core.errors import WorkbenchError

XSD = "http://www.w3.org/2001/XMLSchema#"
_ANY = ox.NamedNode("urn:x:any")


class StatedLiterals:
    """``respelled`` holds what pyoxigraph gives back in place of the ``typed`` literals."""

    def __init__(self, n_triples: bytes, typed: list[str]) -> None:
        lines = "".join(f"<urn:x:{n}> {_ANY} {term} .\n" for n, term in enumerate(typed))
        store = ox.Store()
        store.bulk_extend(ox.parse(lines, ox.RdfFormat.N_TRIPLES, lenient=True))
        self.respelled = {
            q.object for q in store if str(q.object) != typed[int(q.subject.value[6:])]
        }
        self._n_triples = n_triples

    def answer(self, query: str, prefixes: dict[str, str]) -> Iterator[Any]:
        """The rows of a valid query, in pyoxigraph's terms. ASK gives a row if it holds."""
        from rdflib.plugins.sparql import algebra, prepareQuery

        def local(part: Any) -> None:
            if getattr(part, "name", "") == "ServiceGraphPattern":
                raise WorkbenchError("SERVICE is not available. Remove it.")

        try:
            prepared = prepareQuery(query, initNs=prefixes)
            algebra.traverse(prepared.algebra, visitPre=local)
            prepared.algebra["datasetClause"] = None
            answer = self._graph.query(prepared)
            if answer.type == "ASK":
                yield from [[]] * bool(answer.askAnswer)
            elif answer.type == "SELECT":
                yield from ({str(v): _term(t) for v, t in row.items()} for row in answer.bindings)
            else:
                yield from ([_term(node) for node in row] for row in answer)
        except (WorkbenchError, MemoryError):
            raise
        except Exception as error:  # rdflib raises bare exceptions.
            raise WorkbenchError(f"The query failed: {str(error)[:200]}.") from error

    @cached_property
    def _graph(self) -> Any:
        import rdflib

        def node(term: Any) -> Any:
            if not isinstance(term, ox.Literal):
                kind = rdflib.URIRef if isinstance(term, ox.NamedNode) else rdflib.BNode
                return kind(term.value)
            plain = term.language or term.datatype.value == f"{XSD}string"
            datatype = None if plain else term.datatype.value
            return rdflib.Literal(term.value, term.language, datatype, normalize=False)

        graph = rdflib.Graph()
        for quad in ox.parse(self._n_triples, ox.RdfFormat.N_TRIPLES, lenient=True):
            graph.add((node(quad.subject), node(quad.predicate), node(quad.object)))
        return graph


def _term(node: Any) -> Any:
    import rdflib

    if isinstance(node, rdflib.Literal):
        datatype = ox.NamedNode(str(node.datatype)) if node.datatype else None
        return ox.Literal(str(node), datatype=datatype, language=node.language)
    if isinstance(node, rdflib.BNode):
        return f"_:{node}"
    return None if node is None else str(node)

"""The triples of one accepted change: finding them in an ontology, adding and removing them."""

from collections.abc import Iterable, Sequence

from workbench.bridge.storage.vocabulary import NETWORK, PROB, UOFBN, restate
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, Triple, is_blank

_HEADER = NETWORK.ontology
_DECLARED = (OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty)


def essential(triples: Iterable[Sequence[str]]) -> list[Triple]:
    """A change without the declarations of our vocabularies, which follow from what is used."""
    return [(s, p, o) for s, p, o in triples if not (s in PROB or s in UOFBN or s == _HEADER)]


def declarations(triples: Iterable[Triple]) -> list[Triple]:
    """Those that only say that a name is a class or a property."""
    return [
        (s, p, o) for s, p, o in triples if p == RDF.type and o in _DECLARED and not is_blank(s)
    ]


def edited(onto: Ontology, add: Sequence[Triple] = (), remove: Sequence[Triple] = ()) -> Ontology:
    """The ontology after a change, declaring the vocabulary of probabilities while it is used."""
    onto = onto.edit(add=add, remove=remove)
    if any(predicate in PROB for _, predicate, _ in (*add, *remove)):
        return restate(onto, lambda _: False, [])
    return onto


def as_found(onto: Ontology, triples: Sequence[Triple]) -> list[Triple] | None:
    """These triples under the ontology's names for their blank nodes, or None if it lacks any."""

    def unknowns(triple: Triple, known: dict[str, str]) -> int:
        return sum(is_blank(term) and term not in known for term in triple)

    attempts: list[tuple[list[Triple], dict[str, str]]] = [(list(triples), {})]
    while attempts:
        left, known = attempts.pop()
        if not left:
            return [(known[s], known[p], known[o]) for s, p, o in triples]
        first, *rest = sorted(left, key=lambda triple: unknowns(triple, known))
        pattern = [known.get(term) if is_blank(term) else term for term in first]
        for found in onto.triples(*pattern):
            if list(map(is_blank, first)) == list(map(is_blank, found)):
                attempts.append((rest, known | dict(zip(first, found, strict=True))))
    return None

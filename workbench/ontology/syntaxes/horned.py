"""A program that maps OWL/XML on standard input to RDF with py-horned-owl.

It prints a line of JSON, with ``prefixes`` or a ``fault``, and then N-Triples.
"""

import json
import re
import sys
from contextlib import suppress
from typing import Any

import pyhornedowl
import pyhornedowl.model as model

_STAND_IN = "urn:x-workbench:blank:"
"""The model needs an IRI in places where RDF wants a blank node."""
_OWL = "http://www.w3.org/2002/07/owl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_DOUBLED = re.compile(r"^_:_:|(?<=> )_:_:(?=[^\s\"]+ \.$)", re.MULTILINE)
"""The writer marks an anonymous individual as blank twice."""


def _keep_disjointness(onto: Any) -> None:
    """The writer sets only the first of three or more classes apart from the others.

    It does write a disjoint union's list, so such an axiom travels as one.
    """
    axioms = [a for a in onto.get_axioms() if isinstance(a.component, model.DisjointClasses)]
    for number, axiom in enumerate(sorted(axioms, key=lambda axiom: str(axiom.component))):
        if len(members := axiom.component.first) > 2:
            node = model.IRI.parse(f"{_STAND_IN}disjoint{number}")
            onto.remove_component(axiom.component)
            onto.add_component(model.DisjointUnion(model.Class(node), members))
            for annotation in axiom.ann:
                onto.add_component(model.AnnotationAssertion(node, annotation))


def _convert(text: str) -> tuple[dict[str, str], str]:
    onto: Any = pyhornedowl.open_ontology_from_string(text, "owx")
    if onto.get_iri() is None:  # Or else the writer drops imports and the ontology's annotations.
        with suppress(ValueError):  # Only some of the readers leave an empty one.
            onto.remove_component(model.OntologyID(None, None))
        onto.add_component(model.OntologyID(model.IRI.parse(f"{_STAND_IN}ontology"), None))
    if "DisjointClasses" in text:
        _keep_disjointness(onto)
    triples = re.sub(
        f"(<{_STAND_IN}\\w+>) <{_OWL}disjointUnionOf>",
        f"\\1 <{_TYPE}> <{_OWL}AllDisjointClasses> .\n\\1 <{_OWL}members>",
        onto.save_to_string("nt"),
    )
    triples = re.sub(f"<{_STAND_IN}(\\w+)>", r"_:\1", triples)
    return dict(iter(onto.prefix_mapping)), _DOUBLED.sub("_:", triples)


def main() -> None:
    try:
        prefixes, triples = _convert(sys.stdin.buffer.read().decode())
        head: dict[str, Any] = {"prefixes": prefixes}
    except BaseException as error:  # A Rust panic is no Exception.
        head, triples = {"fault": str(error) or type(error).__name__}, ""
    sys.stdout.buffer.write(f"{json.dumps(head)}\n{triples}".encode())


if __name__ == "__main__":
    main()

"""Small ontologies written inside tests."""

import workbench as wb
from workbench.core.files import named_bytes
from workbench.ontology.terms import STANDARD_PREFIXES, Namespace

EX = Namespace("http://example.org/test#")


def ontology(body, base=str(EX)):
    """Load Turtle in which ``:``, ``rdf:``, ``rdfs:``, ``owl:`` and ``xsd:`` are declared."""
    prefixes = {"": base, **STANDARD_PREFIXES}
    header = "".join(f"@prefix {prefix}: <{iri}> . " for prefix, iri in prefixes.items())
    return wb.load_ontology(named_bytes("test.ttl", (header + body).encode()))

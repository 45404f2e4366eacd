"""An independent OWL parser's view of what the workbench adds to an ontology."""

import re

import pyhornedowl

from workbench.ontology.files.writing import ontology_bytes

_OWN = re.compile("urn:pfo-workbench:(uofbn|prob|network|statement)")


def own_axioms(onto):
    """How many axioms mention our terms. A triple that is not valid OWL gives none."""
    parsed = pyhornedowl.open_ontology_from_string(ontology_bytes(onto, ".owl").decode(), "rdf")
    return sum(bool(_OWN.search(str(axiom.component))) for axiom in parsed.get_axioms())

"""The terms that an ontology keeps for its own records, and that are not its subject matter."""

import numpy as np

from workbench.core.sparse import Mask
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import IN_OWL, OWL, RDF, RDFS, SKOS, lexical

_VOCABULARIES = str(SKOS), "http://www.w3.org/2008/05/skos-xl#", str(IN_OWL)


@per_ontology
def housekeeping(onto: Ontology) -> Mask:
    """For each term id: it is retired, or is of the vocabulary in which thesauri are written."""
    found = np.fromiter((term.startswith(_VOCABULARIES) for term in onto.terms), bool)
    retired = [
        *(
            term
            for term, _, said in onto.triples(p=OWL.deprecated)
            if lexical(said) in ("true", "1")
        ),
        *onto.subjects(RDF.type, OWL.DeprecatedClass),
        *onto.subjects(RDFS.subClassOf, IN_OWL.ObsoleteClass),
    ]
    found[onto.ids(retired)] = True
    return found

"""The terms that an ontology uses to describe itself, which are no part of its subject."""

from collections import Counter
from itertools import compress

import numpy as np

from workbench.core.sparse import Ints, Mask
from workbench.ontology.entities import blank_mask, entities
from workbench.ontology.store import Ids, Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, SKOS, namespace_of

_DUBLIN_CORE = "http://purl.org/dc/"
_OWN_SHARE, _BESIDE_DUBLIN_CORE = 0.2, 0.1


def own_terms(onto: Ontology, terms: Ids) -> Mask:
    """By term id: those of ``terms`` under the ontology's IRI, or in a namespace of which it
    describes many. Editors declare Dublin Core unasked, so that must be nearly all there is."""
    spaces = [namespace_of(iri) for iri in onto.terms[terms].tolist()]
    counts = Counter(compress(spaces, np.isin(terms, onto.s)))
    others = Counter({s: n for s, n in counts.items() if not s.startswith(_DUBLIN_CORE)})
    counts = others if others.total() > _BESIDE_DUBLIN_CORE * counts.total() else counts
    base, many = (onto.iri or " ").rstrip("#/"), _OWN_SHARE * counts.total()
    own = np.zeros(len(onto.terms), bool)
    own[terms] = [space.startswith(base) or counts[space] >= many for space in spaces]
    return own


def metadata(onto: Ontology, concepts: Ids, own: Mask) -> Mask:
    """By term id: borrowed properties that describe only the ontology and its terms, the authors
    and licences in its header, and the borrowed classes of those."""

    def marked(*groups: Ints) -> Mask:
        return np.bincount(np.concatenate(groups), minlength=len(onto.terms)) > 0

    found, (members, kinds) = entities(onto), onto.pairs(RDF.type)
    header = marked(members[np.isin(kinds, onto.ids([OWL.Ontology, SKOS.ConceptScheme]))])
    properties = marked(found.object_properties, found.data_properties)
    schema = properties | marked(found.classes, concepts) | header
    credited = marked(onto.o[header[onto.s]]) & ~marked(onto.o[~schema[onto.s]]) & ~schema
    credited &= ~marked(members[own[kinds]])
    notes = marked(onto.o[marked(concepts)[onto.s]]) & (blank_mask(onto) | ~own) & ~schema
    about_terms = (schema | credited | notes)[onto.s]
    ends = [onto.pairs(link) for link in (RDFS.domain, RDFS.subPropertyOf, RDFS.subClassOf)]
    in_axioms = marked(
        onto.pairs(OWL.onProperty)[1],
        *(first[own[second]] for first, second in ends),
        *(second[own[first]] for first, second in ends),
        onto.pairs(RDFS.range)[1][own[onto.pairs(RDFS.range)[0]]],
    )
    borrowed = np.flatnonzero(schema & ~own)
    dublin_core = marked(borrowed[[iri.startswith(_DUBLIN_CORE) for iri in onto.terms[borrowed]]])
    describing = marked(onto.p[about_terms], kinds[(header | credited)[members]]) | dublin_core
    of_subject = marked(onto.p[~about_terms], kinds[~(header | credited)[members]]) | in_axioms
    return credited | describing & ~of_subject & ~own

"""The entities of one ontology that can be matched, and the texts that describe them."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.core.sparse import positions
from workbench.core.words import pieces
from workbench.matching.metadata import metadata, own_terms
from workbench.matching.names.normalising import is_code
from workbench.matching.tuning import NameLikeness, Trust
from workbench.ontology.entities import blank_mask, entities, literal_mask
from workbench.ontology.names import label, resolve
from workbench.ontology.naming.housekeeping import housekeeping
from workbench.ontology.store import Ids, Ontology, per_ontology
from workbench.ontology.terms import (
    OWL,
    RDF,
    RDFS,
    SKOS,
    Namespace,
    language_of,
    lexical,
    local_name,
)

KINDS = ("class", "concept", "object property", "data property", "individual")
CLASS, CONCEPT, OBJECT_PROPERTY, DATA_PROPERTY, INDIVIDUAL = range(len(KINDS))

_DEFINITION, _BROAD, _NARROW = 0.0, -1.0, -2.0
"""The roles of texts that are no names. That of a name is its trust."""
_SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_ROLES = [
    (re.compile(pattern), trust)
    for pattern, trust in (
        (r"(has|full|preferred|pref)?(label|name|title|term)|iao0000111", Trust.label),
        (r".*broad(er)?synonyms?", _BROAD),
        (r".*narrow(er)?synonyms?", _NARROW),
        (r".*exactsynonyms?", Trust.exact),
        (r".*relatedsynonyms?", Trust.related),
        (r".*(hiddenlabel|acronym|abbreviation)", Trust.loose),
        (r".*(synonyms?|alias|alt(ernat(iv)?e)?(label|name|term))", Trust.synonym),
        (r"fullsyn|iao0000118", Trust.synonym),
        (r".*(definition|description|comment|scopenote|abstract)|iao0000115", _DEFINITION),
    )
]


class Name(NamedTuple):
    """``via`` says where a name came from that the ontology does not state."""

    entity: int
    text: str
    trust: float
    via: str = ""
    language: str = ""


@dataclass(frozen=True, eq=False)
class Inventory:
    """Entities are known by their position in the ascending term ``ids``.

    ``broader`` and ``narrower`` hold the synonyms that mean more, or less, than their entity.
    An ``untyped`` property may link individuals or have values, for all that the ontology says.
    """

    onto: Ontology
    ids: Ids
    kinds: NDArray[np.int8]
    names: list[Name]
    definitions: list[tuple[int, str]]
    broader: list[tuple[int, str]]
    narrower: list[tuple[int, str]]
    untyped: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def iris(self) -> NDArray[np.object_]:
        return self.onto.terms[self.ids]

    @cached_property
    def position(self) -> dict[str, int]:
        return {iri: place for place, iri in enumerate(self.iris.tolist())}

    @cached_property
    def labels(self) -> NDArray[np.object_]:
        stated = {name.entity: name.text for name in self.names if name.trust == Trust.label}
        shown = [label(self.onto, iri) for iri in self.iris.tolist()]
        for place, text in stated.items():
            if shown[place] != text and is_code(shown[place]):
                shown[place] = text
        return np.array(shown, object)

    def find(self, name: str) -> str:
        """The IRI of an entity that is named in any of the usual ways."""
        iri = name if name in self.position else resolve(self.onto, name)
        if iri not in self.position:
            raise WorkbenchError(
                f"{name!r} is not a class, concept, property or individual in use."
            )
        return iri

    def definition(self, iri: str) -> str:
        place = self.position[iri]
        return next((text for entity, text in self.definitions if entity == place), "")

    @cached_property
    def described(self) -> NDArray[np.bool_]:
        return np.isin(self.ids, self.onto.s)

    @cached_property
    def is_property(self) -> NDArray[np.bool_]:
        return np.isin(self.kinds, (OBJECT_PROPERTY, DATA_PROPERTY))

    @cached_property
    def groups(self) -> NDArray[np.int8]:
        """Classes and SKOS concepts are one group, and so are all properties."""
        group = np.array([CLASS, CLASS, OBJECT_PROPERTY, OBJECT_PROPERTY, INDIVIDUAL], np.int8)
        return group[self.kinds]


Sides = tuple[Inventory, Inventory]


def comparable(sides: Sides, source: str, target: str) -> bool:
    """Whether two IRIs are entities of the two sides, and are both properties or neither."""
    left, right = sides
    if source not in left.position or target not in right.position:
        return False
    return left.is_property[left.position[source]] == right.is_property[right.position[target]]


@per_ontology
def inventory(onto: Ontology) -> Inventory:
    """List an ontology's classes, SKOS concepts, properties and named individuals."""
    texts, carriers = _texts(onto)
    found = entities(onto)
    kind_of = np.full(len(onto.terms), -1, np.int8)
    kind_of[found.individuals] = INDIVIDUAL
    kind_of[found.data_properties] = DATA_PROPERTY
    kind_of[found.object_properties] = OBJECT_PROPERTY
    kind_of[concepts := _concepts(onto)] = CONCEPT
    kind_of[carriers] = -1
    kind_of[found.classes] = CLASS
    plain = np.intersect1d(found.annotation_properties, _typed(onto, RDF.Property))
    plain = np.setdiff1d(plain, _typed(onto, OWL.AnnotationProperty))
    own = own_terms(
        onto, np.union1d(np.flatnonzero((kind_of >= 0) & (kind_of < INDIVIDUAL)), plain)
    )
    kind_of[plain[own[plain]]] = OBJECT_PROPERTY
    kind_of[_left_out(onto) | metadata(onto, concepts, own)] = -1
    ids = np.flatnonzero(kind_of >= 0).astype(np.int32)
    owners = positions(ids, np.array([owner for owner, _, _ in texts], np.int32)).tolist()
    owned = [(at, *text[1:]) for at, text in zip(owners, texts, strict=True) if at >= 0]
    roles = Counter(role for _, _, role in owned)
    scoped = roles[_BROAD] + roles[_NARROW] + roles[Trust.exact]
    unscoped = roles[Trust.related] >= Trust.unscoped * (scoped + 1)
    names = [
        Name(
            place,
            lexical(text),
            _trusted(lexical(text), trust, unscoped),
            language=language_of(text).partition("-")[0].lower(),
        )
        for place, text, trust in owned
        if trust > 0
    ]
    labelled = {name.entity for name in names if name.trust == Trust.label}
    valued = set(onto.s[literal_mask(onto)[onto.o]].tolist())
    for place, (term, iri) in enumerate(zip(ids.tolist(), onto.terms[ids].tolist(), strict=True)):
        name = local_name(iri)
        record = kind_of[term] == INDIVIDUAL and term in valued
        if not (is_code(name) or (record and name[-1].isdigit())):
            names.append(Name(place, name, Trust.synonym if place in labelled else Trust.label))
        elif not record and place not in labelled:
            chance = len(pieces(name)) < NameLikeness.long_code
            names.append(Name(place, name, Trust.loose if chance else Trust.label))
    definitions, broader, narrower = (
        [(place, lexical(text)) for place, text, role in owned if role == wanted]
        for wanted in (_DEFINITION, _BROAD, _NARROW)
    )
    typed = np.r_[_typed(onto, OWL.ObjectProperty, OWL.DatatypeProperty), onto.pairs(RDFS.range)[0]]
    untyped = np.isin(ids, np.setdiff1d(_typed(onto, RDF.Property), typed))
    untyped &= ~np.isin(ids, onto.p) | np.isin(ids, plain)
    return Inventory(onto, ids, kind_of[ids], names, definitions, broader, narrower, untyped)


def _trusted(text: str, role: float, unscoped: bool) -> float:
    """A synonym that is one word in capitals is an abbreviation, whatever it is filed as."""
    trust = Trust.synonym if unscoped and role == Trust.related else role
    return min(trust, Trust.loose) if trust < 1 and text.isupper() and text.isalnum() else trust


def _typed(onto: Ontology, *kinds: str) -> Ids:
    members, types = onto.pairs(RDF.type)
    return members[np.isin(types, onto.ids(kinds))]


def _texts(onto: Ontology) -> tuple[list[tuple[int, str, float]], list[int]]:
    """Each (term id, literal, trust), and the nodes that only carry a text (OBO, SKOS-XL)."""
    is_text = literal_mask(onto)
    carried = np.full(len(onto.terms), -1)
    for predicate in (RDFS.label, RDF.value, _SKOS_XL.literalForm):
        nodes, values = onto.pairs(predicate)
        carried[nodes[is_text[values]]] = values[is_text[values]]
    links = set(onto.subjects(RDF.type, OWL.ObjectProperty))
    texts, carriers = [], []
    for predicate in onto.terms[np.unique(onto.p)]:
        if (trust := _trust(onto, predicate)) is None:
            continue
        owners, values = onto.pairs(predicate)
        if predicate not in links or predicate in _SKOS_XL:
            indirect = carried[values] >= 0
            carriers += values[indirect].tolist()
            values = np.where(indirect, carried[values], values)
        rows = zip(
            owners[is_text[values]].tolist(), onto.terms[values[is_text[values]]], strict=True
        )
        texts += [(owner, value, trust) for owner, value in rows]
    return texts, carriers


def _trust(onto: Ontology, predicate: str) -> float | None:
    """What a predicate's own name says about its values; None if they do not describe."""
    for name in (local_name(predicate), *map(lexical, onto.objects(predicate, RDFS.label))):
        squeezed = "".join(pieces(name)).lower()
        for pattern, trust in _ROLES:
            if pattern.fullmatch(squeezed):
                return trust
    return None


def _concepts(onto: Ontology) -> Ids:
    """Terms typed as SKOS concepts or placed in a SKOS hierarchy."""
    typed = _typed(onto, SKOS.Concept, *onto.subjects(RDFS.subClassOf, SKOS.Concept))
    linked = [end for link in (SKOS.broader, SKOS.narrower) for end in onto.pairs(link)]
    placed = onto.pairs(SKOS.topConceptOf)[0], onto.pairs(SKOS.hasTopConcept)[1]
    return np.concatenate([typed, *linked, *placed])


def _left_out(onto: Ontology) -> NDArray[np.bool_]:
    """Blank nodes, retired terms, and the vocabularies in which thesauri are written."""
    out = housekeeping(onto).copy()
    out[onto.ids(onto.subjects(RDF.type, SKOS.ConceptScheme))] = True
    return out | blank_mask(onto) | literal_mask(onto)

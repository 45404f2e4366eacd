"""From what users call an entity to its IRI, and back."""

from collections import defaultdict
from dataclasses import fields

import numpy as np

from workbench.core.arguments import taken
from workbench.core.errors import AmbiguousName, UnknownName
from workbench.ontology.entities import Entities, entities
from workbench.ontology.store import Ontology, per_ontology, per_question
from workbench.ontology.terms import (
    RDFS,
    SKOS,
    STANDARD_PREFIXES,
    is_built_in,
    is_iri,
    language_of,
    lexical,
    local_name,
)

_SINGULAR = {
    "classes": "class",
    "object_properties": "object property",
    "data_properties": "data property",
    "annotation_properties": "annotation property",
    "datatypes": "datatype",
    "individuals": "individual",
}
_STANDARD = {
    STANDARD_PREFIXES[prefix] + name
    for prefix, names in {
        "rdf": "type PlainLiteral langString XMLLiteral",
        "rdfs": "subClassOf subPropertyOf label comment Literal",
        "owl": "Thing Nothing real rational topObjectProperty bottomObjectProperty "
        "topDataProperty bottomDataProperty",
        "xsd": "decimal double float integer long int short byte unsignedLong unsignedInt "
        "unsignedShort unsignedByte positiveInteger negativeInteger nonPositiveInteger "
        "nonNegativeInteger boolean string normalizedString token language Name NCName NMTOKEN "
        "anyURI hexBinary base64Binary dateTime dateTimeStamp date time duration gYear gYearMonth",
    }.items()
    for name in names.split()
}
"""The terms that can be named even in an ontology that does not mention them."""


def label(onto: Ontology, term: str) -> str:
    """What to show for a term: its label, in English where there is a choice, or its local name."""
    return _preferred_labels(onto).get(term) or (local_name if is_iri(term) else lexical)(term)


def prefixed(onto: Ontology, iri: str) -> str:
    """``prefix:name`` where a prefix fits, else the IRI."""
    known = {**STANDARD_PREFIXES, **onto.prefixes}
    fitting = [f"{p}:{iri[len(base) :]}" for p, base in known.items() if iri.startswith(base)]
    return min(fitting, key=len, default=iri)


def resolve(onto: Ontology, name: str, *kinds: str) -> str:
    """The IRI that an IRI, prefixed name, local name or label stands for.

    ``kinds`` are fields of :class:`Entities`, such as ``"classes"``; without any, every kind
    counts. Exact local names win over labels, and both over a match that ignores letter case.
    """
    onto = onto if isinstance(onto, Ontology) else taken("The ontology", onto, Ontology)
    kinds = kinds or tuple(kind.name for kind in fields(Entities))
    text = str(name).strip()
    prefix, colon, rest = text.partition(":")
    base = {**STANDARD_PREFIXES, **onto.prefixes}.get(prefix) if colon else None
    iri = base + rest if base else text.removeprefix("<").removesuffix(">")
    known = iri in _STANDARD or (is_built_in(iri) and onto.id(iri) >= 0)
    if known or any(onto.id(iri) in getattr(entities(onto), kind) for kind in kinds):
        return iri
    text = text.removeprefix(":")
    indexes = [_name_index(onto, kind) for kind in kinds]
    for rank, key in enumerate((text, text, text.casefold())):
        found = sorted({iri for index in indexes for iri in index[rank].get(key, ())})
        if len(found) > 1:
            raise AmbiguousName(text, found)
        if found:
            return found[0]
    wanted = " or ".join(_SINGULAR[kind] for kind in kinds) if len(kinds) < 4 else "entity"
    raise UnknownName(wanted, name, (key for index in indexes for key in (*index[0], *index[1])))


@per_ontology
def _all_labels(onto: Ontology) -> list[tuple[str, str]]:
    return [
        (entity, text)
        for predicate in (SKOS.prefLabel, RDFS.label)
        for entity, _, text in onto.triples(p=predicate)
    ]


@per_ontology
def _preferred_labels(onto: Ontology) -> dict[str, str]:
    def preference(pair: tuple[str, str]) -> tuple[int, str]:
        return {"en": 0, "": 1}.get(language_of(pair[1]).partition("-")[0], 2), pair[1]

    worst_first = sorted(_all_labels(onto), key=preference, reverse=True)
    best = dict(worst_first)
    foreign = [e for e, text in best.items() if preference((e, text))[0] == 2]
    if foreign and any(language_of(c)[:2] == "en" for c in onto.objects(None, RDFS.comment)):
        # Its authors write English, so these labels translate a name that is made of words.
        for entity in foreign:
            if local_name(entity).replace("_", "").isalpha():
                del best[entity]
    return {entity: lexical(text) for entity, text in best.items()}


_Index = dict[str, list[str]]


@per_question
def _name_index(onto: Ontology, kind: str) -> tuple[_Index, _Index, _Index]:
    """One kind's IRIs by local name, by label, and by either without letter case."""
    iris = set(filter(is_iri, np.take(onto.terms, getattr(entities(onto), kind))))
    by_name: _Index = defaultdict(list)
    by_label: _Index = defaultdict(list)
    folded: _Index = defaultdict(list)
    names = [(by_name, iri, local_name(iri)) for iri in iris]
    names += [(by_label, iri, lexical(text)) for iri, text in _all_labels(onto) if iri in iris]
    for index, iri, name in names:
        index[name].append(iri)
        folded[name.casefold()].append(iri)
    return by_name, by_label, folded

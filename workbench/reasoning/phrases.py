"""The parts of a class expression in plain words, for a node's label and a definition alike."""

import numpy as np

from workbench.core.sparse import column_counts, widths
from workbench.ontology.axioms.model import Domain, Range
from workbench.ontology.axioms.simple import simple
from workbench.ontology.details import unit_of
from workbench.ontology.expressions import Facets, Inverse, Property, named
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology, per_question
from workbench.ontology.terms import XSD, is_built_in, lexical, number
from workbench.reasoning.closed_world import class_degrees, link_degrees

_LIMITS = {
    XSD.minInclusive: ("{} or more", "{} or later"),
    XSD.minExclusive: ("over {}", "after {}"),
    XSD.maxInclusive: ("{} or less", "{} or earlier"),
    XSD.maxExclusive: ("under {}", "before {}"),
}


def limits_in_words(onto: Ontology, role: str, data_range: Facets) -> str:
    """Such as "160 mmHg or more" or "before 2020-01-01". Empty for a pattern or a length."""
    said = []
    for facet, limit in data_range.facets:
        if facet not in _LIMITS:
            return ""
        if np.isnan(amount := number(limit)):
            day = lexical(limit).removesuffix("T00:00:00Z").removesuffix("T00:00:00")
            whole_day = facet in (XSD.minInclusive, XSD.maxExclusive)
            said.append(_LIMITS[facet][1].format(day if whole_day else lexical(limit)))
        else:
            said.append(_LIMITS[facet][0].format(f"{amount:.12g} {unit_of(onto, role)}".rstrip()))
    return " and ".join(said)


@per_question
def class_of_values(onto: Ontology, role: Property) -> str:
    """A property's stated range, or else the narrowest class of all its values. May be empty."""
    for end in simple(onto, Domain) if isinstance(role, Inverse) else simple(onto, Range):
        kind = end.expression
        if end.role == named(role) and isinstance(kind, str) and not is_built_in(kind):
            return kind
    values, hierarchy = np.unique(link_degrees(onto, role).indices), class_hierarchy(onto)
    shared = np.flatnonzero(column_counts(class_degrees(onto)[values] == 1) == max(len(values), 1))
    depths = widths(hierarchy.closure)[shared]
    return hierarchy.iris[shared[depths.argmax()]] if len(shared) else ""

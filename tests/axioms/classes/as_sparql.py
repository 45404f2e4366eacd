"""An oracle: the members of a class expression, by a SPARQL query over the stated triples."""

from itertools import count, pairwise

import workbench as wb
from workbench.ontology import expressions as ex
from workbench.ontology.terms import OWL, RDFS, XSD, n_triples

SIGNS = {XSD.minInclusive: ">=", XSD.maxInclusive: "<="}


def members(onto, expression, among):
    fresh = (f"?v{number}" for number in count())

    def path(role):
        return f"^<{role.property}>" if isinstance(role, ex.Inverse) else f"<{role}>"

    def at_least(x, role, number, filler):
        values = [next(fresh) for _ in range(number)]
        links = " ".join(f"{x} {path(role)} {v} . FILTER({holds(filler, v)})" for v in values)
        order = [f"FILTER(STR({a}) < STR({b}))" for a, b in pairwise(values)]
        return f"EXISTS {{ {links} {' '.join(order)} }}"

    def holds(part, x):
        match part:
            case OWL.Thing | RDFS.Literal | None:
                return "true"
            case str():
                return f"EXISTS {{ {x} a/rdfs:subClassOf* <{part}> }}"
            case ex.And(parts) | ex.Or(parts):
                sign = " && " if isinstance(part, ex.And) else " || "
                return f"({sign.join(holds(each, x) for each in parts)})"
            case ex.Not(inner):
                return f"!({holds(inner, x)})"
            case ex.Facets(_, ((facet, limit),)):
                return f"{x} {SIGNS[facet]} {n_triples(limit)}"
            case ex.Value(role, value):
                return f"EXISTS {{ {x} {path(role)} {n_triples(value)} }}"
            case ex.Some(role, filler):
                return at_least(x, role, 1, filler)
            case ex.Only(role, filler):
                return "NOT " + at_least(x, role, 1, ex.Not(filler))
            case ex.Count(role, "min", number, filler):
                return at_least(x, role, number, filler)
            case ex.Count(role, "max", number, filler):
                return "NOT " + at_least(x, role, number + 1, filler)

    query = f"SELECT ?x {{ ?x a <{among}> FILTER({holds(expression, '?x')}) }}"
    return set(wb.sparql(onto, query).x)

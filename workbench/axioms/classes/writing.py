"""From what the search found to an OWL class expression."""

from collections.abc import Mapping

from workbench.axioms.classes.search.dates import date_range
from workbench.axioms.classes.search.shapes import Joined, Linked, Negated, Shape, Test, Threshold
from workbench.core.words import split_name
from workbench.fuzzy.authoring import membership_triples
from workbench.fuzzy.labels import fuzzy_datatypes
from workbench.fuzzy.membership import Membership
from workbench.fuzzy.states import SOFT_THRESHOLD, number_type
from workbench.ontology.expressions import And, Count, Expression, Facets, Not, Only, Or, Some
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, XSD, Triple, literal, local_name

Ramps = Mapping[Shape, tuple[float, float]]


class Writer:
    """Thresholds that have ``ramps`` become fuzzy datatypes, which ``datatypes`` defines."""

    def __init__(self, onto: Ontology) -> None:
        self.onto = onto
        self.datatypes: dict[str, list[Triple]] = {}
        self._memberships = {
            iri: (m.shape, m.parameters) for iri, m in fuzzy_datatypes(onto).items()
        }

    def expression(self, shape: Shape, ramps: Ramps, denied: bool = False) -> Expression:
        """Negations move inwards, as far as that makes the expression shorter."""
        match shape:
            case Negated():
                return self.expression(shape.parts[0], ramps, not denied)
            case Joined():
                return self._joined(shape, ramps, denied)
            case Linked():
                return self._restriction(shape, ramps, denied)
            case Threshold():
                plain: Expression = Some(shape.measure.role, self._range(shape, ramps))
            case Test():
                plain = shape.expression
        return Not(plain) if denied else plain

    def _joined(self, shape: Joined, ramps: Ramps, denied: bool) -> Expression:
        kind = And if shape.conjunction != denied else Or
        shortest_first = sorted(shape.parts, key=lambda part: part.sizes[denied])
        parts = [self.expression(part, ramps, denied) for part in shortest_first]
        return kind(
            tuple(p for part in parts for p in (part.parts if isinstance(part, kind) else [part]))
        )

    def _restriction(self, shape: Linked, ramps: Ramps, denied: bool) -> Expression:
        role, count, (filler,) = shape.step.role, shape.count, shape.parts
        if count == 1 and denied and filler.sizes[1] <= filler.sizes[0]:
            return Only(role, self.expression(filler, ramps, True))
        inside = self.expression(filler, ramps)
        if count == 1:
            return Not(Some(role, inside)) if denied else Some(role, inside)
        counted = None if inside == OWL.Thing else inside
        return (
            Count(role, "max", count - 1, counted) if denied else Count(role, "min", count, counted)
        )

    def _range(self, part: Threshold, ramps: Ramps) -> Expression:
        if part.measure.date:
            return date_range(part.measure.date, part.limit, part.at_most)
        if part in ramps:
            return self._soft(part, *ramps[part])
        datatype = number_type(self.onto, part.measure.role)
        if datatype in (XSD.double, XSD.float):
            limit = literal(part.limit, datatype)
        elif part.limit.is_integer() and not (part.measure.values % 1).any():
            limit = literal(int(part.limit))
        else:
            datatype, limit = XSD.decimal, literal(part.limit, XSD.decimal)
        return Facets(datatype, ((XSD.maxInclusive if part.at_most else XSD.minInclusive, limit),))

    def _soft(self, part: Threshold, start: float, end: float) -> str:
        role, values, limit = part.measure.role, part.measure.values, f"{part.limit:.12g}"
        shape = "leftshoulder" if part.at_most else "rightshoulder"
        words = [*split_name(local_name(role)), "UpTo" if part.at_most else "From", "About"]
        words.append(limit.replace(".", "p").replace("-", "Minus").replace("+", ""))
        stem = role.removesuffix(local_name(role)) + "".join(w[0].upper() + w[1:] for w in words)
        iri, turn, edge = stem, 1, (shape, (start, end))
        while self._memberships.get(iri) != edge:
            if iri not in self._memberships and self.onto.id(iri) < 0:
                reach = 10 * max(abs(start), abs(end), abs(values[0]), abs(values[-1]))
                span = -reach if min(start, values[0]) < 0 else 0, reach
                fuzzy, numbers = Membership(*edge, range=span), number_type(self.onto, role)
                text = f"about {limit} or {'less' if part.at_most else 'more'}"
                self._memberships[iri] = edge
                self.datatypes[iri] = [
                    *membership_triples(self.onto, fuzzy, iri, numbers),
                    (iri, RDFS.label, literal(text, language="en")),
                    (iri, SOFT_THRESHOLD, literal(True)),
                    (SOFT_THRESHOLD, RDF.type, OWL.AnnotationProperty),
                ]
            else:
                iri = f"{stem}_{(turn := turn + 1)}"
        return iri


def length(expression: Expression) -> int:
    """The symbols in an expression: each name, number, connective and quantifier is one.

    >>> length(And(("x:Male", Some("x:hasSibling", Not("x:Parent")))))
    6
    """
    match expression:
        case And(parts) | Or(parts):
            return sum(map(length, parts)) + len(parts) - 1
        case Not(part):
            return 1 + length(part)
        case str() | Facets():
            return 1
    role, filler = getattr(expression, "property", ""), getattr(expression, "filler", None)
    own = 2 + (not isinstance(role, str)) + isinstance(expression, Count)
    return own + length(filler or OWL.Thing)

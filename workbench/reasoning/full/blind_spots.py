"""Where rustdl is known to miss contradictions, so that its "consistent" shows nothing."""

from workbench.ontology.axioms import model as ax
from workbench.ontology.expressions import Count, Inverse, Not, OneOf, Property, Some, Value, named
from workbench.ontology.terms import is_literal
from workbench.reasoning.full.theory import Theory, parts_of, signature

_REASON = "Links that lead to a named individual are counted, which the reasoner may get wrong."


def miscounted(theory: Theory) -> dict[ax.Axiom, str]:
    """The axioms that count links back from an individual to which a class ties its members.

    Such a count bounds a class, and rustdl does not hold "at least n" against that bound.
    """
    parts = [
        (axiom, part)
        for axiom in theory.axioms
        if not isinstance(axiom, ax.PropertyAssertion)
        for part in parts_of(axiom)
        if not isinstance(part, str)
    ]
    counts = [(a, p) for a, p in parts if isinstance(p, Count) and p.property not in theory.data]
    if not any(count.count + (count.bound == "max") > 1 for _, count in counts):
        return {}
    listed = {
        name
        for axiom, part in parts
        if isinstance(part, OneOf) and isinstance(axiom, ax.SubClassOf | ax.EquivalentClasses)
        for name in axiom.parts
        if isinstance(name, str)
    }
    back = {
        _reverse(part.property)
        for _, part in parts
        if (isinstance(part, Value) and not is_literal(part.value))
        or (
            isinstance(part, Some | Count)
            and any(isinstance(p, OneOf) or p in listed for p in parts_of(part))
        )
    }
    inclusions = _inclusions(theory)
    while wider := {sup for sub, sup in inclusions if sub in back} - back:
        back |= wider
    counted = [(axiom, count.property) for axiom, count in counts]
    for axiom in theory.axioms:
        match axiom:
            case ax.Characteristic(role, ax.Trait.FUNCTIONAL):
                counted.append((axiom, role))
            case ax.Characteristic(role, ax.Trait.INVERSE_FUNCTIONAL):
                counted.append((axiom, _reverse(role)))
    return {axiom: _REASON for axiom, role in counted if role in back} | _by_denial(parts, counts)


def _by_denial(
    parts: list[tuple[ax.Axiom, object]], counts: list[tuple[ax.Axiom, Count]]
) -> dict[ax.Axiom, str]:
    """Nor does it count well in a class that is bounded by saying who is outside it."""
    denied = {
        name
        for axiom, part in parts
        if isinstance(part, Not) and isinstance(part.part, OneOf)
        for name in signature(axiom)
    }
    return {
        axiom: "It counts in a class that is defined by who is not in it."
        for axiom, count in counts
        if count.count > 1 and any(name in denied for name in signature((count.filler or "",)))
    }


def _reverse(role: Property) -> Property:
    return named(role) if isinstance(role, Inverse) else Inverse(role)


def _inclusions(theory: Theory) -> list[tuple[Property, Property]]:
    pairs: list[tuple[Property, Property]] = []
    for axiom in theory.axioms:
        match axiom:
            case ax.SubPropertyOf(a, b):
                pairs += [(a, b)]
            case ax.EquivalentProperties(a, b):
                pairs += [(a, b), (b, a)]
            case ax.InverseProperties(a, b):
                pairs += [(a, _reverse(b)), (_reverse(b), a)]
            case ax.Characteristic(a, ax.Trait.SYMMETRIC):
                pairs += [(a, _reverse(a))]
    return [*pairs, *((_reverse(a), _reverse(b)) for a, b in pairs)]

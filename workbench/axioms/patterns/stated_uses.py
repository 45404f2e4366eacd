"""The classes that an ontology states to have a property, which a new domain must take in."""

from collections import defaultdict

from workbench.axioms.counting.graph import Graph
from workbench.core.sparse import row
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.simple import conditions, roles_that_are, simple
from workbench.ontology.expressions import Count, Or, Property, Some, Value, invert, named
from workbench.ontology.store import Ontology, per_ontology
from workbench.reasoning.crisp.properties import implied_roles, subject_classes
from workbench.reasoning.entailment import Entailment

_NEARLY_ALL = 0.9


def leaves_out(
    graph: Graph, entailment: Entailment, complete: float, role: Property, kind: str
) -> bool:
    """Whether a class that is meant to have the property does not lie in the domain ``kind``.

    If every wine is located somewhere, "whatever is located is a region" would turn wines into
    regions. ``complete`` is the share of facts that seem present.
    """
    place = graph.classes.position
    users = (_users(graph.onto).get(role, set()) | _passing_on(graph, role)) & place.keys()
    outside = [c for c in sorted(users) if not _seems_under(graph, complete, place[c], place[kind])]
    return bool(outside) and not entailment.holds([ax.SubClassOf(c, kind) for c in outside]).all()


def _seems_under(graph: Graph, complete: float, user: int, kind: int) -> bool:
    """Whether the members suggest a subclass link that the ontology may just lack.

    Missing types excuse their share of the members, but not for a class that is clearly smaller.
    """
    if user in row(graph.above, kind):
        return False
    needed = _NEARLY_ALL * max(graph.class_sizes[user], 1)
    return bool(
        graph.class_sizes[kind] >= needed and graph.overlaps[user, kind] >= complete * needed
    )


@per_ontology
def _users(onto: Ontology) -> dict[Property, set[str]]:
    """By a restriction that asks for a value, a choice of domains, or a sub-property's domain."""
    found: dict[Property, set[str]] = defaultdict(set)
    for owner, part in conditions(onto):
        counting = isinstance(part, Count) and part.bound != "max" and part.count > 0
        if counting or isinstance(part, Some | Value):
            for role in implied_roles(onto, part.property):  # type: ignore[union-attr]
                found[role].add(owner)
    ends = [(axiom.role, axiom.expression) for axiom in simple(onto, ax.Domain)]
    ends += [(invert(axiom.role), axiom.expression) for axiom in simple(onto, ax.Range)]
    for own, end in ends:
        for role in implied_roles(onto, own):
            if isinstance(end, Or):
                found[role].update(part for part in end.parts if isinstance(part, str))
            elif isinstance(end, str) and own not in implied_roles(onto, role):
                found[role].add(end)
    return found


def _passing_on(graph: Graph, role: Property) -> set[str]:
    """The range of a transitive property, if its members have the property in their turn."""
    if role not in roles_that_are(graph.onto, ax.Trait.TRANSITIVE):
        return set()
    own = graph.end_rows(not isinstance(role, str))[graph.properties.position[named(role)]]
    seen = {graph.classes.iris[place] for place in row(graph.end_types, own)}
    return seen & subject_classes(graph.onto, invert(role))

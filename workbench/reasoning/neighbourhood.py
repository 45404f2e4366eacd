"""A drawing of one entity among those that it is directly related to."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from workbench.drawing.graph import Drawing, draw_graph
from workbench.drawing.shapes import GraphEdge, GraphNode, Tone
from workbench.ontology.axioms import model as ax
from workbench.ontology.expressions import And, Count, Expression, Only, Some, Value
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.terms import is_literal
from workbench.reasoning.editing import axioms_about
from workbench.reasoning.full.soundness import Soundness

_EACH_WAY = 6
_UNDER = "is a"


class _Link(NamedTuple):
    source: object
    target: object
    words: str
    tone: Tone = "plain"


def draw_neighbourhood(onto: Ontology, iri: str, logic: Soundness | None = None) -> Drawing:
    """What leads to an entity and from it. With ``logic``, inferred links and empty classes show.

    The ids of the boxes are IRIs, except that of a box that counts what is left out.
    """
    stated = class_hierarchy(onto)
    tree, empty = (logic.tree, set(logic.unsatisfiable)) if logic else (stated, set())
    pairs = [(iri, up) for up in tree.parents(iri)] + [(down, iri) for down in tree.children(iri)]
    links = [
        _Link(sub, sup, _UNDER)
        if sup in stated.ancestors(sub)
        else _Link(sub, sup, "is a (inferred)", "added")
        for sub, sup in pairs
    ]
    links += [link for axiom in axioms_about(onto, iri) for link in _links(onto, axiom)]
    nodes = {iri: GraphNode(iri, label(onto, iri), tone="selected")}
    edges: dict[object, GraphEdge] = {}
    counts: Counter[bool] = Counter()
    for source, target, words, tone in dict.fromkeys(links):
        other = target if (outward := source == iri) else source
        if (
            iri not in (source, target)
            or not isinstance(other, str)
            or other == iri
            or is_literal(other)
        ):
            continue
        if other not in nodes:
            counts[outward] += 1
            if counts[outward] > _EACH_WAY:
                continue
            nodes[other] = GraphNode(
                other, label(onto, other), tone="warning" if other in empty else "plain"
            )
        nodes[other] = replace(nodes[other], lines=(*nodes[other].lines, words)[:2])
        edges.setdefault((source, target), GraphEdge(str(source), str(target), tone))
    for outward, count in counts.items():
        if count > _EACH_WAY:
            more = GraphNode(f" {outward}", f"{count - _EACH_WAY:,} more", tone="muted")
            nodes[more.id], ends = more, (iri, more.id) if outward else (more.id, iri)
            edges[ends] = GraphEdge(*ends, tone="muted")
    return draw_graph(nodes.values(), edges.values(), direction="LR")


def _links(onto: Ontology, axiom: ax.Axiom) -> Iterator[_Link]:
    match axiom:
        case ax.SubClassOf(owner, kind) | ax.EquivalentClasses(owner, kind):
            yield from _restrictions(onto, owner, kind)
        case ax.ClassAssertion(individual, kind):
            yield _Link(individual, kind, _UNDER)
        case ax.PropertyAssertion(individual, str(role), value):
            yield _Link(individual, value, label(onto, role))
        case ax.Domain(role, kind) | ax.Range(role, kind):
            yield _Link(role, kind, type(axiom).__name__.lower())
        case ax.SubPropertyOf(sub, sup):
            yield _Link(sub, sup, "implies")
        case ax.InverseProperties(first, second):
            yield _Link(first, second, "inverse of")


def _restrictions(onto: Ontology, owner: Expression, kind: Expression) -> Iterator[_Link]:
    match kind:
        case And(parts):
            for part in parts:
                yield from _restrictions(onto, owner, part)
        case Some(str(role), end) | Only(str(role), end) | Value(str(role), end):
            yield _Link(owner, end, f"{label(onto, role)} {type(kind).__name__.lower()}")
        case Count(str(role), bound, count, filler):
            yield _Link(owner, filler, f"{label(onto, role)} {bound} {count}")

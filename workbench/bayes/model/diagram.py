"""Nodes and arcs as a picture, with or without belief bars."""

from collections.abc import Mapping

from workbench.bayes.model.node import DECISION, UTILITY, Node
from workbench.drawing.graph import Drawing, draw_graph
from workbench.drawing.layout import Point
from workbench.drawing.shapes import Bar, GraphEdge, GraphNode, Shape, Tone

Distributions = Mapping[str, Mapping[str, float]]

_STATES_LISTED = 6
_SHAPES: dict[str, Shape] = {DECISION: "square", UTILITY: "pointed"}
_FRAME, _LEGIBLE, _MOST_NODES_TRIED_TWICE = (800, 500), 0.75, 60


def draw_nodes(
    shown: Mapping[str, Node],
    target: str | None,
    beliefs: Distributions,
    baseline: Distributions,
    findings: Mapping[str, str],
    forced: Mapping[str, str],
    selected: str | tuple[str, str] | None,
    strengths: Mapping[tuple[str, str], float],
    direction: str | None,
    places: Mapping[str, Point],
) -> Drawing:
    """These nodes and the arcs among them. ``draw_network`` describes the rest."""

    def box(node: Node) -> GraphNode:
        name = node.name
        roles: dict[Tone, bool] = {
            "selected": name == selected,
            "forced": name in forced,
            "observed": name in findings,
            "target": name == target,
            "muted": node.latent,
        }
        finding = forced.get(name, findings.get(name))
        bars = tuple(
            Bar(
                state,
                beliefs[name][state],
                baseline[name][state] if name in baseline else None,
                state == finding,
            )
            for state in (node.states if name in beliefs else ())
        )
        note = f"set to {finding}" if name in forced else f"observed: {finding}" if finding else ""
        return GraphNode(
            name,
            node.title,
            lines=() if bars else _span(node) if node.kind == UTILITY else _listed(node.states),
            bars=bars,
            note=note if bars else None,
            tone=next((tone for tone, holds in roles.items() if holds), "plain"),
            shape=_SHAPES.get(node.kind, "rounded" if node.fuzzy else "box"),
            tooltip="\n".join(filter(None, [node.title, note, node.comment])),
            position=places.get(name),
        )

    def arrow(arc: tuple[str, str]) -> GraphEdge:
        tone: Tone = "selected" if arc == selected else "muted" if arc[1] in forced else "plain"
        width = 0.8 + 5 * strengths[arc] if arc in strengths else 3 if arc == selected else 1.4
        return GraphEdge(*arc, tone, width, tooltip=" → ".join(shown[end].title for end in arc))

    arcs = [(up, name) for name, node in shown.items() for up in node.parents if up in shown]
    parts = list(map(box, shown.values())), list(map(arrow, arcs))
    if places:
        return draw_graph(*parts, roomy=True)
    first = draw_graph(*parts, direction=direction or "TB")
    if direction or _scale(first) >= _LEGIBLE or len(shown) > _MOST_NODES_TRIED_TWICE:
        return first
    return max(first, draw_graph(*parts, direction="LR"), key=_scale)


def _scale(drawing: Drawing) -> float:
    return min(_FRAME[0] / drawing.width, _FRAME[1] / drawing.height)


def _span(utility: Node) -> tuple[str, ...]:
    return (f"{utility.cpt.min() + 0:g} to {utility.cpt.max() + 0:g} {utility.unit}".strip(),)


def _listed(states: tuple[str, ...]) -> tuple[str, ...]:
    if len(states) <= _STATES_LISTED:
        return states
    return (*states[: _STATES_LISTED - 1], f"and {len(states) - _STATES_LISTED + 1} more")

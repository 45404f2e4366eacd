"""A network as a picture, with or without belief bars."""

from collections.abc import Collection, Mapping

from workbench.bayes.model.network import Network, Node
from workbench.core.arguments import require
from workbench.drawing.graph import Drawing, draw_graph
from workbench.drawing.shapes import Bar, GraphEdge, GraphNode, Tone

Distributions = Mapping[str, Mapping[str, float]]

_STATES_LISTED = 6
_FRAME, _LEGIBLE, _MOST_NODES_TRIED_TWICE = (800, 500), 0.75, 60


def neighbourhood(net: Network, centres: Collection[str], steps: int = 1) -> set[str]:
    """The nodes within so many arcs of any centre, in either direction."""
    near = set(centres)
    for _ in range(steps):
        near |= {end for arc in net.arcs if not near.isdisjoint(arc) for end in arc}
    return near


def draw_network(
    net: Network,
    beliefs: Distributions | None = None,
    *,
    baseline: Distributions | None = None,
    findings: Mapping[str, str] | None = None,
    forced: Mapping[str, str] | None = None,
    selected: str | tuple[str, str] | None = None,
    only: Collection[str] | None = None,
    strengths: Mapping[tuple[str, str], float] | None = None,
    direction: str | None = None,
) -> Drawing:
    """Draw a network; fuzzy nodes have round corners and latent ones a dashed border.

    ``findings`` describes what was observed on a node and ``forced`` the state that it was set
    to, which dims the arcs into it. ``selected`` is a node or an arc, ``only`` limits the nodes
    shown, and ``strengths``, from 0 to 1, set the width of arcs. Without a ``direction`` it runs
    from the top down, unless that is hard to read and left to right is larger.
    """
    require(net, Network)
    findings, forced, strengths = findings or {}, forced or {}, strengths or {}
    shown = {name: node for name, node in net.nodes.items() if only is None or name in only}

    def box(node: Node) -> GraphNode:
        name = node.name
        roles: dict[Tone, bool] = {
            "selected": name == selected,
            "forced": name in forced,
            "observed": name in findings,
            "target": name == net.target,
            "muted": node.latent,
        }
        finding = forced.get(name, findings.get(name))
        bars = tuple(
            Bar(
                state,
                beliefs[name][state],
                baseline[name][state] if baseline else None,
                state == finding,
            )
            for state in (node.states if beliefs and name in beliefs else ())
            if beliefs
        )
        note = f"set to {finding}" if name in forced else f"observed: {finding}" if finding else ""
        return GraphNode(
            name,
            node.title,
            lines=() if bars else _listed(node.states),
            bars=bars,
            note=note if bars else None,
            tone=next((tone for tone, holds in roles.items() if holds), "plain"),
            shape="rounded" if node.fuzzy else "box",
            tooltip="\n".join(filter(None, [node.title, note, node.comment])),
        )

    def arrow(arc: tuple[str, str]) -> GraphEdge:
        tone: Tone = "selected" if arc == selected else "muted" if arc[1] in forced else "plain"
        width = 0.8 + 5 * strengths[arc] if arc in strengths else 3 if arc == selected else 1.4
        return GraphEdge(*arc, tone, width, tooltip=" → ".join(shown[end].title for end in arc))

    arcs = [arc for arc in net.arcs if arc[0] in shown and arc[1] in shown]
    parts = list(map(box, shown.values())), list(map(arrow, arcs))
    first = draw_graph(*parts, direction=direction or "TB")
    if direction or _scale(first) >= _LEGIBLE or len(shown) > _MOST_NODES_TRIED_TWICE:
        return first
    return max(first, draw_graph(*parts, direction="LR"), key=_scale)


def _scale(drawing: Drawing) -> float:
    return min(_FRAME[0] / drawing.width, _FRAME[1] / drawing.height)


def _listed(states: tuple[str, ...]) -> tuple[str, ...]:
    if len(states) <= _STATES_LISTED:
        return states
    return (*states[: _STATES_LISTED - 1], f"and {len(states) - _STATES_LISTED + 1} more")

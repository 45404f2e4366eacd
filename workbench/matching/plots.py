"""Pictures of an alignment and of how well its probabilities hold."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.arguments import checked
from workbench.drawing.graph import Drawing, draw_graph
from workbench.drawing.score_curves import plot_calibration
from workbench.drawing.shapes import GraphEdge, GraphNode, Tone, percent, size
from workbench.matching.alignment import ACCEPTED, RELATIONS, Alignment, Pair, pairs_of
from workbench.matching.evidence.structure import structure
from workbench.matching.inventory import INDIVIDUAL, Inventory, inventory
from workbench.ontology.store import Ontology

__all__ = ["draw_alignment", "plot_calibration"]

_WHOLE_ROWS, _MOST_ROWS, _MOST_CHILDREN = 60, 22, 4
_ROW, _INDENT, _GAP = 34, 22, 190

Outline = list[tuple[int, int]]
"""Entities in reading order, each with its depth."""


@checked
def draw_alignment(
    source: Ontology,
    target: Ontology,
    table: pd.DataFrame | Alignment,
    *,
    focus: Pair | None = None,
    containing: str = "",
) -> Drawing:
    """Two hierarchies side by side, joined by their correspondences.

    A line joins equals, and an arrow runs from a narrower class to a broader one.

    ``source``, ``target``: the two ontologies.
    ``table``: an alignment between them, or some rows of its table.
    ``focus``: a (source name, target name) pair, to draw only its surroundings.
    ``containing``: a text, to draw only around the pairs with a label that holds it.

    Small ontologies are drawn whole, and large ones around the first rows. Returns a drawing that
    shows in a notebook and has ``save("name.svg")``. Its nodes are "source:IRI" and "target:IRI".

    >>> import workbench as wb
    >>> clinics = wb.load_example("clinics")
    >>> hospital, clinic = clinics.ontology, clinics.other_ontology
    >>> found = wb.match(hospital, clinic)
    >>> wb.draw_alignment(hospital, clinic, found, containing="heart").save("heart.svg")
    """
    left, right = inventory(source), inventory(target)
    alignment = table if isinstance(table, Alignment) else Alignment(table)
    table = _between(left, right, alignment)
    if table.empty:
        table = _between(left, right, alignment.reversed())
    focus = focus and (left.find(focus[0]), right.find(focus[1]))
    labels = table.source_label + "\n" + table.target_label
    wanted = table[labels.str.contains(containing, case=False, regex=False)]
    pairs = [focus] if focus else pairs_of(wanted.head(_MOST_ROWS))
    shown = _shown(left, right, pairs, whole=not (focus or containing))
    drawn = table[table.source.isin(left.iris[shown[0]]) & table.target.isin(right.iris[shown[1]])]
    links = [(left.position[a], right.position[b]) for a, b in pairs_of(drawn)[::-1]]
    first = _outline(left, shown[0], [], [])
    second = _outline(right, shown[1], [link[::-1] for link in links], first)
    first = _outline(left, shown[0], links, second)
    nodes: list[GraphNode] = []
    for end, (name, side, outline) in enumerate(
        (("source", left, first), ("target", right, second))
    ):
        tones: dict[str, Tone] = dict.fromkeys(table[name][table.relation == "="], "plain")
        if focus:
            tones[focus[end]] = "selected"
        edges = (node.position[0] + size(node)[0] / 2 for node in nodes if node.position)
        nodes += _column(name, side, outline, tones, start=max(edges, default=0) + _GAP)
    return draw_graph(nodes, map(_link, drawn.itertuples()))


def _between(left: Inventory, right: Inventory, alignment: Alignment) -> pd.DataFrame:
    table = alignment.table
    return table[table.source.isin(left.position) & table.target.isin(right.position)]


def _column(
    name: str, side: Inventory, outline: Outline, tones: dict[str, Tone], start: float
) -> Iterator[GraphNode]:
    for row, (entity, depth) in enumerate(outline):
        iri = side.iris[entity]
        node = GraphNode(
            f"{name}:{iri}",
            side.labels[entity],
            tone=tones.get(iri, "muted"),
            shape="rounded" if side.is_property[entity] else "box",
            tooltip=iri,
        )
        yield replace(node, position=(start + depth * _INDENT + size(node)[0] / 2, row * _ROW))


def _link(row: Any) -> GraphEdge:
    """An arrow runs from the narrower to the broader."""
    accepted, unequal = row.status == ACCEPTED, row.relation in ("<", ">")
    ends = [f"source:{row.source}", f"target:{row.target}"]
    start, end = ends[::-1] if row.relation == ">" else ends
    claim = f"{row.source_label} {RELATIONS.get(row.relation, row.relation)} {row.target_label}"
    return GraphEdge(
        start,
        end,
        tone="selected" if accepted else "muted" if unequal else "plain",
        width=0.5 + (1 if unequal else 2) * row.probability,
        arrow=unequal,
        label="✓" if accepted else "",
        tooltip=f"{claim}: {percent(row.probability)}\n{row.reasons}",
    )


def _shown(left: Inventory, right: Inventory, pairs: list[Pair], whole: bool) -> list[list[int]]:
    """For either side, the entities to draw: the pairs and two levels above them, and for a single
    pair also what lies just below and at its ends."""
    sides = left, right
    schemas = [np.flatnonzero(side.kinds != INDIVIDUAL).tolist() for side in sides]
    whole = whole and max(map(len, schemas)) <= _WHOLE_ROWS
    shown = [dict.fromkeys(schema if whole else []) for schema in schemas]
    for pair in pairs:
        if max(map(len, shown)) >= _MOST_ROWS:
            break
        for side, iri, own in zip(sides, pair, shown, strict=True):
            shape, place = structure(side.onto), [side.position[iri]]
            up = shape.above
            around = [place, up[place].indices, (up[place] @ up).indices]
            if len(pairs) == 1:
                around.append(up[:, place].nonzero()[0][:_MOST_CHILDREN])
                around.append((shape.links["domain"] + shape.links["range"])[place].indices)
            own |= dict.fromkeys(np.concatenate(around).tolist())
    return [list(own) for own in shown]


def _outline(
    side: Inventory, shown: list[int], links: list[tuple[int, int]], facing: Outline
) -> Outline:
    """Depth first. Siblings follow the order of their partners, so that fewer lines cross."""
    shape = structure(side.onto)
    up = shape.above[shown][:, shown].toarray()
    below = shape.ancestors[shown][:, shown].toarray()
    row_of = {entity: row for row, (entity, _) in enumerate(facing)}
    partner_rows = {own: row_of[partner] for own, partner in links}
    rows = np.array([partner_rows.get(entity, np.nan) for entity in shown])

    def order(place: int) -> tuple[bool, float, str]:
        known = rows[below[:, place] & ~np.isnan(rows)]
        entity = shown[place]
        return side.is_property[entity], known.mean() if len(known) else np.inf, side.labels[entity]

    ordered = sorted(range(len(shown)), key=order)
    outline: dict[int, tuple[int, int]] = {}
    for root in sorted(ordered, key=lambda place: up[place].any()):
        waiting = [(root, 0)]
        while waiting:
            place, depth = waiting.pop()
            if place not in outline:
                outline[place] = shown[place], depth
                waiting += [(c, depth + 1) for c in ordered[::-1] if up[c, place]]
    return list(outline.values())

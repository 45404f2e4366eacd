"""Compile a junction tree for one pattern of evidence.

Nodes that cannot matter are left out: those with neither a finding nor a target below them, and
those that hard findings cut off from every target. A node in a known state is no variable at all;
it only selects a slice of the tables that mention it.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.bayes.inference.engine.evidence_batch import MISSING
from workbench.bayes.inference.engine.flat_network import NONE, ZERO, Flags, Graph, Ints
from workbench.bayes.inference.engine.triangulation import link, neighbours, triangulate
from workbench.bayes.model.network import Floats
from workbench.core.kernels import kernel


def _record(fields: str) -> np.dtype[np.void]:
    return np.dtype([(field, np.int64) for field in fields.split()], align=True)


Records = Any
_CLIQUE = _record("start cells message separator run link visited root")
"""A clique's cells run over its separator first, then over the rest. ``link`` is its first link."""
_LINK = _record("kind source length map next node up down")
"""A link ties a clique to a table, a node's slot or a child's message."""
TABLE, SLOT, CHILD = range(3)

_LONGEST_RUN = 256


class Tree(NamedTuple):
    """The shape of a junction tree, which takes little memory however large its cliques are.

    Variables are numbered in the order of elimination; ``nodes`` gives each one's node and
    ``variables`` each node's variable, or -1. ``scope`` lists each variable's later neighbours,
    last first, and then itself. A clique is known by the last variable summed out in it: ``home``
    gives that for each variable, and ``widest`` the variable whose scope is the whole clique.
    """

    cells: float
    active: Flags
    nodes: Ints
    variables: Ints
    scope_start: Ints
    scope: Ints
    home: Ints
    widest: Ints


class Plan(NamedTuple):
    """A tree laid out in memory, children first.

    Cell ``i * run + j`` of a clique meets entry ``maps[map + j] + maps[map + run + i]`` of a
    link's source. The cliques fill the first ``cells`` places of a workspace of ``size``.
    ``settled`` lists the table entries that hard findings select outright.
    """

    cliques: Records
    links: Records
    maps: NDArray[np.uint32]
    settled: Ints
    cells: int
    size: int


class Job(NamedTuple):
    """What to compute, and where it goes.

    ``beliefs`` has a column for each case, and rows from ``places[node]`` for each ``wanted``
    node. ``scores`` gets log P(e), as far as it depends on the ``checked`` tables. ``counts`` runs
    parallel to the tables, or is empty. Beliefs and counts are multiplied by the ``weights``.
    """

    wanted: Flags
    checked: Flags
    places: Ints
    weights: Floats
    beliefs: Floats
    scores: Floats
    counts: Floats


@kernel
def filled(length: int, value: int) -> Ints:
    array = np.empty(length, np.int64)
    for i in range(length):
        array[i] = value
    return array


@kernel
def ancestral(graph: Graph, chosen: Flags) -> Flags:
    """The chosen nodes with all their ancestors."""
    found = chosen.copy()
    stack, top = np.empty(len(chosen), np.int64), 0
    for node in range(len(chosen)):
        if chosen[node]:
            stack[top] = node
            top += 1
    while top:
        top -= 1
        node = stack[top]
        for i in range(graph.family_start[node], graph.family_start[node + 1] - 1):
            if not found[graph.family[i]]:
                found[graph.family[i]] = True
                stack[top] = graph.family[i]
                top += 1
    return found


@kernel
def leader(leaders: Ints, member: int) -> int:
    """The representative of a set in a union-find forest."""
    while leaders[member] != member:
        leaders[member] = leaders[leaders[member]]
        member = leaders[member]
    return member


@kernel
def connect(graph: Graph, active: Flags, free: Flags) -> Ints:
    """Number the nodes so that families which free nodes tie together share a number."""
    parts = np.empty(len(free), np.int64)
    for node in range(len(free)):
        parts[node] = node
    for node in range(len(free)):
        if active[node]:
            for i in range(graph.family_start[node], graph.family_start[node + 1] - 1):
                if free[graph.family[i]]:
                    parts[leader(parts, node)] = leader(parts, graph.family[i])
    for node in range(len(free)):
        parts[node] = leader(parts, node)
    return parts


@kernel
def _relevant(graph: Graph, state: Ints, wanted: Flags, checked: Flags) -> Flags:
    """The nodes whose tables bear on a wanted node, or on a checked table's share of P(e)."""
    count = len(state)
    free, marked = wanted.copy(), wanted.copy()
    for node in range(count):
        free[node] = state[node] < 0
        marked[node] = wanted[node] or state[node] != MISSING
    active = ancestral(graph, marked)
    parts = connect(graph, active, free)
    for node in range(count):
        marked[node] = False
    for node in range(count):
        if active[node] and (checked[node] or (wanted[node] and free[node])):
            marked[parts[node]] = True
    for node in range(count):
        active[node] = active[node] and marked[parts[node]]
    return active


@kernel
def _moral_graph(graph: Graph, active: Flags, variables: Ints, count: int) -> Ints:
    words = (count + 63) >> 6
    moral = filled(count * words, ZERO).reshape((count, words))
    for node in range(len(active)):
        if active[node]:
            for i in range(graph.family_start[node], graph.family_start[node + 1]):
                for j in range(graph.family_start[node], i):
                    a, b = variables[graph.family[i]], variables[graph.family[j]]
                    if a >= 0 and b >= 0:
                        link(moral, a, b)
                        link(moral, b, a)
    return moral


@kernel
def grow_tree(graph: Graph, state: Ints, wanted: Flags, checked: Flags, uses: float) -> Tree:
    """The tree for cases whose nodes have these codes."""
    active = _relevant(graph, state, wanted, checked)
    variables = np.empty(len(state), np.int64)
    members, sizes, count = variables.copy(), variables.copy(), ZERO
    last = NONE
    for node in range(len(state)):
        variables[node] = -1
        if active[node] and state[node] < 0:
            variables[node], members[count], sizes[count] = count, node, graph.sizes[node]
            last = count if wanted[node] else last
            count += 1
    moral = _moral_graph(graph, active, variables, count)
    order, later = triangulate(moral, sizes[:count], uses, last)

    nodes, near, scope_start = order.copy(), order.copy(), np.empty(count + 1, np.int64)
    scope_start[0] = 0
    for v in range(count):
        nodes[v] = members[order[v]]
        variables[nodes[v]] = v
        scope_start[v + 1] = scope_start[v] + neighbours(later, order[v], near) + 1
    scope = np.empty(scope_start[count], np.int64)
    home, widest, cells = order.copy(), order.copy(), 0.0
    for v in range(count):
        home[v] = widest[v] = v
    for v in range(count):
        first, width = scope_start[v], neighbours(later, order[v], near)
        size = float(graph.sizes[nodes[v]])
        for i in range(width):
            other, place = variables[members[near[i]]], first + i
            while place > first and scope[place - 1] < other:
                scope[place] = scope[place - 1]
                place -= 1
            scope[place] = other
            size *= sizes[near[i]]
        scope[first + width] = v
        if widest[v] == v:
            cells += size
        if width:
            up = scope[first + width - 1]
            if widest[up] == up and scope_start[up + 1] - scope_start[up] == width:
                home[v], widest[up] = up, widest[v]
    for v in range(count - 1, -1, -1):
        home[v] = home[home[v]]
    return Tree(cells, active, nodes, variables, scope_start, scope, home, widest)


@kernel
def _lay_cliques(graph: Graph, tree: Tree) -> tuple[Records, Ints, Ints]:
    """The cliques, the row of each variable's home, and each variable's smallest clique."""
    count = len(tree.nodes)
    cliques = np.empty(count, _CLIQUE)
    rows, smallest = tree.home.copy(), tree.home.copy()
    row = start = 0
    for v in range(count):
        smallest[v] = -1
    for v in range(count):
        if tree.home[v] != v:
            continue
        first, end = tree.scope_start[tree.widest[v]], tree.scope_start[tree.widest[v] + 1]
        cells = run = separator = 1
        for i in range(end - 1, first - 1, -1):
            size = graph.sizes[tree.nodes[tree.scope[i]]]
            cells *= size
            if cells <= _LONGEST_RUN:
                run = cells
            if tree.scope[i] > v:
                separator *= size
        clique = cliques[row]
        clique.start, clique.cells, clique.separator, clique.run = start, cells, separator, run
        clique.link, clique.visited = -1, 0
        clique.root = tree.scope_start[v + 1] - tree.scope_start[v] == 1
        for i in range(first, end):
            u = tree.scope[i]
            if smallest[u] < 0 or cells < cliques[rows[smallest[u]]].cells:
                smallest[u] = v
        rows[v] = row
        row += 1
        start += cells
    return cliques[:row], rows, smallest


@kernel
def _write_map(
    maps: NDArray[np.uint32], at: int, run: int, scope: Ints, sizes: Ints, strides: Ints
) -> int:
    """Write both halves of a link's map, clear the strides, and return where the map ends."""
    maps[at], length, inner = 0, 1, True
    for i in range(len(scope) - 1, -1, -1):
        size, stride = sizes[scope[i]], strides[scope[i]]
        strides[scope[i]] = 0
        if inner and length * size > run:
            at += length
            maps[at], length, inner = 0, 1, False
        for j in range(length * (size - 1)):
            maps[at + length + j] = maps[at + j] + stride
        length *= size
    if inner:
        maps[at + length] = 0
    return at + length + inner


@kernel
def lay_out(graph: Graph, tree: Tree, state: Ints, wanted: Flags, families: bool) -> Plan:
    """Give every clique, message and slot its place, and tie each to its clique.

    Beliefs will reach the slots of the wanted nodes or, with ``families``, every clique.
    """
    cliques, rows, smallest = _lay_cliques(graph, tree)
    count, total = len(tree.nodes), len(state)
    links, hosts = np.empty(total + 2 * count, _LINK), np.empty(total + 2 * count, np.int64)
    settled, sizes = np.empty(total, np.int64), np.empty(count, np.int64)
    used = known = 0
    size = cells = int(tree.cells)
    for node in range(total):
        if tree.active[node]:
            entry, first = 0, count
            for i in range(graph.family_start[node], graph.family_start[node + 1]):
                member = graph.family[i]
                entry = entry * graph.sizes[member] + max(state[member], 0)
                if state[member] < 0:
                    first = min(first, tree.variables[member])
            entry += graph.table_start[node]
            if first == count:
                settled[known] = entry
                known += 1
            else:
                links[used].kind, links[used].source, links[used].node = TABLE, entry, node
                links[used].up = links[used].down = links[used].length = 0
                hosts[used] = tree.home[first]
                used += 1
    for v in range(count):
        node = tree.nodes[v]
        sizes[v] = graph.sizes[node]
        asked = wanted[node] and not families
        if asked or state[node] != MISSING:
            links[used].kind, links[used].source, links[used].node = SLOT, size, node
            links[used].up, links[used].down = state[node] != MISSING, asked
            links[used].length, hosts[used] = sizes[v], smallest[v]
            cliques[rows[smallest[v]]].visited |= links[used].down
            size += sizes[v]
            used += 1
    for v in range(count):
        if tree.home[v] == v:
            clique = cliques[rows[v]]
            clique.message = size
            clique.visited |= np.int64(families)
            if not clique.root:
                links[used].kind, links[used].source, links[used].node = CHILD, size, v
                links[used].up, links[used].down = 1, clique.visited
                links[used].length = clique.separator
                hosts[used] = tree.home[tree.scope[tree.scope_start[v + 1] - 2]]
                cliques[rows[hosts[used]]].visited |= clique.visited
                used += 1
            size += 2 * clique.separator
    maps = _tie(graph, tree, cliques, rows, links[:used], hosts, sizes)
    return Plan(cliques, links[:used], maps, settled[:known], cells, size)


@kernel
def _tie(
    graph: Graph, tree: Tree, cliques: Records, rows: Ints, links: Records, hosts: Ints, sizes: Ints
) -> NDArray[np.uint32]:
    """Chain each link to its host clique, and work out where the cells of the two meet."""
    length = 0
    for k in range(len(links)):
        row = rows[hosts[k]]
        length += cliques[row].run + cliques[row].cells // cliques[row].run
    maps, strides, at = np.empty(length, np.uint32), filled(len(sizes), ZERO), ZERO
    for k in range(len(links)):
        own, stride = links[k].node, 1
        if links[k].kind == TABLE:
            for i in range(graph.family_start[own + 1] - 1, graph.family_start[own] - 1, -1):
                if tree.variables[graph.family[i]] >= 0:
                    strides[tree.variables[graph.family[i]]] = stride
                stride *= graph.sizes[graph.family[i]]
        elif links[k].kind == SLOT:
            strides[tree.variables[own]] = 1
        else:
            for i in range(tree.scope_start[own + 1] - 2, tree.scope_start[own] - 1, -1):
                strides[tree.scope[i]] = stride
                stride *= sizes[tree.scope[i]]
        row, widest = rows[hosts[k]], tree.widest[hosts[k]]
        links[k].map, links[k].next = at, cliques[row].link
        cliques[row].link = k
        scope = tree.scope[tree.scope_start[widest] : tree.scope_start[widest + 1]]
        at = _write_map(maps, at, cliques[row].run, scope, sizes, strides)
    return maps

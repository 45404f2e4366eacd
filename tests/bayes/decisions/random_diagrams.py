"""Seeded influence diagrams, and their value by rolling back the whole decision tree."""

import numpy as np

import workbench as wb


def random_diagram(seed, chances=5, decisions=2, utilities=2):
    """The decisions are named in their order, but no arcs need say so."""
    rng = np.random.default_rng(seed)
    nodes, valued = [], []
    for place, kind in enumerate(rng.permutation(["chance"] * chances + ["decision"] * decisions)):
        parents = [node for node in nodes if rng.random() < min(0.4, 2 / len(nodes))]
        states = [f"s{state}" for state in range(rng.integers(2, 4))]
        shape = [len(parent.states) for parent in parents]
        cpt = rng.dirichlet(np.ones(len(states)), shape)
        cpt = wb.normalise(np.where(cpt < 0.08, 0, cpt)) if kind == "chance" else ()
        nodes.append(wb.Node(f"n{place}", states, [p.name for p in parents], cpt, kind=str(kind)))
    for place in range(utilities):
        parents = [nodes[-1 - i] for i in rng.permutation(len(nodes))[: rng.integers(1, 4)]]
        values = rng.normal(rng.choice([-60, 0, 60]), 30, [len(p.states) for p in parents])
        names = [parent.name for parent in parents]
        valued.append(wb.Node(f"u{place}", [], names, values, kind="utility"))
    return wb.Network([*nodes, *valued])


def rolled_back(net, likelihoods=None, chosen=None):
    """Sums over what is not seen and maximises over each decision, from the last to the first."""
    names = [name for name, node in net.diagram.items() if node.kind != "utility"]
    grid = dict(zip(names, np.indices([len(net.diagram[n].states) for n in names]), strict=True))
    chance = np.ones(grid[names[0]].shape)
    for name, node in net.diagram.items():
        if node.kind == "chance":
            chance = chance * node.cpt[tuple(grid[n] for n in (*node.parents, name))]
    for name, weights in (likelihoods or {}).items():
        chance = chance * np.asarray(weights)[grid[name]]
    worth = chance * sum(u.cpt[(*(grid[n] for n in u.parents), 0)] for u in net.utilities.values())
    order = dict.fromkeys(n for d in net.decisions.values() for n in (*d.parents, d.name))
    for name in reversed([*order, *(n for n in names if n not in order)]):
        axis = names.index(name)
        if name not in net.decisions:
            worth, chance = worth.sum(axis, keepdims=True), chance.sum(axis, keepdims=True)
        elif name in (chosen or {}):
            option = [net.decisions[name].index(chosen[name])]
            worth, chance = worth.take(option, axis), chance.take(option, axis)
        else:
            worth, chance = worth.max(axis, keepdims=True), chance.max(axis, keepdims=True)
    return worth.item() / chance.item()

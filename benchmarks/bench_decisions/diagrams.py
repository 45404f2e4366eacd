"""A diagram that grows with its number of decisions."""

from itertools import pairwise

import numpy as np

import workbench as wb


def treatments(rounds: int) -> wb.Network:
    """A hidden illness, which is tested and then treated or not in each round."""
    rng, levels = np.random.default_rng(0), ["low", "middle", "high"]
    nodes = [wb.Node("ill0", levels)]
    for now, then in pairwise(range(rounds + 1)):
        ill, test, treat = f"ill{now}", f"test{now}", f"treat{now}"
        nodes += [
            wb.Node(test, levels, [ill], rng.dirichlet([1] * 3, 3)),
            wb.Node(treat, ["yes", "no"], [test], kind="decision"),
            wb.Node(f"ill{then}", levels, [ill, treat], rng.dirichlet([1] * 3, 6)),
            wb.Node(f"worth{now}", [], [treat, f"ill{then}"], rng.normal(size=6), kind="utility"),
        ]
    return wb.Network(nodes)

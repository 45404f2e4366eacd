"""How often the 90% interval of ``wb.answer`` holds the true network's answer.

The true arcs are given, and the tables are learned from sampled rows with a fifth of the cells
blank. Each question takes up to eight findings from a fresh row, and asks about another node.
"""

from collections.abc import Iterator

import numpy as np

import workbench as wb
from benchmarks.harness import Row
from benchmarks.inputs.networks import findings, published, sample
from workbench.bayes.model.network import Network

_NETWORKS = ("child", "insurance", "alarm", "hepar2", "win95pts")


def coverage(truth: Network, rows: int, tables: int = 8, questions: int = 50) -> float:
    blank, held = truth.with_tables({name: [] for name in truth.nodes}), []
    for seed in range(100, 100 + tables):
        learned = wb.learn(blank, sample(truth, rows, seed, missing=0.2)).network
        generator = np.random.default_rng(seed)
        for case in findings(sample(truth, questions, seed + 1000)):
            target, *others = generator.permutation(list(case)).tolist()
            evidence = {name: case[name] for name in others[: generator.integers(9)]}
            found = wb.answer(learned, evidence, target)
            low, high = found.interval or (1, 0)
            true = wb.query(truth, evidence, target)[target][found.state]
            held.append(low - 1e-12 <= true <= high + 1e-12)
    return float(np.mean(held))


def run() -> Iterator[Row]:
    for rows in (200, 2000):
        found = {name: coverage(published(name), rows) for name in _NETWORKS}
        mean = float(np.mean([*found.values()]))
        each = ", ".join(f"{name} {share:.0%}" for name, share in found.items())
        job = f"Coverage of an answer's 90% interval, {rows:,} rows"
        yield Row(job, f"{mean:.1%} ({each})", "", "85% to 95%", 0.85 <= mean <= 0.95)

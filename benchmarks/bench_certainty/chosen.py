"""How far a network that was suggested and tuned for a target can be believed.

Each population gives several tables to learn from, and fresh cases whose true chances are known.
"""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

import workbench as wb
from benchmarks.bench_certainty.populations import POPULATIONS, Drawn
from benchmarks.harness import Row

_SEEDS, _FRESH, _SURE = range(100, 106), 200, 0.95


def judged(cases: pd.DataFrame, fresh: Drawn) -> dict[str, float]:
    (others, truth), net = fresh, wb.learn(wb.suggest_network(cases, "ill"), cases).network
    fixes = {"missing": {name: ["unknown", "out of range"] for name in net.nodes}}
    others = others[list(net.nodes)]
    ends = wb.score_table(net, others, "ill", fixes=fixes, intervals=True).intervals
    assert ends is not None
    low, high = ends["ill", "yes", "low"], ends["ill", "yes", "high"]
    chances = wb.predict(net, others, "ill", fixes=fixes)["ill", "yes"].to_numpy()
    sure = np.maximum(chances, 1 - chances) > _SURE
    return {
        "covered": ((low <= truth) & (truth <= high)).mean(),
        "sure": sure.mean(),
        "right": (np.where(chances > 0.5, truth, 1 - truth) * sure).mean(),
        "spread": abs(chances - (cases["ill"] == "yes").mean()).mean(),
        "arcs": len(net.children("ill")),
    }


def run() -> Iterator[Row]:
    for rows in (80, 200, 2000):
        found = {}
        with warnings.catch_warnings(action="ignore"):
            for name, draw in POPULATIONS.items():
                fresh = draw(_FRESH, 0)
                found[name] = pd.DataFrame([judged(draw(rows, s)[0], fresh) for s in _SEEDS]).mean()
        table = pd.DataFrame(found).T
        noise = table.index.str.endswith("of noise")
        covered, right = table["covered"][~noise], table["right"].sum() / table["sure"].sum()
        figure = f"{covered.mean():.1%} ({covered.min():.0%} to {covered.max():.0%})"
        met = bool(0.85 <= covered.mean() <= 0.95)
        yield Row(f"Coverage with suggested arcs, {rows:,} rows", figure, "", "85% to 95%", met)
        job = f"Right among the answers above 95%, {rows:,} rows"
        yield Row(job, f"{right:.1%}", "", "≥ 95%", bool(right >= _SURE))
        spread, arcs = table[["spread", "arcs"]][noise].mean()
        figure = f"{100 * spread:.1f} points from the base rate, {arcs:.1f} arcs"
        yield Row(f"A random target among 30 columns, {rows:,} rows", figure)

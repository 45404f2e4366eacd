"""Populations in which each case's true chance of being ill is known."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

import workbench as wb
from benchmarks.inputs.networks import published, sample
from workbench.bayes.model.network import Floats

Drawn = tuple[pd.DataFrame, Floats]
"""Cases with a column ``ill``, and each one's chance of "yes", given its other cells."""


def _labelled(findings: Floats, logits: Floats, generator: np.random.Generator) -> Drawn:
    chances = expit(logits)
    ill = np.where(generator.random(len(chances)) < chances, "yes", "no")
    return pd.DataFrame(findings).add_prefix("x").assign(ill=ill), chances


def causes(effects: list[float], noise: int, rows: int, seed: int, *, signs: bool = False) -> Drawn:
    """Measurements, or signs, whose effects add up in the log-odds; then some with no effect."""
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(rows, len(effects) + noise))
    values = np.sign(values) if signs else values
    return _labelled(values, values[:, : len(effects)] @ np.array(effects) - 0.6, generator)


def thresholds(rows: int, seed: int) -> Drawn:
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(rows, 8))
    return _labelled(values, 2.5 * (values[:, 0] > 0.7) + 1.5 * (values[:, 1] < 0) - 2, generator)


def from_network(name: str, target: str, blank: float, rows: int, seed: int) -> Drawn:
    """Rows of a published network, in which the target's first state is called ill."""
    truth = published(name)
    cases, state = sample(truth, rows, seed), truth.nodes[target].states[0]
    findings = cases.drop(columns=target)
    findings = findings.mask(np.random.default_rng(seed).random(findings.shape) < blank)
    chances = wb.predict(truth, findings, target)[target][state].to_numpy()
    return findings.assign(ill=np.where(cases[target] == state, "yes", "no")), chances


POPULATIONS: dict[str, Callable[[int, int], Drawn]] = {
    "30 measurements of noise": partial(causes, [], 30),
    "30 signs of noise": partial(causes, [], 30, signs=True),
    "3 causes among 25 measurements": partial(causes, [1, 0.7, 0.5], 22),
    "3 causes among 25 signs": partial(causes, [1, 0.7, 0.5], 22, signs=True),
    "12 weak causes": partial(causes, [0.35] * 12, 0),
    "3 strong causes": partial(causes, [1.5, 1, 0.8], 0),
    "2 thresholds among 8 measurements": thresholds,
    "child": partial(from_network, "child", "LungParench", 0.3),
    "alarm": partial(from_network, "alarm", "HYPOVOLEMIA", 0.3),
    "insurance": partial(from_network, "insurance", "Accident", 0.6),
}

"""What a network whose arcs and cuts came from data still gets wrong about each finding.

The cases behind a table measure its chance only if the arcs and the states are right. So each
column is searched for what the answers leave unexplained: a link that got no arc, a slope inside a
state, an effect that was held back. The chi-squared statistic of the residuals, less what chance
would give, estimates the square of that error. For the target, each column gets an estimate of its
own, by empirical Bayes. Any other node gets the mean over its pairs with the other columns.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy.special import softmax

from workbench.bayes.columns.encoding import Encoder
from workbench.bayes.columns.sources import weights_of
from workbench.bayes.inference.engine.evidence_batch import FIRST_ENTRY, MISSING, Cases
from workbench.bayes.inference.engine.exact import posteriors
from workbench.bayes.inference.engine.flat_network import Model
from workbench.bayes.inference.engine.planning import grow_tree
from workbench.bayes.model.network import Floats
from workbench.bayes.model.origin import Misfit
from workbench.bayes.structure.dependence import Codes, state_codes, variation
from workbench.core.errors import TooLarge
from workbench.tables.columns import numbers_in

_MOST_FINDINGS, _MOST_CELLS = 60, 500_000
"""Pairs are tried with so many columns, in a network whose junction tree has so many cells."""
_UNSEEN = 0.1
"""The parameters that a finding counts for where the pairs show no error."""
_SIZES = 4.0 ** np.arange(-3, 5)[:, None]
"""The variances that errors may have, in units of that of their estimates."""
_FIRST_GUESS = 2 * softmax(-0.35 * np.arange(len(_SIZES)))[:, None]
"""Two imaginary columns, whose errors tend to be small."""
_CHOSEN_ARC, _CHOSEN_CUT = 0.25, 1.25
"""The parameters that having been chosen adds to each of a table's, for its arc and its ramp."""


def misfits(encoder: Encoder, model: Model, frame: pd.DataFrame) -> dict[str, Misfit]:
    """For each node that these rows show, what is added to the variance of answers about it."""
    cases, sizes = encoder.encode(frame, counting=False)[0], model.graph.sizes
    places = {name: model.numbers[name] for name in encoder.columns}
    columns = {name: cases.degrees(place, sizes[place]) for name, place in places.items()}
    columns = {name: degrees for name, degrees in columns.items() if degrees.any()}
    every, found = model.everything, {}
    tree = grow_tree(model.graph, np.full(len(sizes), FIRST_ENTRY), every, every, 1.0)
    if columns and tree.cells <= _MOST_CELLS:
        found = _by_pairs(model, columns, weights_of(frame))
    if (target := encoder.network.target) in columns and len(columns) > 1:
        cases.codes[places[target]] = MISSING
        with suppress(TooLarge):
            chances = posteriors(model, cases, model.flags([target])).beliefs.T
            own = found.get(target, Misfit(0, 0, {})).own
            found[target] = Misfit(own, 0, _by_finding(encoder, frame, columns, chances))
    return found


def _by_pairs(model: Model, columns: Mapping[str, Floats], weights: Floats) -> dict[str, Misfit]:
    """Each node's answers to no finding and to single ones, beside the cases' own frequencies."""
    given = list(columns)[:: math.ceil(len(columns) / _MOST_FINDINGS)]
    findings = np.hstack([np.ones((len(weights), 1)), *map(columns.__getitem__, given)])
    owners = np.repeat([model.numbers[n] for n in given], [columns[n].shape[1] for n in given])
    codes = np.full((len(model.names), len(owners) + 1), MISSING, np.int32)
    states = np.concatenate([np.arange(columns[name].shape[1]) for name in given])
    codes[owners, 1 + np.arange(len(owners))] = states
    beliefs = np.nan_to_num(posteriors(model, Cases(codes, np.empty(0)), model.everything).beliefs)
    findings, found = findings * weights[:, None], {}
    for name, degrees in columns.items():
        place, contrasts = model.numbers[name], max(degrees.shape[1] - 1, 1)
        seen, chances = degrees.T @ findings, beliefs[slice(*model.state_start[place : place + 2])]
        cases, others = seen.sum(axis=0), np.r_[False, owners != place]
        expected = cases * chances
        squares, by_chance = (seen - expected) ** 2, expected * (1 - chances)
        own = (squares[:, 0] / (expected[:, 0] + 1)).sum() / max(cases[0], 1)
        excess = ((squares - by_chance) / (expected + 1))[:, others].sum()
        each = max(excess / max(cases[others].sum(), 1) - own, 0) / contrasts
        found[name] = Misfit(_short(own / contrasts), _short(each + _UNSEEN / max(cases[0], 1)), {})
    return found


def _by_finding(
    encoder: Encoder, frame: pd.DataFrame, columns: Mapping[str, Floats], chances: Floats
) -> dict[str, float]:
    """What the target's ``chances`` in whole rows leave unexplained along each other column."""
    nodes, target = encoder.network.nodes, encoder.network.target or ""
    names, truth = [name for name in columns if name != target], columns[target]
    weights, chances = (weights_of(frame) * truth.sum(axis=1))[:, None], np.nan_to_num(chances)
    contrasts = max(int(truth.any(axis=0).sum()) - 1, 1)
    residuals, spreads = weights * (truth - chances), weights * chances * (1 - chances)
    found = []
    for name in names:
        node, degrees = nodes[name], columns[name]
        groups = state_codes(degrees)
        if node.fuzzy:
            numbers = numbers_in(pd.Series(encoder.cells(frame, name)))
            groups = _finer(groups, numbers, weights[:, 0])
        member = groups == np.arange(groups.max(initial=0) + 1)[:, None]
        statistic, freedom = _chi_squared(member @ residuals, member @ spreads, contrasts)
        linked = target in node.parents or name in nodes[target].parents
        fitted = (len(node.states) - 1) * linked
        # A table takes each case for a whole state, though its degrees tell less.
        unseen = max(fitted - variation(degrees, weights[:, 0]), 0)
        unseen += fitted * (_CHOSEN_ARC + _CHOSEN_CUT * node.fuzzy)
        left = max(freedom - fitted * contrasts, 0.3 * freedom)
        found.append((statistic, left, unseen, max(weights[groups >= 0].sum(), 1)))
    statistics, freedoms, unseens, counts = np.transpose(found)
    errors = (_squared_errors(statistics, freedoms) / contrasts + unseens) / counts
    return dict(zip(names, map(_short, errors), strict=True))


def _short(number: float) -> float:
    return float(f"{number:.3g}")


def _finer(states: Codes, numbers: Floats, weights: Floats) -> Codes:
    """Measurements in equal groups, of which more cases allow more. A word keeps its state."""
    measured = np.isfinite(numbers) & (states >= 0) & (weights > 0)
    if not measured.any():
        return states
    count = int(np.clip((own := weights[measured]).sum() ** (1 / 3), 3, 12))
    shares = np.arange(1, count) / count
    edges = np.quantile(numbers[measured], shares, method="inverted_cdf", weights=own)
    return np.where(measured, states.max() + 1 + np.searchsorted(edges, numbers), states)


def _chi_squared(residuals: Floats, spreads: Floats, contrasts: int) -> tuple[float, float]:
    """The statistic of groups by classes, and what chance gives. Sure answers count for little."""
    share, damped = contrasts / (contrasts + 1), spreads + 0.25
    chance = share * (spreads / damped).sum() - contrasts
    return share * (residuals**2 / damped).sum(), max(chance, 0.1)


def _squared_errors(statistics: Floats, freedoms: Floats) -> Floats:
    """The posterior mean of each statistic's non-centrality."""
    kept, shares = _SIZES / (1 + _SIZES), _FIRST_GUESS
    fits = statistics / 2 * kept - freedoms / 2 * np.log1p(_SIZES)
    for _ in range(10):
        sizes = softmax(fits + np.log(shares), axis=0)
        shares = sizes.sum(axis=1, keepdims=True) + _FIRST_GUESS
    return (sizes * kept * (freedoms + kept * statistics)).sum(axis=0)

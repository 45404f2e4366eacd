"""What each finding does to the answer."""

from __future__ import annotations

from functools import partial

import numpy as np
import pandas as pd

from workbench.bayes.analysis import plots
from workbench.bayes.analysis.outcome import Analysis, Outcome, points
from workbench.bayes.inference.engine.evidence_batch import MISSING
from workbench.bayes.inference.evidence import Evidence, describe
from workbench.bayes.inference.question import Question
from workbench.bayes.model.network import Network
from workbench.core.arguments import Count, Name, checked


@checked
def contributions(
    network: Network,
    evidence: Evidence | None,
    target: Name,
    state: Name | None = None,
    *,
    method: str = "virtual",
    interventions: Evidence | None = None,
    approximate: bool = False,
    samples: Count | None = None,
) -> Analysis:
    """How far each finding and each intervention moves the answer.

    ``network``, ``evidence``: what is asked, and the findings, as in ``wb.query``.
    ``target``: the node that the question is about.
    ``state``: its state of interest; by default the most probable one.
    ``method``, ``interventions``, ``approximate`` and ``samples`` are as in ``wb.query``.

    Returns a result with ``.summary``, ``.figure()`` and a ``.table`` of the findings, largest
    first: the probability ``without`` each and with it ``alone``, and the ``change`` that it makes.
    A finding's ``alone`` keeps the interventions.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> found = wb.contributions(net, {"coma": "yes", "headache": "no"}, "cancer", "yes")
    >>> found.table["node"].tolist()
    ['coma', 'headache']
    """
    question = Question(network, evidence, method, interventions, approximate, samples)
    outcome, found = Outcome(question, target, state), question.evidence
    count = len(found)
    nodes = np.array([question.model.numbers[name] for name in found], int)
    cases = question.copies(2 * count)
    cases.codes[:, count:] = MISSING
    cases.codes[nodes, count + np.arange(count)] = question.case.codes[nodes, 0]
    cases.codes[nodes, np.arange(count)] = MISSING
    without, alone = outcome.given(cases).reshape(2, count)
    said = [describe(network.nodes[name], found[name]) for name in found]
    rows = list(zip(found, said, without, alone, strict=True))

    def probability(findings: Evidence, forced: Evidence) -> float:
        other = Question(network, findings, method, forced, approximate, samples)
        return float(other.ask_all(other.case, outcome.wanted).beliefs[outcome.index, 0])

    for name, setting in question.interventions.items():
        rest = {other: kept for other, kept in question.interventions.items() if other != name}
        words = f"{describe(network.nodes[name], setting)}, by intervention"
        rows.append((name, words, probability(found, rest), probability({}, {name: setting})))
    table = pd.DataFrame(rows, columns=["node", "finding", "without", "alone"])
    table["change"] = outcome.probability - table["without"].astype(float)
    table = table.sort_values("change", key=abs, ascending=False, kind="stable", ignore_index=True)
    if not rows:
        sentence = "There is no finding yet."
    elif not abs(change := table["change"][0]) > 1e-12:
        sentence = f"No single finding changes the probability that {outcome.words}."
    else:
        sentence = (
            f"The finding that matters most is that {table['finding'][0]}: it "
            f"{'raises' if change > 0 else 'lowers'} the probability that {outcome.words} "
            f"by {points(change)}."
        )
    plot = partial(plots.plot_contributions, outcome=outcome.words)
    return Analysis(table, sentence, question.label, plot)

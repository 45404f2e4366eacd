"""From a grounded model and a reviewer's verdicts to probabilities and a coherent choice."""

from dataclasses import replace

import numpy as np

from workbench.core.sparse import Floats, Ints, Mask
from workbench.matching.solvers import bayesian_network, markov_logic, markov_network
from workbench.matching.solvers.coherence import Coherence
from workbench.matching.solvers.model import Model, logit

METHODS = {
    "markov_logic": "Markov logic (CODI)",
    "markov_network": "Markov network (iMatch)",
    "bayesian_network": "Bayesian network (OMEN)",
}


def infer(
    model: Model, coherence: Coherence, verdicts: Floats, method: str, threshold: float
) -> tuple[Floats, Mask]:
    """Each candidate's probability, and whether it is chosen.

    A verdict of 1 or 0 is final. Conflicts that need more than two candidates are found in the
    choice and forbidden, until it has none but those among accepted candidates.
    """
    accepted = verdicts == 1
    rest, free = model.given(accepted, verdicts == 0)
    probability, chosen = accepted.astype(float), accepted.copy()
    if not len(rest):
        return probability, chosen
    network = bayesian_network if method == "bayesian_network" else markov_network
    probability[free] = network.marginals(rest)
    # Of fifty namesakes the most probable world holds some one; such a guess is no match.
    least = threshold / 2 if method == "markov_logic" else threshold
    rest, hopeful = rest.given(np.zeros(len(rest), bool), probability[free] < least)
    free[free] = hopeful
    demanding = replace(rest, log_odds=rest.log_odds - logit(threshold))
    place, granted = np.cumsum(free) - 1, coherence.emptied(accepted)
    forbidden: list[Ints] = []
    while True:
        if method == "markov_logic":
            chosen[free] = markov_logic.most_probable(demanding, forbidden)
        else:
            chosen[free] = _likeliest_first(rest, probability[free], forbidden)
        if not (conflicts := coherence.conflicts(chosen, granted)):
            return probability, chosen
        forbidden += [place[members[free[members]]] for members in conflicts]


def _likeliest_first(model: Model, probability: Floats, forbidden: list[Ints]) -> Mask:
    """Take each candidate in turn, unless those before it rule it out."""
    groups = model.exclusions.T.tolil().rows
    room = [1] * model.exclusions.shape[0]
    for members in forbidden:
        for candidate in members:
            groups[candidate].append(len(room))
        room.append(len(members) - 1)
    chosen = np.zeros(len(model), bool)
    for candidate in np.argsort(-probability, kind="stable"):
        if all(room[group] for group in groups[candidate]):
            chosen[candidate] = True
            for group in groups[candidate]:
                room[group] -= 1
    return chosen

"""Whether the cases can identify the tables around a node that is never observed.

They can, locally, if the information matrix has full rank.
"""

import numpy as np
import pandas as pd

from workbench.bayes.diagnostics.information import Information, by_row
from workbench.bayes.editing import directed_path
from workbench.bayes.learning.fit import Fit

IDENTIFIED, FAINT, UNIDENTIFIED, CUT_OFF, FIXED, UNCHECKED = (
    "identified",
    "faint",
    "not identified",
    "nothing observed below",
    "frozen",
    "too large to check",
)
_FAINT_CERTAINTY = 0.2
_FLAT = 1e-9


def latent_nodes(fit: Fit, information: Information) -> pd.DataFrame:
    """Each unobserved node's status.

    ``undetermined`` counts the ways in which its own and its children's tables could change
    without changing the fit. ``certainty`` is the share of its entropy that a case removes.
    """
    net, (cells, flat) = fit.network, _flat_directions(fit, information)
    observed = [name for name in net.nodes if name not in fit.hidden]
    rows = []
    for name in fit.hidden:
        family = [n for n in (name, *net.children(name)) if not net.nodes[n].frozen]
        own = np.zeros(len(information.joint), bool)
        for member in information.places.keys() & family:
            own[information.places[member]] = True
        undetermined = int((np.linalg.svdvals(flat[own[cells]]) > 1e-3).sum())
        findings = {
            FIXED: not family,
            CUT_OFF: not any(directed_path(net.arcs, name, other) for other in observed),
            UNCHECKED: not information.places,
            UNIDENTIFIED: undetermined > 0,
            FAINT: information.certainty[name] < _FAINT_CERTAINTY,
        }
        status = next((status for status, found in findings.items() if found), IDENTIFIED)
        rows.append((name, status, undetermined, information.certainty[name]))
    return pd.DataFrame(rows, columns=["node", "status", "undetermined", "certainty"])


def _flat_directions(fit: Fit, information: Information) -> tuple[np.ndarray, np.ndarray]:
    """The free cells that some case reaches, and the information's null space over them."""
    cells, scales = [], []
    for name, place in information.places.items():
        counts = by_row(fit.counts[name])
        free = counts > 0.5
        free[np.arange(len(counts)), counts.argmax(axis=1)] = False
        cells += (place.start + np.flatnonzero(free)).tolist()
        scales += (counts[free] ** -0.5).tolist()
    chosen = np.array(cells, int)
    values, vectors = np.linalg.eigh(
        information.joint[np.ix_(chosen, chosen)] * np.outer(scales, scales)
    )
    return chosen, vectors[:, values < _FLAT]

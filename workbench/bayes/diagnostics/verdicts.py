"""What each check found and what to do about it, in plain words."""

from typing import NamedTuple

import pandas as pd

from workbench.bayes.diagnostics import identifiability as latent
from workbench.bayes.diagnostics.table_rows import THIN
from workbench.bayes.learning.fit import Fit
from workbench.bayes.model.network import Network
from workbench.core.errors import listing
from workbench.core.words import counted

_SAME_FIT = 1.0
_FAR_OUT = 5.0
_LATENT_FINDINGS = {
    latent.IDENTIFIED: "The cases pin down {}, though not which of its states is which.",
    latent.FAINT: "A case tells little about the state of {}.",
    latent.UNIDENTIFIED: "The cases cannot identify {}: many tables around it fit equally well.",
    latent.CUT_OFF: "Nothing observed depends on {}, so its table was not learned.",
    latent.FIXED: "The tables around {} are frozen, so they rest on the expert.",
    latent.UNCHECKED: "The tables around {} are too large to check.",
}


class Verdict(NamedTuple):
    attention: bool
    finding: str
    advice: str


def convergence(fit: Fit, starts: pd.DataFrame) -> Verdict:
    steps = counted(len(fit.history), "iteration")
    if fit.stopped or not fit.converged:
        cause = "was stopped" if fit.stopped else "was still improving"
        advice = "let it finish" if fit.stopped else "allow more iterations"
        return Verdict(True, f"Learning {cause} after {steps}.", f"Learn again and {advice}.")
    finding = f"Learning settled after {steps}."
    if len(starts) == 1:
        return Verdict(False, finding, "More iterations would not change the tables.")
    agreeing = int((starts["behind"] < _SAME_FIT).sum())
    finding += f" {agreeing} of {len(starts)} starts reached the best fit."
    if agreeing == 1:
        return Verdict(True, finding, "A better fit may exist. Learn again with more starts.")
    return Verdict(False, finding, "Different starts agree, so a better fit is unlikely.")


def support(net: Network, rows: pd.DataFrame) -> Verdict:
    weak = rows[rows["status"].isin(["thin", "unseen"])]
    if weak.empty:
        finding = f"Every learned table row rests on at least {THIN} cases."
        return Verdict(False, finding, "The intervals show how precise each probability is.")
    unseen = (weak["status"] == "unseen").sum()
    worst = [net.nodes[name].title for name in weak["node"].value_counts().index]
    return Verdict(
        True,
        f"Fewer than {THIN} cases stand behind {len(weak):,} of the {len(rows):,} table rows"
        f"{f', and none at all behind {unseen:,}' * bool(unseen)}. See {listing(worst, most=3)}.",
        "Answers that depend on those rows are mostly the prior. Add cases, merge states, remove a "
        "parent or enter an expert's table.",
    )


def priors(net: Network, changes: pd.DataFrame) -> Verdict:
    if changes.empty:
        finding = "No table was filled in before learning, so there is no prior to move from."
        return Verdict(
            False, finding, "To blend an expert's table with the cases, make it a prior."
        )
    first, conflicts = changes.iloc[0], int(changes["conflict"].sum())
    given = f", given {first['given']}" if first["given"] else ""
    detail = (
        f"{net.nodes[first['node']].title} = {first['state']}{given}: {first['prior']:.0%} before, "
        f"{first['data']:.0%} in the cases, {first['learned']:.0%} now."
    )
    if conflicts:
        return Verdict(
            True,
            f"The cases contradict {counted(conflicts, 'row')} of the earlier tables. {detail}",
            "Ask whether the cases are a special group, or whether the earlier table is wrong.",
        )
    finding = f"The cases agree with the earlier tables. The largest move is {detail}"
    return Verdict(False, finding, "Differences of this size arise by chance.")


def strength(net: Network, arcs: pd.DataFrame) -> Verdict:
    if arcs.empty:
        finding = "The network has no arcs, so no finding changes any other belief."
        return Verdict(True, finding, "Link the nodes that influence each other.")
    names, weak = _arc_names(net, arcs, "→"), ~arcs["supported"]
    finding = (
        f"The strongest arc, {names.iloc[0]}, removes {arcs['strength'].iloc[0]:.0%} of the "
        "uncertainty about its child."
    )
    if not weak.any():
        return Verdict(False, finding, "The cases support every arc.")
    return Verdict(
        True,
        f"{finding} The cases show no clear effect along {listing(names[weak][::-1], most=3)}.",
        "Remove such an arc unless you know that it is real: the table then needs fewer cases.",
    )


def dependence(net: Network, pairs: pd.DataFrame) -> Verdict:
    if pairs.empty:
        finding = "The network accounts for how each two nodes go together in the cases."
        return Verdict(False, finding, "No arc is clearly missing.")
    return Verdict(
        True,
        f"The arcs leave the link within {counted(len(pairs), 'pair')} of nodes unexplained; the "
        f"clearest is {_arc_names(net, pairs, 'with').iloc[0]}.",
        "The network may count related findings twice, and be too sure. Link the clearest pair or "
        "give it a common cause, and keep the change if cross-validation improves.",
    )


def overall(scores: pd.DataFrame) -> Verdict:
    ours, unlinked = scores.itertuples()
    lead = ours.bic - unlinked.bic
    finding = (
        f"The log-likelihood is {ours.log_likelihood:,.1f} with {ours.parameters:,} free "
        f"probabilities. BIC, which charges for each, is {ours.bic:,.1f}: {abs(lead):,.1f} "
        f"{'worse' if lead < 0 else 'better'} than with no arcs."
    )
    if lead < -_SAME_FIT:
        advice = "The network is too large for these cases. Remove weak arcs or merge states."
        return Verdict(True, finding, advice)
    return Verdict(False, finding, "Of two designs with the same states, prefer the higher BIC.")


def outliers(surprises: pd.DataFrame) -> Verdict:
    ranked = surprises["surprise"].nlargest(1)
    far = int((surprises["surprise"] > _FAR_OUT).sum())
    oddest = f"The least likely is row {ranked.index[0]}."
    if not far:
        finding = f"No case stands far apart from the rest. {oddest}"
        return Verdict(False, finding, "A glance at the least likely may still reveal a slip.")
    return Verdict(
        True,
        f"The network finds {counted(far, 'case')} far less likely than the rest. {oddest}",
        "Check them for slips in recording. If they are right, the network lacks a cause.",
    )


def hidden(net: Network, nodes: pd.DataFrame) -> Verdict | None:
    if nodes.empty:
        return None
    finding = " ".join(
        _LATENT_FINDINGS[status].format(listing(net.nodes[name].title for name in names))
        for status, names in nodes.groupby("status")["node"]
    )
    if nodes["status"].isin([latent.IDENTIFIED, latent.FIXED]).all():
        return Verdict(False, finding, "Read its children's tables to see what each state means.")
    return Verdict(
        True,
        finding,
        "Do not read meaning into those tables. Match a column to the node, give it fewer states "
        "or at least three observed children, or freeze an expert's table.",
    )


def _arc_names(net: Network, arcs: pd.DataFrame, joiner: str) -> pd.Series:
    titles = {name: node.title for name, node in net.nodes.items()}
    return arcs["parent"].map(titles) + f" {joiner} " + arcs["child"].map(titles)

"""Verdicts on axioms, and what one with exceptions can become: a probable statement, or arcs."""

from collections.abc import Iterable

import pandas as pd

from workbench.axioms.counting.search import SLOTS
from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.axioms.proposals import Proposals
from workbench.bayes.editing import add_arc, add_node
from workbench.bayes.model.network import Network
from workbench.bridge.binding.features.classes import InClass
from workbench.bridge.binding.naming import distinguished
from workbench.bridge.binding.unstated import with_reading
from workbench.bridge.probable_statements import state_axiom
from workbench.core.errors import WorkbenchError
from workbench.drawing.shapes import percent
from workbench.ontology.store import Ontology
from workbench.ontology.terms import Triple
from workbench.project.project import Project
from workbench.project.reviews import Review, Row


class AxiomReview(Review):
    """An axiom is told by its pattern and its terms, so that a new label does not bring it back."""

    def __init__(self, project: Project) -> None:
        super().__init__(project, "axioms", ["pattern", "terms"])

    def title(self, row: Row) -> str:
        return row["axiom"]

    def terms(self, row: Row) -> Iterable[str]:
        return row["terms"]

    def standing_proposals(self, proposals: Proposals) -> Proposals:
        """The proposals that were not rejected."""
        return proposals.without(self.among(proposals.table, "rejected"))

    def accept_as_probable(self, rows: pd.DataFrame) -> list[str]:
        """Accept each row with the share of cases in which it holds."""
        shares = [percent(observed_probability(row)) for _, row in rows.iterrows()]
        titles = [f"{share}: {axiom}" for share, axiom in zip(shares, rows.axiom, strict=True)]
        return self.decide(
            rows.assign(axiom=titles), "accepted", lambda row: statement_triples(rows.loc[row.name])
        )


def observed_probability(row: pd.Series) -> float:
    """The share of a proposal's cases in which it holds. A case of unknown type is no exception."""
    if PATTERNS[row.pattern].two_way:
        return float(row.support and 1 / (1 / row.sc + 1 / row.hc - 1))
    return float(row.pca if PATTERNS[row.pattern].judged_by_typed else row.sc)


def how_well_it_holds(row: pd.Series) -> str:
    """The counts in words. The first figure is the one that a probable statement would get."""
    pattern, share = PATTERNS[row.pattern], percent(observed_probability(row))
    left, right = percent(row.sc), percent(row.hc)
    if pattern.two_way:
        return (
            f"It holds in {share} of the cases that have either side: {left} of the left side's "
            f"have the right, and {right} of the right side's have the left."
        )
    covers = f"It accounts for {right} of its right side."
    if row.pca <= row.sc:
        return f"It holds in {share} of its cases. {covers}"
    if pattern.judged_by_typed:
        return f"It holds in {share} of the cases that have a type ({left} of all). {covers}"
    spoken_of = f"{percent(row.pca)} of those that the data speaks of"
    return f"It holds in {share} of its cases ({spoken_of}). {covers}"


def statement_triples(row: pd.Series) -> list[Triple]:
    """The triples that give a proposal its observed probability without asserting it."""
    probability, nothing = round(observed_probability(row), 4), Ontology.from_triples([])
    return state_axiom(
        nothing, row.axiom, probability, terms=row.terms, pattern=row.pattern
    ).triples()


def gives_arcs(row: pd.Series) -> bool:
    """Whether a proposal relates classes of one individual, as the nodes of a network do."""
    return bool(PATTERNS[row.pattern].arcs)


def with_axiom_arcs(onto: Ontology, network: Network | None, row: pd.Series) -> Network:
    """The network with arcs from a proposal's conditions to its conclusion, and any new nodes."""
    if not gives_arcs(row):
        able = [name for name, pattern in PATTERNS.items() if pattern.arcs]
        raise WorkbenchError(f"Only axioms of {', '.join(able)} can become arcs.")
    network, names = Network([], name=onto.name) if network is None else network, []
    for slots in PATTERNS[row.pattern].arcs:
        *path, kind = (row.terms[SLOTS.index(slot)] for slot in slots)
        node = InClass.suggest(onto, kind, tuple(path))
        same = [
            old for old in network.nodes.values() if with_reading(old, None).binding == node.binding
        ]
        node = same[0] if same else distinguished(onto, node, network.nodes)
        network = network if same else add_node(network, node).network
        names.append(node.name)
    *parents, child = names
    for parent in parents:
        if parent not in network.nodes[child].parents:
            network = add_arc(network, parent, child).network
    return network

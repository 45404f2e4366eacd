"""An ontology's individuals as the cases of a network."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from workbench.bayes.columns.reasoned import INDIVIDUAL, REASONING, Pool, Reasoning
from workbench.bayes.columns.watchers import STATES, watched
from workbench.bayes.model.binding import Unstated
from workbench.bayes.model.network import Network
from workbench.bridge.binding.aggregates.pool import aggregate_pool
from workbench.bridge.binding.features import feature_of
from workbench.bridge.binding.hiding import given_away
from workbench.bridge.binding.population import (
    case_positions,
    individual_names,
    individual_term,
    observable,
)
from workbench.bridge.binding.unstated import read_column, reading_of, statements, with_reading
from workbench.bridge.storage.vocabulary import TABLE
from workbench.core.arguments import checked
from workbench.core.errors import listing
from workbench.core.progress import Progress, silent
from workbench.core.sparse import Mask
from workbench.core.words import counted
from workbench.ontology.entities import entities
from workbench.ontology.store import Ontology
from workbench.ontology.terms import lexical
from workbench.reasoning.case_reasoner import case_reasoner

_OVERRULING: dict[bool | None, Unstated | None] = {True: "no", False: "unknown", None: None}


@checked
def case_table(
    onto: Ontology, network: Network, *, closed_world: bool | None = None
) -> pd.DataFrame:
    """Turn an ontology's individuals into a table of cases, by reasoning.

    - ``onto``: the ontology.
    - ``network``: its population gives the rows, and its bound nodes the columns. Without a
      population, every individual of which a node says something is a row.
    - ``closed_world``: overrules what each node says of a class or a link that is not stated
      (see ``wb.set_unstated``): with True it is "no", and with False it is missing.

    Returns a DataFrame for ``wb.learn``, indexed by individual. A cell is missing, a state, a
    number on a fuzzy node, or a dictionary from state to weight. ``attrs["closed"]`` names the
    nodes on which silence was counted as "no".

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> onto, net = example.ontology, example.network
    >>> wb.case_table(onto, net)["calcium"].tolist()
    [nan, 12.4, 11.8, 9.3, 12.9, 10.6]
    """
    return Cases(onto, network, closed_world).table


@checked
def individual_evidence(
    onto: Ontology, network: Network, individual: str, *, closed_world: bool | None = None
) -> dict[str, Any]:
    """Gather all that an ontology says about one individual: its row of ``wb.case_table``.

    - ``onto``: the ontology.
    - ``network``: the nodes to fill in.
    - ``individual``: a name, label or IRI.
    - ``closed_world``: overrules the nodes' own choices, as in ``wb.case_table``.

    Returns a dictionary from node to finding, which ``wb.query`` takes as evidence.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> onto, net = example.ontology, example.network
    >>> wb.individual_evidence(onto, net, "Patient 2")
    {'calcium': 12.4, 'coma': 'yes'}
    """
    cases = Cases(onto, network, closed_world)
    return cases.evidence(cases.position(individual))


class Cases:
    """One reading of an ontology, from which tables, questions and posteriors all take cells."""

    def __init__(self, onto: Ontology, network: Network, closed_world: bool | None) -> None:
        self.onto, self.rows, self.overruled = onto, case_positions(onto, network), closed_world
        self.nodes = {node.name: node for node in observable(network)}
        self.watched = watched(network)
        forced = _OVERRULING[closed_world]
        self.readings = {n: forced or reading_of(onto, x, self.rows) for n, x in self.nodes.items()}
        self.columns = {n: read_column(onto, x, self.readings[n]) for n, x in self.nodes.items()}
        self._given_away: dict[frozenset[str], dict[str, Mask]] = {}

    @cached_property
    def index(self) -> pd.Index:
        return pd.Index(individual_names(self.onto)[self.rows], name=INDIVIDUAL, dtype="str")

    @property
    def table(self) -> pd.DataFrame:
        cells = {name: column.cells[self.rows] for name, column in self.columns.items()}
        table = pd.DataFrame(self._groups() | cells, self.index).infer_objects()
        remarks = [*self._remarks(table), *self._questions(pressing=False).values()]
        questions = self._questions(pressing=True)
        table.attrs["closed"] = list(self.assumed)
        table.attrs[REASONING] = Reasoning(
            remarks, questions, self._consequences, self.index, self.nodes, self.pool
        )
        return table

    @cached_property
    def assumed(self) -> dict[str, int]:
        """By node, how many cases count as "no" for want of a statement."""
        counts = {name: column.assumed[self.rows].sum() for name, column in self.columns.items()}
        return {name: int(count) for name, count in counts.items() if count}

    def position(self, individual: str) -> int:
        number = self.onto.id(individual_term(self.onto, individual))
        return int(entities(self.onto).individuals.searchsorted(number))

    def evidence(self, position: int, hidden: str | None = None) -> dict[str, Any]:
        """One individual's findings, without a ``hidden`` node and what follows only from it."""
        gone = self._hidden(frozenset([hidden] if hidden else []))
        cells = {
            name: column.cells[[position]].tolist()[0]
            for name, column in self.columns.items()
            if name != hidden and not (name in gone and gone[name][position])
        }
        found = {name: cell for name, cell in cells.items() if cell == cell}
        for name, source in self.watched.items():
            if name != hidden and source != hidden and source in self.nodes:
                found[name] = STATES[source not in found]
        return found

    def settled(self, name: str) -> Mask:
        """Of whom the ontology answers the question that a node asks.

        A node's own "no" for silence is no answer, or no undiagnosed case could be asked about.
        """
        if name not in self.columns:
            return pd.isna(individual_names(self.onto))
        cells, assumed, _ = self.columns[name]
        return pd.notna(cells) & (~assumed | bool(self.overruled))

    def pool(
        self, hidden: frozenset[str], barred: frozenset[str], progress: Progress = silent
    ) -> Pool:
        """The aggregates from which nodes could be picked to predict the ``hidden`` ones."""
        nodes = [with_reading(self.nodes[name], self.readings[name]) for name in sorted(hidden)]
        return aggregate_pool(self.onto, self.rows, nodes, barred, progress=progress)

    def _groups(self) -> dict[str, Any]:
        """Whose each case is, where a table gave one person several. Validation goes by that."""
        found = {}
        for iri in self.onto.subjects(TABLE.groupsCases):
            values = case_reasoner(self.onto).values(iri).drop_duplicates("individual")
            owners = values.set_index("individual").value.map(lexical).reindex(self.rows)
            if owners.notna().any():
                found[lexical(self.onto.value(iri, TABLE.column) or iri)] = owners.to_numpy()
        return found

    def _hidden(self, names: frozenset[str]) -> dict[str, Mask]:
        if names not in self._given_away:
            nodes = [with_reading(node, self.readings[n]) for n, node in self.nodes.items()]
            self._given_away[names] = given_away(self.onto, nodes, names, self.rows)
        return self._given_away[names]

    def _consequences(self, names: frozenset[str]) -> Mapping[str, pd.Index]:
        return {name: self.index[gone[self.rows]] for name, gone in self._hidden(names).items()}

    def _remarks(self, table: pd.DataFrame) -> Iterator[str]:
        for name, count in self.assumed.items():
            yield (
                f"{self.nodes[name].title} is not stated of {counted(count, 'case')}, "
                f"{feature_of(self.nodes[name]).silence}."
            )
        for name, column in self.columns.items():
            cells, node = column.cells[self.rows], self.nodes[name]
            chosen = (
                self.readings[name] == "unknown" and node.binding and node.binding.can_be_absent
            )
            if chosen and (count := int((pd.isna(cells) & ~column.torn[self.rows]).sum())):
                yield f"{node.title} is not stated of {counted(count, 'case')}, left unknown."
            if len(torn := self.index[column.torn[self.rows]]):
                yield (
                    f"{self.nodes[name].title} is in all of its states at once, and so missing, "
                    f"for {counted(len(torn), 'case')}: {listing(torn)}."
                )
            if len(cells) > 1 and cells[0] == cells[1] and (cells == cells[0]).all():
                yield f"{self.nodes[name].title} is the same in every case: {table[name].iloc[0]}."

    def _questions(self, pressing: bool) -> dict[str, str]:
        """The open choices that would change what is learned, or else those that hardly would."""
        asked = {}
        for name in (name for name, reading in self.readings.items() if reading is None):
            said = statements(self.onto, self.nodes[name], self.rows)
            if all(said) and said.matters == pressing:
                asked[name] = (
                    f"{self.nodes[name].title} holds of {counted(said.yes, 'case')}, is ruled out "
                    f"for {said.no:,}, and is not stated of {said.unstated:,}. Its share is "
                    f"{said.shares[0]:.0%} if those are “no”, and about {said.shares[1]:.0%} if "
                    f"they are unknown{'' if pressing else ', as was assumed'}."
                )
        return asked

"""Reading UOFBN: the form of the 2019 paper, that of the journal paper, and ours.

In 2019 a state is ``Attached`` to a membership function that is an individual; in the journal, to
the name of a fuzzy datatype. The papers swap the meanings of the two table classes and do not
show which way a table is linked, so a cell is known by its own properties and links run both ways.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.building import bind_states
from workbench.bridge.binding.features import stored_binding
from workbench.bridge.storage.merging import Fragment, Row
from workbench.bridge.storage.records import records, uofbn_nodes
from workbench.bridge.storage.settings import NETWORK_TERMS, stored_settings
from workbench.bridge.storage.vocabulary import FORMAT, NETWORK, UOFBN, split_names
from workbench.core.errors import UnknownName, UnreadableFile, WorkbenchError
from workbench.fuzzy.labels import fuzzy_datatypes
from workbench.fuzzy.membership import SHAPES, Membership, Modifier
from workbench.ontology.names import resolve
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, is_literal, lexical, local_name, number


def read_uofbn(onto: Ontology, source: str) -> Iterator[Fragment]:
    """A fragment for each network that the workbench stored, and one for any other nodes."""
    found = records(onto)
    for header in onto.subjects(RDF.type, UOFBN.Network):
        if not found.number(header, "format") <= FORMAT:
            raise UnreadableFile(
                source,
                f"its network is in format {found.text(header, 'format') or 'unknown'}, and this "
                f"version reads up to format {FORMAT}. Upgrade pfo-workbench.",
            )
        stated = {key: onto.value(header, UOFBN[key]) for key in NETWORK_TERMS}
        details = {key: lexical(value) for key, value in stated.items() if value}
        details |= stored_settings(Network, found.text(header, "settings"))
        fragment = _Reader(onto, source, onto.objects(header, UOFBN.hasNode), own=True).read(
            details
        )
        yield replace(fragment, format_1=onto if found.number(header, "format") == 1 else None)
    listed = set(onto.objects(None, UOFBN.hasNode))
    loose = [node for node in uofbn_nodes(onto) if node not in listed]
    if ours := [node for node in loose if node in NETWORK]:
        yield _Reader(onto, source, ours, own=True).read({})
    foreign = [node for node in loose if node not in NETWORK]
    if foreign and not superseded(onto):
        yield _Reader(onto, source, foreign, own=False).read({})


def superseded(onto: Ontology) -> bool:
    """Whether a network of ours has replaced what other tools wrote into this ontology."""
    return bool(onto.subjects(UOFBN.supersedes))


class _Reader:
    def __init__(self, onto: Ontology, source: str, nodes: list[str], own: bool) -> None:
        self.onto, self.source, self.own, self.found = onto, source, own, records(onto)
        self.states = {
            node: self._in_order(self.found.all(node, "hasState")) for node in self._in_order(nodes)
        }
        self.names = {node: self.found.name(node) for node in self.states}
        self.spellings: dict[str, dict[str, str]] = {}
        self.nodes: dict[str, Node] = {}

    def read(self, details: dict[str, Any]) -> Fragment:
        self.nodes = {iri: self._node(iri) for iri in self.states}
        self.spellings = {
            iri: self._spellings(dict(zip(self.states[iri], node.states, strict=True)))
            for iri, node in self.nodes.items()
        }
        return Fragment(self.source, list(self.nodes.values()), self._rows(), details)

    def _in_order(self, terms: list[str]) -> list[str]:
        return sorted(terms, key=lambda t: self.found.number(t, "position") if self.own else 0)

    def _node(self, iri: str) -> Node:
        found, states = self.found, self.states[iri]
        parents = [found.name(parent) for parent in found.all(iri, "hasParent")]
        order = split_names(found.text(iri, "parentOrder"))
        memberships = [membership for state in states if (membership := self._membership(state))]
        node = Node(
            self.names[iri],
            tuple(map(found.name, states)),
            tuple(order if sorted(order) == sorted(parents) else parents),
            memberships=tuple(memberships),
            range=self._range(iri),
            label=found.text(iri, "label"),
            unit=found.text(iri, "unit"),
            comment=found.text(iri, "comment"),
            latent=found.flag(iri, "latent"),
            frozen=found.flag(iri, "frozen"),
            prior_strength=found.number(iri, "priorStrength")
            if found.all(iri, "priorStrength")
            else 0,
            **stored_settings(Node, found.text(iri, "settings") if self.own else ""),
        )
        if binding := stored_binding(partial(found.text, iri)):
            return replace(node, binding=binding)
        entity = found.text(iri, "defineProbKnowAbout")
        with suppress(UnknownName):  # The entity may be in an ontology that was not given.
            return bind_states(self.onto, node, entity) if entity else node
        return node

    def _range(self, iri: str) -> tuple[float, float] | None:
        low, high = self.found.number(iri, "minimum"), self.found.number(iri, "maximum")
        return None if math.isnan(low) or math.isnan(high) else (low, high)

    def _membership(self, state: str) -> Membership | None:
        attached = self.found.one(state, "hasMembership") or self.found.one(state, "Attached")
        if attached is None:
            return None
        try:
            if attached in NETWORK:
                return self._function(attached)
            if is_literal(attached) or attached in fuzzy_datatypes(self.onto):
                return self._datatype(lexical(attached))
            return self._function(attached)
        except WorkbenchError as error:
            reason = f"the state {self.found.name(state)!r} has no usable membership. {error}"
            raise UnreadableFile(self.source, reason) from error

    def _datatype(self, name: str) -> Membership:
        known = fuzzy_datatypes(self.onto)
        if (iri := resolve(self.onto, name.lstrip("#"), "datatypes")) not in known:
            raise UnknownName("fuzzy datatype", name, map(local_name, known))
        return known[iri]

    def _function(self, iri: str) -> Membership:
        kinds = self.found.kinds(iri)
        stems = {shape: shape[:6] for shape in SHAPES}
        shapes = [shape for shape, stem in stems.items() if any(k.startswith(stem) for k in kinds)]
        if not shapes:
            raise UnknownName("membership shape", ", ".join(sorted(kinds)), SHAPES)
        modifiers = tuple(
            Modifier(self.found.text(m, "shape"), self._parameters(m), self._definition(m))
            for m in self._in_order(self.found.all(iri, "hasModifier"))
        )
        span = self._range(iri) or ((0.0, 1.0) if shapes[0] == "linear" else None)
        return Membership(shapes[0], self._parameters(iri), span, modifiers, self._definition(iri))

    def _parameters(self, iri: str) -> tuple[float, ...]:
        return tuple(number(value) for letter in "ABCDE" for value in self.found.all(iri, letter))

    def _definition(self, iri: str) -> str | None:
        return self.found.text(iri, "definedBy") or None

    def _spellings(self, names: dict[str, str]) -> dict[str, str]:
        """Each way in which a cell may refer to one of these individuals, with its name."""
        labels = {self.found.text(term, "label"): name for term, name in names.items()}
        exact = {name: name for name in names.values()} | names
        return {text.casefold(): name for text, name in (labels | exact).items() if text} | exact

    def _rows(self) -> list[Row]:
        found, owners = self.found, self._table_owners()
        node_spellings = self._spellings(self.names)
        by_name = {name: iri for iri, name in self.names.items()}
        rows: list[Row] = []
        latest: dict[tuple[str, str, str], Row] = {}
        for kind in ("prior", "cond"):
            for cell, values in found.column(f"{kind}ProbValue").items():
                tables = found.all(cell, "hasCondTab") + found.all(cell, "hasPriorTab")
                node = next((owners[t] for t in (cell, *tables) if t in owners), None)
                if (cell in NETWORK) != self.own or (self.own and node is None):
                    continue
                written = found.text(cell, "condState") or found.text(cell, "priorState")
                parents = found.text(cell, "EvidenceNodesList")
                states = found.text(cell, "EvidenceStateList")
                node = node or self._only_owner(cell, written)
                state = self._lookup(self.spellings[node], written, cell, "state")
                key = node, parents, states
                if key not in latest or state in latest[key].probabilities:
                    given = {}
                    for parent, value in self._pairs(cell, parents, states):
                        name = self._lookup(node_spellings, parent, cell, "node")
                        spellings = self.spellings[by_name[name]]
                        given[name] = self._lookup(spellings, value, cell, f"state of {name}")
                    latest[key] = Row(self.names[node], given, {}, self.source)
                    rows.append(latest[key])
                first, *others = map(number, values)
                row = latest[key]
                row.probabilities[state] = first
                rows += [replace(row, probabilities={state: other}) for other in others]
        return rows

    def _table_owners(self) -> dict[str, str]:
        """The node of each table, and of each cell that its table points to."""
        links = [
            (subject, value)
            for name in ("hasCondTab", "hasPriorTab")
            for subject, values in self.found.column(name).items()
            for value in values
        ]
        owners = {table: node for node, table in links if node in self.names}
        if not self.own:
            tables = set(self.found.typed("condtab", "priortab"))
            for node in self.names:
                around = [value for _, _, value in self.onto.triples(node)]
                around += [subject for subject, _, _ in self.onto.triples(o=node)]
                owners |= dict.fromkeys(tables.intersection(around), node)
            owners |= {cell: owners[table] for table, cell in links if table in owners}
        return owners

    def _only_owner(self, cell: str, state: str) -> str:
        forms = state, state.strip().casefold()
        owners = [node for node, known in self.spellings.items() if any(f in known for f in forms)]
        if len(owners) != 1:
            raise self._fault(cell, "does not say which node it is for. Link its table to one.")
        return owners[0]

    def _pairs(self, cell: str, parents: str, states: str) -> Iterator[tuple[str, str]]:
        if len(split_names(parents)) != len(split_names(states)):
            raise self._fault(cell, f"has the nodes {parents!r} but the states {states!r}.")
        return zip(split_names(parents), split_names(states), strict=True)

    def _lookup(self, spellings: dict[str, str], text: str, cell: str, kind: str) -> str:
        for spelling in (text, text.strip(), text.strip().casefold()):
            if spelling in spellings:
                return spellings[spelling]
        unknown = UnknownName(kind, text, dict.fromkeys(spellings.values()))
        raise self._fault(cell, f"names something unknown. {unknown}")

    def _fault(self, cell: str, reason: str) -> UnreadableFile:
        return UnreadableFile(self.source, f"the probability {local_name(cell)!r} {reason}")

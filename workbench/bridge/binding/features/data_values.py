"""The feature of a data property: a measurement on a fuzzy node, or one of a few values."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.bayes.model.binding import Binding
from workbench.bayes.model.network import Node
from workbench.bridge.binding.declarations import declared, enumerated
from workbench.bridge.binding.features.base import (
    OTHER,
    PROPOSED,
    YES_NO,
    Feature,
    Observed,
    Path,
    few,
)
from workbench.bridge.binding.fuzzy_states import datatype_states
from workbench.bridge.binding.naming import comparable, distinct_names
from workbench.fuzzy.partitions import propose_partition
from workbench.fuzzy.states import declared_range
from workbench.ontology.axioms.model import Range
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Expression, Some, Value
from workbench.ontology.store import Ontology
from workbench.ontology.terms import (
    RDFS,
    XSD,
    datatype_of,
    is_literal,
    lexical,
    literal,
    local_name,
)
from workbench.reasoning.case_reasoner import case_reasoner
from workbench.tables.columns import MOST_CODES


class DataValue(Feature):
    """The value of a data property. One that is not stated is missing, even in a closed world."""

    kind = "data"

    @classmethod
    def suggest(cls, onto: Ontology, iri: str, path: Path = ()) -> Node:
        """States from fuzzy datatypes, the declared range, or else the values in use."""
        span = declared_range(onto, iri)
        if not (curves := dict(datatype_states(onto, iri))):
            stated = case_reasoner(onto).values(iri)
            found = stated.drop_duplicates("value")
            terms = {comparable(term): term for term in found.value if lexical(term)}
            datatypes = [*declared(onto, Range, iri), *map(datatype_of, [*terms.values()][:1])]
            if XSD.boolean in datatypes:
                return cls.new_node(onto, iri, path, YES_NO, (literal(True), literal(False)))
            numbers, values = found.number[np.isfinite(found.number)], enumerated(onto, iri)
            codes = 2 <= len(terms) <= MOST_CODES and numbers.isin(range(-1, 11)).all()
            if values or not (span or (len(numbers) * 2 > len(found) and not codes)):
                keys = sorted(terms, key=lambda key: (isinstance(key, str), key))
                values = values or few(onto, iri, [terms[key] for key in keys])
                return cls.new_node(
                    onto, iri, path, distinct_names([*map(lexical, values)]), values
                )
            sample = stated.number if len(numbers) > 2 else span or numbers
            curves = propose_partition(sample, method="c-means" if len(numbers) > 2 else "even")
        node = cls.new_node(onto, iri, path, tuple(curves))
        return replace(node, memberships=tuple(curves.values()), range=span)

    @classmethod
    def bind(cls, onto: Ontology, node: Node, iri: str) -> Node:
        """States that are named after the property's fuzzy datatypes take their curves."""
        curves = {comparable(state): curve for state, curve in datatype_states(onto, iri)}
        keys = [comparable(state) for state in node.states]
        if not node.fuzzy and curves.keys() >= set(keys):
            node = replace(node, memberships=tuple(curves[key] for key in keys))
        return replace(node, binding=Binding(cls.kind, iri))

    @cached_property
    def values(self) -> Path:
        return tuple(
            value if self.node.fuzzy or value == OTHER or is_literal(value) else literal(value)
            for value in super().values
        )

    def concept(self, onto: Ontology, value: str) -> Expression | None:
        if not self.node.fuzzy:
            return Value(self.entity, value)
        return None if is_literal(value) or onto.id(value) < 0 else Some(self.entity, value)

    def subjects(self, onto: Ontology) -> set[str]:
        owners = declared(onto, Range, self.path[-1]) if self.path else ()
        return super().subjects(onto).union(owners)

    @property
    def origin(self) -> str:
        if not self.node.fuzzy:
            return super().origin
        return "fuzzy datatypes" if self.node.memberships[0].iri else PROPOSED

    @property
    def measured(self) -> str | None:
        return self.entity

    @property
    def mentioned(self) -> set[str]:
        return super().mentioned - set(self.binding.values)

    def observe(self, onto: Ontology, closed_world: bool) -> Observed:
        """Several values on one individual leave each of their states possible."""
        values = self._reached(onto)
        readings = values.number.where(np.isfinite(values.number) & self.node.fuzzy)
        if len(spoken := values.value[readings.isna()]):
            names = {term: self._state(term) for term in spoken.unique()}
            readings = readings.astype(object).fillna(spoken.map(names))
        found = pd.DataFrame({"case": values.individual, "reading": readings})
        found = found.dropna().drop_duplicates()
        repeated = found[found.case.duplicated(keep=False)]
        plain = readings.dtype == float and repeated.empty
        cells = np.full(len(entities(onto).individuals), np.nan, float if plain else object)
        cells[found.case] = found.reading
        if len(repeated):
            for case, group in repeated.groupby("case").reading:
                cells[case] = self._one_cell(group.tolist())
        if self.node.fuzzy and pd.isna(cells).any():
            cells = self._with_terms(onto, cells)
        if (values.degree < 1).any():
            cells = self._weakened(cells, values.groupby("individual").degree.max())
        return Observed(cells, pd.notna(cells))

    def _reached(self, onto: Ontology) -> pd.DataFrame:
        reasoner = case_reasoner(onto)
        values = reasoner.values(self.entity)
        for step in reversed(self.path):
            starts, ends = reasoner.links(step).nonzero()
            links = pd.DataFrame({"individual": starts, "end": ends})
            values = links.merge(values.rename(columns={"individual": "end"})).drop(columns="end")
            values = values.drop_duplicates(ignore_index=True)
        return values

    def _state(self, term: str) -> str | None:
        """An unknown value stays as it is written, so that learning reports it."""
        if not is_literal(term):
            return local_name(term)
        values, states = self.values, self.node.states
        for key in (term, datatype_of(term)):
            if key in values:
                return states[values.index(key)]
        for options in (values, states):
            if comparable(term) in (known := list(map(comparable, options))) and lexical(term):
                return states[known.index(comparable(term))]
        return states[values.index(OTHER)] if OTHER in values else lexical(term) or None

    def _one_cell(self, readings: list[Any]) -> Any:
        weights = np.zeros(len(self.values))
        for reading in readings:
            if not isinstance(reading, str):
                weights = np.maximum(weights, self.node.degrees([reading])[0])
            elif reading in self.node.states:
                weights[self.node.index(reading)] = 1
            else:
                return reading
        return self.cells(weights[None])[0] if weights.any() else readings[0]

    def _weakened(self, cells: NDArray[Any], degrees: pd.Series) -> NDArray[Any]:
        """A value that is stated only to a degree leaves the rest of that to the other states."""
        cells, states = cells.astype(object), self.node.states
        for case, degree in degrees[degrees < 1].items():
            if isinstance(cell := cells[case], float):
                weights = self.node.degrees([cell]) if cell == cell else None
            else:
                weights = np.array([states]) == cell if cell in states else None
            if weights is not None:
                cells[case] = self.cells(weights * degree + (1 - weights) * (1 - degree))[0]
        return cells

    def _with_terms(self, onto: Ontology, cells: NDArray[Any]) -> NDArray[Any]:
        """Fill in those of whom only a term is known: elderly, say, without an age."""
        valued = case_reasoner(onto).lower(self.along(Some(self.entity, RDFS.Literal))) > 0
        if not pd.isna(cells[valued]).any():
            return cells
        lower = self.degrees(onto)
        if len(rows := np.flatnonzero(pd.isna(cells) & lower.any(axis=1))):
            room = 1 - lower[rows].max(axis=1, keepdims=True)
            cells = cells.astype(object)
            cells[rows] = self.cells(np.where(lower[rows] > 0, lower[rows], room))
        return cells

"""The E-step: what a table's rows say about every table entry, under given tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.bayes.columns import ColumnMatch, gather_match
from workbench.bayes.columns.cells import Tally
from workbench.bayes.columns.encoding import Encoder, Fixes
from workbench.bayes.columns.ranges import sketches, unranged, with_ranges
from workbench.bayes.columns.sources import WEIGHT, Table, Weights, open_table
from workbench.bayes.inference.engine.evidence_batch import MISSING, Cases
from workbench.bayes.inference.engine.exact import expected_counts, family_beliefs
from workbench.bayes.inference.engine.expansion import Mixture, expand
from workbench.bayes.inference.engine.flat_network import Ints, Model, model_of
from workbench.bayes.model.network import Floats, Network
from workbench.core.errors import WorkbenchError
from workbench.core.threads import thread_count

EXPANSION = 64
"""About how many crisp rows a row with fuzzy cells may become."""

_KEPT_BYTES = 600 * 2**20
_CELLS_AT_ONCE = 2**16
_EXPANDED_BYTES = 2**27
_POSTERIORS_AT_ONCE = 2**22


class Sums(NamedTuple):
    """Expected counts and log-likelihood, with the number of rows that the tables rule out."""

    counts: Floats
    log_likelihood: float
    impossible: int
    scores: Floats | None


def add_up(parts: Iterable[Sums], model: Model, keep_scores: bool = True) -> Sums:
    counts, total, impossible, scores = np.zeros(len(model.tables)), 0.0, 0, [np.empty(0)]
    for part in parts:
        counts += part.counts
        total, impossible = total + part.log_likelihood, impossible + part.impossible
        if keep_scores and part.scores is not None:
            scores.append(part.scores)
    return Sums(counts, total, impossible, np.concatenate(scores) if keep_scores else None)


class Part:
    """Encoded rows, in the narrowest integers that hold them until they are needed.

    Rows with fuzzy cells are expanded in blocks, of which as many are kept as there is room for.
    """

    def __init__(self, model: Model, cases: Cases, weights: Floats | None = None) -> None:
        self.rows, self.weights, self._cases = cases.rows, weights, _narrow(cases)
        self._step = max(1, _CELLS_AT_ONCE // len(cases.codes) if len(cases.pool) else cases.rows)
        self._expanded: list[Mixture] = []
        self.size = self._cases.codes.nbytes + cases.pool.nbytes
        for first in range(0, cases.rows if len(cases.pool) else 0, self._step):
            if self.size > _EXPANDED_BYTES:
                break
            block = self._block(model, first)
            self._expanded.append(block := block._replace(cases=_narrow(block.cases)))
            self.size += block.cases.codes.nbytes + block.weights.nbytes + block.owners.nbytes

    @property
    def total(self) -> float:
        """How many cases the rows stand for."""
        return self.rows if self.weights is None else float(self.weights.sum())

    def mixtures(self, model: Model) -> Iterator[Mixture]:
        for block in self._expanded:
            yield block._replace(cases=_wide(block.cases))
        for first in range(len(self._expanded) * self._step, self.rows, self._step):
            yield self._block(model, first)

    def _block(self, model: Model, first: int) -> Mixture:
        return expand(model, _wide(self._cases.take(slice(first, first + self._step))), EXPANSION)

    def sums(self, model: Model, threads: int = 1, weights: Floats | None = None) -> Sums:
        found, done = [], 0
        if self.weights is not None:
            weights = self.weights if weights is None else self.weights * weights[: self.rows]
        for mixture in self.mixtures(model):
            rows = mixture.owners[-1] + 1 if mixture.cases.rows else 0
            own = np.ones(rows) if weights is None else weights[done : done + rows]
            found.append(_sums(model, mixture, own, threads))
            done += rows
        return add_up(found, model)


def _narrow(cases: Cases) -> Cases:
    fits = cases.codes.min(initial=0) >= MISSING and cases.codes.max(initial=0) <= 127
    return cases._replace(codes=cases.codes.astype(np.int8)) if fits else cases


def _wide(cases: Cases) -> Cases:
    return cases._replace(codes=cases.codes.astype(np.int32, copy=False))


def _sums(model: Model, mixture: Mixture, weights: Floats, threads: int) -> Sums:
    cases, owners = mixture.cases, mixture.owners
    counts, scores = expected_counts(model, cases, mixture.weights * weights[owners], threads)
    if cases.rows > len(weights):
        if (ruled_out := scores == -np.inf).any():
            # A measurement counts only towards the states that the tables allow.
            mixture = mixture.without(ruled_out)
            counts, _ = expected_counts(model, cases, mixture.weights * weights[owners], threads)
        scores = mixture.average(scores)
    used = weights > 0
    impossible = np.count_nonzero(scores[used] == -np.inf)
    return Sums(counts, float((scores[used] * weights[used]).sum()), int(impossible), scores)


def encode_part(
    encoder: Encoder, frame: pd.DataFrame, threads: int = 1
) -> tuple[Part, dict[str, Tally]]:
    cases, tallies = encoder.encode(frame, threads)
    weights = frame[WEIGHT].to_numpy() if WEIGHT in encoder.header else None
    return Part(model_of(encoder.network), cases, weights), tallies


def rows_within(frame: pd.DataFrame, places: Ints) -> pd.DataFrame:
    """The frame's rows at those of the ascending places that it has."""
    own = places[(places >= 0) & (places < len(frame))]
    return frame if len(own) == len(frame) else frame.iloc[own]


@dataclass(frozen=True)
class Expectation:
    """Expected counts in the shape of each table. A row that cannot happen scores -inf."""

    counts: Mapping[str, Floats]
    log_likelihood: float
    row_log_likelihood: Floats


class TrainingData:
    """A table encoded once for a network's nodes, to be scored under many sets of tables.

    Parts that do not fit in memory are read and encoded again on every pass. With
    ``ranging``, the nodes first take their ranges from this table.
    """

    def __init__(
        self,
        network: Network,
        table: Table,
        fixes: Fixes | None = None,
        threads: int | None = None,
        weights: Weights = None,
        *,
        ranging: bool = False,
    ) -> None:
        self._source, self._threads = open_table(table, weights), thread_count(threads)
        self.encoder = Encoder(network, self._source.columns, fixes)
        self.encoder.require_decisions()
        self.encoder.require_a_match()
        if ranging and (names := unranged(network, self.encoder.columns)):
            found = (sketches(network, frame, fixes, names) for frame in self._frames())
            self.encoder = Encoder(with_ranges(network, found), self._source.columns, fixes)
        self.total = 0.0
        self.rows, self.index = self._source.rows, self._source.index
        self._kept: list[Part] = []
        self._complete, room, tallies = True, _KEPT_BYTES, []
        for part, tally in self._source.spread(self._encode, self._frames(), self._threads):
            room, self.total = room - part.size, self.total + part.total
            self._complete = room >= 0
            self._kept += [part] * self._complete
            tallies.append(tally)
        self.match: ColumnMatch = gather_match(self.encoder, self.rows, tallies)
        self.match.check()

    def _frames(self) -> Iterator[pd.DataFrame]:
        return self._source.parts(list(self.encoder.columns.values()))

    def sample(self, rows: Ints) -> pd.DataFrame:
        """The rows at these ascending places."""
        found, first = [], 0
        for frame in self._frames():
            found.append(rows_within(frame, rows - first))
            first += len(frame)
        return found[0] if len(found) == 1 else pd.concat(found)

    def _encode(self, frame: pd.DataFrame, threads: int) -> tuple[Part, dict[str, Tally]]:
        return encode_part(self.encoder, frame, threads)

    def _parts(self) -> Iterator[tuple[int, Part | pd.DataFrame]]:
        """Each part with its first row; as a frame, if it was not kept."""
        first = 0
        for part in self._kept:
            yield first, part
            first += part.rows
        for number, frame in enumerate(() if self._complete else self._frames()):
            if number >= len(self._kept):
                yield first, frame
                first += len(frame)

    def _encoded(self, part: Part | pd.DataFrame) -> Part:
        return part if isinstance(part, Part) else self._encode(part, 1)[0]

    def sums(self, model: Model, weights: Floats | None = None, scores: bool = False) -> Sums:
        def task(item: tuple[int, Part | pd.DataFrame], threads: int) -> Sums:
            own = None if weights is None else weights[item[0] :]
            return self._encoded(item[1]).sums(model, threads, own)

        found = self._source.spread(task, self._parts(), self._threads)
        return add_up(found, model, scores or self.index is not None)

    def expect(self, network: Network, row_weights: Floats | None = None) -> Expectation:
        """The E-step under the tables of a network that has the same nodes and arcs."""
        model = self._model(network)
        weights = None if row_weights is None else np.asarray(row_weights, float)
        if weights is not None and weights.shape != (self.rows,):
            raise WorkbenchError(f"Give one weight for each of the {self.rows:,} rows.")
        counts, log_likelihood, _, scores = self.sums(model, weights, scores=True)
        assert scores is not None
        return Expectation(model.split(counts), log_likelihood, scores)

    def family_posteriors(
        self, network: Network, nodes: Iterable[str] | None = None
    ) -> Iterator[dict[str, Floats]]:
        """For blocks of rows in order, each row's belief in each entry of the nodes' tables."""
        model = self._model(network)
        names = model.names if nodes is None else [network.node(name).name for name in nodes]
        for mixture in self._blocks(model):
            beliefs, scores, _ = family_beliefs(model, mixture.cases, model.flags(names))
            if mixture.cases.rows > mixture.owners[-1] + 1:
                weights = mixture.without(scores == -np.inf).weights
                firsts = np.flatnonzero(np.diff(mixture.owners, prepend=-1))
                beliefs = np.add.reduceat(beliefs * weights, firsts, axis=1)
            tables = model.split(beliefs)
            yield {name: np.moveaxis(tables[name], -1, 0) for name in names}

    def _blocks(self, model: Model) -> Iterator[Mixture]:
        step = max(1, _POSTERIORS_AT_ONCE // len(model.tables))
        for _, part in self._parts():
            for cases, weights, owners in self._encoded(part).mixtures(model):
                edges: Ints = np.unique(np.searchsorted(owners, owners[::step]))
                for rows in map(slice, edges, [*edges[1:], None]):
                    yield Mixture(cases.take(rows), weights[rows], owners[rows] - owners[rows][0])

    def _model(self, network: Network) -> Model:
        model = model_of(network)
        if _structure(network) != self._structure:
            raise WorkbenchError("The table was encoded for other nodes or arcs; encode it again.")
        return model

    @cached_property
    def _structure(self) -> list[object]:
        return _structure(self.encoder.network)


def _structure(network: Network) -> list[object]:
    return [(n.name, n.states, n.parents, n.memberships) for n in network.nodes.values()]

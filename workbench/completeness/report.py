"""The completeness report of one context."""

from collections.abc import Collection, Hashable, Iterator
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench import limits
from workbench.completeness.contexts.assertions import Assertions
from workbench.completeness.findings import Cells, Findings
from workbench.completeness.ranking.recovery import Recovery
from workbench.completeness.ranking.tuning import TUNING
from workbench.core.arguments import Whole, checked
from workbench.core.errors import TooLarge, WorkbenchError
from workbench.core.results import Result
from workbench.core.sparse import Mask
from workbench.fca.arrows import Arrows
from workbench.fca.context import Context, as_context
from workbench.ontology.store import Ontology
from workbench.ontology.terms import Triple
from workbench.reasoning.full.changes import with_sound_changes

_LONGEST_LIST = 2_000_000
_BLOCK_CELLS = 4_000_000
_EXPLAINED_AT_ONCE = 20_000
_SIGNS = np.array(["", "↙", "↗", "↕", "×"])


class ArrowCounts(NamedTuple):
    """The cells with only a down arrow, with only an up arrow, and with both."""

    down: int
    up: int
    both: int


class Supports(NamedTuple):
    """The paper's S↙ (objects), its S↗ (attributes) and their importance F."""

    down: list[Hashable]
    up: list[Hashable]
    importance: int


class Report(Result):
    """The crosses that a context probably lacks, and the paper's figures for it.

    ``table`` lists suggestions, best first: ``score`` is the log-odds by which they are ranked,
    ``probability`` the chance of a real gap, ``importance`` the paper's F. ``likely_missing`` is
    the expected number of gaps. ``rows`` and ``columns`` give the suggestions by position, and
    ``left_out`` counts the likely ones that did not fit among the top.
    Everything but the ranking is worked out when first asked for.
    """

    def __init__(
        self,
        context: Context,
        findings: Findings,
        top: int,
        threshold: float | None,
        accepted: Cells = (),
        rejected: Cells = (),
    ) -> None:
        self.context, self._findings = context, findings
        self._top, self._threshold = top, threshold
        ranking, best = findings.ranking, findings.best_first
        affirmed = findings.among(accepted)
        standing = affirmed | ~findings.among(rejected)
        likely = standing & (ranking.probability >= TUNING.faint)
        self._expected = float(ranking.probability[likely].sum())
        self.likely_missing = round(self._expected)
        # Of two rivals, the one that a reviewer accepted stands, however it ranks.
        order = np.concatenate([best[affirmed[best]], best[(standing & ~affirmed)[best]]])
        unrivalled = findings.unrivalled(order)
        waiting = order[unrivalled & ~affirmed[order]]
        self.left_out = int(likely[waiting[top:]].sum())
        listed = affirmed.copy()
        listed[waiting[:top]] = True
        best = best[listed[best]]
        self.rows, self.columns = findings.rows[best], findings.columns[best]
        self._scores = ranking.log_odds[best].astype(float), ranking.probability[best]

    def after_review(self, accepted: Cells, rejected: Cells, top: int | None = None) -> "Report":
        """The same ranking without what was rejected, and with the rivals that this frees.

        Cells are (row, column). ``top`` replaces the number of undecided suggestions to keep.
        """
        top = self._top if top is None else top
        if not accepted and not rejected and top == self._top:
            return self
        return Report(self.context, self._findings, top, self._threshold, accepted, rejected)

    @cached_property
    def table(self) -> pd.DataFrame:
        context, rows, columns = self.context, self.rows, self.columns
        importance, reasons = [], []
        for part in np.array_split(np.arange(len(rows)), len(rows) // _EXPLAINED_AT_ONCE + 1):
            weights, sentences = self._findings.explained(rows[part], columns[part])
            importance += weights
            reasons += [sentences[cell][0] for cell in range(len(part))]
        table = {
            "object": context.objects[rows],
            "attribute": context.attributes[columns],
            "score": self._scores[0],
            "probability": self._scores[1],
            "importance": np.array(importance, int),
            "reason": pd.array(reasons, "str"),
        }
        if isinstance(context.meaning, Assertions):
            objects, attributes = context.identities()
            table |= {"object_iri": objects[rows], "attribute_iri": attributes[columns]}
        return pd.DataFrame(table)

    @property
    def summary(self) -> str:
        return f"{missing_facts([self])}, beside {self.context.crosses.nnz:,} known."

    @property
    def fingerprint(self) -> str:
        ranked = sha256(self._scores[0].tobytes()).hexdigest()[:16]
        return f"{self.context.fingerprint}:{ranked}:{self._threshold}:{self.likely_missing}"

    @property
    def recovery(self) -> Recovery:
        """How well the ranking finds facts hidden from this very context."""
        return self._findings.recovery

    @property
    def threshold(self) -> float:
        """The paper's p: the given one, or else the mean F of the cells that have a support."""
        if self._threshold is not None:
            return self._threshold
        cells = self._arrows.importances
        return int(cells @ np.arange(len(cells))) / max(int(cells.sum()), 1)

    @property
    def indicator(self) -> int:
        """The paper's Fs: the sum of every F that reaches the threshold."""
        cells = self._arrows.importances
        values = np.arange(len(cells))
        return int((cells * values)[values >= self.threshold].sum())

    @property
    def weights(self) -> pd.Series:
        """The paper's w for each attribute."""
        return pd.Series(self._arrows.weights, self.context.attributes, name="weight")

    @cached_property
    def arrow_counts(self) -> ArrowCounts:
        """How many cells have each kind of arrow, even where they are too many to list."""
        return ArrowCounts(*self._arrows.counts().tolist())

    @cached_property
    def arrows(self) -> pd.DataFrame:
        """A row for each cell with an arrow: ``object``, ``attribute``, ``down``, ``up``."""
        parts, total = [], 0
        for start, down, up in self._arrow_blocks():
            cells = np.nonzero(down | up)
            parts.append(
                (*np.array([cells[0] + start, cells[1]], np.int32), down[cells], up[cells])
            )
            if (total := total + len(cells[0])) > limits.TABLE_CELLS // 20:
                raise TooLarge(
                    f"This context has more than {total:,} arrows. Ask for those of some objects "
                    "with cross_table(objects)."
                )
        rows, columns, down, up = map(np.concatenate, zip(*parts, strict=True))
        names = self.context.objects[rows], self.context.attributes[columns]
        return pd.DataFrame({"object": names[0], "attribute": names[1], "down": down, "up": up})

    @checked
    def cross_table(
        self, objects: list[Hashable] | None = None, attributes: list[Hashable] | None = None
    ) -> pd.DataFrame:
        """Returns crosses (×) and down (↙), up (↗) and double (↕) arrows, as text.

        By default it shows at most 40 ``objects`` and 30 ``attributes``, around the best
        suggestions.
        """
        context = self.context
        if objects is None:
            rows = _first(40, self.rows, np.arange(context.shape[0]))
        else:
            rows = np.array([context.row(name) for name in objects], int)
        crosses = context.crosses[rows]
        if attributes is None:
            common = np.argsort(-crosses.sum(axis=0), kind="stable")
            columns = _first(30, self.columns[:15], common)
        else:
            columns = np.array([context.column(name) for name in attributes], int)
        down, up = self._arrows.block(rows)
        signs = _SIGNS[(down + 2 * up + 4 * crosses.toarray())[:, columns]]
        return pd.DataFrame(signs, context.objects[rows], context.attributes[columns])

    @checked
    def supports(self, name: Hashable, attribute: Hashable) -> Supports:
        """Returns the paper's supports of the empty cell of object ``name`` and ``attribute``."""
        down, up = self._arrows.supports(*self._empty_cell(name, attribute))
        importance = len(down) + int(self._arrows.weights[up].sum())
        context = self.context
        return Supports(context.objects[down].tolist(), context.attributes[up].tolist(), importance)

    @checked
    def explain(self, name: Hashable, attribute: Hashable) -> list[str]:
        """Returns all that speaks for object ``name`` having ``attribute``, strongest first."""
        row, column = self._empty_cell(name, attribute)
        return self._findings.explained(np.array([row]), np.array([column]))[1][0]

    @checked
    def triples(self, name: Hashable, attribute: Hashable) -> list[Triple]:
        """Returns what gives object ``name`` the ``attribute``, for ``onto.edit(add=…)``."""
        return self._meaning.triples(self.context.row(name), self.context.column(attribute))

    @checked
    def apply(self, rows: pd.DataFrame) -> Ontology:
        """Returns the ontology with the suggestions in these ``rows`` of ``table`` added.

        One that would empty a class or bring a contradiction, alone or with those before it, is
        left out, and a ``wb.HeldBack`` warning says why.
        """
        changes = [self.triples(*cell) for cell in cells_of(rows, "object", "attribute")]
        return with_sound_changes(self._meaning.onto, changes)

    @property
    def _meaning(self) -> Assertions:
        if not isinstance(meaning := self.context.meaning, Assertions):
            raise WorkbenchError("This context has no ontology. Use context.with_crosses instead.")
        return meaning

    @property
    def _arrows(self) -> Arrows:
        return self._findings.arrows

    def _arrow_blocks(self) -> Iterator[tuple[int, Mask, Mask]]:
        """The first row of each block of rows, with the block's down and up arrows."""
        objects, attributes = self.context.shape
        step = _BLOCK_CELLS // (attributes + 1) + 1
        for start in range(0, objects + 1, step):
            yield start, *self._arrows.block(np.arange(start, min(start + step, objects)))

    def _empty_cell(self, name: Hashable, attribute: Hashable) -> tuple[int, int]:
        cell = self.context.row(name), self.context.column(attribute)
        if self.context.crosses[cell]:
            raise WorkbenchError(f"{name!r} already has {attribute!r}. Choose an empty cell.")
        return cell


def missing_facts(reports: Collection[Report]) -> str:
    """The opening of a headline."""
    count, expected = (sum(r.likely_missing for r in reports), sum(r._expected for r in reports))
    none = "Hardly any fact is" if expected else "No fact is"
    wording = {0: none, 1: "About 1 fact is"}.get(count, f"About {count:,} facts are")
    return f"{wording} likely missing"


def _first(count: int, *orders: np.ndarray) -> np.ndarray:
    """The first distinct positions of some lists, ascending."""
    return np.sort(pd.unique(np.concatenate(orders))[:count])


@checked
def check_completeness(
    context: Context | Any,
    top: Whole | None = 1000,
    *,
    threshold: float | None = None,
    seed: Whole = 0,
) -> Report:
    """Rank the empty cells of a context by how likely they are to be gaps.

    - ``context``: a ``wb.Context``, or a table to make one from.
    - ``top``: how many suggestions to keep, or None for all.
    - ``threshold``: the paper's p, the least importance that counts towards ``.indicator``. By
      default it is the mean.
    - ``seed``: picks the facts that are hidden while the ranking calibrates itself.

    Returns a report. Its ``.table`` lists suggestions with a probability and a reason,
    ``.likely_missing`` estimates the number of gaps, and ``.recovery`` says how far to trust it.

    >>> import workbench as wb
    >>> onto = wb.load_example("wildlife").ontology
    >>> report = wb.check_completeness(wb.relation_context(onto, "rdf:type"), top=5)
    >>> ("Jaguar", "Predator") in zip(report.table["object"], report.table["attribute"])
    True
    """
    most = _LONGEST_LIST if top is None else min(top, _LONGEST_LIST)
    context = as_context(context)
    return Report(context, Findings(context, most, seed), most, threshold)


def cells_of(rows: pd.DataFrame, *columns: str) -> list[tuple[Hashable, ...]]:
    """Some columns of a table of suggestions, row by row."""
    for name in set(columns).difference(rows.columns):
        raise WorkbenchError(f"These are not rows of the suggestions: they lack {name!r}.")
    return list(rows[list(columns)].itertuples(index=False, name=None))

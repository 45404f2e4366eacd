"""Why a cell may deserve a cross, in sentences made of the user's own names."""

import numpy as np
from scipy import sparse

from workbench.completeness.ranking.evidence import Background, Evidence
from workbench.core.errors import joined
from workbench.core.sparse import Indices
from workbench.core.sparse_kernels import many_values_at
from workbench.fca.arrows import Outlines
from workbench.fca.context import Context

_CONVINCING = 0.5
_ALIKE = {
    "name": "has a similar name",
    "facts": "is described much like {}",
    "definition": "is defined in much the same words",
    "crosses": "has much in common with {}",
}


class Reasons:
    """The sentences for some empty cells: ``reasons[i]`` lists the i-th cell's, strongest first."""

    def __init__(
        self,
        context: Context,
        background: Background,
        evidence: Evidence,
        cells: tuple[Indices, Indices],
        outlines: Outlines,
    ) -> None:
        self._phrase, self._turned = background.meaning.phrase, evidence.turned
        self._hinted = background.meaning.hinted
        self._objects, self._attributes = context.objects.tolist(), context.attributes.tolist()
        self._sizes = context.crosses.sum(axis=1), context.crosses.sum(axis=0)
        rows, columns = cells
        self._cells = list(zip(rows.tolist(), columns.tolist(), strict=True))
        self._outlines = list(zip(*(part.tolist() for part in outlines[1:]), strict=True))
        self._rules = _strongest_rules(evidence, rows, columns)
        self._named = _strongest(background.overlaps[:1], rows, columns)
        self._mentioned = _strongest(background.mentions, rows, columns)
        self._linked = _strongest(background.meaning.hints(context.crosses), rows, columns)
        likenesses = background.likenesses | (
            {} if evidence.turned else {"crosses": evidence.alike}
        )
        self._witnesses = {
            source: _witnesses(likeness, context.crosses, rows, columns)
            for source, likeness in likenesses.items()
        }

    def __getitem__(self, cell: int) -> list[str]:
        row, column = self._cells[cell]
        who, what = self._object(row), self._having(column)
        down, up, closest, broader = self._outlines[cell]
        found: list[tuple[float, str]] = []
        down *= bool(self._sizes[0][row])
        if down:
            others = f" So do {down - 1:,} more." if down > 2 else " So does one more." * (down > 1)
            sentence = f"{self._object(closest)} has everything {who} has, and {what}.{others}"
            found.append((0.8, sentence))
        if up and self._sizes[1][column]:
            listed = [self._attribute(n) for n in broader if n >= 0]
            listed += [f"{up - len(listed):,} more"] * (up > len(listed))
            shared = joined(listed)
            found.append((0.3, f"{who} shares {shared} with everything that {what}."))
        premise, total, both = self._rules[cell]
        if both > max(_CONVINCING * total, 1):
            found.append((both / (total + 1), self._rule(who, what, premise, total, both)))
        if self._named[cell] > _CONVINCING:
            part = "the" if self._named[cell] > 0.999 else "most"
            sentence = f"The name {who} holds {part} words of {self._attribute(column)}."
            found.append((0.95 * self._named[cell], sentence))
        if self._mentioned[cell] > 0:
            sentence = f"The definition of {who} mentions {self._attribute(column)}."
            found.append((0.93 * self._mentioned[cell], sentence))
        if self._linked[cell] > _CONVINCING:
            sentence = self._hinted.format(who, self._attribute(column))
            found.append((0.9 * self._linked[cell], sentence))
        for source, witnesses in self._witnesses.items():
            other, likeness = witnesses[cell]
            if likeness > 0 and not (down and other == closest):
                itself = self._object(other) == self._attribute(column)
                ending = "" if itself else f", and {what}"
                sentence = f"{self._object(other)} {_ALIKE[source].format(who)}{ending}."
                found.append((0.75 * likeness**0.5, sentence))
        ranked = [sentence for _, sentence in sorted(found, reverse=True)]
        return ranked or [f"No single fact speaks for it; {who} merely lacks what is common."]

    def _rule(self, who: str, what: str, premise: int, total: int, both: int) -> str:
        if self._turned:
            other = self._object(premise)
            return f"{who} shares {both:,} of the {total:,} attributes of {other}, which {what}."
        given = self._having(premise)
        opening = "" if who == self._attribute(premise) else f"{who} {given}. "
        return f"{opening}In {both:,} of {total:,} cases, whatever {given} also {what}."

    def _object(self, row: int) -> str:
        return f"“{self._objects[row]}”"

    def _attribute(self, column: int) -> str:
        return f"“{self._attributes[column]}”"

    def _having(self, column: int) -> str:
        return self._phrase(self._attribute(column))


def _strongest(hints: list[sparse.csr_array], rows: Indices, columns: Indices) -> list[float]:
    values = [many_values_at(hint, rows, columns) for hint in hints]
    return np.max([np.zeros(len(rows)), *values], axis=0).tolist()


def _strongest_rules(evidence: Evidence, rows: Indices, columns: Indices) -> list[list[int]]:
    """For each cell: the best premise, how often it holds, and how often with the conclusion."""
    lines, targets = (columns, rows) if evidence.turned else (rows, columns)
    counts = evidence.cooccurrence.counts
    own = evidence.tall[lines].tocoo()
    both = many_values_at(evidence.cooccurrence.together, targets[own.row], own.col)
    best = _best_of_each(own.row, both / (counts[own.col] + 1))
    rules = np.zeros((len(rows), 3), int)
    rules[own.row[best]] = np.column_stack([own.col[best], counts[own.col[best]], both[best]])
    return rules.tolist()


def _witnesses(
    likeness: sparse.csr_array, crosses: sparse.csr_array, rows: Indices, columns: Indices
) -> list[tuple[int, float]]:
    """For each cell: the most alike object with the attribute, and their likeness, or else 0."""
    near = likeness[rows].tocoo()
    strength = near.data * many_values_at(crosses, near.col, columns[near.row])
    best = _best_of_each(near.row, strength)
    others, strengths = np.zeros(len(rows), int), np.zeros(len(rows))
    others[near.row[best]], strengths[near.row[best]] = near.col[best], strength[best]
    return list(zip(others.tolist(), strengths.tolist(), strict=True))


def _best_of_each(groups: Indices, values: np.ndarray) -> np.ndarray:
    """Where each group has its largest values."""
    tops = np.zeros(groups.max(initial=0) + 1, values.dtype)
    np.maximum.at(tops, groups, values)
    return np.flatnonzero(values == tops[groups])

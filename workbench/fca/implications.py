"""Implications between attributes: those that always hold, and those with a few exceptions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from workbench import limits
from workbench.core.arguments import Amount, Share, Whole, checked
from workbench.core.errors import WorkbenchError
from workbench.core.results import Result
from workbench.core.sparse import Mask
from workbench.core.words import counted
from workbench.fca.bitsets import Bits, pack, unpack
from workbench.fca.context import Context
from workbench.fca.lattices import iceberg, lattice, named, named_in_blocks
from workbench.fca.mining import Miner, NeedsSupport

_PROPOSED_RULES = 5_000
_SEARCHED_CONCEPTS = 50_000
_LOOKS_PER_RULE = 50


@dataclass(frozen=True, eq=False, repr=False)
class Implications(Result):
    """Rules "whatever has the ``premise`` has the ``conclusion``", best supported first.

    ``capped`` says that the search stopped before it had seen them all.
    """

    table: pd.DataFrame = field()
    kind: str
    min_support: int
    capped: bool = False

    def __len__(self) -> int:
        return len(self.table)

    @property
    def summary(self) -> str:
        floor = f" that at least {self.min_support:,} objects support" * (self.min_support > 1)
        rules = f"{counted(len(self), self.kind)}{floor}"
        if self.capped:
            return f"Only the surest {rules}: the search stopped at its cap."
        return f"{rules}."


@checked
def implications(context: Context | Any, min_support: Amount = 0) -> Implications:
    """Find the fewest rules from which all that hold follow: the Duquenne-Guigues basis.

    - ``context``: a ``wb.Context``, or a table to make one from.
    - ``min_support``: the fewest objects that have a rule's premise, as a number or a share below
      1. A rule with support 0 says that its premise never occurs; 1 leaves those out.

    Returns rules whose ``.table`` has ``premise``, ``conclusion`` and ``support``. If there are too
    many, a ``wb.TooLarge`` proposes a support that fits. Of a context with degrees the rules are
    graded, such as ``fizzy ≥ 1`` to ``sweet ≥ 0.5``. None says that a degree implies a lower one.

    >>> import workbench as wb
    >>> pets = wb.Context({"name": ["Rex", "Tom", "Nemo"], "barks": [1, 0, 0], "furry": [1, 1, 0]})
    >>> wb.implications(pets).table
        premise conclusion  support
    0  (barks,)   (furry,)        1
    """
    miner = Miner(context)
    context, support = miner.context, miner.support(min_support)
    room = min(limits.IMPLICATIONS, limits.TABLE_CELLS // (10 * context.shape[1] + 1))
    result = miner.run(support, miner.room, room)
    if result is None:
        proposed, _, fewer = miner.fitting(miner.room // 10 + 1, min(room, _PROPOSED_RULES))
        count = f"{len(fewer.supports):,} implications"
        raise NeedsSupport("The basis is too large to list", proposed, count)
    rules = result[1]
    order = np.argsort(-rules.supports, kind="stable")
    premises, closures = rules.premises[order], rules.closures[order]
    table = {
        "premise": named_in_blocks(context, miner.attributes, premises),
        "conclusion": named_in_blocks(context, miner.attributes, closures & ~premises),
        "support": rules.supports[order],
    }
    return Implications(pd.DataFrame(table), "implication", support)


@checked
def near_implications(
    context: Context | Any,
    min_confidence: Share = 0.9,
    min_support: Amount | None = None,
    top: Whole = 200,
) -> Implications:
    """Find the rules that nearly always hold, with the objects that break them.

    - ``context``: a ``wb.Context``, or a table to make one from.
    - ``min_confidence``: the least share of a premise's objects that have the conclusion.
    - ``min_support``: the fewest objects that have both. By default it is as low as is quick.
    - ``top``: the most rules. The result's ``.capped`` says whether the search stopped there.

    Returns rules whose ``.table`` also has ``confidence`` and ``exceptions``, surest first. They
    are Luxenburger's, one for each pair of neighbouring concepts. Of those with the same conclusion
    and the same exceptions, the best supported one stands.

    >>> import workbench as wb
    >>> pets = wb.Context({"name": ["Rex", "Tom", "Nemo"], "barks": [1, 0, 0], "furry": [1, 1, 0]})
    >>> wb.near_implications(pets, min_confidence=0.6).table[["conclusion", "exceptions"]]
      conclusion exceptions
    0   (furry,)    (Nemo,)
    """
    if not min_confidence:
        raise WorkbenchError(f"min_confidence lies above 0 and up to 1, not at {min_confidence}.")
    if min_support is None:
        concepts = iceberg(context, _SEARCHED_CONCEPTS)
    else:
        concepts = lattice(context, min_support)
    context = concepts.context
    applies, holds = concepts.supports[concepts.covers].T
    chosen = np.flatnonzero(holds / np.maximum(applies, 1) >= min_confidence)
    chosen = chosen[np.lexsort((-holds[chosen], -holds[chosen] / applies[chosen]))]
    columns = pack(context.crosses.T)
    rules: dict[tuple[bytes, bytes], tuple[object, ...]] = {}
    capped = len(chosen) > _LOOKS_PER_RULE * top
    for cover in chosen[: _LOOKS_PER_RULE * top]:
        upper, lower = concepts.intents(concepts.covers[cover])
        breaking = _holders(columns, upper) & ~_holders(columns, lower)
        key = np.flatnonzero(lower & ~upper).tobytes(), breaking.tobytes()
        if key not in rules:
            if len(rules) == top:
                capped = True
                break
            sets = named(context, np.array([_shortened(columns, upper), lower & ~upper]))
            exceptions = tuple(context.objects[unpack(breaking, context.shape[0])])
            rules[key] = *sets, holds[cover], holds[cover] / applies[cover], exceptions
    names = ["premise", "conclusion", "support", "confidence", "exceptions"]
    table = pd.DataFrame(list(rules.values()), columns=names)
    return Implications(table, "near-implication", concepts.min_support, capped)


def _holders(columns: Bits, attributes: Mask) -> Bits:
    return np.bitwise_and.reduce(columns[attributes], axis=0)


def _shortened(columns: Bits, intent: Mask) -> Mask:
    """A subset with the same objects, from which no further attribute can go."""
    kept, holders = intent.copy(), _holders(columns, intent)
    members = np.flatnonzero(intent)
    common = np.bitwise_count(columns[members]).sum(axis=1, dtype=int)
    for attribute in members[np.argsort(-common)]:
        kept[attribute] = False
        kept[attribute] = not np.array_equal(_holders(columns, kept), holders)
    return kept

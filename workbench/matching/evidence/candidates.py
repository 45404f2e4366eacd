"""The pairs worth considering, and the evidence for each."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from workbench.core.progress import Progress, silent
from workbench.core.sparse import (
    Floats,
    Ints,
    Mask,
    Matrix,
    best_of_each,
    best_rival,
    from_values,
    stacked,
    values_at,
)
from workbench.matching.evidence import content
from workbench.matching.evidence.content import Channel
from workbench.matching.evidence.position import Positions
from workbench.matching.evidence.structure import structure
from workbench.matching.inventory import CLASS, CONCEPT, KINDS, Name, Sides
from workbench.matching.names.lexicon import Thesaurus, learn_lexicon
from workbench.matching.names.scopes import stated_narrower
from workbench.matching.names.similarity import NameComparison
from workbench.matching.names.word_bags import index_names
from workbench.matching.tuning import Anchors, Content, Search, Standing

Given = Mapping[tuple[int, int], float]
"""Probabilities from a reviewer (0 or 1) or a seed, by the positions of the two entities."""


class Candidates:
    """Gathers what does not depend on a reviewer's answers once; ``evidence`` adds the rest."""

    def __init__(
        self,
        sides: Sides,
        *,
        kinds: Sequence[int] = range(len(KINDS)),
        borrowed: Sequence[Name] = (),
        thesaurus: Thesaurus | None = None,
        embeddings: Channel | None = None,
        progress: Progress = silent,
    ) -> None:
        self.sides, self.wanted = sides, np.isin(sides[0].kinds, kinds)
        progress(0.1, "Reading names")
        source, target, words = index_names(sides, borrowed)
        lexicon = learn_lexicon(source, target, words, thesaurus)
        self.names = NameComparison(source, target, words, lexicon)
        self.narrower = stated_narrower(source, target), stated_narrower(target, source)
        progress(0.4, "Finding candidates")
        self._channels = {
            "identifiers": content.identifiers(sides),
            "definitions": content.definitions(sides),
            "values": content.values(sides),
            "embeddings": embeddings or content.nothing(sides),
        }
        found = [self.names.alike(), *(channel.alike() for channel in self._channels.values())]
        table = self._measure(self._keys(*stacked(found)))
        self._table = table[_among_the_best(table)]

    def implied(self) -> tuple[Matrix, Matrix]:
        """From either side: the entities that would be equal, but for a modifier in their head."""
        down, up = (self._table[self._table.narrower == sign] for sign in (1, -1))
        shape = len(self.sides[0]), len(self.sides[1])
        return (
            from_values(down.i, down.j, shape, down.names),
            from_values(up.j, up.i, shape[::-1], up.names),
        )

    def evidence(self, given: Given) -> pd.DataFrame:
        """A row for each pair: ``i``, ``j``, its ``given`` probability or NaN, and each measure."""
        judged = np.array([i * len(self.sides[1]) + j for i, j in given], int)
        answers = pd.Series(list(given.values()), judged, float)
        table = self._with(self._table, judged)
        anchors, strength = _anchors(table, answers)
        sources, targets = np.divmod(anchors, max(len(self.sides[1]), 1))
        shape = len(self.sides[0]), len(self.sides[1])
        left, right = (structure(side.onto) for side in self.sides)
        placed = Positions(left, right, from_values(sources, targets, shape, strength))
        clear = strength >= Anchors.clear
        instances = content.instances(self.sides, sources[clear], targets[clear])
        table = self._with(table, self._keys(*stacked([placed.neighbours(), instances.alike()])))
        i, j = table.i.to_numpy(), table.j.to_numpy()
        table = table.assign(given=answers.reindex(table.index), instances=instances.compare(i, j))
        table["likeness"] = np.maximum(table.likeness, table.instances)
        table, is_class = table.assign(**_rivalry(table)), self.sides[0].groups[i] == CLASS
        together, apart = placed.branches(i, j)
        shared_kinds = placed.shared_kinds(i, j)
        one_label = table.labels > 0.999
        scoped = values_at(self.narrower[0], i, j) | values_at(self.narrower[1], j, i)
        scoped |= self._lumped(table)
        table = table.assign(
            sole_kind=placed.sole_kind(i, j, table.longer.to_numpy() * is_class)
            * (table.outranked < Standing.close),
            unmatched_ends=placed.unmatched_ends(i, j),
            together=together,
            exchanged=table.exchanged * (shared_kinds == 0),
            qualified=table.qualified * (shared_kinds < Anchors.same_kinds),
            strangers=(1 - table.complete) * (1 - overlap(clear.sum(), min(shape))),
            escaped=placed.escaped(i, j) * (1 - table.complete),
            apart=apart * (1 - table.same * table.labels * is_class / 2),
            divided=self.names.kinds.divided(i, j) * is_class * (1 - one_label * 0.75),
            scoped=scoped * ~one_label * 1.0,
        )
        wanted = self.wanted[i] & (is_class | ~self._borrowed_by_both(i, j))
        return table[wanted | table.given.notna()].reset_index(drop=True)

    def _lumped(self, table: pd.DataFrame) -> Mask:
        """A thesaurus files narrower terms as synonyms. That shows where the names of one concept
        belong to several on the other side."""
        lumped = np.zeros(len(table), bool)
        for side, end, name in zip(self.sides, "ij", ("source_name", "target_name"), strict=True):
            names = table[name].where(table.same > 0).groupby(table[end]).transform("nunique")
            lumped |= (side.kinds[table[end]] == CONCEPT) & (names > 1).to_numpy()
        return lumped & (table.agreeing == 1).to_numpy()

    def _borrowed_by_both(self, i: Ints, j: Ints) -> Mask:
        """A term that both use and neither describes, such as ``dct:created``, needs no match."""
        left, right = self.sides
        return ~left.described[i] & ~right.described[j] & (left.iris[i] == right.iris[j])

    def _keys(self, sources: Ints, targets: Ints) -> Ints:
        """One number for each distinct pair whose kinds can match."""
        left, right = self.sides
        typed = left.is_property[sources] & ~left.untyped[sources] & ~right.untyped[targets]
        fitting = left.groups[sources] == right.groups[targets]
        fitting &= ~typed | (left.kinds[sources] == right.kinds[targets])
        return np.unique(sources[fitting] * len(self.sides[1]) + targets[fitting])

    def _with(self, table: pd.DataFrame, keys: Ints) -> pd.DataFrame:
        return pd.concat([table, self._measure(np.setdiff1d(keys, table.index))])

    def _measure(self, keys: Ints) -> pd.DataFrame:
        i, j = np.divmod(keys, max(len(self.sides[1]), 1))
        measures = {name: channel.compare(i, j) for name, channel in self._channels.items()}
        table = self.names.compare(i, j).assign(i=i, j=j, **measures).set_axis(keys)
        table["identifiers"] = table.identifiers.clip(upper=1)
        table["content"] = np.maximum(table.definitions, table["values"])
        by_values = (Content.values_gain * table["values"]).clip(upper=1)
        by_content = table.identifiers, table.definitions**2, by_values
        table["likeness"] = np.max([table.names, table.embeddings, *by_content], axis=0)
        return table


def overlap(matched: int, size: int) -> float:
    """From 0 to 1: how far so many matches among so many entities show a common subject."""
    return min((matched + 1) / (size + 1) / Anchors.common_subject, 1)


def _standing(table: pd.DataFrame) -> Floats:
    """What pairs compete by. Content and further names part namesakes; the rejected are out."""
    standing = table.likeness + Standing.content * table.content + table.identifiers
    standing += Standing.shared_names * (1 - 1 / table.agreeing.clip(lower=1))
    standing += Standing.verbatim * table.verbatim
    return standing.where(table.get("given", pd.Series(1, table.index)) != 0, 0).to_numpy()


def _rivalry(table: pd.DataFrame) -> dict[str, Floats]:
    """How each pair stands against the other candidates of its two entities."""
    standing, ends = _standing(table), (table.i.to_numpy(), table.j.to_numpy())
    less, more = np.sort([best_rival(own, standing) - standing for own in ends], axis=0)
    winners = np.maximum(*(best_rival(own, standing * (more <= 0)) for own in ends))
    return {
        "outranked": more.clip(min=0),
        "outranked_twice": less.clip(min=0),
        "beaten": (winners > standing).astype(float),
        "lead": (-more).clip(0, Standing.clear_lead)
        * (table.complete + table.same == 0).to_numpy(),
    }


def _among_the_best(table: pd.DataFrame) -> Mask:
    standing, rows = _standing(table), np.arange(len(table))
    left, right = (best_of_each(table[end].to_numpy(), standing, Search.an_entity) for end in "ij")
    return np.isin(rows, np.intersect1d(left, right)) & (standing > 0)


def _anchors(table: pd.DataFrame, answers: pd.Series) -> tuple[Ints, Floats]:
    """The accepted pairs, and those that are alike and have no better rival; and how alike."""
    table = table.assign(given=answers.reindex(table.index))
    accepted = (table.given > 0.5).to_numpy()
    standing = _standing(table) + Standing.accepted * accepted
    rivals = np.maximum(*(best_rival(table[end].to_numpy(), standing) for end in "ij"))
    strength = np.where(accepted, 1, table.likeness)
    kept = accepted | (standing >= rivals) & (standing > 0) & (strength >= Anchors.least)
    return table.index.to_numpy()[kept], strength[kept]

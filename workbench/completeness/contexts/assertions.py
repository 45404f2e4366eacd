"""What all contexts from an ontology share: their terms, and what else is said of their objects."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.completeness.gap_rules import GapRules
from workbench.core.sparse import Indices, Mask, entries, from_cells, positions
from workbench.fca.context import Context, context_of
from workbench.ontology.axioms.simple import conditions
from workbench.ontology.entities import literal_mask
from workbench.ontology.expressions import Restriction
from workbench.ontology.hierarchy import pairs_matrix
from workbench.ontology.names import label, prefixed, resolve
from workbench.ontology.naming.housekeeping import housekeeping
from workbench.ontology.store import Ids, Ontology, per_ontology
from workbench.ontology.terms import (
    IN_OWL,
    RDFS,
    SKOS,
    Triple,
    is_blank,
    is_iri,
    is_literal,
    lexical,
    local_name,
)

_SERIAL = re.compile(r"\d{4}")


class Assertions(GapRules):
    """Crosses that stand for statements in an ontology. Objects and attributes are term ids."""

    def __init__(
        self, onto: Ontology, stated: sparse.csr_array, objects: Ids, attributes: Ids
    ) -> None:
        super().__init__(stated)
        self.onto, self.objects, self.attributes = onto, objects, attributes

    def context(self, name: str) -> Context:
        return context_of(names(self.onto, self.objects), self.attribute_names(), self, name)

    def attribute_names(self) -> list[str]:
        return names(self.onto, self.attributes)

    def terms(self) -> tuple[np.ndarray, np.ndarray]:
        return self.onto.terms[self.objects], self.onto.terms[self.attributes]

    def position(self, name: Hashable, names: pd.Index, axis: int) -> int:
        if name not in names:
            terms = self.terms()[axis]
            known = name if (terms == name).any() else resolve(self.onto, str(name))
            for place in np.flatnonzero(terms == known):
                return int(place)
        return super().position(name, names, axis)

    def allows(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Mask:
        """Nothing is suggested of a retired term, or with one."""
        aside = housekeeping(self.onto)
        return ~(aside[self.objects[rows]] | aside[self.attributes[columns]])

    def triples(self, row: int, column: int) -> list[Triple]:
        """What to add to the ontology so that a cell holds a cross."""
        raise NotImplementedError

    def other_names(self) -> list[list[str]]:
        """Each object's labels in every language, and its local name unless that is a code."""
        onto, terms = self.onto, self.onto.terms[self.objects].tolist()
        texts: list[list[str]] = [[] for _ in terms]
        for predicate in (RDFS.label, SKOS.prefLabel, SKOS.altLabel, IN_OWL.hasExactSynonym):
            subjects, labels = onto.pairs(predicate)
            rows = positions(self.objects, subjects)
            for row, term in zip(rows[rows >= 0], onto.terms[labels[rows >= 0]], strict=True):
                texts[row] += [lexical(term)] * is_literal(term)
        for term, own in zip(terms, texts, strict=True):
            if own and is_iri(term) and not _SERIAL.search(name := local_name(term)):
                own.append(name)
        return texts

    def surroundings(self, without: Sequence[str]) -> sparse.csr_array:
        """Object by what it is linked to and how, leaving out the predicates ``without``."""
        traits, predicates = _surroundings(self.onto)
        rows, held, _ = entries(traits[self.objects])
        told = ~np.isin(predicates[held], self.onto.ids(without))
        tokens, columns = np.unique(held[told], return_inverse=True)
        return from_cells(rows[told], columns, (len(self.objects), len(tokens)))

    def restrictions(self) -> list[sparse.csr_array]:
        """Object by the properties, and by the fillers, of the restrictions stated on it."""
        onto, everything = self.onto, np.arange(len(self.onto.terms), dtype=np.int32)
        said = [(owner, part) for owner, part in conditions(onto) if isinstance(part, Restriction)]
        roles = ((owner, part.property) for owner, part in said)
        fillers = ((owner, getattr(p, "filler", getattr(p, "value", None))) for owner, p in said)
        return [pairs_matrix(onto, self.objects, everything, pairs) for pairs in (roles, fillers)]


@per_ontology
def _surroundings(onto: Ontology) -> tuple[sparse.csr_array, np.ndarray]:
    """Term by each predicate that it has, either way, alone and with its other end; and the
    predicate of each such column."""
    size, links = np.int64(len(onto.terms)), ~literal_mask(onto)[onto.o]
    p, s, o = onto.p.astype(np.int64), onto.s, onto.o
    keys = p, p[links] + size, (p + 2) * size + o, (p[links] + 2 + size) * size + s[links]
    _, first, columns = np.unique(np.concatenate(keys), return_index=True, return_inverse=True)
    traits = from_cells(np.concatenate([s, o[links]] * 2), columns, (int(size), len(first)))
    return traits, np.concatenate([p, p[links]] * 2)[first]


@per_ontology
def _labeller(onto: Ontology) -> Callable[[str], str]:
    """Relation after relation needs the same labels."""
    return cache(partial(label, onto))


def names(onto: Ontology, ids: Ids) -> list[str]:
    """Labels; where several terms share one, their prefixed names."""
    terms = onto.terms[ids].tolist()
    labels = list(map(_labeller(onto), terms))
    uses = Counter(labels)
    return [
        text if uses[text] == 1 or is_blank(term) else prefixed(onto, term)
        for term, text in zip(terms, labels, strict=True)
    ]

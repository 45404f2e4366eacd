"""One order for an ontology's terms, whatever file it came from and whatever was done to it.

A blank node is named after what it says and who refers to it, so an edit renames only the nodes
of the axiom that it touches.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from hashlib import blake2b

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.ontology.entities import blank_mask, entities
from workbench.ontology.store import Ontology, from_ids, per_ontology
from workbench.ontology.terms import OWL

_Edges = dict[int, list[tuple[int, int]]]
_ROUNDS = 8
"""How far apart nodes on a cycle look to tell themselves from each other."""


def in_stable_order(onto: Ontology) -> Ontology:
    """The same graph, with blank nodes renamed and ids that ascend in the order of writing."""
    terms = np.array(_with_blanks_named(onto), object)
    keys, blanks = terms.copy(), blank_mask(onto)
    keys[blanks] = "~" + terms[blanks]
    records, sources = onto.pairs(OWL.annotatedSource)
    keys[records] = keys[sources] + " " + terms[records]  # An annotation follows its subject.
    return _sorted(onto, terms, keys)


@per_ontology
def in_fixed_order(onto: Ontology) -> Ontology:
    """The same triples, with ids by which names and individuals ascend alike in every reading."""
    nameless = blank_mask(onto)[entities(onto).individuals].any()
    keys = np.array(_with_blanks_named(onto), object) if nameless else onto.terms
    return _sorted(onto, onto.terms, keys)


def _sorted(onto: Ontology, terms: np.ndarray, keys: np.ndarray) -> Ontology:
    order = pc.sort_indices(pa.array(keys, pa.large_string())).to_numpy()
    if terms is onto.terms and (order == np.arange(len(order))).all():
        return onto
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    new = from_ids(terms[order], place[onto.s], place[onto.p], place[onto.o])
    return replace(onto, terms=new.terms, s=new.s, p=new.p, o=new.o)


def _with_blanks_named(onto: Ontology) -> list[str]:
    blanks, given = blank_mask(onto), onto.terms.tolist()
    nodes = np.flatnonzero(blanks).tolist()
    below, above = _edges(onto.s, onto.p, onto.o, blanks), _edges(onto.o, onto.p, onto.s, blanks)
    names = np.where(blanks, "", onto.terms).tolist()

    def colour(node: int, *sides: _Edges) -> str:
        around = (sorted(f"{names[p]} {names[end]}" for p, end in side[node]) for side in sides)
        text = "\n".join([names[node], *map("\t".join, around)])
        return blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()

    finished, circling = _peeled(nodes, below, above)
    for node in finished:
        names[node] = colour(node, below)
    for _ in range(_ROUNDS):
        for node, new in [(node, colour(node, below, above)) for node in circling]:
            names[node] = new
    # Twins are numbered before what they hold is named, which tells that apart in turn.
    reached, circling = _peeled(sorted(nodes, key=given.__getitem__), above, below)
    seen: Counter[str] = Counter()
    colours = {node: colour(node, above) for node in circling}
    for node in (*reached, *circling):
        own = colours.get(node) or colour(node, above)
        names[node] = f"_:h{own}" + (f"-{seen[own]:06}" if seen[own] else "")
        seen[own] += 1
    return names


def _edges(start: np.ndarray, p: np.ndarray, end: np.ndarray, blanks: np.ndarray) -> _Edges:
    rows, edges = blanks[start], defaultdict(list)
    for node, *edge in zip(*(column[rows].tolist() for column in (start, p, end)), strict=True):
        edges[node].append((edge[0], edge[1]))
    return edges


def _peeled(nodes: list[int], needs: _Edges, serves: _Edges) -> tuple[list[int], list[int]]:
    """The nodes, each after all that it needs; and those for which a cycle prevents that."""
    among = set(nodes)
    waiting = {node: sum(end in among for _, end in needs[node]) for node in nodes}
    done = [node for node in nodes if not waiting[node]]
    for node in done:
        for _, other in serves[node]:
            if other in among:
                waiting[other] -= 1
                if not waiting[other]:
                    done.append(other)
    return done, [node for node in nodes if waiting[node]]

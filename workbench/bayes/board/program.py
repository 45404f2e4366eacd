"""A network as a flat program of sums and products, which ``page/program.js`` runs.

The program is variable elimination written out. It gives the probability of the findings, and its
slopes by the tables and by the findings' weights are all the beliefs (Darwiche, 2003).
"""

from __future__ import annotations

from base64 import b64encode
from itertools import permutations
from math import prod
from typing import Any, NamedTuple

import numpy as np

from workbench import limits
from workbench.bayes.inference.engine.flat_network import NONE, Model
from workbench.bayes.inference.engine.triangulation import triangulate
from workbench.bayes.model.network import Floats
from workbench.core.errors import TooLarge

_RUNS = 100.0
"""How often a program is taken to run, which decides the effort spent on shortening it."""


class _Block(NamedTuple):
    """Cells of memory from ``start`` on, with an axis for each of these nodes."""

    start: int
    nodes: tuple[int, ...]


class _Writer:
    def __init__(self, sizes: list[int], used: int) -> None:
        self.sizes, self.used = sizes, used
        self.products = 0
        self.steps: list[dict[str, Any]] = []

    def cells(self, block: _Block) -> int:
        return prod(self.sizes[node] for node in block.nodes)

    def combine(self, blocks: list[_Block], summed: int | None = None) -> _Block:
        """The product of the blocks, the smallest first, with one node summed out."""
        result, *rest = sorted(blocks, key=self.cells)
        for place, block in enumerate(rest, 1):
            result = self._step(result, block, summed if place == len(rest) else None)
        return result

    def _step(self, left: _Block, right: _Block, summed: int | None) -> _Block:
        nodes = tuple(dict.fromkeys(right.nodes + left.nodes))
        out = _Block(self.used, tuple(node for node in nodes if node != summed))
        shape = [self.sizes[node] for node in nodes]
        places = [[block.start, *self._strides(block, nodes)] for block in (out, left, right)]
        self.steps.append({"shape": shape, "places": places, "cells": self.cells(out)})
        self.used += self.cells(out)
        self.products += prod(shape)
        return out

    def _strides(self, block: _Block, nodes: tuple[int, ...]) -> list[int]:
        strides, stride = {}, 1
        for node in reversed(block.nodes):
            strides[node], stride = stride, stride * self.sizes[node]
        return [strides.get(node, 0) for node in nodes]


def compile_program(model: Model, name: str, runs: int = 1) -> dict[str, Any]:
    """Memory holds the tables, then a weight for each state, then what the steps write.

    A step adds left × right to out, at each point of its ``shape``. Its ``places`` give the first
    cell and the strides of out, left and right. The last step writes one cell, the result.
    An answer about the network of this ``name`` takes so many ``runs``.
    """
    sizes = model.graph.sizes.tolist()
    tables = model.graph.table_start.tolist()
    weights = (tables[-1] + model.state_start).tolist()
    families = [
        tuple(f.tolist()) for f in np.split(model.graph.family, model.graph.family_start[1:-1])
    ]
    blocks = [
        *map(_Block, tables, families),
        *(_Block(weights[n], (n,)) for n in range(len(sizes))),
    ]
    writer = _Writer(sizes, weights[-1])
    order = _elimination_order(model, families)
    rank = {node: place for place, node in enumerate(order)}
    buckets: list[list[_Block]] = [[] for _ in range(len(order) + 1)]

    def put(block: _Block) -> None:
        buckets[min((rank[node] for node in block.nodes), default=-1)].append(block)

    for block in blocks:
        put(block)
    for node, bucket in zip(order, buckets, strict=False):
        put(writer.combine(bucket, node))
    writer.combine(buckets[-1])
    if (products := writer.products * runs) > limits.BOARD_PRODUCTS:
        raise TooLarge(
            f"{name} is too large to answer in a browser: an answer takes "
            f"{products:,} products, and limits.BOARD_PRODUCTS is "
            f"{limits.BOARD_PRODUCTS:,}. Remove some arcs or states, or use wb.query."
        )
    return {
        "tables": packed(model.tables),
        "tableStarts": tables,
        "weightStarts": weights,
        "steps": writer.steps,
        "memory": writer.used,
        "products": products,
    }


def packed(numbers: Floats) -> str:
    """Every bit of these numbers, in half the room that their digits would take."""
    return b64encode(numbers.astype("<f8").tobytes()).decode()


def _elimination_order(model: Model, families: list[tuple[int, ...]]) -> list[int]:
    linked = np.zeros((len(families), 64 * (len(families) // 64 + 1)), bool)
    for family in families:
        for pair in permutations(family, 2):
            linked[pair] = True
    moral = np.packbits(linked, axis=1, bitorder="little").view(np.int64)
    return triangulate(moral, model.graph.sizes, _RUNS, NONE)[0].tolist()

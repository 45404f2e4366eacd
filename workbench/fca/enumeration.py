"""Kernels that walk a concept lattice.

The walk is Kuznetsov's Close-by-One, with the inherited failures of Andrews's In-Close5. Children
are entered last attribute first, so subsets come before supersets, and the same walk yields the
canonical basis (Janostik, Konecny and Krajča's LinCbO). An extent is kept as its non-zero words
and their places, since most extents are far smaller than the context.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.kernels import kernel
from workbench.core.sparse import Indices, Mask
from workbench.fca.bitsets import ONE, Bits, bit, lowest, popcount

_NO_WITNESS = 2**31 - 1
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Table(NamedTuple):
    """A context as bitsets, both ways. ``depth`` bounds the length of a chain of concepts."""

    rows: Bits
    columns: Bits
    depth: int


class Concepts(NamedTuple):
    """Concepts in the order of the walk, each with its depth and the attribute that led to it."""

    intents: Bits
    supports: Indices
    depths: Indices
    steps: Indices


class Rules(NamedTuple):
    """Implications. ``needing[m]`` is the bitset of those with attribute m in their premise."""

    premises: Bits
    closures: Bits
    supports: Indices
    needing: Bits


class _Extents(NamedTuple):
    """An extent for each depth."""

    words: Bits
    places: Indices
    lengths: Indices


@kernel
def _copy(source: Bits, target: Bits) -> None:
    """``target[:] = source``, which takes seconds to compile."""
    for word in range(len(source)):
        target[word] = source[word]


@kernel
def _all_objects(table: Table) -> _Extents:
    objects, shape = len(table.rows), (table.depth + 2, table.columns.shape[1])
    extents = _Extents(
        np.empty(shape, np.uint64), np.empty(shape, np.int32), np.zeros(shape[0], np.int32)
    )
    extents.lengths[0] = (objects + 63) // 64
    for place in range(extents.lengths[0]):
        extents.places[0, place] = place
        extents.words[0, place] = bit(objects) - ONE if place == objects >> 6 else ~np.uint64(0)
    return extents


@kernel
def _narrow(extents: _Extents, depth: int, columns: Bits, attribute: int) -> int:
    """Put the objects at ``depth`` that have the attribute at the next depth, and count them."""
    length = support = 0
    for at in range(extents.lengths[depth]):
        place = extents.places[depth, at]
        word = extents.words[depth, at] & columns[attribute, place]
        extents.words[depth + 1, length], extents.places[depth + 1, length] = word, place
        length += word != 0
        support += popcount(word)
    extents.lengths[depth + 1] = length
    return support


@kernel
def _close(table: Table, extents: _Extents, depth: int, intents: Bits, start: int) -> int:
    """Complete the intent at ``depth``, or return the first new attribute before ``start``."""
    length = extents.lengths[depth]
    first = extents.places[depth, 0] * 64 + lowest(extents.words[depth, 0])
    last = extents.places[depth, length - 1] * 64 + lowest(extents.words[depth, length - 1])
    for word in range(intents.shape[1]):
        shared = table.rows[first, word] & table.rows[last, word] & ~intents[depth, word]
        while shared:
            attribute, at = word * 64 + lowest(shared), 0
            shared &= shared - ONE
            while at < length and not (
                extents.words[depth, at] & ~table.columns[attribute, extents.places[depth, at]]
            ):
                at += 1
            if at == length:
                if attribute < start:
                    return attribute
                intents[depth, word] |= bit(attribute)
    return _NO_WITNESS


@kernel
def _apply_rules(rules: Rules, count: int, held: Bits, goal: Bits, start: int) -> tuple[int, int]:
    """Close ``held``, which was closed before it got attribute ``start``, under the rules.

    Stops at ``goal``, or at a new attribute before ``start``. Returns that attribute and the
    number of rules looked at.
    """
    fresh, work = np.zeros(len(held), np.uint64), 0
    fresh[start >> 6] = bit(start)
    missing = place = 0
    for word in range(len(held)):
        missing += popcount(goal[word] & ~held[word])
    while missing and place < len(held):
        if not fresh[place]:
            place += 1
            continue
        attribute = place * 64 + lowest(fresh[place])
        fresh[place] ^= bit(attribute)
        for block in range((count + 63) >> 6):
            waiting = rules.needing[attribute, block]
            work += 1 + popcount(waiting)
            while waiting and missing:
                rule, word = block * 64 + lowest(waiting), 0
                waiting &= waiting - ONE
                while word < len(held) and not rules.premises[rule, word] & ~held[word]:
                    word += 1
                if word < len(held):
                    continue
                for word in range(len(held)):
                    new = rules.closures[rule, word] & ~held[word]
                    if new and word * 64 + lowest(new) < start:
                        return word * 64 + lowest(new), work
                    held[word] |= new
                    fresh[word] |= new
                    missing -= popcount(new)
                    place = 0
    return _NO_WITNESS, work


@kernel
def _add_rule(rules: Rules, count: int, premise: Bits, closure: Bits, support: int) -> int:
    """Record an implication, unless it says nothing. Returns the new count."""
    gained = 0
    for word in range(len(premise)):
        rules.premises[count, word], rules.closures[count, word] = premise[word], closure[word]
        gained += popcount(closure[word] & ~premise[word])
    if not gained:
        return count
    rules.supports[count] = support
    for attribute in range(len(rules.needing)):
        if premise[attribute >> 6] & bit(attribute):
            rules.needing[attribute, count >> 6] |= bit(count)
    return count + 1


@kernel
def walk(  # noqa: C901
    table: Table,
    min_support: int,
    found: Concepts,
    rules: Rules,
    known: int,
    patience: int,
    stop: Mask,
) -> tuple[int, int]:
    """Fill ``found`` with the concepts that have objects, and ``rules`` if it has room for any.

    The first ``known`` rules are taken for granted, and the basis is the least beside them.
    Returns both counts, or -1 twice when the room or the ``patience`` for rules ran out.
    """
    attributes, words = len(table.columns), table.rows.shape[1]
    everything = np.zeros(words, np.uint64)
    for attribute in range(attributes):
        everything[attribute >> 6] |= bit(attribute)
    extents, intents = _all_objects(table), np.zeros((table.depth + 2, words), np.uint64)
    # At each depth: the attributes still worth trying, last first, and what made each fail.
    open_ = np.empty((table.depth + 2, attributes), np.int32)
    witnesses = np.empty((table.depth + 2, attributes), np.int32)
    sizes, cursors = np.zeros(table.depth + 2, np.int32), np.zeros(table.depth + 2, np.int32)
    sizes[0] = attributes
    for at in range(attributes):
        open_[0, at] = attributes - 1 - at
    held, with_rules = np.zeros(words, np.uint64), len(rules.premises) > 0
    if len(table.rows):
        _close(table, extents, 0, intents, 0)
    else:
        _copy(everything, intents[0])
    rule_count = _add_rule(rules, known, held, intents[0], len(table.rows)) if with_rules else 0
    _copy(intents[0], found.intents[0])
    found.supports[0], found.depths[0] = len(table.rows), 0
    count, depth = 1, 0
    while depth >= 0 and not stop[0]:
        at = cursors[depth]
        if at == sizes[depth]:
            depth -= 1
            continue
        cursors[depth] += 1
        attribute, witnesses[depth, at] = open_[depth, at], -1
        if intents[depth, attribute >> 6] & bit(attribute):
            continue
        support = _narrow(extents, depth, table.columns, attribute)
        if support < min_support or not (support or with_rules):
            continue
        for word in range(words):
            intents[depth + 1, word] = intents[depth, word]
        intents[depth + 1, attribute >> 6] |= bit(attribute)
        if with_rules:
            _copy(intents[depth + 1], held)
            if support:
                _close(table, extents, depth + 1, intents, 0)
            else:
                _copy(everything, intents[depth + 1])
            witness, work = _apply_rules(rules, rule_count, held, intents[depth + 1], attribute)
            patience -= work
            if patience < 0 or rule_count == len(rules.premises):
                return -1, -1
            if witness == _NO_WITNESS:
                rule_count = _add_rule(rules, rule_count, held, intents[depth + 1], support)
                if not support:
                    continue
                witness = _first_new(intents, depth, attribute)
        else:
            witness = _close(table, extents, depth + 1, intents, attribute)
        witnesses[depth, at] = witness
        if witness < attribute:
            continue
        if count == len(found.supports):
            return -1, -1
        size = 0
        for earlier in range(at):
            open_[depth + 1, size] = open_[depth, earlier]
            size += witnesses[depth, earlier] >= attribute
        depth += 1
        sizes[depth], cursors[depth] = size, 0
        for word in range(words):
            found.intents[count, word] = intents[depth, word]
        found.supports[count], found.depths[count], found.steps[count] = support, depth, attribute
        count += 1
    return count, rule_count


@kernel
def _first_new(intents: Bits, depth: int, start: int) -> int:
    """The first attribute before ``start`` that the next depth adds to the intent at ``depth``."""
    for word in range(intents.shape[1]):
        new = intents[depth + 1, word] & ~intents[depth, word]
        if new:
            first = word * 64 + lowest(new)
            return first if first < start else _NO_WITNESS
    return _NO_WITNESS


@kernel
def _hash(extents: _Extents, depth: int, columns: Bits, attribute: int) -> tuple[np.uint64, int]:
    """A hash and the number of the objects at ``depth`` that have the attribute."""
    total, support = np.uint64(0), 0
    for at in range(extents.lengths[depth]):
        place = extents.places[depth, at]
        word = extents.words[depth, at] & columns[attribute, place]
        mixed = word * (_GOLDEN * np.uint64(2 * place + 1))
        total += (mixed ^ (word >> np.uint64(32))) * _GOLDEN
        support += popcount(word)
    return (total ^ (total >> np.uint64(29))) * _GOLDEN >> np.uint64(32), support


@kernel
def _by_extent(table: Table, found: Concepts) -> NDArray[np.int64]:
    """An open-addressed table of the concepts below the top: extent's hash, then concept."""
    slots = np.zeros(2 ** int(np.log2(len(found.supports)) + 2), np.int64)
    extents, last = _all_objects(table), len(slots) - 1
    for concept in range(1, len(found.supports)):
        depth, step = found.depths[concept] - 1, found.steps[concept]
        _narrow(extents, depth, table.columns, step)
        key = np.int64(_hash(extents, depth, table.columns, step)[0]) >> 1
        slot = key & last
        while slots[slot]:
            slot = (slot + 1) & last
        slots[slot] = key << 32 | concept
    return slots


@kernel
def _is_below(found: Concepts, lower: int, upper: int, attribute: int) -> bool:
    for word in range(found.intents.shape[1]):
        if found.intents[upper, word] & ~found.intents[lower, word]:
            return False
    return found.intents[lower, attribute >> 6] & bit(attribute) != 0


@kernel
def link(table: Table, min_support: int, found: Concepts, covers: Indices, stop: Mask) -> int:
    """Write (upper, lower) for each cover that ``covers`` has room for, and count them all.

    Adding an attribute to an intent leads to a lower concept. That is a neighbour exactly when
    every attribute that it adds leads there too (Lindig).
    """
    attributes, slots, extents = len(table.columns), _by_extent(table, found), _all_objects(table)
    open_ = np.empty((table.depth + 2, attributes), np.int32)
    sizes = np.zeros(table.depth + 2, np.int32)
    sizes[0] = attributes
    for at in range(attributes):
        open_[0, at] = at
    keys, supports = np.empty(attributes, np.int64), np.empty(attributes, np.int32)
    arrivals, reached = np.zeros(len(found.supports), np.int32), np.empty(attributes, np.int32)
    count, last = 0, len(slots) - 1
    for upper in range(len(found.supports)):
        if stop[0]:
            break
        depth, size = found.depths[upper], 0
        if upper:
            _narrow(extents, depth - 1, table.columns, found.steps[upper])
        for at in range(sizes[depth]):
            attribute = open_[depth, at]
            key, support = _hash(extents, depth, table.columns, attribute)
            open_[depth + 1, size], keys[size], supports[size] = attribute, key >> ONE, support
            size += max(min_support, 1) <= support < found.supports[upper]
        sizes[depth + 1] = size
        for at in range(size):
            slot = keys[at] & last
            while not (
                slots[slot] >> 32 == keys[at]
                and found.supports[slots[slot] & 0xFFFFFFFF] == supports[at]
                and _is_below(found, slots[slot] & 0xFFFFFFFF, upper, open_[depth + 1, at])
            ):
                slot = (slot + 1) & last
            reached[at] = slots[slot] & 0xFFFFFFFF
            arrivals[reached[at]] += 1
        for at in range(size):
            lower, added = reached[at], 0
            for word in range(found.intents.shape[1]):
                added += popcount(found.intents[lower, word] & ~found.intents[upper, word])
            if arrivals[lower] == added:
                if count < len(covers):
                    covers[count, 0], covers[count, 1] = upper, lower
                count += 1
            arrivals[lower] = 0
    return count

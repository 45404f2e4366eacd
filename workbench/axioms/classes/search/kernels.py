"""Operations on a table of bits with a row for each individual and a column for each candidate."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.kernels import kernel
from workbench.core.sparse import Floats, Ints, Mask

Bits = NDArray[np.uint64]

WORD = 64
_NONE, _ONE, _ALL = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1)
_LANES, _BYTE = np.uint64(0x0101010101010101), np.uint64(255)


def packed(columns: Mask) -> Bits:
    """The bits of a table of candidates by individuals."""
    found = np.zeros((columns.shape[1], -(-len(columns) // WORD) * 8), np.uint8)
    found[:, : -(-len(columns) // 8)] = np.packbits(columns, axis=0, bitorder="little").T
    return found.view(np.uint64)


@kernel
def at_least(
    starts: Ints, ends: Ints, rows: Ints, count: int, bits: Bits, words: int, low: Mask, high: Mask
) -> Bits:
    """For each of ``rows``, the candidates under which ``count`` of its linked individuals hold.

    A linked individual has the truth ``high`` where its bit is set, and else ``low``. Counts are
    kept in binary, a plane of bits for each digit, and begin so high that ``count`` overflows them.
    """
    found = np.empty((len(starts) - 1, words), np.uint64)
    digits = 0
    while 1 << digits < count:
        digits += 1
    planes, carry = np.empty((digits, words), np.uint64), np.empty(words, np.uint64)
    for row in rows:
        reached = found[row]
        needed = count
        for end in ends[starts[row] : starts[row + 1]]:
            needed -= low[end] and high[end]
        reached[:] = _ALL if needed <= 0 else _NONE
        if needed <= 0:
            continue
        for digit in range(digits):
            planes[digit] = _ALL if ((1 << digits) - needed) >> digit & 1 else _NONE
        for end in ends[starts[row] : starts[row + 1]]:
            if low[end] == high[end]:
                continue
            flip, own = _ALL if low[end] else _NONE, bits[end]
            for word in range(words):
                carry[word] = own[word] ^ flip
            for digit in range(digits):
                plane = planes[digit]
                for word in range(words):
                    before = plane[word]
                    plane[word] = before ^ carry[word]
                    carry[word] &= before
            for word in range(words):
                reached[word] |= carry[word]
    return found


@kernel
def neighbours(starts: Ints, ends: Ints, inside: Mask) -> Ints:
    """How many links of each row end ``inside``. SciPy's product takes longer just to begin."""
    found = np.zeros(len(starts) - 1, np.int64)
    for row in range(len(found)):
        for end in ends[starts[row] : starts[row + 1]]:
            found[row] += inside[end]
    return found


@kernel
def tallies(bits: Bits, words: int, rows: Ints) -> Ints:
    """How many of ``rows`` have each column set. A word adds up eight columns, a byte each."""
    found = np.zeros(words * WORD, np.int64)
    for first in range(0, len(rows), 255):
        lanes = np.zeros((8, words), np.uint64)
        for row in rows[first : first + 255]:
            own = bits[row]
            for shift in range(8):
                lane, by = lanes[shift], np.uint64(shift)
                for word in range(words):
                    lane[word] += own[word] >> by & _LANES
        for word in range(words):
            for shift in range(8):
                for byte in range(8):
                    count = lanes[shift, word] >> np.uint64(8 * byte) & _BYTE
                    found[word * WORD + 8 * byte + shift] += np.int64(count)
    return found


@kernel
def signatures(bits: Bits, weights: Bits) -> Bits:
    """For each column, the sum of the ``weights`` of the rows in which it is set."""
    found = np.zeros((WORD, bits.shape[1]), np.uint64)
    for row in range(len(bits)):
        own, weight = bits[row], weights[row]
        for bit in range(WORD):
            sums, by = found[bit], np.uint64(bit)
            for word in range(len(own)):
                sums[word] += weight & (_NONE - (own[word] >> by & _ONE))
    return found.T.copy().ravel()


@kernel
def selected(bits: Bits, columns: Ints) -> Bits:
    """Some of the columns, in a new order."""
    found = np.zeros((len(bits), -(-len(columns) // WORD)), np.uint64)
    sources, shifts = (columns // WORD).astype(np.uint64), (columns % WORD).astype(np.uint64)
    for row in range(len(bits)):
        own = bits[row]
        for word in range(found.shape[1]):
            gathered, first = _NONE, word * WORD
            for bit in range(min(WORD, len(columns) - first)):
                place = np.uint64(first + bit)
                gathered |= (own[sources[place]] >> shifts[place] & _ONE) << np.uint64(bit)
            found[row, word] = gathered
    return found


@kernel
def merits(
    hits: int, misses: int, totals: Floats, x_log_x: Floats, f1_loss: Floats
) -> tuple[float, float]:
    """The log-likelihood, and that mixed with F1, of taking so many positives and negatives.

    ``totals``: the positives, the negatives, the weight of a negative, and the share of F1.
    """
    positives, negatives = int(totals[0]), int(totals[1])
    f1 = 2 * hits / (hits + positives + totals[2] * misses)
    if hits * negatives <= misses * positives:
        hits, misses = positives, negatives
    left, spared = positives - hits, negatives - misses
    fit = x_log_x[hits] + x_log_x[misses] - x_log_x[hits + misses]
    fit += x_log_x[left] + x_log_x[spared] - x_log_x[left + spared]
    return fit, (1 - totals[3]) * fit - totals[3] * f1_loss[int(f1 * (len(f1_loss) - 1))]


@kernel
def leaders(
    hits: Ints,
    misses: Ints,
    prices: Floats,
    most: int,
    totals: Floats,
    x_log_x: Floats,
    f1_loss: Floats,
) -> tuple[Ints, Floats]:
    """For each of the two merits, the ``most`` columns with the best merit less their price.

    Of columns with the same counts, only the cheapest is kept.
    """
    columns, scores = np.full((2, most), -1), np.full((2, most), -np.inf)
    for column in range(len(prices)):
        price = prices[column]
        if -price <= scores[0, -1] and -price <= scores[1, -1]:
            continue
        both = merits(hits[column], misses[column], totals, x_log_x, f1_loss)
        for kind in range(2):
            score = both[kind] - price
            if score <= scores[kind, -1]:
                continue
            place = most - 1
            for rank in range(most):
                other = columns[kind, rank]
                if other >= 0 and hits[other] == hits[column] and misses[other] == misses[column]:
                    place = rank
            if score <= scores[kind, place]:
                continue
            while place and scores[kind, place - 1] < score:
                columns[kind, place] = columns[kind, place - 1]
                scores[kind, place] = scores[kind, place - 1]
                place -= 1
            columns[kind, place], scores[kind, place] = column, score
    return columns, scores

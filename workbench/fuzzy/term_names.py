"""Names that say what a term means: by its numbers, where nobody has said what is normal."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

SLOPE_NAMES = "lower", "higher"
"""The two ends of one long ramp, for a measurement that has no threshold."""

_NUMBER = r"-?\d+(?:\.\d+)?"
_NUMBERED = re.compile(rf"(?:under|over|{_NUMBER} to) {_NUMBER}")


def numbered_names(ramps: Sequence[tuple[float, float]]) -> tuple[str, ...]:
    """Each term's name, from the values at which it is as true as its neighbours.

    >>> numbered_names([(40, 50), (55, 66)])
    ('under 45', '45 to 60.5', 'over 60.5')
    >>> numbered_names([(3.4, 3.7)])
    ('under 3.55', 'over 3.55')
    """
    digits = 1 - math.floor(math.log10(min(end - start for start, end in ramps)))
    middles = [_plain((start + end) / 2, digits) for start, end in ramps]
    limits = [np.format_float_positional(middle, trim="-") for middle in middles]
    between = (f"{low} to {high}" for low, high in pairwise(limits))
    return f"under {limits[0]}", *between, f"over {limits[-1]}"


def is_numbered(name: str) -> bool:
    """Whether a name has the form that :func:`numbered_names` gives."""
    return bool(_NUMBERED.fullmatch(name))


def _plain(number: float, digits: int) -> float:
    """The digits that matter beside a ramp, and one more if the number is still short."""
    finer = round(number, digits + 1)
    return (finer if finer == float(f"{finer:.3g}") else round(number, digits)) + 0.0

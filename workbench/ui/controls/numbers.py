"""Numbers as people type them. What is not clearly one number in range is refused, never bent."""

import math
import re
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.tables.cells import NUMBER


def typed_number(
    text: str, least: float = -math.inf, most: float = math.inf, *, whole: bool = False
) -> float:
    """A number with a decimal point or a decimal comma.

    >>> typed_number("17,3"), typed_number(" .25"), typed_number("1,200.5"), typed_number("1.500")
    (17.3, 0.25, 1200.5, 1.5)
    """
    text = text.strip()
    readings = [
        float(re.sub(rf"[^\w+{mark}-]", "", text.replace("−", "-")).replace(",", "."))
        for mark, pattern in NUMBER.items()
        if re.match(pattern, text)
    ]
    if not readings or not math.isfinite(number := readings[0]):
        raise WorkbenchError(f"“{text}” is not a number." if text else "A number is needed.")
    if whole and number != int(number):
        raise WorkbenchError(f"“{text}” is not a whole number.")
    if "," in text and len(set(readings)) > 1 and not whole:
        raise WorkbenchError(f"“{text}” may be {readings[1]:g} or {number:g}. Type one of those.")
    if not least <= number <= most:
        side, limit = ("below", least) if number < least else ("above", most)
        raise WorkbenchError(f"“{text}” is {side} {limit:g}.")
    return int(number) if whole else number


def typed_weight(text: str) -> float:
    """A number from 0 up, which may also be a percentage or a fraction.

    >>> typed_weight("30%"), typed_weight("1/4"), typed_weight("12")
    (0.3, 0.25, 12.0)
    """
    above, slash, below = text.strip().partition("/")
    if not slash:
        return typed_number(above.removesuffix("%"), 0) / (100 if above.endswith("%") else 1)
    if not (divisor := typed_number(below, 0)):
        raise WorkbenchError(f"“{text.strip()}” divides by zero.")
    return typed_number(above, 0) / divisor


def typed_probability(text: str) -> float:
    """The same, up to 1."""
    if (number := typed_weight(text)) > 1:
        hint = f" For {number:g} in 100, type {number:g}%." * (number <= 100 and "%" not in text)
        raise WorkbenchError(f"“{text.strip()}” is more than a probability can be.{hint}")
    return number


class Scale(NamedTuple):
    """What a slider needs, with ``form`` as its format."""

    low: float
    high: float
    step: float
    form: str


def slider_scale(least: float, most: float) -> Scale:
    """Round ends that take in these two, with some hundreds of steps between them.

    >>> slider_scale(0.93, 15.02)
    Scale(low=0.9, high=15.1, step=0.1, form='%.1f')
    """
    digits = 2 - math.floor(math.log10(most - least))
    step = 10.0**-digits
    low = min(least, round(math.floor(least / step) * step, digits))
    high = max(most, round(math.ceil(most / step) * step, digits))
    return Scale(float(low), float(high), step, f"%.{max(digits, 0)}f")


def shown_number(number: float | None, digits: int = 12) -> str:
    """A number for a field, without the noise of floating point.

    >>> shown_number(0.1 + 0.2), shown_number(0.0125, 6), shown_number(None)
    ('0.3', '0.0125', '')
    """
    return "" if number is None else f"{number:.{digits}g}"

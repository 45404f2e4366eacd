"""Membership functions and modifiers, as Fuzzy OWL 2 defines them (Bobillo and Straccia, 2011)."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.core.arguments import Numbers, checked
from workbench.core.errors import UnknownName, WorkbenchError

Degrees = NDArray[np.float64]

SHAPES = {
    "leftshoulder": "ab",
    "rightshoulder": "ab",
    "triangular": "abc",
    "trapezoidal": "abcd",
    "linear": "ab",
    "crisp": "ab",
}
"""Each shape with the names of its parameters."""


@checked
@dataclass(frozen=True)
class Modifier:
    """A hedge such as "very". Call it on degrees to get the modified ones.

    - ``shape``: "linear" or "triangular".
    - ``parameters``: (c,) for a linear one, where c below 1 raises degrees, or else (a, b, c).
    - ``iri``: its name in an ontology, if it has one.

    >>> import workbench as wb
    >>> rather = wb.Modifier("linear", (0.8,))
    >>> rather([0.9, 0.3]).round(3).tolist()
    [0.92, 0.375]
    >>> rather.least(0.3, 0.9).round(3).item(), rather.most(0.3, 0.9).round(3).item()
    (0.375, 0.92)
    """

    shape: str
    parameters: tuple[float, ...]
    iri: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "parameters", tuple(map(float, self.parameters)))
        if self.shape not in ("linear", "triangular"):
            raise UnknownName("modifier shape", self.shape, ["linear", "triangular"])
        if self.shape == "linear" and not (len(self.parameters) == 1 and self.parameters[0] > 0):
            raise WorkbenchError("A linear modifier needs one parameter, c, above 0.")
        self._curve()

    def __call__(self, degrees: ArrayLike) -> Degrees:
        return self._curve()(degrees)

    def least(self, low: Numbers, high: Numbers) -> Degrees:
        """Returns the least result for any degree from ``low`` to ``high``."""
        return np.minimum(self(low), self(high))

    def most(self, low: Numbers, high: Numbers) -> Degrees:
        """Returns the greatest result for any degree from ``low`` to ``high``."""
        peak = self.parameters[1] if self.shape == "triangular" else 1.0
        return self(np.clip(peak, low, high))

    def _curve(self) -> Membership:
        if self.shape == "triangular":
            return Membership("triangular", self.parameters)
        (c,) = self.parameters
        return Membership("linear", (c / (c + 1), 1 / (c + 1)), range=(0, 1))


@checked
@dataclass(frozen=True)
class Membership:
    """A fuzzy set of numbers. Call it on values to get their degrees.

    - ``shape``: "leftshoulder", "rightshoulder", "triangular", "trapezoidal", "linear" or "crisp".
    - ``parameters``: the values at which the shape bends, ascending; for "linear", one point.
    - ``range``: the lowest and highest value expected. A shoulder continues past them.
    - ``modifiers``: applied in order to the shape's degree.
    - ``iri``: its fuzzy datatype in an ontology, if it has one.

    The degree is 1 on a vertical edge and NaN for NaN.

    >>> import workbench as wb
    >>> wb.Membership("leftshoulder", (10, 30))([5, 20, 40]).tolist()
    [1.0, 0.5, 0.0]
    """

    shape: str
    parameters: tuple[float, ...]
    range: tuple[float, float] | None = None
    modifiers: tuple[Modifier, ...] = ()
    iri: str | None = None

    def __post_init__(self) -> None:
        values = tuple(map(float, self.parameters))
        object.__setattr__(self, "parameters", values)
        if self.range is not None:
            object.__setattr__(self, "range", tuple(map(float, self.range)))
        if self.shape not in SHAPES:
            raise UnknownName("membership shape", self.shape, SHAPES)
        names, given = SHAPES[self.shape], ", ".join(f"{value:g}" for value in values)
        if len(values) != len(names) or not all(map(math.isfinite, values)):
            raise WorkbenchError(
                f"A {self.shape} function needs the numbers {', '.join(names)}, not ({given})."
            )
        if self.shape != "linear":
            if list(values) != sorted(values):
                raise WorkbenchError(
                    f"A {self.shape} function needs {' ≤ '.join(names)}, but has {given}."
                )
        elif not (self.range and self.range[0] <= values[0] <= self.range[1]):
            raise WorkbenchError(f"A linear function needs a range that holds a = {values[0]:g}.")
        elif not 0 <= values[1] <= 1:
            raise WorkbenchError(f"A linear function's b is a degree, so not {values[1]:g}.")

    def __call__(self, values: ArrayLike) -> Degrees:
        degrees = np.asarray(self._shape_degrees(np.asarray(values, float)))
        for modifier in self.modifiers:
            degrees = modifier(degrees)
        return degrees

    @property
    def knots(self) -> tuple[float, ...]:
        """The values at which the shape bends, ascending."""
        if self.shape == "linear" and self.range:
            return self.range[0], self.parameters[0], self.range[1]
        return self.parameters

    @property
    def bends(self) -> tuple[float, ...]:
        """The knots, and the values at which modifiers add a bend. Between them it is straight."""
        x = np.array(self.knots)
        for place, modifier in enumerate(self.modifiers):
            inner = replace(self, modifiers=self.modifiers[:place])
            start, stop = inner(np.nextafter(x[:-1], x[1:])), inner(np.nextafter(x[1:], x[:-1]))
            with np.errstate(divide="ignore", invalid="ignore"):
                along = (np.array(modifier._curve().knots)[:, None] - start) / (stop - start)
                x = np.union1d(x, (x[:-1] + along * np.diff(x))[(along > 0) & (along < 1)])
        return tuple(x.tolist())

    def _shape_degrees(self, x: Degrees) -> Degrees:
        a, *inner, z = self.parameters
        match self.shape:
            case "linear":
                return np.interp(x, self.knots, [0, z, 1])
            case "leftshoulder":
                return _rising(-x, -z, -a)
            case "rightshoulder":
                return _rising(x, a, z)
        top = inner or [a, z]
        return np.minimum(_rising(x, a, top[0]), _rising(-x, -z, -top[-1]))


def _rising(x: Degrees, foot: float, top: float) -> Degrees:
    if foot == top:
        return np.heaviside(x - top, 1)
    return (np.minimum(np.maximum(x, foot), top) - foot) / (top - foot)

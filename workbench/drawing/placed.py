"""A layout that a person made, perhaps in a program that draws smaller boxes."""

from collections.abc import Sequence

import numpy as np

from workbench.drawing.layout import Layout, Point

_GAP, _ARROW_ROOM = 8, 14
_STRETCHES = sorted(
    ((x / 4, y / 4) for x in range(4, 13) for y in range(4, 13)), key=lambda pair: pair[0] * pair[1]
)
_MOST_COMPARED = 300


def make_room(places: Sequence[Point], sizes: Sequence[Point]) -> tuple[list[Point], Point]:
    """Centres at which no boxes overlap, and how far the places were stretched for that.

    The least stretch that frees most boxes keeps the author's picture. The rest move down, so
    that one box dropped on another does not spread them all.
    """
    centres, half = np.array(places, float), np.array(sizes, float) / 2
    some = slice(_MOST_COMPARED)
    apart = abs(centres[some, None] - centres[some])
    wanted = half[some, None] + half[some] + _ARROW_ROOM
    ends = np.nonzero(np.triu((apart < wanted).all(axis=2) & apart.any(axis=2), 1))
    apart, wanted, allowed = apart[ends], wanted[ends], len(centres[some]) // 8
    crowded = [max((apart * each < wanted).all(axis=1).sum(), allowed) for each in _STRETCHES]
    stretch = _STRETCHES[np.argmin(crowded)]
    centres *= stretch
    order = np.argsort(centres[:, 1], kind="stable")
    for count, box in enumerate(order):
        reach = half[order[:count]] + half[box] + _GAP
        while (
            hit := (abs(centres[order[:count]] - centres[box]) < reach - 1e-3).all(axis=1)
        ).any():
            below = (centres[order[:count], 1] + reach[:, 1])[hit].max() + _ARROW_ROOM
            if below <= centres[box, 1]:  # So far out that adding to it changes nothing.
                break
            centres[box, 1] = below
    return [(x, y) for x, y in centres.tolist()], stretch


def straight(
    centres: Sequence[Point], sizes: Sequence[Point], links: Sequence[tuple[int, int]]
) -> Layout:
    """Join boxes from border to border along the line between their centres, as editors do."""

    def border(box: int, towards: int) -> Point:
        (x, y), (width, height) = centres[box], sizes[box]
        across, down = centres[towards][0] - x, centres[towards][1] - y
        share = 0.5 / max(abs(across) / width, abs(down) / height, 0.5)
        return x + share * across, y + share * down

    curves = tuple((border(a, b),) * 2 + (border(b, a),) * 2 for a, b in links)
    return Layout(tuple(centres), curves)

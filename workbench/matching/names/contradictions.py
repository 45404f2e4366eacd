"""What a bag of words loses: names with the same words that still say different things."""

import re
from itertools import groupby

from workbench.core.words import pieces
from workbench.matching.names.normalising import base_form, is_article, is_preposition

_FIGURES = re.compile(r"\d+")
_SIGNS = re.compile(r"[<>≤≥]|(?<=\w)[-−](?=$|[ )](?!and |or ))")
_LONGEST_SYMBOL = 4


def contradict(one: str, other: str) -> bool:
    """Whether two names with like words differ in their signs, symbols or direction.

    >>> contradict("gram per litre", "liter per gram"), contradict("mPa", "MPa")
    (True, True)
    >>> contradict("cancer of the lung", "Lung_Cancer")
    False
    """
    return one != other and any(test(one, other) for test in (_signs, _symbols, _turned))


def _signs(one: str, other: str) -> bool:
    first, second = ([n.lstrip("0") for n in _FIGURES.findall(text)] for text in (one, other))
    reordered = first != second and sorted(first) == sorted(second)
    return reordered or _SIGNS.findall(one) != _SIGNS.findall(other)


def _symbols(one: str, other: str) -> bool:
    """In a name of a few letters, capitals and strokes count: "Mm" is not "mm"."""
    if max(len(one), len(other)) > _LONGEST_SYMBOL or not (one + other).isascii():
        return False
    if one.isalpha() and other.isalpha() and min(len(one), len(other)) > 2:
        if one.lower() != other.lower():
            return one.isupper() != other.isupper()
        return not all(text.isupper() or text[1:].islower() for text in (one, other))
    return re.sub(r"[-_. ]", "", one) != re.sub(r"[-_. ]", "", other)


def _turned(one: str, other: str) -> bool:
    """Whether words change places around a preposition, or "has" stands against "is"."""
    first, second = ([base_form(piece) for piece in pieces(text)] for text in (one, other))
    if {*first[:1], *second[:1]} == {"has", "is"}:
        return "been" not in first + second
    left, right = _phrases(first), _phrases(second)
    return left != right and sorted(left) == sorted(right)


def _phrases(words: list[str]) -> list[list[str]]:
    """The sorted words between one preposition and the next."""
    runs = groupby((word for word in words if not is_article(word)), is_preposition)
    return [sorted(run) for between, run in runs if not between]

"""The one judge of a cell: whether it is missing, a yes or a no, a number, or the same as another.

:mod:`workbench.tables.columns` judges whole columns.
"""

import math
import re
import unicodedata
from ast import literal_eval
from collections.abc import Collection, Iterable
from typing import Any

import pandas as pd

Key = str | float
"""A cell as :func:`cleaned` gives it."""

MISSING_WORDS = frozenset(
    {"", "?", ".", "na", "n/a", "n.a.", "n.a", "#n/a", "<na>", "nan", "null", "none"}
)
"""What means "not known", in lower case, unless a node has a state of that name."""
MISSING_AMONG_WORDS = MISSING_WORDS - {"none"}
"""The same in a column of words, where none may stand beside mild and severe."""
MISSING_AMONG_NUMBERS = MISSING_WORDS | {
    *("-", "--", "---", "–", "—", "−", "..", "...", "…"),
    *("n. a.", "k.a.", "\\n", "(null)", "#null!", "missing"),
}
"""The same in a column of numbers, where a dash cannot be the opposite of a plus."""

SPACERS = " '’\xa0\u202f"
"""What may part thousands, beside a point or a comma."""
GUARD = r"^'(\s*[=+@-])"
"""The apostrophe with which a download keeps a spreadsheet from running a cell as a formula."""

_TRUTHS: dict[Key, bool] = {
    **dict.fromkeys(("yes", "true", 1.0), True),
    **dict.fromkeys(("no", "false", 0.0), False),
}
_INITIALS = {"y": True, "n": False}, {"t": True, "f": False}
_MARKS = dict.fromkeys("x×✓✔+", True) | dict.fromkeys(".-", False)
_WEIGHT = r"'[^'\\\n]*': (?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:e-[0-9]+)?"
REPORT = rf"^\{{{_WEIGHT}(?:, {_WEIGHT})*\}}$"
"""An uncertain report, as a table that holds one is saved."""


def _number(point: str, spacers: str) -> str:
    whole = f"([0-9]+|[1-9][0-9]{{0,2}}([{spacers}][0-9]{{3}})+)"
    return f"^[+−-]?(({whole}([{point}][0-9]*)?|[{point}][0-9]+)([eE][+-]?[0-9]+)?|[Ii]nf)$"


NUMBER = {".": _number(".", "," + SPACERS), ",": _number(",", "." + SPACERS)}
"""By decimal mark, the pattern of a number."""
_ANY_NUMBER = re.compile("|".join(NUMBER.values()))


def cleaned(value: object) -> Key:
    """A cell without what does not matter: case, padding, Unicode form, and 1 against 1.0.

    >>> cleaned(" Yes"), cleaned("1.0"), cleaned(1), cleaned(True)
    ('yes', 1.0, 1.0, 'true')
    """
    text = unicodedata.normalize("NFC", " ".join(str(value).split()).casefold())
    try:
        number = float(text)
    except ValueError:
        return text
    # Long codes keep every digit, and 1_2 is not twelve.
    exact = math.isfinite(number) and not (text.isdigit() and number > 2**53) and "_" not in text
    return number if exact else text


def as_report(cell: Any) -> Any:
    """A saved uncertain report as a dictionary, and any other cell as it is."""
    saved = isinstance(cell, str) and cell.startswith("{") and re.match(REPORT, cell)
    return literal_eval(cell) if saved else cell


def is_empty(value: object) -> bool:
    """Whether a cell of a DataFrame holds nothing at all: None, NaN or NA."""
    return pd.api.types.is_scalar(value) and bool(pd.isna(value))


def number_text(number: float) -> str:
    """A number in full, without a needless ``.0``."""
    return repr(float(number)).removesuffix(".0")


def truth(value: object) -> bool | None:
    """Whether a cell by itself says yes or no; None if it says neither.

    >>> truth(" Yes"), truth(0), truth("F")
    (True, False, None)
    """
    return _TRUTHS.get(cleaned(value))


def truths(values: Iterable[object], *, marks: bool = False) -> list[bool | None]:
    """The same for the values of one column, which may also be Y and N, or T and F.

    An initial counts only where every value is a yes or a no, since F beside M is a sex. With
    ``marks``, a tick or a cross is a yes, and a dash or a dot a no.

    >>> truths(["Y", "N", "yes", "?"]), truths(["F", "M"]), truths(["x", "-"], marks=True)
    ([True, False, True, None], [None, None], [True, False])
    """
    keys = [cleaned(value) for value in values]
    others = set(keys) - _TRUTHS.keys() - MISSING_AMONG_WORDS
    initials = next((pair for pair in _INITIALS if others <= pair.keys()), {})
    meanings = _TRUTHS | initials | (_MARKS if marks else {})
    return [meanings.get(key) for key in keys]


def is_number(cell: str) -> bool:
    """Whether text is a number, with either decimal mark."""
    return bool(_ANY_NUMBER.match(cell))


def codes(unknown: Collection[str]) -> list[float]:
    """Those marks for missing that are numbers, so that -9 also stands for -9.0."""
    return [float(word) for word in unknown if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", word)]


def unguarded(cell: str) -> str:
    return re.sub(GUARD, r"\1", cell)

"""Whether a first row names the columns, and whether the row below it gives their units."""

import re
import sys

from workbench.tables.cells import MISSING_AMONG_NUMBERS, MISSING_WORDS, is_number, truth
from workbench.tables.grid import Rows
from workbench.tables.units import is_unit, unbracketed

CERTAIN = sys.maxsize
_STATE = re.compile(
    r"(?i).|(very.?|v)?(low|med|medium|high|small|large|big|good|bad|poor|mild|moderate|severe)"
    r"|(fe)?male|(ab)?normal|present|absent|pos(itive)?|neg(ative)?|(no|not|non)[ _-].*"
)
"""Words that are states far more often than they are names."""
_ABSENCE = re.compile(r"(no|not|non|without)\b|none$|healthy|absent|never|well$|control")
_NAMING = re.compile(r"(?i)(\w+[ _])?(id|name)|patient|subject|participant|respondent|object|case")
_MEASURE = re.compile(r"[<>≤≥$€£]? ?[-−+]?[0-9][0-9.,]* ?(.*)")


def evidence_of_header(rows: Rows) -> int:
    """Positive if the first row is unlike those below it, negative if it is like them."""
    if _is_numbered(rows):
        return 1
    votes, own_states = [], False
    for first, *below in zip(*rows, strict=True):
        if first.lower() in MISSING_AMONG_NUMBERS:
            continue
        known = [cell.lower() for cell in below if cell.lower() not in MISSING_WORDS]
        numeric = _mostly_numbers(known)
        odd = numeric and not is_number(first) and all(map(is_number, known[:3]))
        if (numeric and not _is_quantity(first)) or (odd and first[0] not in "<>≤≥"):
            return CERTAIN
        if odd:
            votes.append(1)
        elif first.lower() in known or (_is_quantity(first) and (numeric or not known)):
            votes.append(-1)
            own_states |= first not in below or _has_opposite(first.lower(), set(known))
        elif known and 2 * len(set(known)) <= len(known):
            votes.append(1)
    if sum(votes) < 0 and _are_names(rows[0]) and (own_states or (1 in votes and len(rows) > 10)):
        return 1
    return sum(votes)


def resembles_a_case(rows: Rows) -> bool:
    """Whether a header holds numbers, or words that are also found below them."""
    return any(
        first and (is_number(first) or first.lower() in map(str.lower, below))
        for first, *below in zip(*rows, strict=True)
    )


def units_row(rows: Rows) -> list[str] | None:
    """The units in the first of these rows, if it is a second row of the header and no case.

    It holds no number. Above the numbers it has a unit, dashes alone, or a different text for each.
    """
    if len(rows) < 2 or any(_is_quantity(cell) and not is_unit(cell) for cell in rows[0]):
        return None
    if set(rows[0]) - {""} == {"-"} and not any("-" in row for row in rows[1:]):
        return [""] * len(rows[0])
    units, above_numbers = [], []
    for first, *below in zip(*rows, strict=True):
        unit = "" if unbracketed(first).lower() in MISSING_AMONG_NUMBERS else unbracketed(first)
        known = [cell for cell in below if cell.lower() not in MISSING_AMONG_NUMBERS]
        if numeric := _mostly_numbers(known):
            above_numbers.append(unit)
        if unit and first in known:
            return None
        units.append(unit if numeric and (is_unit(unit) or " " not in unit) else "")
    bracketed = any(unit and unit != cell for unit, cell in zip(units, rows[0], strict=True))
    explained = all(above_numbers) and len(set(above_numbers)) == len(above_numbers) > 2
    return units if any(map(is_unit, units)) or bracketed or explained else None


def _is_quantity(cell: str) -> bool:
    found = _MEASURE.fullmatch(cell)
    return is_number(cell) or bool(found and (not found[1] or is_unit(found[1])))


def _mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(map(_is_quantity, cells[:20])) > len(cells[:20])


def _are_names(row: tuple[str, ...]) -> bool:
    return len(set(row)) == len(row) and not any(
        _is_quantity(cell) or truth(cell) is not None or _STATE.fullmatch(cell) or not cell
        for cell in row
    )


def _has_opposite(word: str, states: set[str]) -> bool:
    """As smoker has in non-smoker, and cancer in healthy."""
    return any(word in state or _ABSENCE.match(state) for state in states - {word})


def _is_numbered(rows: Rows) -> bool:
    """Whether the columns are called after years, questions or visits."""
    numbers = [cell for cell in rows[0] if is_number(cell)]
    if len(numbers) < 2 or not all(number.isdecimal() for number in numbers):
        return False
    values = list(map(int, numbers))
    if values != sorted(set(values)):
        return False
    if all(re.fullmatch(r"(19|20)\d\d", number) for number in numbers):
        return True
    counting = values[0] < 2 and values[-1] - values[0] == len(values) - 1
    if counting and len(values) > 3 and not any(row == rows[0] for row in rows[1:]):
        return True
    corner, *names = (row[0] for row in rows)
    numbered = len(names) > 1 and all(re.search(r"\d", name) for name in names)
    heading = _NAMING.fullmatch(corner) or (numbered and not re.search(r"\d", corner))
    return corner not in names and bool(heading or (counting and not corner))

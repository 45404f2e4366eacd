"""Rows that sum up the cases, and must not become cases themselves."""

import re
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import pyarrow.compute as pc

from workbench.core.reading import note
from workbench.tables.cells import MISSING_AMONG_NUMBERS, is_number, truths
from workbench.tables.grid import Column, Grid, characters
from workbench.tables.quantities import bare_numbers

Numbers = Callable[[int], np.ndarray]
"""Gives the values in the column at a place."""

_TOTAL = (
    r"(grand |sub-?)?tota(l|ls|le|li|ux|al)|(zwischen|gesamt)?summe|(ins)?gesamt|sum|somme|suma"
    r"|soma|summa|razem|итого|всего|合计|合計|σ|∑"
)
_OTHER = (
    r"mean|average|avg|median[ae]?|mittel(wert)?|durchschnitt|moyenne|médiane|m[eé]dia|promedio"
    r"|gemiddelde|s\.?d\.?|st\.?d(ev)?|std\.? dev\.?|standard deviation|variance|min(imum)?"
    r"|max(imum)?|count|n|all|overall"
)
_IS_TOTAL = rf"(?i)^(({_TOTAL})([ :(].*)?|.+ (sub-?)?total:?)$"
_IS_SUMMARY = re.compile(rf"{_IS_TOTAL}|^({_OTHER})(:| ?\(.*)?$")
_FOOT = 12
_SAMPLE = 100
_MOST_GROUPS = 1000


def without_totals(body: Grid) -> Grid:
    """Leave out the rows whose numbers are the sums, means or medians of the cases."""
    if len(body.rows) < 3:
        return body
    numbers = cache(lambda place: _numbers(body.columns[place]))
    foot = _foot(body, numbers)
    called = _called_total(body)
    above = called[: min(foot, default=len(called))]
    subtotals = list(_subtotals(body, numbers, above))
    # Where most rows called total sum nothing, as with a kind of surgery, the rest do so by chance.
    is_state = min(above.sum(), _MOST_GROUPS) - len(subtotals) > max(1, len(subtotals))
    places = [place for place in sorted({*foot, *subtotals}) if not (is_state and called[place])]
    if places:
        labels = [_label(row) for row in body.cells(places[:3])]
        named = f" ({', '.join(dict.fromkeys(labels))})" if all(labels) else ""
        what = f"Left out as totals or other summaries of the cases{named}."
        note("dropped", what, body.where(places))
    elif not is_state and re.match(_IS_TOTAL, label := _label(body.cells([len(body.rows) - 1])[0])):
        what = f"{label!r} was kept as a case, since it does not hold the sums of the others."
        note("guessed", what, body.where([-1]))
    return body.without(places)


def _foot(body: Grid, numbers: Numbers) -> range:
    """The last rows, if one of them is shown by its numbers to be a summary."""
    end = len(body.rows)
    rows = body.cells(list(range(end - 1, 1, -1)[:_FOOT]))
    named = next((n for n, row in enumerate(rows) if not _is_called_so(row, body)), len(rows))
    for count in range(named, 0, -1):
        labelled = zip(range(end - 1, 0, -1), rows[:count], strict=False)
        first = _label(rows[count - 1])
        # A case may be called Max, so the topmost row must be a summary in its own right.
        sound = [_summarises(row, place, end - count, body, numbers) for place, row in labelled]
        if sound[-1] or (any(sound) and first.lower() != "max"):
            return range(end - count, end)
    if not named and end > 3 and _is_unnamed_total(rows[0], body, numbers):
        return range(end - 1, end)
    return range(0)


def _is_called_so(row: tuple[str, ...], body: Grid) -> bool:
    """Whether a row has a summary's label. One that recurs, as average may, is a state."""
    if not _IS_SUMMARY.match(label := _label(row)):
        return False
    column = body.columns[row.index(label)]
    once = np.asarray(pc.equal(column.words, label))[column.ids].sum() == 1
    return bool(once or re.match(_IS_TOTAL, label))


def _summarises(row: tuple[str, ...], place: int, cases: int, body: Grid, numbers: Numbers) -> bool:
    """Whether any number in a labelled row is what its label says."""
    total = re.match(_IS_TOTAL, _label(row))
    plain_total = re.fullmatch(rf"(?i)({_TOTAL}) ?(:|\(.*)?", _label(row))  # Unlike Total hip.
    if not total and re.fullmatch(r"(?i)max|min|n|count", _label(row)):
        return False
    for column in _numeric(row):
        value, above = numbers(column)[place], _known(numbers(column)[:cases])
        if np.count_nonzero(above) < 2 - bool(total):
            continue
        # A total that cases were added to or taken from since is still larger than any of them.
        if plain_total and value > 1.5 * above.max() > 0:
            return True
        middles = () if total and not plain_total else (above.mean(), np.median(above))
        if any(_close(value, summary, row[column]) for summary in (above.sum(), *middles)):
            return True
    return False


def _is_unnamed_total(row: tuple[str, ...], body: Grid, numbers: Numbers) -> bool:
    """Under no known label, every number must be a sum or a mean, and chance no explanation."""
    top = body.cells(list(range(min(_SAMPLE, len(body.rows) - 1))))
    unnamed = any(not cell and all(r[place] for r in top) for place, cell in enumerate(row))
    words = [(place, cell) for place, cell in enumerate(row) if cell and not is_number(cell)]
    if any(r[place] == cell for place, cell in words for r in top):
        return False
    if not unnamed and not any(_exceeds(body.columns[place], len(top)) for place in _numeric(row)):
        return False  # This spares most tables the sums.
    sums, means = 0, []
    for column in _numeric(row):
        value, above = numbers(column)[-1], _known(numbers(column)[:-1])
        if len(above) and _close(value, above.sum(), row[column]):
            sums += value > above.max()
        elif len(above) and _close(value, above.mean(), row[column]):
            means.append(value not in above)
        else:
            return False
    if not sums:
        return unnamed and len(means) > 1 and any(means)
    return unnamed or bool(words) or sums + sum(means) > 1


def _exceeds(column: Column, rows: int) -> bool:
    """Whether the last cell is greater than those in the first rows."""
    cells = (re.sub(r"[^\d.,-]", "", cell) for cell in column.cells([*range(rows), -1]))
    try:
        *first, last = (float(cell) for cell in cells if cell)
    except ValueError:
        return True
    return last > max(first, default=last)


def _called_total(body: Grid) -> np.ndarray:
    """For each row, whether one of its first two cells says Total."""
    called = np.zeros(len(body.rows), bool)
    for column in body.columns[:2]:
        if characters(column.words).translate(None, b"0123456789.+-eE"):
            called |= np.asarray(pc.match_substring_regex(column.words, _IS_TOTAL))[column.ids]
    return called


def _subtotals(body: Grid, numbers: Numbers, called: np.ndarray) -> Iterator[int]:
    """Rows called Total among the cases, which sum the group above them or all the cases."""
    end = len(called)
    places = np.flatnonzero(called)[:_MOST_GROUPS]
    starts = [0, *(places + 1)]
    for start, place, row in zip(starts, places, body.cells(places), strict=False):
        groups = slice(start, place), ~called
        if (columns := _numeric(row)) and any(
            sum(
                len(part := _known(numbers(column)[:end][group])) > 1
                and _close(numbers(column)[place], part.sum(), row[column])
                for column in columns
            )
            >= len(columns) / 2
            for group in groups
        ):
            yield int(place)


def _label(row: tuple[str, ...]) -> str:
    """The first cell that holds anything, unless it is a number."""
    first = next((cell for cell in row if cell.lower() not in MISSING_AMONG_NUMBERS), "")
    return "" if is_number(first) else first


def _numeric(row: tuple[str, ...]) -> list[int]:
    return [place for place, cell in enumerate(row) if re.match(r"[-−+$€£]? ?[.,]?\d", cell)]


def _numbers(column: Column) -> np.ndarray:
    """Each cell's value, with 1 for a tick, since a total may count those."""
    values = bare_numbers(column)
    if len(column.words) <= _FOOT:
        ticks = np.array(truths(column.words.to_pylist(), marks=True), bool)[column.ids]
        return np.where(np.isnan(values) & ticks, 1, values)
    return values


def _known(values: np.ndarray) -> np.ndarray:
    return values[~np.isnan(values)]


def _close(value: float, exact: float, written: str) -> bool:
    """Whether a cell holds this number, perhaps rounded."""
    decimals = re.search(r"[.,](\d+)\D*$", written)
    rounding = 0.5 * 10.0 ** -len(decimals[1]) if decimals else min(0.5, abs(exact) / 50)
    return bool(abs(value - exact) <= rounding + 1e-9 * abs(exact))

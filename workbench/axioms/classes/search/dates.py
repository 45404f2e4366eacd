"""Dates as numbers such as 20080601, so that a round threshold is the start of a month or year."""

import re

import numpy as np

from workbench.core.sparse import Floats
from workbench.ontology.expressions import Facets
from workbench.ontology.store import Ontology, per_question
from workbench.ontology.terms import XSD, datatype_of, lexical, literal
from workbench.reasoning.closed_world import data_values

_ZONE = re.compile(r"(Z|[+-]\d\d:\d\d)$")


@per_question
def example_date(onto: Ontology, role: str) -> str:
    """One of a property's values if most are of one type of date, and else an empty text."""
    sample = data_values(onto, role).sample
    for kind in (XSD.date, XSD.dateTime, XSD.dateTimeStamp):
        if 2 * (own := sample.datatypes == kind).sum() > len(own):
            return sample.terms[int(own.argmax())]
    return ""


def day_numbers(onto: Ontology, role: str) -> Floats:
    """The day of each of a property's values, in UTC. NaN for a value of another type."""
    sample = data_values(onto, role).sample
    days = sample.moments.where(sample.datatypes == datatype_of(example_date(onto, role))).dt
    return (10_000 * days.year + 100 * days.month + days.day).to_numpy(float, na_value=np.nan)


def date_range(like: str, limit: float, at_most: bool) -> Facets:
    """The dates whose number is at most, or at least, a ``limit`` that need not be a real day.

    >>> lexical(date_range(literal("2001-02-03", XSD.date), 20085000, False).facets[0][1])
    '2009-01-01'
    """
    year, rest = divmod(int(limit) + at_most, 10_000)
    month, day = divmod(rest, 100)
    start = np.datetime64(f"{year:04}-01") + min(max(month, 1), 13) - 1
    days = max(day, 1) - 1 if 1 <= month <= 12 else 0
    text = str(min(start.astype("M8[D]") + days, (start + 1).astype("M8[D]")))
    if (kind := datatype_of(like)) != XSD.date:
        text += "T00:00:00" + "Z" * bool(_ZONE.search(lexical(like)))
    return Facets(kind, ((XSD.maxExclusive if at_most else XSD.minInclusive, literal(text, kind)),))

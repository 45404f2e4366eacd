"""An aggregate as a label for a doctor: "Highest glucose of any visit"."""

import re

from workbench.bridge.binding.aggregates.syntax import COUNT, SHARE, SUM, Aggregate, Step
from workbench.bridge.binding.declarations import declared
from workbench.bridge.binding.naming import in_sentence, title
from workbench.core.words import plural, singular
from workbench.ontology.axioms.model import Domain, Range
from workbench.ontology.expressions import Expression, Inverse, Some, Value, is_data_property
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester.writing import write_expression
from workbench.ontology.terms import is_built_in, lexical, local_name

_WORDS = {"minimum": "Lowest", "maximum": "Highest", "mean": "Mean", SUM: "Total"}


def aggregate_title(onto: Ontology, aggregate: Aggregate) -> str:
    measure, steps = aggregate.measure, aggregate.steps
    single = measure in ("minimum", "maximum")
    things = " of ".join(
        _things(onto, step, single and not place) for place, step in enumerate(reversed(steps))
    )
    if aggregate.condition and measure == SHARE:
        return f"Share of {things} {_clause(onto, aggregate.condition)}"
    if aggregate.condition:
        claim = _clause(onto, aggregate.condition)
        claim = re.sub("^with ", "have ", re.sub("^where ", "meet: ", claim.removeprefix("that ")))
        return f"{measure.capitalize()}{' of the' * (measure == 'about half')} {things} {claim}"
    if not aggregate.value:
        return f"Number of {things}"
    value, of = _words(onto, aggregate.value), f" of {'any ' * single}{things}" * bool(steps)
    return f"Number of {value} values{of}" if measure == COUNT else f"{_WORDS[measure]} {value}{of}"


def _things(onto: Ontology, step: Step, single: bool) -> str:
    noun, aside = _noun(onto, step)
    text = f"{noun if single or singular(noun) != noun.casefold() else plural(noun)}{aside}"
    return f"{text} {_clause(onto, step.among, single)}" if step.among else text


def _noun(onto: Ontology, step: Step) -> tuple[str, str]:
    """What one value of a property is called, and what must be added to tell which are meant."""
    if isinstance(role := step.role, Inverse):
        kinds = declared(onto, Domain, role.property)
        return _words(onto, kinds[0]) if kinds else "link", f" (by {label(onto, role.property)})"
    if label(onto, role).lower().startswith("has") or local_name(role).startswith("has"):
        return _words(onto, role).removeprefix("has "), ""
    kinds = declared(onto, Range, role)
    return _words(onto, kinds[0]) if kinds else "link", f" ({label(onto, role)})"


def _clause(onto: Ontology, kind: Expression, single: bool = False) -> str:
    match kind:
        case str(iri) if iri in class_hierarchy(onto).position:
            return f"that {'is' if single else 'are'} {_words(onto, iri)}"
        case Value(str(role), value) if lexical(value) == "true":
            return f"with {_words(onto, role)}"
        case Value(str(role), value):
            return f"with {_words(onto, role)} {label(onto, value)}"
        case Some(str(role), str(term)) if is_data_property(onto, role) and not is_built_in(term):
            what, how = _words(onto, role), _words(onto, term)
            return f"with {how}" if what.casefold() in how.casefold() else f"with {how} {what}"
    return f"where {write_expression(onto, kind, labels=True)}"


def _words(onto: Ontology, iri: str) -> str:
    return in_sentence(title(onto, iri))

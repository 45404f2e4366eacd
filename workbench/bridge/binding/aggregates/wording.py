"""An aggregate as a label for a doctor: "Highest glucose of any visit"."""

from workbench.bridge.binding.aggregates.syntax import COUNT, SHARE, SUM, Aggregate, Step
from workbench.bridge.binding.naming import in_sentence, title
from workbench.core.words import plural, singular, split_name, with_article
from workbench.ontology.axioms.text import BOUNDS
from workbench.ontology.expressions import (
    Count,
    Expression,
    Facets,
    Property,
    Some,
    Value,
    is_data_property,
    named,
)
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester.writing import write_expression
from workbench.ontology.terms import OWL, is_built_in, lexical, local_name
from workbench.reasoning.phrases import class_of_values, limits_in_words

_WORDS = {"minimum": "Lowest", "maximum": "Highest", "mean": "Mean", SUM: "Total"}


def aggregate_title(onto: Ontology, aggregate: Aggregate) -> str:
    measure, single = aggregate.measure, aggregate.measure in ("minimum", "maximum")
    whose = things(onto, aggregate.steps, single)
    if isinstance(condition := aggregate.condition, str):
        claim = f"are {_several(_kind(onto, Step(aggregate.steps[-1].role, condition))[0])}"
    elif condition:
        trait = _trait(onto, condition)
        claim = f"have {trait}" if trait else f"fit {_written(onto, condition)}"
    if condition and measure == SHARE:
        return f"Share of {whose} that {claim}"
    if condition:
        return f"{measure.capitalize()}{' of the' * (measure == 'about half')} {whose} {claim}"
    if not aggregate.value:
        return f"Number of {whose}"
    value, of = _words(onto, aggregate.value), f" of {'any ' * single}{whose}" * bool(whose)
    return f"Number of {value} values{of}" if measure == COUNT else f"{_WORDS[measure]} {value}{of}"


def expression_title(onto: Ontology, expression: Expression) -> str:
    """A plain restriction in words, and anything else in Manchester syntax with labels."""
    if isinstance(expression, Some | Count) and not is_data_property(onto, expression.property):
        among = None if expression.filler == OWL.Thing else expression.filler
        noun, rest = _kind(onto, Step(expression.property, among))
        if isinstance(expression, Some):
            return f"Has {with_article(noun)}{rest}"
        whose = noun if expression.count == 1 else _several(noun)
        return f"Has {BOUNDS[expression.bound]} {expression.count} {whose}{rest}"
    text = _trait(onto, expression)
    return text[0].upper() + text[1:] if text else _written(onto, expression)


def things(onto: Ontology, steps: tuple[Step, ...], single: bool = False) -> str:
    """Those at the end of the path, and whose they are."""
    parts: list[str] = []
    for step in reversed(steps):
        noun, rest = _kind(onto, step)
        parts.append(f"{noun if single and not parts else _several(noun)}{rest}")
    return " of ".join(parts)


def _kind(onto: Ontology, step: Step) -> tuple[str, str]:
    """A noun for one of those whom a step reaches, and what follows the noun."""
    noun, aside = _noun(onto, step.role)
    if step.among is None:
        return noun, aside
    if isinstance(step.among, str):
        kind = _words(onto, step.among)
        whole = aside or singular(noun) == singular(kind.split()[-1])
        return kind if whole else f"{kind} {noun}", aside
    trait = _trait(onto, step.among)
    return noun, aside + (f" with {trait}" if trait else f" where {_written(onto, step.among)}")


def _noun(onto: Ontology, role: Property) -> tuple[str, str]:
    """What one value of a property is called, and what must be added to tell which are meant."""
    names = label(onto, iri := named(role)), local_name(iri)
    if role == iri and any(
        name.lower() == "has" for text in names for name in split_name(text)[:1]
    ):
        return _words(onto, iri).removeprefix("has "), ""
    noun = _words(onto, kind) if (kind := class_of_values(onto, role)) else "link"
    return noun, f" ({'by ' * (role != iri)}{_words(onto, iri)})"


def _trait(onto: Ontology, kind: Expression) -> str:
    """What the members of a simple restriction have, or else nothing."""
    match kind:
        case Value(str(role), value):
            shown = "" if lexical(value) == "true" else f" {label(onto, value)}"
            return _words(onto, role).removeprefix("has ") + shown
        case Some(str(role), str(term)) if is_data_property(onto, role) and not is_built_in(term):
            what, how = _words(onto, role), _words(onto, term)
            return how if what.casefold() in how.casefold() else f"{how} {what}"
        case Some(str(role), Facets() as within) if limits := limits_in_words(onto, role, within):
            return f"{_words(onto, role)} {limits}"
    return ""


def _several(noun: str) -> str:
    return plural(noun) if singular(noun) == noun.casefold() and noun[-1].isalpha() else noun


def _written(onto: Ontology, kind: Expression) -> str:
    return write_expression(onto, kind, labels=True)


def _words(onto: Ontology, iri: str) -> str:
    return in_sentence(title(onto, iri))

"""Nodes for what no single class or property says: class expressions, and aggregates."""

from dataclasses import replace

import numpy as np

from workbench.bayes.model.network import Floats, Node
from workbench.bayes.structure.parts import cut_node
from workbench.bridge.binding.aggregates.syntax import (
    OF_NUMBERS,
    Aggregate,
    measure_in,
    parse_aggregate,
)
from workbench.bridge.binding.features import feature_of, observe
from workbench.bridge.binding.features.aggregates import Aggregated
from workbench.bridge.binding.features.classes import InClass
from workbench.bridge.binding.features.formulas import InExpression
from workbench.core.arguments import checked
from workbench.core.errors import WorkbenchError
from workbench.core.sparse import Mask
from workbench.ontology.expressions import Expression
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import parse_expression
from workbench.ontology.syntaxes.manchester.parsing import KEYWORDS, tokenised
from workbench.reasoning.closed_world import data_values

_STATES = 3


@checked
def expression_node(onto: Ontology, expression: Expression) -> Node:
    """Make a node for whether a case fits a class expression.

    - ``onto``: the ontology.
    - ``expression``: Manchester syntax, such as ``hasAtom min 20 Carbon``.

    Returns a bound node with the states yes and no, for ``wb.bind_network``, which also takes the
    text itself. If the expression is fuzzy, so is the node, and it measures the degree.

    >>> import workbench as wb
    >>> onto = wb.load_example("cancer").ontology
    >>> node = wb.expression_node(onto, "calcium some decimal[> 12]")
    >>> wb.case_table(onto, wb.bind_network(onto, [node], population="Patient"))[node.name].tolist()
    [nan, 'yes', 'no', 'no', 'yes', 'no']
    """
    if isinstance(expression, str):
        expression = parse_expression(onto, expression)
    if isinstance(expression, str):
        return InClass.suggest(onto, expression)
    return InExpression.node_for(onto, expression)


@checked
def aggregate_node(onto: Ontology, aggregate: str | Aggregate) -> Node:
    """Make a node for a number that sums up what a case is linked to.

    - ``onto``: the ontology.
    - ``aggregate``: a measure, and in brackets the properties to follow: ``count(hasVisit)``.
      ``hasVisit[Emergency]`` keeps the values in a class. ``minimum``, ``maximum``, ``mean`` and
      ``sum`` end with a data property: ``maximum(hasVisit, glucose)``. ``share``, ``few``,
      ``about half``, ``most`` and ``almost all`` end with a class: ``most(hasVisit, Emergency)``.

    Returns a bound fuzzy node for ``wb.bind_network``, which also takes the text itself. Its states
    are the data property's fuzzy datatypes, or else are proposed from the values.

    >>> import workbench as wb
    >>> onto = wb.load_example("visits").ontology
    >>> node = wb.aggregate_node(onto, "maximum(hasVisit, glucose)")
    >>> node.label, node.unit
    ('Highest glucose of any visit', 'mmol/L')
    """
    if isinstance(aggregate, str):
        aggregate = parse_aggregate(onto, aggregate)
    if aggregate.value and aggregate.measure in OF_NUMBERS:
        numbers = data_values(onto, aggregate.value).sample.numbers
        if len(numbers) and not np.isfinite(numbers).any():
            name = label(onto, aggregate.value)
            raise WorkbenchError(f"{name!r} holds no numbers, so it has no {aggregate.measure}.")
    node = Aggregated.node_for(onto, aggregate)
    return with_proposed_states(node, observe(onto, node).cells)


def is_formula(text: str) -> bool:
    """Whether a text is written like an aggregate or an expression, and not like a name."""
    return bool(measure_in(text)) or any(token.kind in KEYWORDS for token in tokenised(text))


def formula_node(onto: Ontology, text: str | Aggregate, cases: Mask | None = None) -> Node:
    """The node for an aggregate or a class expression, with states that suit the ``cases``."""
    if isinstance(text, str) and not measure_in(text):
        return expression_node(onto, text)
    node = aggregate_node(onto, text)
    if cases is None or not observe(onto, node).positive[cases].any():
        return node
    return with_proposed_states(node, observe(onto, node, closed_world=True).cells[cases])


def with_proposed_states(node: Node, numbers: Floats) -> Node:
    """An aggregate's node that knows the span of these numbers, and is cut to fit if need be."""
    if not len(numbers := numbers[np.isfinite(numbers)]):
        return node
    node = replace(node, seen=(numbers.min(), numbers.max()))
    return cut_node(node, numbers, None, _STATES) if feature_of(node).lacks_terms else node

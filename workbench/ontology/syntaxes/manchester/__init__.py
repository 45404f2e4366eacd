"""Manchester syntax: class expressions here, and single ``axioms`` and whole ``documents``."""

from workbench.ontology.syntaxes.manchester.parsing import BadExpression, parse_expression
from workbench.ontology.syntaxes.manchester.writing import (
    write_expression,
    write_name,
    write_property,
)

__all__ = ["BadExpression", "parse_expression", "write_expression", "write_name", "write_property"]

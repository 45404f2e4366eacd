"""A guard for parsers that recurse without a limit."""

import numpy as np

from workbench import limits
from workbench.core.errors import TooLarge

_STEP = np.zeros(256, np.int8)
_STEP[list(b"([{")], _STEP[list(b")]}")] = 1, -1
_BRACKETS_PER_LEVEL = 4
"""JSON-LD spends this many on one level of a class expression."""


def check_nesting(code: str, name: str) -> None:
    """Refuse brackets that nest too deeply. ``code`` is the text without its strings."""
    steps = _STEP[np.frombuffer(code.encode(errors="replace"), np.uint8)]
    if steps[steps != 0].cumsum().max(initial=0) > _BRACKETS_PER_LEVEL * limits.EXPRESSION_DEPTH:
        raise TooLarge(
            f"{name} is nested too deeply. Flatten it, or raise workbench.limits.EXPRESSION_DEPTH."
        )

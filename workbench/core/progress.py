"""How a long job reports to its caller."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share that is done (0 to 1) and the step at hand. Raising stops the job."""


def silent(share: float, step: str) -> None:
    """The default listener, which shows nothing."""

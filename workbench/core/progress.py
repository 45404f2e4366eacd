"""How a long job reports to its caller, and how it is stopped."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from workbench import limits
from workbench.core.errors import TooLarge

Progress = Callable[[float, str], None]
"""Called with the share that is done (0 to 1) and the step at hand. Raising stops the job."""

_checks: ContextVar[tuple[Callable[[], object], ...]] = ContextVar("checks", default=())


def silent(share: float, step: str) -> None:
    """The default listener, which shows nothing."""


def heed() -> None:
    """A place in a long loop at which the job may end: by a page's Stop, or a limit of time."""
    for check in _checks.get():
        check()


@contextmanager
def heeding(*checks: Callable[[], object]) -> Iterator[None]:
    """Within this, ``heed`` calls just these checks, which stop the job by raising."""
    token = _checks.set(checks)
    try:
        yield
    finally:
        _checks.reset(token)


@contextmanager
def time_limit(job: str, advice: str) -> Iterator[None]:
    """Refuse the work within, which must call ``heed``, after ``limits.SOLVER_SECONDS``."""
    seconds, start = limits.SOLVER_SECONDS, time.monotonic()

    def check() -> None:
        if time.monotonic() - start > seconds:
            raise TooLarge(
                f"{job} did not end in the {seconds:g} seconds that "
                f"workbench.limits.SOLVER_SECONDS allows. {advice}"
            )

    with heeding(*_checks.get(), check):
        yield

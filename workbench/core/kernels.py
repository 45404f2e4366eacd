"""The one way in which numba kernels are declared."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, so that they use vector instructions."""
    flags = {"reassoc", "contract"}
    compiler = njit(cache=True, nogil=True, error_model="numpy", fastmath=flags)
    return cast(Function, compiler(function))

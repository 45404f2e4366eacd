"""The one way in which numba kernels are declared, and how their machine code is kept."""

import _signal  # signal's wrappers take ten times as long.
from collections.abc import Callable
from contextlib import suppress
from threading import get_ident, main_thread
from typing import Any, Self, TypeVar, cast

from numba.core import caching
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return _compiled(function)


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, so that they use vector instructions."""
    return _compiled(function, fastmath={"reassoc", "contract"})


def can_be_kept() -> bool:
    """Whether any folder takes compiled code. If not, each process compiles what it lacks."""
    return not isinstance(_Storage(can_be_kept).locator, _ReadOnly)


def _compiled(function: Function, **options: Any) -> Function:
    options |= {"nopython": True, "nogil": True, "error_model": "numpy"}
    dispatcher: Any = _Kernel(function, targetoptions=options)
    dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


class _Kernel(CPUDispatcher):
    """Ctrl-C waits until the result is built, as it waits for the machine code anyway.

    numba calls Python to build a result and ignores an error there: a tuple of arrays would end in
    a SystemError, and a named tuple in a crash. Compiling can still be interrupted.
    """

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        handler, held = _signal.getsignal(_signal.SIGINT), []
        if not callable(handler) or get_ident() != main_thread().ident:
            return super().__call__(*args, **keywords)

        def hold(*given: Any) -> None:
            if global_compiler_lock.is_locked():
                handler(*given)
            else:
                held.append(given)

        _signal.signal(_signal.SIGINT, hold)
        try:
            return super().__call__(*args, **keywords)
        finally:
            _signal.signal(_signal.SIGINT, handler)
            if held:
                handler(*held[0])


class _ReadOnly(caching.InTreeCacheLocator):
    """Where nothing is writable, what was compiled while installing can still be read."""

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> Self:
        return cls(py_func, py_file)


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes: Any = (*caching.CacheImpl._locator_classes, _ReadOnly)


class _Cache(caching.FunctionCache):
    _impl_class = _Storage

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first import its whole compiler, a third of a short command's time.

        Compiled code needs only the runtime, as long as no kernel hashes text.
        """
        rtsys.initialize(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)

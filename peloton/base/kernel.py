"""The one decorator that compiles a function."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from peloton.base.inner_kernel import inner_kernel as inner_kernel
from peloton.base.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False, "forceinline": True}


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL and without fastmath, so that results repeat to the bit.

    A kernel is inlined into other kernels. It cannot allocate: its buffers are the caller's, which spares
    all reference counting. It may call kernels of its own folder and of `physics`.
    Under NUMBA_DISABLE_JIT=1 it stays plain Python.
    """
    if numba.config.DISABLE_JIT:
        return function
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, function: object, what: str) -> None:
        self.function, self.what = function, what

    def on_start(self, compiling: event.Event) -> None:
        if compiling.data["dispatcher"] is self.function:
            logging.getLogger("peloton").warning(
                "Compiling %s. This happens once, and takes under a minute.", self.what
            )

    def on_end(self, compiling: event.Event) -> None:
        """Nothing more needs saying."""


def announce_compilation(function: object, what: str) -> None:
    """Have a kernel that is slow to compile say so, on standard error, if it is not in the cache."""
    event.register("numba:compile", _Announcer(function, what))

"""Kernels that are written into their callers."""

from typing import cast

from numba.extending import register_jitable

from peloton.base.kernel import _OPTIONS, Function


def inlined_kernel(function: Function) -> Function:
    """An `inner_kernel` that takes a tuple of many arrays, which costs more to pass than to use."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))
